#include "pack/patch/type_changes.h"

#include <galley/formats/data.h>
#include <galley/formats/scene.h>

#include <set>

namespace galley {
namespace {

/// By whether the type is a registered one, and its name.
using Shapes = std::map<std::pair<bool, std::string>, TypeShape>;

Result<Shapes> shapes_in(const OpenedBuild& folder, std::string_view address) {
    const std::size_t index = *folder.build.catalog().find(address);
    const CatalogEntry entry = folder.build.catalog().entry(index);
    const AssetType& own = entry.type;
    Shapes shapes = {{{false, std::string(own.code.text())}, {own.signature, own.version}}};
    const bool is_data = own == DataView::type();
    if (!is_data && own != LevelView::type() && own != PrefabView::type()) return shapes;

    const Result<Payload> payload = folder.read(index, {0, entry.size});
    if (!payload && folder.build.bundle_of(entry).remote) return shapes;
    if (!payload) return payload.error();
    const auto add = [&](const TypeInfo& type) {
        shapes[{true, type.name}] = {type.signature, type.version};
    };
    if (is_data) {
        GALLEY_LET(const DataView data, DataView::open(payload->bytes()));
        add(data.record().stored_type());
    } else {
        GALLEY_LET(const SceneView scene, SceneView::open(payload->bytes()));
        for (const SceneColumn& column : scene.columns()) add(*column.type);
        for (const SceneColumn& setting : scene.settings()) add(*setting.type);
    }
    return shapes;
}

/// Whether an asset can have gained or lost a shape.
bool shows_types(ChangeKind change) {
    return change != ChangeKind::regrouped && change != ChangeKind::relinked;
}

} // namespace

Result<std::vector<TypeChange>> find_type_changes(const OpenedBuild& from, const OpenedBuild& to,
                                                  const BuildDiff& diff) {
    // Not asset by asset: one may be renamed, or a record move to another, as its type changes.
    std::map<Shapes::key_type, std::set<TypeShape>> old_shapes;
    for (const AssetChange& asset : diff.assets) {
        if (!shows_types(asset.change) || asset.change == ChangeKind::added) continue;
        GALLEY_LET(const Shapes shapes, shapes_in(from, asset.old_address));
        for (const auto& [type, shape] : shapes) old_shapes[type].insert(shape);
    }
    std::vector<TypeChange> changes;
    std::map<std::pair<Shapes::key_type, TypeShape>, std::size_t> indices;
    for (const AssetChange& asset : diff.assets) {
        if (!shows_types(asset.change) || asset.change == ChangeKind::removed) continue;
        GALLEY_LET(const Shapes shapes, shapes_in(to, asset.address));
        for (const auto& [type, after] : shapes) {
            const auto before = old_shapes.find(type);
            if (before == old_shapes.end() || before->second.contains(after)) continue;
            const auto [index, is_new] = indices.try_emplace({type, after}, changes.size());
            if (is_new)
                changes.push_back({type.second, type.first, *before->second.begin(), after});
            changes[index->second].assets.push_back(asset.address);
        }
    }
    return changes;
}

} // namespace galley

#include "editor/level/level_sources.h"

#include "cook/interface/references.h"
#include "editor/core/workspace.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/runtime/registry.h>
#include <galley/scene/model_prefab.h>

#include <algorithm>

namespace galley::editor {
namespace {

std::string with_fragment(std::string_view path, std::string_view fragment) {
    return concat(path, fragment.empty() ? "" : "#", fragment);
}

/// `game:/` of `game:/a/b.png`.
std::string_view mount_of(std::string_view uri) {
    return uri.substr(0, uri.find('/') + 1);
}

/// `a` of the same.
std::string_view folder_in_mount(std::string_view uri) {
    return folder_of(uri.substr(mount_of(uri).size()));
}

} // namespace

const TypeInfo* LevelSources::type(std::string_view name) {
    return workspace_.types().find(name);
}

std::vector<std::string> LevelSources::type_names() {
    std::vector<std::string> names;
    for (const TypeInfo* known : workspace_.types().types()) names.push_back(known->name);
    return names;
}

Result<std::string> LevelSources::asset(const TypeInfo& /*reference*/, const DataNode& text) {
    std::string address = address_of(*text.as_string());
    if (!address.starts_with(AssetUri::scheme)) missing_.insert(address);
    return address;
}

Result<PrefabView> LevelSources::prefab(const DataNode& text) {
    const Result<Version*> found = version(address_of(*text.as_string()));
    if (!found) return Error{found.error().code, found.error().message, text.position()};
    return PrefabView::open((*found)->payload);
}

std::optional<std::string> LevelSources::uri_of(std::string_view path) const {
    if (ContentUri::has_mount(path)) return std::string(path);
    const std::string inside = normal_path(join_path(folder_in_mount(uri_), path));
    if (inside.starts_with("../") || inside.starts_with('/')) return {};
    return concat(mount_of(uri_), inside);
}

std::string LevelSources::address_of(std::string_view path) const {
    if (path.empty() || path.starts_with(AssetUri::scheme)) return std::string(path);
    const Reference reference = split_reference(path);
    const std::optional<std::string> uri = uri_of(reference.path);
    if (!uri) return std::string(path);
    const ListedFile* file = workspace_.inventory().file(*uri);
    return with_fragment(file && !file->address.empty() ? file->address : *uri, reference.fragment);
}

std::string LevelSources::path_from(std::string_view uri, std::string_view address) const {
    if (!ContentUri::has_mount(address)) return std::string(address);
    Reference target = split_reference(address);
    if (address.starts_with(AssetUri::scheme)) {
        const ListedFile* file = workspace_.inventory().source_of(address);
        if (!file) return std::string(address);
        target.path = file->uri;
    }
    if (const std::string_view mount = mount_of(uri); mount == mount_of(target.path))
        target.path = relative_path(folder_in_mount(uri), target.path.substr(mount.size()));
    return with_fragment(target.path, target.fragment);
}

/// Only its own bytes: a model's textures are no reason to wait.
Result<Buffer> LevelSources::read(std::string_view address) const {
    Registry& assets = workspace_.assets();
    GALLEY_LET(const AssetInfo info, assets.info(address));
    const Ref<Raw> whole = assets.load_range(address, {0, info.size}, Priority::urgent);
    GALLEY_TRY(assets.wait(whole));
    return Buffer(whole->bytes.begin(), whole->bytes.end());
}

Result<LevelSources::Version> LevelSources::read_prefab(std::string_view address) const {
    const std::string path = path_of(address);
    const ListedFile* file = workspace_.inventory().source_of(address);
    const Result<AssetInfo> info = workspace_.assets().info(address);
    if (!info) {
        return Error{ErrorCode::not_found,
                     concat('\'', path,
                            file ? "' does not cook; the console says why" : "' does not exist")};
    }
    GALLEY_LET(Buffer payload, read(address));
    if (info->type.code == PrefabView::type().code) return Version{info->hash, std::move(payload)};

    const Result<ModelView> model = ModelView::open(payload);
    if (!model) return Error{ErrorCode::wrong_type, concat('\'', path, "' is no prefab or model")};
    std::vector<Buffer> skeletons;
    const auto find_skeleton = [&](std::string_view skeleton) -> Result<SkeletonView> {
        GALLEY_LET(skeletons.emplace_back(), read(skeleton));
        return SkeletonView::open(skeletons.back());
    };
    std::string_view name = name_of_file(path);
    if (!path.starts_with(AssetUri::scheme)) name = name.substr(0, name.rfind('.'));
    GALLEY_LET(Buffer nodes, prefab_of(*model, name, find_skeleton));
    return Version{info->hash, std::move(nodes)};
}

Result<LevelSources::Version*> LevelSources::version(std::string_view address) {
    if (const auto known = prefabs_.find(address); known != prefabs_.end()) return &known->second;
    GALLEY_LET(Version found, read_prefab(address_of(address)));
    return &prefabs_.emplace(address, std::move(found)).first->second;
}

Result<PrefabLink> LevelSources::link(std::string_view address) {
    GALLEY_LET(Version* const found, version(address));
    if (!found->link) {
        GALLEY_LET(const PrefabView view, PrefabView::open(found->payload));
        GALLEY_LET(found->link, PrefabLink::to(view, *this));
    }
    return *found->link;
}

void LevelSources::expect(std::string_view address, Buffer payload) {
    Version& expected = prefabs_[std::string(address)];
    retire(expected);
    expected = {sha256(payload), std::move(payload)};
}

void LevelSources::retire(Version& version) {
    if (version.link) retired_.push_back(*std::exchange(version.link, {}));
}

bool LevelSources::look_for_changes() {
    const std::uint64_t revision = workspace_.inventory_revision();
    if (std::exchange(seen_inventory_, revision) == revision) return false;
    bool has_changed =
        std::erase_if(missing_, [this](auto& uri) { return address_of(uri) != uri; }) > 0;
    has_late_assets_ |= has_changed;
    for (auto& [name, known] : prefabs_) {
        // One that is gone or broken stays as it was, and the cook reports it.
        const std::string address = address_of(name);
        const CookedAsset* listed = workspace_.inventory().asset(address);
        if (!listed || listed->hash == known.hash) continue;
        Result<Version> newer = read_prefab(address);
        if (!newer) continue;
        if (newer->hash != listed->hash) seen_inventory_ = 0; // the registry has yet to hear of it
        if (newer->hash == known.hash) continue;
        retire(known);
        known = *std::move(newer);
        has_changed = true;
    }
    return has_changed;
}

void LevelSources::keep_types_of(const World& world) {
    const auto is_its_own = [this](const TypeInfo* held) {
        return held != type(held->name) && held != &type_of<Authoring>();
    };
    if (std::ranges::any_of(world.component_types(), is_its_own))
        type_owners_.push_back(world.snapshot());
}

void LevelSources::forget_types() {
    for (auto& [name, known] : prefabs_) retire(known);
}

} // namespace galley::editor

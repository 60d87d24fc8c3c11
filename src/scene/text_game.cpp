// The short way between XML and a world, as a game takes it.
#include <galley/scene/scene_text.h>

#include <galley/data/xml.h>
#include <galley_internal/scene/scene_tree.h>

#include "scene/text_naming.h"

#include <algorithm>

namespace galley {
namespace {

class GameSources final : public SceneSources {
public:
    GameSources(const TypeRegistry& types, const TextOptions& options)
        : types_(types), options_(options) {}

    const TypeInfo* type(std::string_view name) override { return types_.find(name); }

    std::vector<std::string> type_names() override {
        std::vector<std::string> names;
        for (const TypeInfo* known : types_.types()) names.push_back(known->name);
        return names;
    }

    Result<std::string> asset(const TypeInfo& /*reference*/, const DataNode& text) override {
        GALLEY_TRY(check(text));
        return std::string(*text.as_string());
    }

    Result<PrefabView> prefab(const DataNode& text) override {
        GALLEY_TRY(check(text));
        if (!options_.find_prefab) {
            return Error{ErrorCode::not_found,
                         "this is an instance of a prefab, so loading needs 'find_prefab'",
                         text.position()};
        }
        Result<PrefabView> view = options_.find_prefab(*text.as_string());
        if (view) return view;
        return Error{view.error().code, view.error().message, text.position()};
    }

private:
    [[nodiscard]] Result<void> check(const DataNode& text) const {
        return options_.source_paths ? Result<void>() : text::check_is_address(text);
    }

    const TypeRegistry& types_;
    const TextOptions& options_;
};

Result<Entity> load(SceneKind kind, World& world, Bytes xml, const TypeRegistry& types,
                    const TextOptions& options) {
    const auto find_type = [&](std::string_view name) { return types.find(name); };
    GALLEY_LET(const XmlDocument document, XmlDocument::parse_borrowed(xml));
    GALLEY_LET(SceneTree tree, read_scene_xml(document, find_type));
    if (tree.kind != kind) {
        return Error{ErrorCode::wrong_type,
                     kind == SceneKind::level ? "this is a prefab, not a level"
                                              : "this is a level, not a prefab",
                     tree.root.position()};
    }
    GameSources sources(types, options);
    GALLEY_LET(const LoadedScene loaded,
               load_scene(world, std::move(tree), sources, {.parent = options.parent}));
    return loaded.top;
}

Result<std::string> save(const World& world, Entity top, const TextOptions& options) {
    GALLEY_LET(const SceneTree tree, save_scene(world, {top, options.source_paths}));
    const std::vector<const TypeInfo*> types = world.component_types();
    return write_scene_xml(tree, [&](std::string_view name) -> const TypeInfo* {
        const auto type = std::ranges::lower_bound(types, name, {}, &TypeInfo::name);
        return type != types.end() && (*type)->name == name ? *type : nullptr;
    });
}

} // namespace

Result<Entity> load_prefab(World& world, Bytes xml, const TypeRegistry& types,
                           const TextOptions& options) {
    return load(SceneKind::prefab, world, xml, types, options);
}

Result<void> load_level(World& world, Bytes xml, const TypeRegistry& types,
                        const TextOptions& options) {
    GALLEY_TRY(load(SceneKind::level, world, xml, types, options));
    return {};
}

Result<std::string> save_prefab(const World& world, Entity top, const TextOptions& options) {
    if (!top) return Error{ErrorCode::invalid, "there is no such entity to save"};
    return save(world, top, options);
}

Result<std::string> save_level(const World& world, const TextOptions& options) {
    return save(world, {}, options);
}

} // namespace galley

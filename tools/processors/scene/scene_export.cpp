#include "processors/scene/scene_export.h"

#include "documents/json.h"

#include <galley/core/text.h>
#include <galley/scene/instancing.h>
#include <galley_internal/scene/authoring.h>
#include <galley_internal/scene/scene_tree.h>

#include <unordered_map>

namespace galley {
namespace {

/// Other documents may use a key, so one that the entity's name would not give becomes its id.
void restore_ids(World& world, const SceneView& scene, std::span<const Entity> entities) {
    std::unordered_map<std::string_view, std::size_t> namesakes;
    for (std::size_t i = 0; i < entities.size(); ++i) ++namesakes[scene.entity(i).name];
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const std::string_view key = scene.key(i);
        const bool follows_from_name = key == scene.entity(i).name && namesakes[key] == 1;
        if (!key.empty() && !follows_from_name && key.find_first_of("/~") == key.npos)
            world.add<Authoring>(entities[i]).id = key;
    }
}

Result<SceneTree> tree_of(const SceneView& scene, const TypeRegistry& types) {
    World world;
    GALLEY_LET(const std::vector<Entity> entities,
               instantiate(world, scene, types, {.unknown = UnknownComponents::keep}));
    restore_ids(world, scene, entities);
    const Entity top = scene.kind() == SceneKind::prefab ? entities[0] : Entity();
    DocumentFacts facts = {std::string(scene.name())};
    for (const RecordAsset& asset : scene.assets()) {
        if (is_preload(asset)) facts.preload.emplace_back(asset.address);
    }
    world.add<Authoring>(top ? top : world.root()).document = std::move(facts);
    return save_scene(world, {.top = top, .max_nesting = DocumentOptions::nesting_ceiling});
}

} // namespace

bool is_preload(const RecordAsset& asset) {
    return asset.type == any_type && asset.kind == EdgeKind::hard;
}

Result<DataNode> describe_scene(Bytes payload) {
    GALLEY_LET(const SceneView scene, SceneView::open(payload));
    DataNode components = DataNode::object();
    for (const SceneColumn& column : scene.columns())
        components.set(column.type->name, column.owners.size());
    DataNode facts = DataNode::object({{"name", scene.name()},
                                       {"entities", scene.entity_count()},
                                       {"components", std::move(components)},
                                       {"staged", scene.assets().size()}});
    if (scene.kind() == SceneKind::prefab) return facts;
    DataNode& settings = facts.set("level_settings", DataNode::array());
    for (const SceneColumn& setting : scene.settings()) settings.push_back(setting.type->name);
    return facts;
}

Result<Buffer> export_scene(Bytes payload, std::string_view extension, const TypeRegistry& types) {
    GALLEY_LET(const SceneView scene, SceneView::open(payload));
    const std::string_view kind = scene.kind() == SceneKind::prefab ? "prefab" : "level";
    if (extension != kind && extension != "xml" && extension != "json") {
        return Error{ErrorCode::invalid,
                     concat("a ", kind, " is exported as .", kind, ", .xml or .json")};
    }
    GALLEY_LET(const SceneTree tree, tree_of(scene, types));
    if (extension == "json") return json_document(tree.root);
    // A type that only the payload knows has lost its defaults, so nothing may be left to them.
    GALLEY_LET(const std::string xml,
               write_scene_xml(tree, [&](std::string_view name) { return types.find(name); }));
    return to_buffer(bytes_of(xml));
}

} // namespace galley

#include <galley/scene/model_prefab.h>

#include <galley/scene/components.h>
#include <galley/scene/instancing.h>

#include "scene/text_naming.h"

#include <algorithm>
#include <numbers>

namespace galley {
namespace {

float degrees(float radians, float most) {
    return std::clamp(static_cast<float>(radians * (180 / std::numbers::pi)), 0.0F, most);
}

Camera component_of(const ModelCamera& from) {
    Camera camera = {.near_plane = from.near_plane};
    camera.far_plane = from.far_plane.value_or(std::max(camera.far_plane, 2 * from.near_plane));
    if (from.projection == ModelCamera::Projection::orthographic) {
        camera.projection = Projection::orthographic;
        camera.height = from.height;
    } else {
        camera.field_of_view = degrees(from.height, 179);
    }
    return camera;
}

/// The nodes that become entities.
struct PlacedNodes {
    std::vector<bool> is_placed;
    std::vector<std::optional<SkeletonView>> skeletons; ///< those that the default scene uses
};

/// Those of the default scene, and the bones that move its meshes, wherever they are.
Result<PlacedNodes> nodes_to_place(const ModelView& model, SkeletonFinder find_skeleton) {
    PlacedNodes placed;
    placed.is_placed.resize(model.total_node_count());
    placed.skeletons.resize(model.skeleton_count());
    for (std::size_t i = 0; i < model.node_count(); ++i) {
        placed.is_placed[i] = true;
        const std::optional<std::uint32_t> index = model.node(i).skeleton;
        if (!index || placed.skeletons[*index]) continue;
        GALLEY_LET(const SkeletonView skeleton, find_skeleton(model.skeleton(*index).address));
        placed.skeletons[*index] = skeleton;
        for (std::size_t k = 0; k < skeleton.bone_count(); ++k) {
            std::optional<std::uint32_t> node = skeleton.bone(k).node;
            if (*node >= model.total_node_count())
                return Error{ErrorCode::invalid, "a skeleton names a node that its model lacks"};
            for (; node && !placed.is_placed[*node]; node = model.node(*node).parent)
                placed.is_placed[*node] = true;
        }
    }
    return placed;
}

MeshNode mesh_of(const ModelView& model, const ModelNode& node, const PlacedNodes& placed,
                 std::span<const Entity> entity_of_node) {
    MeshNode mesh = {.mesh = {std::string(model.mesh(*node.mesh).address)},
                     .morph_weights = {node.morph_weights.begin(), node.morph_weights.end()}};
    if (!node.skeleton) return mesh;
    mesh.skeleton.address = model.skeleton(*node.skeleton).address;
    const SkeletonView& skeleton = *placed.skeletons[*node.skeleton];
    for (std::size_t i = 0; i < skeleton.joint_count(); ++i)
        mesh.joints.push_back(entity_of_node[skeleton.bone(skeleton.joint(i).bone).node]);
    return mesh;
}

} // namespace

Light light_of(const ModelLight& from) {
    constexpr LightKind kinds[] = {LightKind::directional, LightKind::point, LightKind::spot};
    Light light = {.kind = kinds[static_cast<std::size_t>(from.kind)],
                   .color = from.color,
                   .intensity = from.intensity,
                   .range = from.range.value_or(0)};
    if (light.kind == LightKind::spot) {
        light.inner_angle = degrees(from.inner_cone, 90);
        light.outer_angle = degrees(from.outer_cone, 90);
    }
    return light;
}

Result<Buffer> prefab_of(const ModelView& model, std::string_view name,
                         SkeletonFinder find_skeleton) {
    if (model.total_node_count() >= max_entities)
        return Error{ErrorCode::limit, "the model has more nodes than a world has entities"};
    GALLEY_LET(const PlacedNodes placed, nodes_to_place(model, find_skeleton));
    World world;
    const Entity top = world.create(name);
    world.add(top, Transform());
    std::vector<Entity> entities, entity_of_node(model.total_node_count());
    std::vector<text::Label> labels;
    for (std::size_t i = 0; i < entity_of_node.size(); ++i) {
        if (!placed.is_placed[i]) continue;
        const ModelNode node = model.node(i);
        entity_of_node[i] =
            world.create(node.name, node.parent ? entity_of_node[*node.parent] : top);
        world.add(entity_of_node[i], node.local);
        entities.push_back(entity_of_node[i]);
        labels.push_back({.name = node.name});
    }
    for (std::size_t i = 0; i < model.node_count(); ++i) {
        const ModelNode node = model.node(i);
        if (node.light) world.add(entities[i], light_of(model.light(*node.light)));
        if (node.camera) world.add(entities[i], component_of(model.camera(*node.camera)));
        if (node.mesh) world.add(entities[i], mesh_of(model, node, placed, entity_of_node));
    }

    // The top comes last and without its name, which is often a node's too.
    entities.push_back(top);
    labels.emplace_back();
    std::vector<std::string> keys(world.index_limit());
    std::size_t next = 0;
    for (std::string& key : text::keys_for(labels))
        keys[World::index_of(entities[next++])] = std::move(key);
    const auto key_of = [&](Entity entity) -> std::string_view {
        return keys[World::index_of(entity)];
    };
    return bake(world, {.top = top, .name = name, .key_of = key_of});
}

} // namespace galley

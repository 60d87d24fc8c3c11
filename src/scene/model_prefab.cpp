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

Light component_of(const ModelLight& from) {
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

/// `entities` are those of the default scene's nodes. A joint outside it is none.
Result<MeshNode> mesh_of(const ModelView& model, const ModelNode& node,
                         std::span<const Entity> entities, SkeletonFinder find_skeleton) {
    MeshNode mesh = {.mesh = {std::string(model.mesh(*node.mesh).address)},
                     .morph_weights = {node.morph_weights.begin(), node.morph_weights.end()}};
    if (!node.skeleton) return mesh;
    mesh.skeleton.address = model.skeleton(*node.skeleton).address;
    GALLEY_LET(const SkeletonView skeleton, find_skeleton(mesh.skeleton.address));
    for (std::size_t i = 0; i < skeleton.joint_count(); ++i) {
        const std::uint32_t joint = skeleton.bone(skeleton.joint(i).bone).node;
        mesh.joints.push_back(joint < entities.size() ? entities[joint] : Entity());
    }
    return mesh;
}

} // namespace

Result<Buffer> prefab_of(const ModelView& model, std::string_view name,
                         SkeletonFinder find_skeleton) {
    if (model.node_count() >= max_entities)
        return Error{ErrorCode::limit, "the model has more nodes than a world has entities"};
    World world;
    const Entity top = world.create(name);
    world.add(top, Transform());
    std::vector<Entity> entities;
    std::vector<text::Label> labels;
    for (std::size_t i = 0; i < model.node_count(); ++i) {
        const ModelNode node = model.node(i);
        entities.push_back(world.create(node.name, node.parent ? entities[*node.parent] : top));
        labels.push_back({.name = node.name});
    }
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const ModelNode node = model.node(i);
        world.add(entities[i], node.local);
        if (node.light) world.add(entities[i], component_of(model.light(*node.light)));
        if (node.camera) world.add(entities[i], component_of(model.camera(*node.camera)));
        if (!node.mesh) continue;
        GALLEY_LET(MeshNode mesh, mesh_of(model, node, entities, find_skeleton));
        world.add(entities[i], std::move(mesh));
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

// MSH and COL; MDL, SKL and ANM.

#include "cooked.h"

#include <galley/formats/collision.h>
#include <galley/formats/mesh.h>
#include <galley/formats/model.h>
#include <galley/formats/pose.h>

#include <algorithm>
#include <cmath>

namespace galley::fuzz {
namespace {

void walk_attribute(const MeshView& mesh, const VertexAttribute& attribute) {
    look(name_of(attribute.semantic), name_of(attribute.format));
    if (mesh.vertex_count() == 0) return;
    const std::uint32_t last = mesh.vertex_count() - 1;
    require(fits(attribute.offset + std::uint64_t{last} * attribute.stride,
                 size_of(attribute.format), mesh.vertices().size()));
    look(mesh.value(attribute, 0), mesh.value(attribute, last));
}

void walk_meshlet(const MeshView& mesh, const Meshlet& meshlet) {
    const std::uint64_t corners = std::uint64_t{meshlet.triangle_count} * 3;
    require(meshlet.first_corner % 4 == 0);
    require(fits(meshlet.first_vertex, meshlet.vertex_count, mesh.meshlet_vertices().size()));
    require(fits(meshlet.first_corner, corners, mesh.meshlet_corners().size()));
    for (const std::uint8_t corner : mesh.meshlet_corners().subspan(meshlet.first_corner, corners))
        require(corner < meshlet.vertex_count);
}

void walk_level(const MeshView& mesh, std::size_t level) {
    require(mesh.lod_within(mesh.lod(level).error) < mesh.lod_count());
    for (const std::size_t i : indices(mesh.part_count())) {
        const MeshPart part = mesh.part(i, level);
        look(part.material, name_of(part.topology));
        require(fits(part.first_index, part.index_count, mesh.index_count()));
        require(part.index_count % corners_of(part.topology) == 0);
        require(fits(part.first_meshlet, part.meshlet_count, mesh.meshlets().size()));
    }
}

void walk_mesh(const MeshView& mesh) {
    look(mesh.vertices(), mesh.indices(), name_of(mesh.index_format()));
    require(mesh.find_attribute(Semantic::position) && mesh.lod_count() > 0);
    require(mesh.triangle_count() <= mesh.index_count() / 3);
    for (const std::size_t i : indices(mesh.attribute_count()))
        walk_attribute(mesh, mesh.attribute(i));
    for (const std::uint32_t i : indices(mesh.index_count()))
        require(mesh.index(i) < mesh.vertex_count());
    for (const std::size_t level : indices(mesh.lod_count())) walk_level(mesh, level);
    for (const std::size_t i : indices(mesh.target_count())) {
        const MorphTarget target = mesh.target(i);
        look(target.name, mesh.find_delta(i, Semantic::normal));
        for (const std::size_t delta : indices(target.delta_count))
            walk_attribute(mesh, mesh.delta(target.first_delta + delta));
    }
    for (const std::uint32_t vertex : mesh.meshlet_vertices())
        require(vertex < mesh.vertex_count());
    for (const Meshlet& meshlet : mesh.meshlets()) walk_meshlet(mesh, meshlet);
}

void walk_collision(const CollisionView& collision) {
    look(collision.positions());
    for (const CollisionTriangle& triangle : collision.triangles())
        require(std::ranges::max(triangle) < collision.positions().size());
}

void walk_nodes(const ModelView& model) {
    const auto is_below = [](std::optional<std::uint32_t> index, std::size_t count) {
        return !index || *index < count;
    };
    require(model.node_count() <= model.total_node_count());
    for (const std::size_t i : indices(model.total_node_count())) {
        const ModelNode node = model.node(i);
        look(node.name, node.morph_weights);
        require(is_below(node.parent, i) && is_below(node.mesh, model.mesh_count()));
        require(is_below(node.skeleton, model.skeleton_count()));
        require(is_below(node.camera, model.camera_count()));
        require(is_below(node.light, model.light_count()));
        if (model.scene_count() > 0) look(model.scene_has(i % model.scene_count(), i));
    }
    std::vector<Transform> pose(model.total_node_count());
    std::vector<Matrix4> matrices(pose.size());
    set_rest_pose(model, pose);
    to_model_space(model, pose, matrices);
}

void walk_variant(const ModelView& model, const MaterialVariant& variant) {
    look(variant.name);
    for (const std::size_t i : indices(variant.swap_count)) {
        const MaterialSwap swap = model.material_swap(variant.first_swap + i);
        require(swap.mesh < model.mesh_count());
        look(swap.material, model.swapped_material(variant, swap.mesh, swap.part).value_or(""));
    }
}

void walk_model(const ModelView& model) {
    walk_nodes(model);
    look(model.triangle_count());
    for (const std::size_t i : indices(model.scene_count())) {
        look(model.scene(i).name);
        for (const std::uint32_t root : model.scene(i).roots)
            require(root < model.total_node_count());
    }
    for (const std::size_t i : indices(model.mesh_count())) look(model.mesh(i).address);
    for (const std::size_t i : indices(model.camera_count()))
        require(model.camera(i).projection <= ModelCamera::Projection::orthographic);
    for (const std::size_t i : indices(model.light_count()))
        require(model.light(i).kind <= ModelLight::Kind::spot);
    for (const std::size_t i : indices(model.skeleton_count()))
        look(model.skeleton(i).name, model.skeleton(i).address);
    for (const std::size_t i : indices(model.animation_count()))
        look(model.find_animation(model.animation(i).name).value().address);
    for (const std::size_t i : indices(model.material_variant_count()))
        walk_variant(model, model.material_variant(i));
}

void walk_skeleton(const SkeletonView& skeleton) {
    require(skeleton.bone_count() > 0);
    for (const std::size_t i : indices(skeleton.bone_count())) {
        const SkeletonBone bone = skeleton.bone(i);
        require(!bone.parent || *bone.parent < i);
        require(skeleton.bone(skeleton.find_bone(bone.name).value_or(i)).name == bone.name);
    }
    std::vector<Transform> pose(skeleton.bone_count());
    std::vector<Matrix4> bones(pose.size()), palette(skeleton.joint_count());
    set_rest_pose(skeleton, pose);
    to_model_space(skeleton, pose, bones);
    skin_from_bones(skeleton, bones, palette);
    skin_from_nodes(skeleton, bones, palette);
}

void walk_clip(const AnimationView& clip) {
    for (const std::size_t i : indices(clip.track_count())) {
        const AnimationTrack track = clip.track(i);
        look(name_of(track.property), name_of(track.interpolation));
        for (const std::uint32_t key : {0U, track.key_count / 2, track.key_count - 1})
            look(clip.value(i, clip.at(clip.key(i, key).time)));
    }
    for (const std::size_t i : indices(clip.target_count())) {
        const AnimationTarget target = clip.target(i);
        require(fits(target.first_track, target.track_count, clip.track_count()));
        require(clip.find_target(target.node) == i && clip.find_target(target.name));
    }
    std::vector<Transform> pose(8);
    std::vector<float> weights(2);
    for (const double seconds : {-0.1, clip.facts().duration / 3.0, 1e300, double{NAN}}) {
        const ClipTime time = clip.at(seconds, Playback::loop);
        sample_nodes(clip, time, pose);
        for (const std::size_t i : indices(clip.target_count()))
            sample_weights(clip, time, i, weights);
    }
}

bool read_mesh(Bytes file) {
    return open_and_walk(file, walk_mesh) || open_and_walk(file, walk_collision);
}

bool read_model(Bytes file) {
    return open_and_walk(file, walk_model) || open_and_walk(file, walk_skeleton) ||
           open_and_walk(file, walk_clip);
}

} // namespace

const Target cooked_mesh_target = {"cooked_mesh", read_mesh, mutate_cooked};
const Target cooked_model_target = {"cooked_model", read_model, mutate_cooked};

} // namespace galley::fuzz

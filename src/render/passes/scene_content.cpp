#include "render/passes/scene_content.h"

#include <galley/formats/pose.h>
#include <galley/scene/model_prefab.h>

namespace galley::render::detail {
namespace {

template <class Item>
Run run_from(std::size_t first, const std::vector<Item>& all) {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(all.size() - first)};
}

Bounds morphed(Bounds box, const Bounds& reach, float weight) {
    const Float3 low = space::scaled(weight < 0 ? reach.max : reach.min, weight);
    const Float3 high = space::scaled(weight < 0 ? reach.min : reach.max, weight);
    return {space::sum(box.min, low), space::sum(box.max, high)};
}

/// A skinned vertex is a mean of where its joints would each put it.
Bounds skinned(const Bounds& box, std::span<const Matrix4> joints) {
    Bounds all = space::map_bounds(joints.front(), box);
    for (const Matrix4& joint : joints) all = space::joined(all, space::map_bounds(joint, box));
    return all;
}

bool is_finite(const Bounds& box) {
    return std::isfinite(space::dot(space::half_size(box), {1, 1, 1}));
}

std::optional<MaterialVariant> find_variant(const ModelView& model, std::string_view name) {
    for (std::size_t i = 0; !name.empty() && i < model.material_variant_count(); ++i) {
        if (model.material_variant(i).name == name) return model.material_variant(i);
    }
    return {};
}

} // namespace

Run SceneContent::choose(std::string_view address) {
    if (address.empty()) return {};
    materials.push_back(&holds.hold(assets.material(address)));
    return run_from(materials.size() - 1, materials);
}

const GpuMaterial& SceneContent::material_of(const SceneObject& object, std::size_t part) const {
    const std::span<const GpuMaterial* const> chosen = object.materials.in(materials);
    const std::size_t at = chosen.size() == 1 ? 0 : part;
    return at < chosen.size() && chosen[at] ? *chosen[at] : *object.mesh->copy->materials[part];
}

void SceneContent::add(const GpuMesh& wanted, const Matrix4& to_world, Run chosen,
                       const MeshOptions& options) {
    if (!wanted.copy && wanted.is_loading) return;
    SceneObject object = {.mesh = wanted.copy ? &wanted : &assets.placeholder_mesh(),
                          .materials = wanted.copy ? chosen : Run(),
                          .to_world = to_world};
    const MeshCopy& mesh = *object.mesh->copy;
    if (mesh.vertex_count == 0) return;

    Bounds box = mesh.bounds;
    const std::size_t first_weight = weights.size();
    bool morphs = false;
    for (std::size_t i = 0; i < mesh.targets.size(); ++i) {
        const bool is_given = i < options.morph_weights.size();
        weights.push_back(is_given ? options.morph_weights[i] : mesh.targets[i].weight);
        box = morphed(box, mesh.targets[i].reach, weights.back());
        morphs |= weights.back() != 0;
    }
    if (!morphs) weights.resize(first_weight);
    object.weights = run_from(first_weight, weights);

    Matrix4 placing = to_world;
    if (!mesh.skin.empty() && !options.joints.empty()) {
        joints.insert(joints.end(), options.joints.begin(), options.joints.end());
        object.joints = run_from(joints.size() - options.joints.size(), joints);
        box = skinned(box, options.joints);
        placing = space::product(to_world, options.joints.front());
    }
    object.bounds = space::map_bounds(to_world, box);
    object.scale = space::largest_scale(placing);
    object.is_mirrored = space::determinant(placing) < 0;
    if (!is_finite(object.bounds)) return;
    bounds = bounds ? space::joined(*bounds, object.bounds) : object.bounds;
    objects.push_back(object);
}

void SceneContent::add_posed(const GpuModel& model, const Matrix4& to_world,
                             const ModelOptions& options) {
    const ModelView& view = *model.ref;
    const AnimationView* clip = nullptr;
    if (!options.clip.empty()) {
        const Ref<Animation>& ref = holds.hold(assets.clip(options.clip)).ref;
        clip = ref.ready() ? &*ref : nullptr;
    }
    const ClipTime time = clip ? clip->at(options.seconds, options.playback) : ClipTime();

    nodes.clear();
    if (clip || view.skeleton_count() > 0) {
        pose.resize(view.total_node_count());
        nodes.resize(pose.size());
        set_rest_pose(view, pose);
        if (clip) sample_nodes(*clip, time, pose);
        to_model_space(view, pose, nodes);
    }
    const auto place_of = [&](std::size_t node, const Matrix4& at_rest) {
        return space::product(to_world, node < nodes.size() ? nodes[node] : at_rest);
    };

    const Run for_all = choose(options.material);
    const std::optional<MaterialVariant> variant = find_variant(view, options.variant);
    for (const GpuModel::Placed& placed : model.placed) {
        const GpuMesh& mesh = holds.hold(placed.mesh);
        Run chosen = for_all;
        if (variant && mesh.copy && for_all.count == 0) {
            const std::size_t first = materials.size();
            for (std::size_t part = 0; part < mesh.copy->materials.size(); ++part) {
                const auto swapped = view.swapped_material(*variant, placed.mesh_index, part);
                materials.push_back(swapped ? &holds.hold(assets.material(*swapped)) : nullptr);
            }
            chosen = run_from(first, materials);
        }

        posed_weights = placed.morph_weights;
        const auto target = clip ? clip->find_target(placed.node) : std::nullopt;
        if (target) sample_weights(*clip, time, *target, posed_weights);

        const bool is_skinned = placed.skeleton && placed.skeleton->ref.ready() && mesh.copy &&
                                !mesh.copy->skin.empty();
        palette.resize(is_skinned ? placed.skeleton->ref->joint_count() : 0);
        if (is_skinned) skin_from_nodes(*placed.skeleton->ref, nodes, palette);
        add(mesh, is_skinned ? to_world : place_of(placed.node, placed.to_model), chosen,
            {.joints = palette, .morph_weights = posed_weights});
    }

    for (std::size_t i = 0; options.adds_lights && i < view.node_count(); ++i) {
        const ModelNode node = view.node(i);
        if (node.light) add_light(light_of(view.light(*node.light)), place_of(i, node.to_model));
    }
}

void SceneContent::add_light(const Light& light, const Matrix4& to_world) {
    const Float3 ahead = space::unit(space::scaled(space::column(to_world, 2), -1), {0, 0, -1});
    lights.push_back({light, space::column(to_world, 3), ahead});
}

} // namespace galley::render::detail

#include <galley/c/model.h>

#include "c/views.h"

#include <galley/formats/model.h>

#include <limits>

using namespace galley;
using namespace galley::c;

static_assert(u32(ModelLight::Kind::spot) == GALLEY_LIGHT_SPOT);

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

GalleyModelAsset asset_of(const ModelAsset& asset) {
    return {.address = to_c(asset.address), .name = to_c(asset.name)};
}

} // namespace

GalleyStatus galley_model_info(const GalleyAsset* model, GalleyModelInfo* info, uint32_t size) {
    return ask<ModelView>(model, info, size, [](const ModelView& view) {
        return GalleyModelInfo{.bounds = to_c(view.bounds()),
                               .node_count = u32(view.node_count()),
                               .total_node_count = u32(view.total_node_count()),
                               .scene_count = u32(view.scene_count()),
                               .mesh_count = u32(view.mesh_count()),
                               .camera_count = u32(view.camera_count()),
                               .light_count = u32(view.light_count()),
                               .skeleton_count = u32(view.skeleton_count()),
                               .animation_count = u32(view.animation_count()),
                               .variant_count = u32(view.material_variant_count())};
    });
}

GalleyStatus galley_model_node(const GalleyAsset* model, uint32_t index, GalleyNode* node,
                               uint32_t size) {
    const auto make = [&](const ModelView& view) {
        const ModelNode found = view.node(index);
        return GalleyNode{.name = to_c(found.name),
                          .morph_weights = found.morph_weights.data(),
                          .morph_weight_count = u32(found.morph_weights.size()),
                          .parent = to_c(found.parent),
                          .mesh = to_c(found.mesh),
                          .skeleton = to_c(found.skeleton),
                          .camera = to_c(found.camera),
                          .light = to_c(found.light),
                          .local = to_c(found.local),
                          .to_model = to_c(found.to_model),
                          .mirrored = found.mirrored};
    };
    return ask_at<ModelView>(model, index, &ModelView::total_node_count, node, size, make);
}

GalleyStatus galley_model_scene(const GalleyAsset* model, uint32_t index, GalleyModelScene* scene,
                                uint32_t size) {
    const auto make = [&](const ModelView& view) {
        const ModelScene found = view.scene(index);
        return GalleyModelScene{.name = to_c(found.name),
                                .roots = found.roots.data(),
                                .root_count = u32(found.roots.size())};
    };
    return ask_at<ModelView>(model, index, &ModelView::scene_count, scene, size, make);
}

GalleyStatus galley_model_mesh(const GalleyAsset* model, uint32_t index, GalleyModelAsset* mesh,
                               uint32_t size) {
    const auto make = [&](const ModelView& view) {
        return asset_of({.address = view.mesh(index).address});
    };
    return ask_at<ModelView>(model, index, &ModelView::mesh_count, mesh, size, make);
}

GalleyStatus galley_model_skeleton(const GalleyAsset* model, uint32_t index,
                                   GalleyModelAsset* skeleton, uint32_t size) {
    const auto make = [&](const ModelView& view) { return asset_of(view.skeleton(index)); };
    return ask_at<ModelView>(model, index, &ModelView::skeleton_count, skeleton, size, make);
}

GalleyStatus galley_model_animation(const GalleyAsset* model, uint32_t index,
                                    GalleyModelAsset* animation, uint32_t size) {
    const auto make = [&](const ModelView& view) { return asset_of(view.animation(index)); };
    return ask_at<ModelView>(model, index, &ModelView::animation_count, animation, size, make);
}

GalleyStatus galley_model_variant(const GalleyAsset* model, uint32_t index, GalleyText* name) {
    const auto make = [&](const ModelView& view) {
        return to_c(view.material_variant(index).name);
    };
    return ask_at<ModelView>(model, index, &ModelView::material_variant_count, name, sizeof *name,
                             make);
}

GalleyStatus galley_model_variant_material(const GalleyAsset* model, uint32_t variant,
                                           uint32_t mesh, uint32_t part, GalleyText* address) {
    const auto make = [&](const ModelView& view) {
        return to_c(view.swapped_material(view.material_variant(variant), mesh, part).value_or(""));
    };
    return ask_at<ModelView>(model, variant, &ModelView::material_variant_count, address,
                             sizeof *address, make);
}

GalleyStatus galley_model_camera(const GalleyAsset* model, uint32_t index, GalleyCamera* camera,
                                 uint32_t size) {
    const auto make = [&](const ModelView& view) {
        const ModelCamera found = view.camera(index);
        return GalleyCamera{.orthographic =
                                found.projection == ModelCamera::Projection::orthographic,
                            .height = found.height,
                            .aspect = found.aspect.value_or(0),
                            .near_plane = found.near_plane,
                            .far_plane = found.far_plane.value_or(infinity)};
    };
    return ask_at<ModelView>(model, index, &ModelView::camera_count, camera, size, make);
}

GalleyStatus galley_model_light(const GalleyAsset* model, uint32_t index, GalleyLight* light,
                                uint32_t size) {
    const auto make = [&](const ModelView& view) {
        const ModelLight found = view.light(index);
        return GalleyLight{.kind = u32(found.kind),
                           .color = {found.color[0], found.color[1], found.color[2]},
                           .intensity = found.intensity,
                           .range = found.range.value_or(infinity),
                           .inner_cone = found.inner_cone,
                           .outer_cone = found.outer_cone};
    };
    return ask_at<ModelView>(model, index, &ModelView::light_count, light, size, make);
}

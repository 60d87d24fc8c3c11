#include <galley/c/material.h>

#include "c/views.h"

#include <galley/formats/material_instance.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(Blend::multiply) == GALLEY_BLEND_MULTIPLY &&
              u32(Cull::none) == GALLEY_CULL_NONE &&
              u32(DepthTest::always) == GALLEY_DEPTH_ALWAYS &&
              u32(Filter::linear) == GALLEY_FILTER_LINEAR &&
              u32(Wrap::clamp) == GALLEY_WRAP_CLAMP &&
              u32(ParameterType::boolean) == GALLEY_PARAMETER_BOOLEAN &&
              u32(SlotDimension::cube_array) == GALLEY_SLOT_CUBE_ARRAY);

namespace {

using Instance = MaterialInstanceView;

GalleyParameter parameter_of(const MaterialParameter& from) {
    const auto [x, y, z, w] = from.value;
    return {.name = to_c(from.name), .value = {x, y, z, w}, .components = from.components};
}

GalleySlot slot_of(const TextureSlot& from) {
    const Sampler& sampler = from.sampler;
    const auto [u, v] = from.transform.rows();
    return {.name = to_c(from.name),
            .texture = to_c(from.texture),
            .magnify = u32(sampler.magnify),
            .minify = u32(sampler.minify),
            .use_mips = sampler.mips.has_value(),
            .mip_filter = u32(sampler.mips.value_or(Filter::nearest)),
            .wrap_u = u32(sampler.wrap_u),
            .wrap_v = u32(sampler.wrap_v),
            .uv_set = from.uv_set,
            .u_row = {u[0], u[1], u[2]},
            .v_row = {v[0], v[1], v[2]}};
}

} // namespace

GalleyStatus galley_instance_info(const GalleyAsset* instance, GalleyInstanceInfo* info,
                                  uint32_t size) {
    return ask<Instance>(instance, info, size, [](const Instance& view) {
        const RenderState& state = view.state();
        return GalleyInstanceInfo{.material = to_c(view.material()),
                                  .buffer = to_c(view.buffer()),
                                  .blend = u32(state.blend),
                                  .cull = u32(state.cull),
                                  .depth_test = u32(state.depth_test),
                                  .depth_write = state.depth_write,
                                  .depth_bias = state.depth_bias,
                                  .parameter_count = u32(view.parameter_count()),
                                  .slot_count = u32(view.slot_count())};
    });
}

GalleyStatus galley_instance_parameter(const GalleyAsset* instance, uint32_t index,
                                       GalleyParameter* parameter, uint32_t size) {
    const auto make = [&](const Instance& view) { return parameter_of(view.parameter(index)); };
    return ask_at<Instance>(instance, index, &Instance::parameter_count, parameter, size, make);
}

GalleyStatus galley_instance_find_parameter(const GalleyAsset* instance, GalleyText name,
                                            GalleyParameter* parameter, uint32_t size) {
    return ask_named<Instance>(instance, name, &Instance::find_parameter, parameter, size,
                               parameter_of);
}

GalleyStatus galley_instance_slot(const GalleyAsset* instance, uint32_t index, GalleySlot* slot,
                                  uint32_t size) {
    const auto make = [&](const Instance& view) { return slot_of(view.slot(index)); };
    return ask_at<Instance>(instance, index, &Instance::slot_count, slot, size, make);
}

GalleyStatus galley_instance_find_slot(const GalleyAsset* instance, GalleyText name,
                                       GalleySlot* slot, uint32_t size) {
    return ask_named<Instance>(instance, name, &Instance::find_slot, slot, size, slot_of);
}

GalleyStatus galley_instance_variant(const GalleyAsset* instance, const GalleyAsset* shader,
                                     uint64_t* variant) {
    if (!clear(variant)) return GALLEY_ERROR_ARGUMENT;
    const ShaderView* index = nullptr;
    GALLEY_C_TRY(find_view(shader, index));
    return ask<Instance>(instance, variant, sizeof *variant,
                         [&](const Instance& view) { return view.variant_of(*index).bits; });
}

GalleyStatus galley_material_info(const GalleyAsset* material, GalleyMaterialInfo* info,
                                  uint32_t size) {
    return ask<MaterialView>(material, info, size, [](const MaterialView& view) {
        return GalleyMaterialInfo{.shader_count = u32(view.shader_count()),
                                  .buffer_size = view.buffer_size(),
                                  .buffer_set = view.buffer_binding().set,
                                  .buffer_binding = view.buffer_binding().binding,
                                  .parameter_count = u32(view.parameter_count()),
                                  .slot_count = u32(view.slot_count())};
    });
}

GalleyStatus galley_material_shader(const GalleyAsset* material, uint32_t index,
                                    GalleyText* address) {
    const auto make = [&](const MaterialView& view) { return to_c(view.shader(index)); };
    return ask_at<MaterialView>(material, index, &MaterialView::shader_count, address,
                                sizeof *address, make);
}

GalleyStatus galley_material_parameter(const GalleyAsset* material, uint32_t index,
                                       GalleyParameterLayout* layout, uint32_t size) {
    const auto make = [&](const MaterialView& view) {
        const ParameterLayout found = view.parameter(index);
        return GalleyParameterLayout{.name = to_c(found.name),
                                     .type = u32(found.type),
                                     .components = found.components,
                                     .offset = found.offset,
                                     .is_color = found.is_color,
                                     .min = found.min,
                                     .max = found.max};
    };
    return ask_at<MaterialView>(material, index, &MaterialView::parameter_count, layout, size,
                                make);
}

GalleyStatus galley_material_slot(const GalleyAsset* material, uint32_t index,
                                  GalleySlotLayout* layout, uint32_t size) {
    const auto make = [&](const MaterialView& view) {
        const SlotLayout found = view.slot(index);
        const MaterialBinding sampler = found.sampler.value_or(MaterialBinding());
        return GalleySlotLayout{.name = to_c(found.name),
                                .dimension = u32(found.dimension),
                                .texture_set = found.texture.set,
                                .texture_binding = found.texture.binding,
                                .has_sampler = found.sampler.has_value(),
                                .sampler_set = sampler.set,
                                .sampler_binding = sampler.binding,
                                .uv_offset = to_c(found.uv_offset)};
    };
    return ask_at<MaterialView>(material, index, &MaterialView::slot_count, layout, size, make);
}

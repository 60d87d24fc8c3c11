#include <galley/c/shader.h>

#include "c/views.h"

#include <galley/formats/shader.h>

#include <deque>

using namespace galley;
using namespace galley::c;

static_assert(shader_stage_count == GALLEY_STAGE_CALLABLE + 1 &&
              u32(ShaderScalar::address) == GALLEY_SCALAR_ADDRESS &&
              u32(BindingKind::acceleration_structure) == GALLEY_BINDING_ACCELERATION_STRUCTURE &&
              u32(ImageDimension::cube) == GALLEY_IMAGE_CUBE &&
              sizeof(ShaderVariant) == sizeof(uint64_t));

/// The tables point into `source` and `arrays`.
struct GalleyReflection {
    ShaderReflection source;
    std::deque<std::vector<std::uint32_t>> arrays;
    std::vector<GalleyMember> members;
    std::vector<GalleyBinding> bindings;
    std::vector<GalleyVarying> inputs, outputs;
    std::vector<GalleyConstant> constants;
};

namespace {

GalleyMember member_of(const ShaderMember& from, GalleyReflection& owner) {
    std::vector<std::uint32_t>& numbers = owner.arrays.emplace_back();
    for (const ShaderArray& array : from.arrays) numbers.push_back(array.count);
    for (const ShaderArray& array : from.arrays) numbers.push_back(array.stride);
    return {.name = to_c(from.name),
            .array_counts = numbers.data(),
            .array_strides = numbers.data() + from.arrays.size(),
            .array_dimensions = u32(from.arrays.size()),
            .offset = from.offset,
            .scalar = u32(from.type.scalar),
            .components = from.type.components,
            .vectors = from.type.vectors,
            .vector_stride = from.type.vector_stride,
            .row_major = from.type.row_major,
            .member_count = u32(from.members.size())};
}

/// Puts `members` side by side into the table, with their own after them, and tells where.
std::uint32_t add_members(std::span<const ShaderMember> members, GalleyReflection& owner) {
    const std::size_t first = owner.members.size();
    for (const ShaderMember& member : members) owner.members.push_back(member_of(member, owner));
    for (std::size_t i = 0; i < members.size(); ++i) {
        const std::uint32_t inner = add_members(members[i].members, owner);
        owner.members[first + i].first_member = inner;
    }
    return u32(first);
}

GalleyBinding binding_of(const ShaderBinding& from, GalleyReflection& owner) {
    return {.name = to_c(from.name),
            .kind = u32(from.kind),
            .set = from.set,
            .binding = from.binding,
            .count = from.count,
            .dimension = u32(from.image.dimension),
            .scalar = u32(from.image.scalar),
            .layered = from.image.layered,
            .multisampled = from.image.multisampled,
            .buffer_size = from.block.size,
            .first_member = add_members(from.block.members, owner),
            .member_count = u32(from.block.members.size()),
            .varies = from.varies};
}

GalleyVarying varying_of(const ShaderVarying& from) {
    return {.name = to_c(from.name),
            .semantic = to_c(from.semantic),
            .location = from.location,
            .scalar = u32(from.type.scalar),
            .components = from.type.components,
            .vectors = from.type.vectors,
            .count = from.count};
}

GalleyReflection* reflect(const ShaderView& shader) {
    auto* made = new GalleyReflection{.source = shader.reflection()};
    const ShaderReflection& source = made->source;
    add_members(source.push_constants.members, *made);
    for (const ShaderBinding& each : source.bindings)
        made->bindings.push_back(binding_of(each, *made));
    for (const ShaderVarying& each : source.inputs) made->inputs.push_back(varying_of(each));
    for (const ShaderVarying& each : source.outputs) made->outputs.push_back(varying_of(each));
    for (const ShaderConstant& each : source.constants) {
        made->constants.push_back({.name = to_c(each.name),
                                   .default_bits = each.default_bits,
                                   .id = each.id,
                                   .scalar = u32(each.scalar)});
    }
    return made;
}

template <class Row>
GalleyStatus row_of(const GalleyReflection* reflection, std::vector<Row> GalleyReflection::* table,
                    std::uint32_t index, Row* row, std::uint32_t size) {
    if (!clear(row, size) || reflection == nullptr) return GALLEY_ERROR_ARGUMENT;
    const std::vector<Row>& rows = reflection->*table;
    if (index >= rows.size()) return GALLEY_ERROR_OUT_OF_RANGE;
    return put(rows[index], row, size);
}

} // namespace

GalleyStatus galley_shader_info(const GalleyAsset* shader, GalleyShaderInfo* info, uint32_t size) {
    return ask<ShaderView>(shader, info, size, [](const ShaderView& view) {
        std::uint32_t stages = 0;
        for (std::size_t stage = 0; stage < shader_stage_count; ++stage) {
            if (view.has_stage(static_cast<ShaderStage>(stage))) stages |= 1U << stage;
        }
        return GalleyShaderInfo{.code = to_c(bytes_of(view.code())),
                                .variants =
                                    reinterpret_cast<const std::uint64_t*>(view.variants().data()),
                                .variant_count = u32(view.variants().size()),
                                .stages = stages};
    });
}

GalleyStatus galley_shader_choice(const GalleyAsset* shader, GalleyText name, GalleyText value,
                                  uint64_t* variant) {
    const std::optional<std::string_view> word = from_c(value);
    if (!clear(variant) || !word) return GALLEY_ERROR_ARGUMENT;
    const auto find = [&](const ShaderView& view, std::string_view option) {
        return word->empty() ? view.flag(option) : view.value(option, *word);
    };
    return ask_named<ShaderView>(shader, name, find, variant, sizeof *variant,
                                 [](ShaderVariant found) { return found.bits; });
}

GalleyStatus galley_shader_code_address(const GalleyAsset* shader, GalleyStage stage,
                                        uint64_t variant, GalleyText* address) {
    if (!clear(address) || stage >= shader_stage_count) return GALLEY_ERROR_ARGUMENT;
    const auto make = [&](const ShaderView& view) {
        const auto found = view.code_address(static_cast<ShaderStage>(stage), {variant});
        return found ? std::optional(to_c(*found)) : std::nullopt;
    };
    return ask_or<ShaderView>(GALLEY_ERROR_NOT_FOUND, shader, address, sizeof *address, make);
}

GalleyStatus galley_shader_reflect(const GalleyAsset* shader, GalleyReflection** reflection) {
    return ask<ShaderView>(shader, reflection, sizeof(void*), reflect);
}

void galley_reflection_release(GalleyReflection* reflection) {
    delete reflection;
}

GalleyStatus galley_reflection_info(const GalleyReflection* reflection, GalleyReflectionInfo* info,
                                    uint32_t size) {
    if (!clear(info, size) || reflection == nullptr) return GALLEY_ERROR_ARGUMENT;
    const ShaderReflection& source = reflection->source;
    const auto [x, y, z] = source.workgroup.size;
    return put({.binding_count = u32(source.bindings.size()),
                .input_count = u32(source.inputs.size()),
                .output_count = u32(source.outputs.size()),
                .constant_count = u32(source.constants.size()),
                .push_constant_size = source.push_constants.size,
                .push_constant_count = u32(source.push_constants.members.size()),
                .workgroup = {x, y, z}},
               info, size);
}

GalleyStatus galley_reflection_binding(const GalleyReflection* reflection, uint32_t index,
                                       GalleyBinding* binding, uint32_t size) {
    return row_of(reflection, &GalleyReflection::bindings, index, binding, size);
}

GalleyStatus galley_reflection_member(const GalleyReflection* reflection, uint32_t index,
                                      GalleyMember* member, uint32_t size) {
    return row_of(reflection, &GalleyReflection::members, index, member, size);
}

GalleyStatus galley_reflection_input(const GalleyReflection* reflection, uint32_t index,
                                     GalleyVarying* input, uint32_t size) {
    return row_of(reflection, &GalleyReflection::inputs, index, input, size);
}

GalleyStatus galley_reflection_output(const GalleyReflection* reflection, uint32_t index,
                                      GalleyVarying* output, uint32_t size) {
    return row_of(reflection, &GalleyReflection::outputs, index, output, size);
}

GalleyStatus galley_reflection_constant(const GalleyReflection* reflection, uint32_t index,
                                        GalleyConstant* constant, uint32_t size) {
    return row_of(reflection, &GalleyReflection::constants, index, constant, size);
}

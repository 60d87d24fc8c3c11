// MAT, MIN and SHD.

#include "cooked.h"

#include <galley/formats/material_instance.h>

#include <algorithm>

namespace galley::fuzz {
namespace {

void walk_state(const RenderState& state) {
    look(name_of(state.blend), name_of(state.cull), name_of(state.depth_test));
}

void walk_material(const MaterialView& material) {
    walk_state(material.state());
    require(material.shader_count() > 0 && material.buffer_size() <= material.max_buffer_size);
    for (const std::size_t i : indices(material.shader_count())) look(material.shader(i));
    for (const std::size_t i : indices(material.flag_count()))
        look(material.flag(i).name, material.flag(i).value);
    for (const std::size_t i : indices(material.parameter_count())) {
        const ParameterLayout parameter = material.parameter(i);
        look(name_of(parameter.type), material.find_parameter(parameter.name).value());
        require(parameter.components >= 1 && parameter.components <= 4);
        require(
            fits(parameter.offset, parameter.components * sizeof(float), material.buffer_size()));
    }
    for (const std::size_t i : indices(material.slot_count())) {
        const SlotLayout slot = material.slot(i);
        look(slot.role, name_of(slot.dimension), material.find_slot(slot.name).value());
        require(!slot.uv_offset ||
                fits(*slot.uv_offset, 2 * sizeof(Float4), material.buffer_size()));
    }
}

void walk_instance(const MaterialInstanceView& instance) {
    walk_state(instance.state());
    look(name_of(instance.alpha_mode()), instance.material(), instance.buffer());
    for (const std::size_t i : indices(instance.flag_count()))
        look(instance.flag(i).name, instance.flag(i).value);
    for (const std::size_t i : indices(instance.parameter_count())) {
        const MaterialParameter parameter = instance.parameter(i);
        require(parameter.components >= 1 && parameter.components <= 4);
        look(instance.find_parameter(parameter.name).value());
    }
    for (const std::size_t i : indices(instance.slot_count())) {
        const TextureSlot slot = instance.slot(i);
        const Sampler& sampler = slot.sampler;
        look(slot.texture, slot.transform.rows(), instance.find_slot(slot.name).value());
        look(name_of(sampler.magnify), name_of(sampler.minify), name_of(sampler.wrap_u),
             name_of(sampler.wrap_v), name_of(sampler.mips.value_or(Filter::linear)));
    }
}

void walk_members(std::span<const ShaderMember> members) {
    for (const ShaderMember& member : members) {
        look(name_of(member.type.scalar), size_of(member));
        walk_members(member.members);
    }
}

void walk_reflection(const ShaderReflection& reflection) {
    walk_members(reflection.push_constants.members);
    for (const ShaderBinding& binding : reflection.bindings) {
        look(name_of(binding.kind), name_of(binding.image.dimension),
             name_of(binding.image.scalar));
        walk_members(binding.block.members);
    }
    for (const auto* varyings : {&reflection.inputs, &reflection.outputs}) {
        for (const ShaderVarying& varying : *varyings) look(name_of(varying.type.scalar));
    }
    for (const ShaderConstant& constant : reflection.constants) look(name_of(constant.scalar));
}

void walk_shader(const ShaderView& shader) {
    look(shader.code(), name_of(shader.stage()));
    require(shader.has_stage(shader.stage()) && std::ranges::is_sorted(shader.variants()));
    walk_reflection(shader.reflection());
    for (const ShaderOption& option : shader.options()) {
        look(shader.flag(option.name));
        for (const std::string& word : option.values) look(shader.value(option.name, word));
    }
    for (const std::size_t number : indices(shader_stage_count)) {
        const auto stage = static_cast<ShaderStage>(number);
        look(shader.code_address(stage).value_or(""));
        for (const ShaderVariant variant : shader.variants())
            look(shader.code_address(stage, variant).value_or(""));
    }
}

bool read_material(Bytes file) {
    return open_and_walk(file, walk_material) || open_and_walk(file, walk_instance) ||
           open_and_walk(file, walk_shader);
}

} // namespace

const Target cooked_material_target = {"cooked_material", read_material, mutate_cooked};

} // namespace galley::fuzz

#include "processors/shader/compiler/shader_interface.h"

#include "processors/shader/compiler/spirv.h"
#include "processors/shader/compiler/spirv_reflection.h"
#include "processors/shader/compiler/stage_step.h"

#include <algorithm>
#include <set>

namespace galley::shader {
namespace {

bool overlap(const ShaderMember& a, const ShaderMember& b) {
    const auto holds_start = [](const ShaderMember& one, const ShaderMember& other) {
        const bool is_endless = !one.arrays.empty() && one.arrays[0].count == 0;
        return other.offset >= one.offset &&
               (is_endless || other.offset - one.offset < size_of(one));
    };
    return holds_start(a, b) || holds_start(b, a);
}

/// Adds the members that `block` lacks. False if any contradicts one that it has.
bool merge(ShaderBlock& block, const ShaderBlock& more) {
    if (block == more) return true;
    bool agrees = true;
    for (const ShaderMember& member : more.members) {
        const auto rival = std::ranges::find_if(block.members, [&](const ShaderMember& old) {
            return old.name == member.name || overlap(old, member);
        });
        if (rival == block.members.end()) {
            block.members.push_back(member);
        } else if (*rival != member) {
            agrees = false;
        }
    }
    std::ranges::stable_sort(block.members, {}, &ShaderMember::offset);
    block.size = std::max(block.size, more.size);
    return agrees;
}

void merge(ShaderBinding& binding, const ShaderBinding& more) {
    const auto outside = [](const ShaderBinding& one) {
        return std::tie(one.kind, one.set, one.binding, one.count, one.image);
    };
    ShaderBlock block = binding.block;
    binding.varies =
        binding.varies || outside(binding) != outside(more) || !merge(block, more.block);
    if (!binding.varies) binding.block = std::move(block);
}

void put_in_order(std::vector<ShaderBinding>& bindings) {
    const auto place = [](const ShaderBinding& one) {
        return std::tie(one.set, one.binding, one.name);
    };
    std::ranges::stable_sort(bindings, {}, place);
    bindings.erase(std::ranges::unique(bindings, {}, place).begin(), bindings.end());
}

} // namespace

ShaderInterface::ShaderInterface(std::span<const ShaderView> modules) {
    std::map<std::string, ShaderBinding> bindings;
    std::map<std::uint32_t, ShaderConstant> constants;
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
    for (const ShaderView& module : modules) {
        const ShaderReflection declared = module.reflection();
        for (const ShaderBinding& binding : declared.bindings) {
            const auto [old, is_new] = bindings.try_emplace(binding.name, binding);
            if (!is_new && old->second != binding) merge(old->second, binding);
            taken.emplace(binding.set, binding.binding);
            if (binding.binding == open_binding) chosen_.try_emplace({binding.set, binding.name});
        }
        for (const ShaderConstant& constant : declared.constants) {
            constants.try_emplace(constant.id, constant);
        }
        merge(merged_.push_constants, declared.push_constants);
    }
    for (auto& [resource, number] : chosen_) {
        while (!taken.emplace(resource.first, number).second) ++number;
    }
    for (auto& [name, binding] : bindings) {
        binding.binding = number_of(binding);
        merged_.bindings.push_back(std::move(binding));
    }
    put_in_order(merged_.bindings);
    for (auto& [id, constant] : constants) merged_.constants.push_back(std::move(constant));
}

std::uint32_t ShaderInterface::number_of(const ShaderBinding& binding) const {
    return binding.binding == open_binding ? chosen_.at({binding.set, binding.name})
                                           : binding.binding;
}

Buffer ShaderInterface::finish(const ShaderView& module) const {
    Spirv code(module.code().begin(), module.code().end());
    ShaderReflection reflection = module.reflection();
    const std::vector<ShaderBinding> declared = std::exchange(reflection.bindings, {});
    renumber_bindings(code, [&](std::uint32_t /*id*/, std::uint32_t index) {
        ShaderBinding& binding = reflection.bindings.emplace_back(declared[index]);
        return binding.binding = number_of(binding);
    });
    put_in_order(reflection.bindings);

    // Only names and the meaning of a matrix depend on the language, and neither is looked at.
    const ShaderReflection remains = reflect(code, ShaderLanguage::glsl).reflection;
    if (remains.push_constants.members.empty()) reflection.push_constants = {};
    std::erase_if(reflection.constants, [&](const ShaderConstant& constant) {
        return std::ranges::count(remains.constants, constant.id, &ShaderConstant::id) == 0;
    });
    return write_shader_code(module.stage(), code, reflection);
}

} // namespace galley::shader

#include "processors/shader/compiler/hlsl_spirv.h"

#include "processors/shader/compiler/hlsl_text.h"
#include "processors/shader/compiler/spirv.h"

#include <algorithm>
#include <map>
#include <set>

namespace galley::shader {
namespace {

using enum spv::Op;
using spv::Decoration;

/// A system value that glslang does not know.
struct SystemValue {
    std::string_view semantic;
    spv::Capability capability;
    std::string_view extension;
    spv::BuiltIn usual;
    spv::BuiltIn other; ///< for an output, or for an input without perspective
};

constexpr SystemValue system_values[] = {
    {"SV_SHADINGRATE", spv::Capability::FragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate",
     spv::BuiltIn::ShadingRateKHR, spv::BuiltIn::PrimitiveShadingRateKHR},
    {"SV_BARYCENTRICS", spv::Capability::FragmentBarycentricKHR,
     "SPV_KHR_fragment_shader_barycentric", spv::BuiltIn::BaryCoordKHR,
     spv::BuiltIn::BaryCoordNoPerspKHR}};

template <class Enum>
std::uint32_t word(Enum value) {
    return static_cast<std::uint32_t>(value);
}

/// In HLSL a remainder has the sign of the dividend; in GLSL, and so in glslang, of the divisor.
void append_remainder(Spirv& code, const Instruction& modulo) {
    append(code, modulo.op() == OpFMod ? OpFRem : OpSRem,
           {modulo[1], modulo[2], modulo[3], modulo[4]});
}

/// Vulkan wants a pixel shader's integer inputs flat, and glslang forgets those of wave intrinsics.
std::set<std::uint32_t> lacking_flat(std::span<const Instruction> instructions) {
    std::set<std::uint32_t> lanes;
    for (const Instruction& in : instructions) {
        if (in.op() == OpEntryPoint && !in.has(1, spv::ExecutionModel::Fragment)) return {};
        if (in.op() == OpDecorate && in.has(2, Decoration::BuiltIn) &&
            (in.has(3, spv::BuiltIn::SubgroupLocalInvocationId) ||
             in.has(3, spv::BuiltIn::SubgroupSize))) {
            lanes.insert(in[1]);
        }
    }
    for (const Instruction& in : instructions) {
        if (in.op() == OpDecorate && in.has(2, Decoration::Flat)) lanes.erase(in[1]);
    }
    return lanes;
}

/// What the mending has to know beforehand.
struct Survey {
    std::map<std::uint32_t, const SystemValue*> variables;
    std::set<std::uint32_t> others; ///< the ids that would get `SystemValue::other`
    std::set<std::uint32_t> open_arrays;
    std::map<spv::Capability, std::string_view> needs; ///< with the extension of each

    explicit Survey(std::span<const Instruction> instructions) {
        std::set<std::uint32_t> resources, open_sizes;
        for (const Instruction& in : instructions) {
            if (in.op() == OpTypeImage || in.op() == OpTypeSampler ||
                in.op() == OpTypeSampledImage ||
                (in.op() == OpDecorate &&
                 (in.has(2, Decoration::Block) || in.has(2, Decoration::BufferBlock)))) {
                resources.insert(in[1]);
            }
            if (in.op() == OpConstant && in[3] == hlsl_open_size) open_sizes.insert(in[2]);
            if (in.op() == OpTypeArray && resources.contains(in[2]) && open_sizes.contains(in[3])) {
                open_arrays.insert(in[1]);
                needs[spv::Capability::RuntimeDescriptorArray] = "SPV_EXT_descriptor_indexing";
            }
            if (in.op() == OpDecorate && in.has(2, Decoration::NoPerspective)) others.insert(in[1]);
            if (in.op() == OpVariable && in.has(3, spv::StorageClass::Output)) others.insert(in[2]);
            if (in.op() != OpDecorateString) continue;
            for (const SystemValue& value : system_values) {
                if (in.text(3) != value.semantic) continue;
                variables[in[1]] = &value;
                needs[value.capability] = value.extension;
            }
        }
    }
};

} // namespace

Spirv mended_hlsl(const Spirv& code) {
    const std::vector<Instruction> instructions = instructions_of(code);
    const Survey survey(instructions);
    std::set<std::uint32_t> to_flatten = lacking_flat(instructions);
    Spirv result(code.begin(), code.begin() + spirv_header_length);
    result.reserve(code.size());
    for (const auto& [capability, extension] : survey.needs) {
        append(result, OpCapability, {word(capability)});
    }
    bool has_extensions = false;
    for (const Instruction& in : instructions) {
        if (in.op() != OpCapability && !std::exchange(has_extensions, true)) {
            for (const auto& [capability, extension] : survey.needs) {
                append(result, OpExtension, {}, extension);
            }
        }
        if (in.op() == OpDecorate && to_flatten.erase(in[1]) > 0) {
            append(result, OpDecorate, {in[1], word(Decoration::Flat)});
        }
        const bool is_ours = in.op() == OpDecorate && survey.variables.contains(in[1]);
        if (is_ours && in.has(2, Decoration::Location)) {
            const SystemValue& value = *survey.variables.at(in[1]);
            const spv::BuiltIn built_in = survey.others.contains(in[1]) ? value.other : value.usual;
            append(result, OpDecorate, {in[1], word(Decoration::BuiltIn), word(built_in)});
        } else if (in.op() == OpTypeArray && survey.open_arrays.contains(in[1])) {
            append(result, OpTypeRuntimeArray, {in[1], in[2]});
        } else if (in.op() == OpFMod || in.op() == OpSMod) {
            append_remainder(result, in);
        } else if (!is_ours || !in.has(2, Decoration::NoPerspective)) {
            append(result, in);
        }
    }
    return result;
}

} // namespace galley::shader

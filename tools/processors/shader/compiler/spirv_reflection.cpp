#include "processors/shader/compiler/spirv_reflection.h"

#include "processors/shader/compiler/spirv.h"

#include <galley/core/text.h>

#include <algorithm>
#include <map>

namespace galley::shader {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

/// An id, or a member of the structure with that id.
struct Subject {
    static constexpr std::uint32_t whole = 0xFFFFFFFF;

    std::uint32_t id = 0;
    std::uint32_t member = whole;

    friend auto operator<=>(const Subject&, const Subject&) = default;
};

/// Without what glslang puts before a name: `@entryPointOutput.color`, `@data`.
std::string plain_name(std::string_view name) {
    name.remove_prefix(name.find('.') + 1);
    if (name == "@entryPointOutput") return "result";
    return std::string(name.substr(name.starts_with('@') ? 1 : 0));
}

class Reflector {
public:
    Reflector(const Spirv& code, ShaderLanguage language)
        : language_(language), definitions_(code[spirv_bound]) {
        for (const Instruction& instruction : instructions_of(code)) {
            if (instruction.op() == OpFunction) break;
            note(instruction);
        }
    }

    Declarations run() {
        for (const Instruction& instruction : globals_) {
            if (instruction.op() == OpVariable) {
                add_variable(instruction);
            } else if (instruction.op() == OpExecutionMode ||
                       instruction.op() == OpExecutionModeId) {
                add_mode(instruction);
            } else {
                add_constant(instruction);
            }
        }
        ShaderReflection& reflection = result_.reflection;
        std::ranges::stable_sort(reflection.inputs, {}, &ShaderVarying::location);
        std::ranges::stable_sort(reflection.outputs, {}, &ShaderVarying::location);
        std::ranges::stable_sort(reflection.constants, {}, &ShaderConstant::id);
        return std::move(result_);
    }

private:
    void note(const Instruction& in) {
        switch (in.op()) {
        case OpName: names_[{in[1]}] = in.text(2); break;
        case OpMemberName: names_[{in[1], in[2]}] = in.text(3); break;
        case OpDecorate: decorations_[{{in[1]}, Decoration{in[2]}}] = in[3]; break;
        case OpMemberDecorate: decorations_[{{in[1], in[2]}, Decoration{in[3]}}] = in[4]; break;
        case OpDecorateString: semantics_[{in[1]}] = in.text(3); break;
        case OpMemberDecorateString: semantics_[{in[1], in[2]}] = in.text(4); break;
        case OpExecutionMode:
        case OpExecutionModeId: globals_.push_back(in); break;
        case OpTypeAccelerationStructureKHR: definitions_[in[1]] = in; break;
        default:
            if (in.op() >= OpTypeVoid && in.op() <= OpTypePointer) definitions_[in[1]] = in;
            if (in.op() == OpVariable ||
                (in.op() >= OpConstantTrue && in.op() <= OpSpecConstantOp)) {
                globals_.push_back(definitions_[in[2]] = in);
            }
        }
    }

    /// What is of no interest here reads as an `OpNop`.
    Instruction definition(std::uint32_t id) const {
        static constexpr std::uint32_t nop = 0;
        return definitions_[id].words.empty() ? Instruction{{&nop, 1}} : definitions_[id];
    }

    std::optional<std::uint32_t> decoration(Subject subject, Decoration kind) const {
        const auto found = decorations_.find({subject, kind});
        return found == decorations_.end() ? std::nullopt : std::optional(found->second);
    }

    static std::string_view text(const std::map<Subject, std::string_view>& texts,
                                 Subject subject) {
        const auto found = texts.find(subject);
        return found == texts.end() ? "" : found->second;
    }

    /// Of a specialization constant, its default; 1 if it is computed from those.
    std::uint32_t value(std::uint32_t constant) const {
        return definition(constant).op() == OpSpecConstantOp ? 1 : definition(constant)[3];
    }

    ShaderScalar scalar(std::uint32_t id) const {
        using enum ShaderScalar;
        const Instruction type = definition(id);
        const int size_class = std::countr_zero(type[2] / 8);
        switch (type.op()) {
        case OpTypeBool: return boolean;
        case OpTypeInt:
            return static_cast<ShaderScalar>(static_cast<int>(int8) + 2 * size_class +
                                             (type[3] == 0));
        case OpTypeFloat: return type[2] == 64 ? float64 : type[2] == 32 ? float32 : float16;
        case OpTypePointer: return address;
        default: return structure;
        }
    }

    ShaderType shape(std::uint32_t id) const {
        const Instruction type = definition(id);
        if (type.op() == OpTypeVector) return {scalar(type[2]), type[3]};
        if (type.op() != OpTypeMatrix) return {scalar(id)};
        ShaderType matrix = shape(type[2]);
        matrix.vectors = type[3];
        // glslang makes the rows of an HLSL matrix the columns of a SPIR-V one.
        matrix.row_major = language_ == ShaderLanguage::hlsl;
        return matrix;
    }

    /// Leaves `id` at the type of the elements.
    std::vector<ShaderArray> peel_arrays(std::uint32_t& id) const {
        std::vector<ShaderArray> arrays;
        for (Instruction type = definition(id);
             type.op() == OpTypeArray || type.op() == OpTypeRuntimeArray; type = definition(id)) {
            arrays.push_back({type.op() == OpTypeArray ? value(type[3]) : 0,
                              decoration({id}, Decoration::ArrayStride).value_or(0)});
            id = type[2];
        }
        return arrays;
    }

    std::uint32_t peel_count(std::uint32_t& id) const {
        std::uint32_t count = 1;
        for (const ShaderArray& array : peel_arrays(id)) count *= array.count;
        return count;
    }

    std::span<const std::uint32_t> member_types(std::uint32_t id) const {
        const Instruction type = definition(id);
        return type.op() == OpTypeStruct ? type.words.subspan(2) : std::span<const std::uint32_t>();
    }

    std::vector<ShaderMember> members(std::uint32_t structure) const {
        std::vector<ShaderMember> all;
        for (std::uint32_t type : member_types(structure)) {
            const Subject subject = {structure, static_cast<std::uint32_t>(all.size())};
            ShaderMember& member = all.emplace_back(plain_name(text(names_, subject)));
            member.offset = decoration(subject, Decoration::Offset).value_or(0);
            member.arrays = peel_arrays(type);
            member.type = shape(type);
            member.members = members(type);
            if (member.type.vectors == 1) continue;
            member.type.vector_stride = decoration(subject, Decoration::MatrixStride).value_or(0);
            if (decoration(subject, Decoration::RowMajor)) {
                std::swap(member.type.vectors, member.type.components);
                member.type.row_major = !member.type.row_major;
            }
        }
        std::ranges::stable_sort(all, {}, &ShaderMember::offset);
        return all;
    }

    ShaderBlock block(std::uint32_t structure) const {
        ShaderMember whole = {.type = {ShaderScalar::structure}, .members = members(structure)};
        const auto size = static_cast<std::uint32_t>(size_of(whole));
        return {size, std::move(whole.members)};
    }

    void describe_image(const Instruction& type, ShaderBinding& binding) const {
        using enum BindingKind;
        const bool is_storage = type[7] == 2;
        binding.image = {ImageDimension::d2, scalar(type[2]), type[5] != 0, type[6] != 0};
        binding.kind = is_storage ? storage_image : texture;
        if (type.has(3, spv::Dim::Dim1D)) binding.image.dimension = ImageDimension::d1;
        if (type.has(3, spv::Dim::Dim3D)) binding.image.dimension = ImageDimension::d3;
        if (type.has(3, spv::Dim::Cube)) binding.image.dimension = ImageDimension::cube;
        if (type.has(3, spv::Dim::SubpassData)) binding.kind = input_attachment;
        if (type.has(3, spv::Dim::Buffer)) {
            binding.kind = is_storage ? storage_texel_buffer : uniform_texel_buffer;
            binding.image.dimension = ImageDimension::d1;
        }
    }

    void add_resource(const Instruction& variable, std::uint32_t type_id, std::uint32_t number) {
        ShaderBinding binding = {.name = std::string(text(names_, {variable[2]})),
                                 .binding = number};
        binding.set = decoration({variable[2]}, Decoration::DescriptorSet).value_or(0);
        binding.count = peel_count(type_id);
        const Instruction type = definition(type_id);
        if (type.op() == OpTypeStruct) {
            const bool is_storage = variable.has(3, StorageClass::StorageBuffer) ||
                                    decoration({type_id}, Decoration::BufferBlock);
            binding.kind = is_storage ? BindingKind::storage_buffer : BindingKind::uniform_buffer;
            binding.block = block(type_id);
            if (binding.name.empty()) binding.name = text(names_, {type_id});
        } else if (type.op() == OpTypeSampledImage) {
            describe_image(definition(type[2]), binding);
            if (binding.kind == BindingKind::texture) binding.kind = BindingKind::combined_texture;
        } else if (type.op() == OpTypeImage) {
            describe_image(type, binding);
        } else {
            binding.kind = type.op() == OpTypeSampler ? BindingKind::sampler
                                                      : BindingKind::acceleration_structure;
        }
        result_.reflection.bindings.push_back(std::move(binding));
        result_.resource_ids.push_back(variable[2]);
    }

    /// The members of a structure are added one by one. `location` is left at the next free one.
    void add_varying(Subject subject, std::uint32_t type, std::uint32_t& location,
                     std::vector<ShaderVarying>& varyings) const {
        if (decoration(subject, Decoration::BuiltIn)) return;
        location = decoration(subject, Decoration::Location).value_or(location);
        const std::uint32_t count = peel_count(type);
        const std::span<const std::uint32_t> inner = member_types(type);
        for (std::uint32_t i = 0; i < inner.size(); ++i) {
            add_varying({type, i}, inner[i], location, varyings);
        }
        if (!inner.empty()) return;
        const ShaderType one = shape(type);
        varyings.push_back({plain_name(text(names_, subject)),
                            std::string(text(semantics_, subject)), location, one, count});
        location += count * one.vectors * (one.components * size_of(one.scalar) > 16 ? 2 : 1);
    }

    void add_variable(const Instruction& variable) {
        ShaderReflection& reflection = result_.reflection;
        const std::uint32_t id = variable[2], type = definition(variable[1])[3];
        std::uint32_t location = 0;
        if (const auto number = decoration({id}, Decoration::Binding)) {
            add_resource(variable, type, *number);
        } else if (variable.has(3, StorageClass::PushConstant)) {
            reflection.push_constants = block(type);
        } else if (variable.has(3, StorageClass::Input)) {
            add_varying({id}, type, location, reflection.inputs);
        } else if (variable.has(3, StorageClass::Output)) {
            add_varying({id}, type, location, reflection.outputs);
        }
    }

    /// From three constants, the first of which is `instruction[3]`.
    void set_workgroup(const Instruction& instruction) {
        Workgroup& workgroup = result_.reflection.workgroup;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            workgroup.size[axis] = value(instruction[3 + axis]);
            workgroup.constant_ids[axis] = decoration({instruction[3 + axis]}, Decoration::SpecId);
        }
    }

    void add_mode(const Instruction& mode) {
        if (mode.has(2, spv::ExecutionMode::LocalSizeId)) set_workgroup(mode);
        if (mode.has(2, spv::ExecutionMode::LocalSize)) {
            result_.reflection.workgroup.size = {mode[3], mode[4], mode[5]};
        }
    }

    void add_constant(const Instruction& constant) {
        const Subject subject = {constant[2]};
        if (decoration(subject, Decoration::BuiltIn)) set_workgroup(constant);
        const std::optional<std::uint32_t> id = decoration(subject, Decoration::SpecId);
        std::vector<ShaderConstant>& constants = result_.reflection.constants;
        if (!id || std::ranges::count(constants, *id, &ShaderConstant::id) != 0) return;
        const std::uint64_t bits = constant.op() == OpSpecConstantTrue
                                       ? 1
                                       : std::uint64_t{constant[4]} << 32 | constant[3];
        constants.push_back({std::string(text(names_, subject)), *id, scalar(constant[1]), bits});
    }

    ShaderLanguage language_;
    std::vector<Instruction> definitions_; ///< by id
    std::vector<Instruction> globals_;     ///< execution modes, constants and variables
    std::map<Subject, std::string_view> names_, semantics_;
    std::map<std::pair<Subject, Decoration>, std::uint32_t> decorations_;
    Declarations result_;
};

} // namespace

Declarations reflect(const Spirv& code, ShaderLanguage language) {
    return Reflector(code, language).run();
}

} // namespace galley::shader

// The chunks of a `SHD` payload that hold its reflection.

#pragma once

#include <galley/formats/shader_reflection.h>

#include "formats/records.h"

namespace galley::shader_records {

using records::TextRun;

/// In place of a specialization constant's id.
inline constexpr std::uint32_t no_id = 0xFFFFFFFF;

/// A run of `MEMB`. Those of the push constants and the bindings follow each other without gaps.
struct BlockRecord {
    std::uint32_t size = 0;
    std::uint32_t member_count = 0; ///< not counting the members of members
};

struct HeadRecord {
    std::uint32_t stages = 0; ///< a bit for each
    BlockRecord push_constants;
    std::array<std::uint32_t, 3> workgroup = {};
    std::array<std::uint32_t, 3> workgroup_ids = {};
};

struct TypeRecord {
    std::uint8_t scalar = 0;
    std::uint8_t components = 0;
    std::uint8_t vectors = 0;
    std::uint8_t row_major = 0;
    std::uint32_t vector_stride = 0;
};

struct BindingRecord {
    TextRun name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t count = 0;
    BlockRecord block;
    std::uint16_t kind = 0;
    std::uint16_t dimension = 0;
    std::uint8_t scalar = 0;
    std::uint8_t layered = 0;
    std::uint8_t multisampled = 0;
    std::uint8_t varies = 0;
};

/// Its dimensions are the next of `ARRS`, and its members the next of `MEMB`.
struct MemberRecord {
    TextRun name;
    TypeRecord type;
    std::uint32_t offset = 0;
    std::uint32_t array_count = 0;
    std::uint32_t member_count = 0;
};

struct ArrayRecord {
    std::uint32_t count = 0;
    std::uint32_t stride = 0;
};

struct VaryingRecord {
    TextRun name;
    TextRun semantic;
    TypeRecord type;
    std::uint32_t location = 0;
    std::uint32_t count = 0;
};

struct ConstantRecord {
    TextRun name;
    std::uint32_t id = 0;
    std::uint32_t scalar = 0;
    std::uint64_t default_bits = 0;
};

/// One of each record, for the format's signature.
struct ReflectionRecords {
    HeadRecord head;
    BindingRecord binding;
    MemberRecord member;
    ArrayRecord array;
    VaryingRecord varying;
    ConstantRecord constant;
};

void describe(StructType<BlockRecord>& type);
void describe(StructType<HeadRecord>& type);
void describe(StructType<TypeRecord>& type);
void describe(StructType<BindingRecord>& type);
void describe(StructType<MemberRecord>& type);
void describe(StructType<ArrayRecord>& type);
void describe(StructType<VaryingRecord>& type);
void describe(StructType<ConstantRecord>& type);
void describe(StructType<ReflectionRecords>& type);

/// Checks all of it, and copies it to `out` unless that is null.
[[nodiscard]] Result<void> read_reflection(const ChunkView& chunks, ShaderReflection* out);

/// A payload of `reflection` and of the chunks `others`, whose characters are in `text`.
[[nodiscard]] Buffer write_with_reflection(std::uint32_t stages, const ShaderReflection& reflection,
                                           std::span<const Chunk> others, Buffer text);

} // namespace galley::shader_records

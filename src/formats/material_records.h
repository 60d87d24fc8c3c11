// The chunks `STAT` and `FLAG`, which a material and its instances both have.

#pragma once

#include "formats/records.h"

#include <galley/formats/material.h>

namespace galley::records {

struct StateRecord {
    std::uint8_t blend = 0;
    std::uint8_t cull = 0;
    std::uint8_t depth_test = 0;
    std::uint8_t depth_write = 0;
    float depth_bias = 0;
};

struct FlagRecord {
    TextRun name;
    TextRun value;
};

static_assert(sizeof(StateRecord) == 8 && sizeof(FlagRecord) == 16);

void describe(StructType<StateRecord>& type);
void describe(StructType<FlagRecord>& type);

[[nodiscard]] StateRecord record_of(const RenderState& state);
[[nodiscard]] Result<RenderState> read_state(const ChunkView& chunks);

[[nodiscard]] Buffer write_flags(std::span<const MaterialFlag> flags, Buffer& text);
/// The chunk, checked against `text`.
[[nodiscard]] Result<Bytes> read_flags(const ChunkView& chunks, Bytes text);
[[nodiscard]] MaterialFlag flag_at(Bytes flags, Bytes text, std::size_t index);

} // namespace galley::records

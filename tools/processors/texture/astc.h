// ASTC, through Arm's `astcenc` program.

#pragma once

#include <galley/formats/texture.h>

#include "cook/interface/tool_runner.h"
#include "processors/texture/texture_mips.h"

namespace galley {

/// Fills every mip of `writer`, which has the ASTC shape of `texture.plan`. If astcenc is missing,
/// the error says how to get it.
Result<void> encode_astc(const TextureMips& texture, TextureWriter& writer, JobSystem& jobs,
                         ToolRunner& tools);

/// The 8-bit pixels of `blocks`, which are one slice of one mip of the ASTC `shape`.
[[nodiscard]] Result<Image> decode_astc(Bytes blocks, const TextureShape& shape, std::uint32_t mip,
                                        ToolRunner& tools);

} // namespace galley

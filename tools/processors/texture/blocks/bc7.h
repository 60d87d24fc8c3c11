#pragma once

#include "processors/texture/blocks/blocks.h"

#include <span>
#include <string_view>

namespace galley {

/// A block holds 4x4 pixels in this many bytes.
inline constexpr std::size_t bc7_block_bytes = 16;

/// The bytes that an image takes as BC7.
[[nodiscard]] constexpr std::size_t bc7_size(std::uint32_t width, std::uint32_t height) {
    return ((std::size_t{width} + 3) / 4) * ((std::size_t{height} + 3) / 4) * bc7_block_bytes;
}

/// Compresses `image` on the calling thread into `blocks`, which holds `bc7_size` bytes, row by
/// row. Blocks that overhang the image repeat its last column and row.
///
/// A block's bytes depend on its own pixels and on `quality`, never on its neighbours or the CPU,
/// so strips that start at a multiple of four rows may be encoded apart, on any threads. Strips of
/// a thousand blocks or more run at full speed. A block whose alpha is all 255 or all 0 keeps it,
/// and a block of one colour decodes exactly.
void encode_bc7(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks);

/// Expands `blocks`, which holds `bc7_size` bytes, into `rgba`, which holds `4 * width * height`.
/// Any bytes are valid: a block of the reserved mode gives transparent black.
void decode_bc7(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba);

/// The instruction set that `encode_bc7` uses on this CPU, such as "AVX2". It changes no bytes.
[[nodiscard]] std::string_view bc7_instruction_set();

} // namespace galley

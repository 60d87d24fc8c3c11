#pragma once

#include "processors/texture/blocks/blocks.h"
#include "processors/texture/blocks/half.h"

#include <span>

namespace galley {

/// Pixels of four halves, RGBA, that someone else owns, top row first.
struct HalfRows {
    std::span<const Half> pixels;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t stride = 0; ///< halves from one row to the next; at least `4 * width`

    /// The `count` rows from `first`, which must lie within the image.
    [[nodiscard]] HalfRows rows(std::uint32_t first, std::uint32_t count) const {
        return {pixels.subspan(first * stride), width, count, stride};
    }
};

/// BC6H is two formats, and a block does not say which it belongs to.
enum class Bc6hRange : std::uint8_t { unsigned_halves, signed_halves };

/// A block holds 4x4 pixels in this many bytes.
inline constexpr std::size_t bc6h_block_bytes = 16;

/// The bytes that an image takes as BC6H.
[[nodiscard]] constexpr std::size_t bc6h_size(std::uint32_t width, std::uint32_t height) {
    return ((std::size_t{width} + 3) / 4) * ((std::size_t{height} + 3) / 4) * bc6h_block_bytes;
}

/// Compresses `image` on the calling thread into unsigned `blocks`, which holds `bc6h_size` bytes,
/// row by row. Blocks that overhang the image repeat its last column and row. Alpha is dropped,
/// negative values and NaN count as zero, and infinity as 65504.
///
/// A block's bytes depend on its own pixels and on `quality`, never on its neighbours or the CPU,
/// so strips that start at a multiple of four rows may be encoded apart, on any threads. Strips of
/// a thousand blocks or more run at full speed.
///
/// A block of one colour decodes exactly, and a channel that is zero throughout a block stays zero.
/// Edges do not ring: no channel leaves the range that it has in its block by more than 512 in its
/// bits, which is a factor of 1.5 at most.
void encode_bc6h(const HalfRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks);

/// Expands `blocks`, which holds `bc6h_size` bytes, into `rgba`, which holds `4 * width * height`
/// halves, with alpha one. Any bytes are valid: a block of a reserved mode gives black. A signed
/// block can hold minus infinity; every other value is finite.
void decode_bc6h(Bytes blocks, std::uint32_t width, std::uint32_t height, std::span<Half> rgba,
                 Bc6hRange range = Bc6hRange::unsigned_halves);

} // namespace galley

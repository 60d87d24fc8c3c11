// BC1, and the two formats that put a block of alpha before each of its blocks: BC2 and BC3.
//
// The encoders run on the calling thread and fill `blocks` row by row. Blocks that overhang the
// image repeat its last column and row. A block's bytes depend on its own pixels and on `quality`,
// never on its neighbours or the CPU, so strips that start at a multiple of four rows may be
// encoded apart, on any threads. A block of one colour decodes as near to it as the format allows.
//
// The decoders fill `rgba`, which holds `4 * width * height` bytes, and take any bytes as valid.
// The formats leave the rounding of interpolated values open; these decoders round down.
#pragma once

#include "processors/texture/blocks/blocks.h"

#include <span>

namespace galley {

/// A block holds 4x4 pixels in this many bytes. BC2's are as large as BC3's.
inline constexpr std::size_t bc1_block_bytes = 8;
inline constexpr std::size_t bc3_block_bytes = 16;

/// The bytes that an image takes as BC1.
[[nodiscard]] constexpr std::size_t bc1_size(std::uint32_t width, std::uint32_t height) {
    return ((std::size_t{width} + 3) / 4) * ((std::size_t{height} + 3) / 4) * bc1_block_bytes;
}

/// The bytes that an image takes as BC2 or BC3.
[[nodiscard]] constexpr std::size_t bc3_size(std::uint32_t width, std::uint32_t height) {
    return 2 * bc1_size(width, height);
}

/// Compresses the colour of `image` into `bc1_size` bytes, and ignores its alpha. Every pixel
/// decodes as opaque, even where the blocks are read as BC1 with alpha.
void encode_bc1(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks);

/// Like `encode_bc1`, but pixels whose alpha is below 128 decode as transparent black.
void encode_bc1_cutout(const PixelRows& image, EncodeQuality quality,
                       std::span<std::uint8_t> blocks);

/// Compresses `image` into `bc3_size` bytes. An alpha of 0 or 255 decodes exactly.
void encode_bc3(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks);

/// Expands `bc1_size` bytes of BC1 with alpha, whose pixels may be transparent black.
void decode_bc1(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba);

/// Expands `bc1_size` bytes of BC1 without alpha, in which that black is opaque.
void decode_bc1_opaque(Bytes blocks, std::uint32_t width, std::uint32_t height,
                       std::span<std::uint8_t> rgba);

/// Expands `bc3_size` bytes of BC2.
void decode_bc2(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba);

/// Expands `bc3_size` bytes of BC3.
void decode_bc3(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba);

} // namespace galley

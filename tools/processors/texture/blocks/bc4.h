// BC4, which holds one channel, and BC5, which is two blocks of BC4: red, then green.
//
// The encoders run on the calling thread and fill `blocks` row by row. Blocks that overhang the
// image repeat its last column and row. A block's bytes depend on its own pixels and on `quality`,
// never on its neighbours or the CPU, so strips that start at a multiple of four rows may be
// encoded apart, on any threads. Values of 0 and 255 decode exactly, and so does a channel whose
// values in a block are at most 7 apart.
//
// The decoders fill `rgba`, which holds `4 * width * height` bytes, and take any bytes as valid.
// As on a GPU, the colour channels that a format lacks are 0, and alpha is 255. The formats'
// interpolated values are fractions; these decoders round them down.
#pragma once

#include "processors/texture/blocks/blocks.h"

#include <span>

namespace galley {

/// A block holds 4x4 pixels in this many bytes.
inline constexpr std::size_t bc4_block_bytes = 8;
inline constexpr std::size_t bc5_block_bytes = 16;

/// The bytes that an image takes as BC4.
[[nodiscard]] constexpr std::size_t bc4_size(std::uint32_t width, std::uint32_t height) {
    return ((std::size_t{width} + 3) / 4) * ((std::size_t{height} + 3) / 4) * bc4_block_bytes;
}

/// The bytes that an image takes as BC5.
[[nodiscard]] constexpr std::size_t bc5_size(std::uint32_t width, std::uint32_t height) {
    return 2 * bc4_size(width, height);
}

/// Compresses the red of `image` into `bc4_size` bytes of unsigned BC4.
void encode_bc4(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks);

/// Compresses the red and green of `image` into `bc5_size` bytes of unsigned BC5.
void encode_bc5(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks);

/// Expands `bc4_size` bytes of unsigned BC4 into red.
void decode_bc4(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba);

/// Expands `bc5_size` bytes of unsigned BC5 into red and green.
void decode_bc5(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba);

/// Like `decode_bc4` for signed BC4. -1 becomes 0, 0 becomes 128, and 1 becomes 255.
void decode_bc4_signed(Bytes blocks, std::uint32_t width, std::uint32_t height,
                       std::span<std::uint8_t> rgba);

/// Like `decode_bc5` for signed BC5, whose values are mapped as by `decode_bc4_signed`.
void decode_bc5_signed(Bytes blocks, std::uint32_t width, std::uint32_t height,
                       std::span<std::uint8_t> rgba);

} // namespace galley

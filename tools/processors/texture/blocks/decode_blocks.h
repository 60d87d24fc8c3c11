#pragma once

#include "processors/texture/blocks/blocks.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>

namespace galley {

/// Fills the picture `rgba` from `blocks`, which lie in rows. `decode` takes the first byte of one,
/// and gives its 16 pixels; those past the picture's edge are dropped.
template <class Decode, class Channel>
void decode_blocks(Decode decode, std::size_t block_bytes, Bytes blocks, std::size_t width,
                   std::size_t height, std::span<Channel> rgba) {
    assert(blocks.size() >= (width + 3) / 4 * ((height + 3) / 4) * block_bytes);
    assert(rgba.size() >= 4 * width * height);
    const std::uint8_t* block = blocks.data();
    for (std::size_t top = 0; top < height; top += 4) {
        const std::size_t rows = std::min<std::size_t>(4, height - top);
        for (std::size_t left = 0; left < width; left += 4, block += block_bytes) {
            const std::array<std::array<Channel, 4>, block_pixels> pixels = decode(block);
            const std::size_t bytes = std::min<std::size_t>(4, width - left) * sizeof pixels[0];
            for (std::size_t y = 0; y < rows; ++y)
                std::memcpy(&rgba[4 * ((top + y) * width + left)], &pixels[4 * y], bytes);
        }
    }
}

} // namespace galley

// What all block encoders take.

#pragma once

#include <galley/core/bytes.h>

#include <cstddef>
#include <cstdint>

namespace galley {

/// A block is 4x4.
inline constexpr unsigned block_pixels = 16;

/// How long an encoder searches. Each step costs a few times the one before.
enum class EncodeQuality : std::uint8_t { fast, normal, best };

/// RGBA8 pixels that someone else owns, top row first.
struct PixelRows {
    Bytes pixels;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t stride = 0; ///< bytes from one row to the next; at least `4 * width`

    /// The `count` rows from `first`, which must lie within the image.
    [[nodiscard]] PixelRows rows(std::uint32_t first, std::uint32_t count) const {
        return {pixels.subspan(first * stride), width, count, stride};
    }
};

} // namespace galley

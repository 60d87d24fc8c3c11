#pragma once

#include "processors/texture/images/image.h"

#include <array>

namespace galley {

/// Pixels that are little-endian integers, with a run of bits for each channel.
struct BitFields {
    std::uint32_t bytes = 0; ///< of one pixel: 1, 2, 3, 4, 6 or 8

    /// Of red, green, blue and alpha, each of 32 bits at most. They may overlap, as for grey.
    /// Without a mask, a colour is 0 and alpha is full.
    std::array<std::uint64_t, 4> masks = {};

    bool is_signed = false; ///< fields run from -1 to 1, which become 0 and full

    /// The least that loses nothing, up to 16 bits.
    [[nodiscard]] Depth depth() const;

    /// Writes `count` pixels of `depth()`. Each field is scaled to the nearest value.
    void unpack(const std::uint8_t* from, std::size_t count, std::uint8_t* out) const;

    friend bool operator==(const BitFields&, const BitFields&) = default;
};

/// The layouts that Windows bitmaps, TGA and Direct3D have in common.
inline constexpr BitFields bgr5_fields = {2, {0x7C00, 0x3E0, 0x1F}};
inline constexpr BitFields bgr5a1_fields = {2, {0x7C00, 0x3E0, 0x1F, 0x8000}};
inline constexpr BitFields bgr8_fields = {3, {0xFF'0000, 0xFF00, 0xFF}};
inline constexpr BitFields bgra8_fields = {4, {0xFF'0000, 0xFF00, 0xFF, 0xFF00'0000}};

} // namespace galley

// Which source pixels make a pixel of a scaled image, and by what weights.
//
// The kernel is Mitchell and Netravali's: sharper than a box or a tent, it removes the finest
// pattern entirely when it halves, and rings by under 2% at an edge. It is a polynomial, so it
// needs no libm. Floats get a tent instead: beside a sun 50,000 times as bright as the sky, 2% is a
// black ring.

#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace galley::resizing {

inline constexpr std::uint32_t steepest_ratio = 3; ///< a mip of 3 pixels is followed by one of 1
inline constexpr std::uint32_t most_taps = 4 * steepest_ratio;

enum class Kernel : std::uint8_t { mitchell, tent };

/// The weights of the source pixels, along one axis, that make one pixel of the result.
struct Taps {
    std::int32_t first; ///< may lie outside the image
    std::array<float, most_taps> weights;
};

/// One direction of a scaling. `from` is at most `steepest_ratio` times `to`, and no less than it.
struct Axis {
    std::uint32_t from;
    std::uint32_t to;
    Kernel kernel;
    bool wrap;

    [[nodiscard]] std::uint32_t tap_count() const {
        return from == to ? 1 : (4 * from + to - 1) / to;
    }

    /// The taps of the pixels from `first` on, which may go past `to`.
    void fill(std::uint32_t first, std::span<Taps> out) const;

    /// The source pixel that stands at `position`. Beyond its borders the image is mirrored, or
    /// repeated if it wraps.
    [[nodiscard]] std::size_t inside(std::int64_t position) const {
        const std::int64_t size = from;
        while (position < 0 || position >= size) {
            if (wrap) {
                position += position < 0 ? size : -size;
            } else {
                position = position < 0 ? -1 - position : 2 * size - 1 - position;
            }
        }
        return static_cast<std::size_t>(position);
    }
};

} // namespace galley::resizing

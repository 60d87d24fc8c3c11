// Rectangles are laid on a skyline, always into its lowest gap: the first in some order that is
// narrow enough goes there, and a gap that takes none is given up. With the tall ones first, the
// small ones end up in the gaps beside them, and no tower is left to the end.
//
// One pass takes O(n log n), so several orders and many widths are tried and the smallest result is
// kept. Tracking every free rectangle instead would take quadratic time for a single pass.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace galley {

/// A size in pixels.
struct Extent {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] std::uint64_t area() const { return std::uint64_t{width} * height; }

    friend bool operator==(Extent, Extent) = default;
};

/// The top left pixel of a rectangle.
struct Corner {
    std::uint32_t x = 0;
    std::uint32_t y = 0;

    friend bool operator==(Corner, Corner) = default;
};

/// The sizes that a sheet may have.
struct SheetLimits {
    std::uint32_t max_side = 4096;
    std::uint32_t side_multiple = 1; ///< counts for nothing beside `power_of_two`
    bool power_of_two = false;

    /// The longest that all three allow.
    [[nodiscard]] std::uint32_t longest_side() const;
};

/// Rectangles on a sheet.
struct RectangleLayout {
    Extent sheet;
    std::vector<Corner> corners; ///< in the order of the rectangles
};

/// The smallest sheet that was found for `rectangles`, or nothing if none within `limits` was.
/// They are not turned, and none is empty. Each coordinate is a sum of their sides, so sides that
/// are multiples of a number give corners that are too.
[[nodiscard]] std::optional<RectangleLayout> pack_rectangles(std::span<const Extent> rectangles,
                                                             const SheetLimits& limits);

/// `value`, or the next multiple of `unit`.
[[nodiscard]] constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

} // namespace galley

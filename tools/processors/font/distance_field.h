// The exact distance from each texel's centre to a glyph's outline, flattened to lines.
//
// Contours may overlap, and in variable fonts they nearly always do. The distance to the nearest
// line would then draw a seam along each one that runs through the ink. So lines are cut where they
// cross, and a piece counts only if it has ink on just one side, by the non-zero rule.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace galley {

/// In texels, with y up.
struct OutlinePoint {
    double x = 0;
    double y = 0;

    friend bool operator==(OutlinePoint, OutlinePoint) = default;
};

/// Closed contours, as lines that stray from the curves by 1/64 texel at most.
class GlyphOutline {
public:
    struct Line {
        OutlinePoint from, to;
    };

    /// Starts a contour. The one before must have come back to its start.
    void move_to(OutlinePoint to) { pen_ = to; }
    void line_to(OutlinePoint to);
    void quadratic_to(OutlinePoint control, OutlinePoint to);
    void cubic_to(OutlinePoint first, OutlinePoint second, OutlinePoint to);

    /// None has length 0.
    [[nodiscard]] std::span<const Line> lines() const { return lines_; }

private:
    OutlinePoint pen_;
    std::vector<Line> lines_;
};

/// Whole texels around an outline.
struct FieldBox {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

/// With a margin of `spread`; empty for an outline without lines.
[[nodiscard]] FieldBox box_around(const GlyphOutline& outline, std::uint32_t spread);

/// The texels of `box`, in rows from the top, as `FontAtlas` describes them.
[[nodiscard]] std::vector<std::uint8_t> distance_field(const GlyphOutline& outline,
                                                       const FieldBox& box, std::uint32_t spread);

} // namespace galley

#include "processors/font/distance_field.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

constexpr std::uint32_t spread = 4;
using Polygon = std::vector<OutlinePoint>;

Polygon rectangle(double left, double bottom, double right, double top) {
    return {{left, bottom}, {left, top}, {right, top}, {right, bottom}};
}

Polygon reversed(Polygon polygon) {
    std::ranges::reverse(polygon);
    return polygon;
}

std::vector<std::uint8_t> field_of(std::initializer_list<Polygon> contours) {
    GlyphOutline outline;
    for (const Polygon& contour : contours) {
        outline.move_to(contour.back());
        for (const OutlinePoint point : contour) outline.line_to(point);
    }
    return distance_field(outline, {-4, 24, 28, 28}, spread);
}

int difference(const std::vector<std::uint8_t>& a, const std::vector<std::uint8_t>& b) {
    int most = 0;
    for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, std::abs(a[i] - b[i]));
    return most;
}

TEST(DistanceField, OfACircleIsTheDistanceFromItsRim) {
    constexpr double r = 10.3, k = r * 0.5519;
    GlyphOutline outline;
    outline.move_to({r, 0});
    outline.cubic_to({r, k}, {k, r}, {0, r});
    outline.cubic_to({-k, r}, {-r, k}, {-r, 0});
    outline.cubic_to({-r, -k}, {-k, -r}, {0, -r});
    outline.cubic_to({k, -r}, {r, -k}, {r, 0});
    const FieldBox box = box_around(outline, spread);
    ASSERT_EQ(std::tuple(box.left, box.top, box.width, box.height), std::tuple(-15, 15, 30U, 30U));
    const std::vector<std::uint8_t> field = distance_field(outline, box, spread);
    for (std::size_t row = 0; row < 30; ++row) {
        for (std::size_t column = 0; column < 30; ++column) {
            const double inside =
                r - std::hypot(static_cast<double>(column) - 14.5, static_cast<double>(row) - 14.5);
            EXPECT_NEAR((field[row * 30 + column] / 127.5 - 1) * spread,
                        std::clamp<double>(inside, -4, 4), 1.0 / 28);
        }
    }
}

TEST(DistanceField, OfOverlappingContoursIsThatOfTheirUnion) {
    const Polygon tee = {{7, 0}, {7, 14}, {0, 14}, {0, 20}, {20, 20}, {20, 14}, {13, 14}, {13, 0}};
    const Polygon bar = rectangle(0, 14, 20, 20);
    // The stem touches the bar, ends within it, and shares its top edge.
    for (const double top : {14.0, 17.5, 20.0})
        EXPECT_LE(difference(field_of({bar, rectangle(7, 0, 13, top)}), field_of({tee})), 1) << top;
    EXPECT_LE(difference(field_of({tee, tee, rectangle(8, 2, 12, 18)}), field_of({tee})), 1);
    EXPECT_LE(difference(field_of({reversed(tee)}), field_of({tee})), 1);

    // One contour that overshoots an inner corner and crosses itself, as type designers draw them.
    const Polygon open_corner = {{0, 0}, {0, 20}, {8, 20}, {8, 5}, {5, 8}, {20, 8}, {20, 0}};
    const Polygon corner = {{0, 0}, {0, 20}, {8, 20}, {8, 8}, {20, 8}, {20, 0}};
    EXPECT_LE(difference(field_of({open_corner}), field_of({corner})), 1);
}

TEST(DistanceField, KeepsAHoleWhereNothingCoversIt) {
    const Polygon block = rectangle(0, 0, 20, 20);
    const auto half_covered =
        field_of({block, reversed(rectangle(4, 4, 16, 16)), rectangle(2, 2, 10, 18)});
    EXPECT_LE(difference(half_covered, field_of({block, reversed(rectangle(10, 4, 16, 16))})), 1);
    EXPECT_LT(half_covered[14 * 28 + 17], 64);
}

TEST(DistanceField, OfContoursWithoutAreaIsBlank) {
    EXPECT_EQ(std::ranges::max(field_of({{{3, 3}}, {{2, 2}, {9, 15}}})), 0);
}

} // namespace
} // namespace galley

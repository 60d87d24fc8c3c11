#include "processors/texture/blocks/half.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace galley {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

TEST(Half, HasTheValueThatIeeeDefinesAndComesBackFromIt) {
    for (Half half = 0; half <= half_max; ++half) {
        const int exponent = half >> 10;
        const int significand = (half & 1023) + (exponent == 0 ? 0 : 1024);
        const float value = std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - 25);
        ASSERT_EQ(from_half(half), value);
        ASSERT_EQ(from_half(half | half_sign), -value);
        ASSERT_EQ(to_half(value), half);
        ASSERT_EQ(to_half(-value), half | half_sign);
    }
    EXPECT_EQ(from_half(half_one), 1);
    EXPECT_EQ(from_half(half_max), 65504);
    EXPECT_EQ(from_half(half_infinity | half_sign), -infinity);
    EXPECT_TRUE(std::isnan(from_half(half_infinity + 1)));
}

TEST(Half, RoundsToTheNearestAndTiesToEven) {
    for (Half half = 0; half < half_max; ++half) {
        const float middle = (from_half(half) + from_half(half + 1)) / 2;
        ASSERT_EQ(to_half(std::nextafter(middle, 0.0f)), half);
        ASSERT_EQ(to_half(middle), half + half % 2);
        ASSERT_EQ(to_half(std::nextafter(middle, infinity)), half + 1);
    }
    EXPECT_EQ(to_half(std::numeric_limits<float>::denorm_min()), 0);
}

TEST(Half, IsAlwaysFinite) {
    EXPECT_EQ(to_half(65520), half_max);
    EXPECT_EQ(to_half(std::numeric_limits<float>::max()), half_max);
    EXPECT_EQ(to_half(-infinity), half_max | half_sign);
    EXPECT_EQ(to_half(std::numeric_limits<float>::quiet_NaN()), 0);
}

} // namespace
} // namespace galley

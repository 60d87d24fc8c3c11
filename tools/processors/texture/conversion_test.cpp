#include "processors/texture/conversion.h"

#include <galley/jobs/job_system.h>

#include <gtest/gtest.h>

#include <cmath>

namespace galley {
namespace {

/// Every finite half, the midpoint to the next, and the floats on either side of both.
std::vector<float> hard_values() {
    std::vector<float> values = {1e-40F, 65520, -1e30F, std::numeric_limits<float>::max()};
    for (Half half = 0; half <= half_max; ++half) {
        const float exact = from_half(half);
        const float next = half == half_max ? 65536 : from_half(static_cast<Half>(half + 1));
        for (const float value : {exact, (exact + next) / 2}) {
            values.insert(values.end(), {value, -value, std::nextafter(value, 0.0F),
                                         std::nextafter(value, 1e9F)});
        }
    }
    return values;
}

TEST(Conversion, PixelsBecomeTheHalvesOfTheirChannels) {
    const std::vector<float> values = hard_values();
    std::vector<Half> halves(values.size());
    to_halves(bytes_of(std::span(values)), halves);
    for (std::size_t at = 0; at < values.size(); ++at)
        ASSERT_EQ(halves[at], to_half(values[at])) << values[at];
}

TEST(Conversion, ARangeKnowsItsColoursAndWhetherHalvesHoldThem) {
    JobSystem jobs({.workers = 1});
    const std::vector<float> values = hard_values();
    for (std::size_t at = 0; at < values.size(); at += at < 10'000 ? 1 : 37) {
        const float value = values[at];
        Image image(1, 1, Depth::f32);
        std::ranges::copy(std::array{0.5F, 0.5F, 0.5F, -7.1F}, image.channels<float>().begin());
        image.channels<float>()[at % 3] = value;
        ValueRange range;
        widen_range(range, image, jobs);
        ASSERT_EQ(range.halves, from_half(to_half(value)) == value) << value;
        ASSERT_EQ(range.least, std::min(value, 0.0F));
        ASSERT_EQ(range.most, std::max(value, 1.0F));
    }
}

} // namespace
} // namespace galley

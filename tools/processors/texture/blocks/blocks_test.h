// What the tests of all block encoders share.

#pragma once

#include <galley/core/function_ref.h>

#include "processors/texture/blocks/bc7.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

namespace galley {

inline constexpr std::array qualities = {EncodeQuality::fast, EncodeQuality::normal,
                                         EncodeQuality::best};

/// RGBA8 pixels.
struct Picture {
    std::uint32_t width;
    std::uint32_t height;
    Buffer rgba = Buffer(std::size_t{4} * width * height);

    [[nodiscard]] PixelRows view() const { return {rgba, width, height, std::size_t{4} * width}; }

    std::uint8_t* at(std::size_t x, std::size_t y) { return &rgba[4 * (y * width + x)]; }

    /// Channel `c` of pixel `i` of a block.
    std::uint8_t& at(std::size_t block, std::size_t i, std::size_t c) {
        return at(block % (width / 4) * 4 + i % 4, block / (width / 4) * 4 + i / 4)[c];
    }
};

/// Runs `check` on each instruction set that the CPU has and the kernels are built for. It takes
/// the best away, again and again, down to the one that every CPU has.
inline void on_every_instruction_set(FunctionRef<void()> check) {
    std::set<std::string_view> seen;
    for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
        hwy::SetSupportedTargetsForTest(targets);
        SCOPED_TRACE(bc7_instruction_set());
        if (seen.insert(bc7_instruction_set()).second) check();
    }
    hwy::SetSupportedTargetsForTest(0);
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) {
        EXPECT_TRUE(seen.contains("AVX2") && seen.contains("SSE4") && seen.size() >= 3);
    }
}

} // namespace galley

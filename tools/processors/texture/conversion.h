// Between the depth of a source and the depth that a format is encoded from.

#pragma once

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/image.h"

namespace galley {

/// What the integers of an image stand for. Floats are always linear.
enum class Transfer : std::uint8_t { linear, srgb };

/// `image` in channels of `depth`. Integers hold only 0 to 1, and 16 bits never hold sRGB that was
/// made from floats. Alpha is always linear.
[[nodiscard]] Image convert(Image image, Depth depth, Transfer transfer, JobSystem& jobs);

/// `to_half` of each channel of `pixels`, which are finite floats, as many as `halves` has.
void to_halves(Bytes pixels, std::span<Half> halves);

/// What the colour channels of some images hold. The defaults are true of any integers.
struct ValueRange {
    float least = 0;
    float most = 1;
    bool halves = true; ///< no float has more precision than a half

    /// Whether no value lies noticeably outside these bounds.
    [[nodiscard]] bool within(float low, float high) const {
        constexpr float slack = 1 / 256.0F;
        return least >= low - slack && most <= high + slack;
    }
};

/// Widens `range` by the values of `image`, if they are floats.
void widen_range(ValueRange& range, const Image& image, JobSystem& jobs);

} // namespace galley

// For code that treats pixels of any depth alike. `Channel` is the type that a `Depth` names.

#pragma once

#include <galley/jobs/job_system.h>

#include "processors/texture/images/image.h"

#include <limits>

namespace galley {

/// What stands for 1.
template <class Channel>
inline constexpr Channel full_value = std::numeric_limits<Channel>::max();
template <>
inline constexpr float full_value<float> = 1;

/// The number that `value` stands for.
template <class Channel>
[[nodiscard]] float to_fraction(Channel value) {
    return static_cast<float>(value) / full_value<Channel>;
}

/// The nearest value that a `Channel` can hold.
template <class Channel>
[[nodiscard]] Channel from_fraction(float fraction) {
    if constexpr (std::is_floating_point_v<Channel>) {
        return fraction;
    } else {
        const float half_steps = std::clamp(fraction, 0.0F, 1.0F) * 2 * full_value<Channel>;
        return static_cast<Channel>((static_cast<std::uint32_t>(half_steps) + 1) / 2);
    }
}

/// The channels of row `y`.
template <class Channel, class AnyImage>
[[nodiscard]] auto* row_of(AnyImage& image, std::size_t y) {
    return &image.template channels<Channel>()[4 * y * image.width()];
}

/// Calls `visit(pixel, x, y)` for each pixel, on all cores.
template <class Channel, class Visit>
void for_each_pixel(Image& image, JobSystem& jobs, Visit visit) {
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        const std::uint32_t width = image.width();
        for (auto y = static_cast<std::uint32_t>(begin); y < end; ++y) {
            Channel* row = row_of<Channel>(image, y);
            for (std::uint32_t x = 0; x < width; ++x) visit(row + 4 * std::size_t{x}, x, y);
        }
    });
}

} // namespace galley

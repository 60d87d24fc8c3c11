#include "processors/texture/normals.h"

#include "processors/texture/pixels.h"

#include <atomic>
#include <cmath>

namespace galley {

NormalBlue survey_blue(const Image& image, JobSystem& jobs) {
    std::atomic<std::uint64_t> zero = 0;
    std::atomic<std::uint64_t> inward = 0;
    visit_depth(image.depth(), [&]<class Channel>(Channel) {
        // Well below a half, since filters and lossy files push steep normals a little past it.
        constexpr auto threshold = static_cast<Channel>(0.375 * full_value<Channel>);
        const std::span<const Channel> values = image.channels<Channel>();
        jobs.parallel_for(values.size(), 1U << 17, [&](std::size_t begin, std::size_t end) {
            std::uint32_t own_zero = 0;
            std::uint32_t own_inward = 0;
            for (std::size_t blue = begin + 2; blue < end; blue += 4) {
                own_zero += values[blue] == 0;
                own_inward += values[blue] < threshold;
            }
            zero += own_zero;
            inward += own_inward;
        });
    });
    const std::uint64_t count = std::uint64_t{image.width()} * image.height();
    if (zero == count) return NormalBlue::absent;
    // Zero does not count: bakers leave black between the islands of a map.
    return inward - zero > count / 8 ? NormalBlue::any_way : NormalBlue::outward;
}

void rebuild_blue(Image& image, JobSystem& jobs) {
    visit_depth(image.depth(), [&]<class Channel>(Channel) {
        for_each_pixel<Channel>(image, jobs, [](Channel* pixel, std::uint32_t, std::uint32_t) {
            const float x = 2 * to_fraction(pixel[0]) - 1;
            const float y = 2 * to_fraction(pixel[1]) - 1;
            const float z = std::sqrt(std::max(1 - x * x - y * y, 0.0F));
            pixel[2] = from_fraction<Channel>((z + 1) / 2);
        });
    });
}

void flip_green(Image& image, JobSystem& jobs) {
    visit_depth(image.depth(), [&]<class Channel>(Channel) {
        for_each_pixel<Channel>(image, jobs, [](Channel* pixel, std::uint32_t, std::uint32_t) {
            pixel[1] = static_cast<Channel>(full_value<Channel> - pixel[1]);
        });
    });
}

} // namespace galley

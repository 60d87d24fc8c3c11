#include "processors/texture/image.h"

#include <galley/jobs/job_system.h>

#include <atomic>

namespace galley {
namespace {

enum Finding : unsigned { colorful = 1, translucent = 2, hole = 4, visible = 8 };

/// `Pixel` is an integer that holds all four channels.
template <class Pixel>
unsigned findings_in(Bytes pixels) {
    constexpr unsigned bits = 2 * sizeof(Pixel);
    constexpr Pixel full = (Pixel{1} << bits) - 1;
    Pixel differences = 0;
    Pixel least_alpha = full;
    Pixel most_alpha = 0;
    for (std::size_t at = 0; at < pixels.size(); at += sizeof(Pixel)) {
        const auto pixel = load<Pixel>(&pixels[at]);
        differences |= pixel ^ (pixel >> bits);
        least_alpha = std::min(least_alpha, pixel >> 3 * bits);
        most_alpha |= pixel >> 3 * bits;
    }
    return (differences << 2 * bits != 0 ? colorful : 0U) |
           (least_alpha < full ? translucent : 0U) | (least_alpha == 0 ? hole : 0U) |
           (most_alpha != 0 ? visible : 0U);
}

} // namespace

ImageSurvey survey(const Image& image, JobSystem& jobs) {
    std::atomic<unsigned> findings = 0;
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        const Bytes strip(image.row(begin), image.row(end));
        findings |= image.depth() == Depth::u8 ? findings_in<std::uint32_t>(strip)
                                               : findings_in<std::uint64_t>(strip);
    });
    const auto found = [all = findings.load()](Finding finding) { return (all & finding) != 0; };
    return {found(colorful), found(translucent), found(hole), found(visible)};
}

} // namespace galley

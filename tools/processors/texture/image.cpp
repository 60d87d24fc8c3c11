#include "processors/texture/image.h"

#include <galley/jobs/job_system.h>

#include <atomic>

namespace galley {
namespace {

enum Finding : unsigned { colorful = 1, translucent = 2, hole = 4, visible = 8 };

/// `Pixel` is an integer that holds all four channels. Only bitwise sums are kept, over runs of a
/// fixed length, which compilers turn into vector code.
template <class Pixel>
unsigned findings_in(Bytes pixels) {
    constexpr unsigned bits = 2 * sizeof(Pixel);
    constexpr std::size_t run = 64 * sizeof(Pixel);
    Pixel differences = 0;
    Pixel in_all = ~Pixel{0};
    Pixel in_any = 0;
    Pixel borrows = 0; // an alpha of zero, less one, sets the top bit
    const auto add = [&](std::size_t at) {
        const auto pixel = load<Pixel>(&pixels[at]);
        differences |= pixel ^ (pixel >> bits);
        in_all &= pixel;
        in_any |= pixel;
        borrows |= (pixel >> 3 * bits) - 1;
    };
    std::size_t at = 0;
    for (; at + run <= pixels.size(); at += run) {
        for (std::size_t offset = 0; offset < run; offset += sizeof(Pixel)) add(at + offset);
    }
    for (; at < pixels.size(); at += sizeof(Pixel)) add(at);
    return (differences << 2 * bits != 0 ? colorful : 0U) |
           (~in_all >> 3 * bits != 0 ? translucent : 0U) | (borrows >> 3 * bits != 0 ? hole : 0U) |
           (in_any >> 3 * bits != 0 ? visible : 0U);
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

#include "processors/texture/images/image.h"

#include <galley/jobs/job_system.h>

#include <array>
#include <atomic>
#include <limits>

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

unsigned findings_in_floats(Bytes pixels) {
    unsigned findings = 0;
    for (std::size_t at = 0; at < pixels.size(); at += 4 * sizeof(float)) {
        const auto [red, green, blue, alpha] = load<std::array<float, 4>>(&pixels[at]);
        findings |= (red != green || red != blue ? colorful : 0U) | (alpha < 1 ? translucent : 0U) |
                    (alpha <= 0 ? hole : visible);
    }
    return findings;
}

template <class To, class From>
To converted(From value) {
    constexpr auto from_most = std::numeric_limits<From>::max();
    constexpr auto to_most = std::numeric_limits<To>::max();
    if constexpr (std::is_same_v<To, From>) {
        return value;
    } else if constexpr (std::is_same_v<To, float>) {
        return static_cast<float>(value) / from_most;
    } else if constexpr (std::is_same_v<From, float>) {
        const double half_steps = double{std::clamp(value, 0.0F, 1.0F)} * 2 * to_most;
        return static_cast<To>((static_cast<std::uint32_t>(half_steps) + 1) / 2);
    } else {
        return static_cast<To>((std::uint32_t{value} * to_most + from_most / 2) / from_most);
    }
}

} // namespace

Image with_depth(Image image, Depth depth) {
    if (image.depth() == depth) return image;
    Image result(image.width(), image.height(), depth);
    visit_depth(image.depth(), [&]<class From>(From) {
        visit_depth(depth, [&]<class To>(To) {
            std::ranges::transform(image.channels<From>(), result.channels<To>().begin(),
                                   [](From value) { return converted<To>(value); });
        });
    });
    return result;
}

ImageSurvey survey(const Image& image, JobSystem& jobs) {
    std::atomic<unsigned> findings = 0;
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        const Bytes strip(image.row(begin), image.row(end));
        switch (image.depth()) {
        case Depth::u8: findings |= findings_in<std::uint32_t>(strip); break;
        case Depth::u16: findings |= findings_in<std::uint64_t>(strip); break;
        case Depth::f32: findings |= findings_in_floats(strip); break;
        }
    });
    const auto found = [all = findings.load()](Finding finding) { return (all & finding) != 0; };
    return {found(colorful), found(translucent), found(hole), found(visible)};
}

} // namespace galley

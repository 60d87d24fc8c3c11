#include "processors/texture/alpha.h"

#include "processors/texture/images/srgb.h"
#include "processors/texture/pixels.h"

#include <array>
#include <atomic>
#include <cmath>
#include <optional>
#include <ranges>

namespace galley {
namespace {

template <class Channel>
using Rgb = std::array<Channel, 3>;
using Histogram = std::array<std::uint64_t, 256>;

/// Like `visit_depth`, for the two depths of formats with alpha.
template <class Visit>
void visit_channel(const Image& image, Visit visit) {
    image.depth() == Depth::f32 ? visit(float{}) : visit(std::uint8_t{});
}

/// In 255ths.
std::uint8_t alpha_of(const std::uint8_t* pixel) {
    return pixel[3];
}
std::uint8_t alpha_of(const float* pixel) {
    return from_fraction<std::uint8_t>(pixel[3]);
}

void set_alpha(std::uint8_t* pixel, std::uint8_t alpha) {
    pixel[3] = alpha;
}
void set_alpha(float* pixel, std::uint8_t alpha) {
    pixel[3] = to_fraction(alpha);
}

/// The mean colour, weighted by alpha, of the pixels from (left, top) up to (right, bottom). It
/// reads no colour of a transparent pixel, which another job may be writing.
template <class Channel>
std::optional<Rgb<Channel>> visible_color(const Image& image, std::uint32_t left, std::uint32_t top,
                                          std::uint32_t right, std::uint32_t bottom) {
    constexpr bool floats = std::is_floating_point_v<Channel>;
    using Sum = std::conditional_t<floats, double, std::uint64_t>;
    Sum sums[3] = {};
    Sum total = 0;
    for (std::uint32_t y = top; y < bottom; ++y) {
        const Channel* row = row_of<Channel>(image, y);
        for (std::size_t x = left; x < right; ++x) {
            const Channel* pixel = row + 4 * x;
            if (pixel[3] <= 0) continue;
            const Sum alpha = pixel[3];
            for (int channel = 0; channel < 3; ++channel) sums[channel] += alpha * pixel[channel];
            total += alpha;
        }
    }
    if (total == 0) return {};
    const Sum rounding = floats ? 0 : total / 2;
    const auto mean = [&](int at) { return static_cast<Channel>((sums[at] + rounding) / total); };
    return Rgb<Channel>{mean(0), mean(1), mean(2)};
}

/// A sparse image fades to nothing in its last mips, so the last one that shows anything speaks.
template <class Channel>
Rgb<Channel> overall_color(std::span<const Image> chain) {
    for (const Image& image : std::views::reverse(chain)) {
        const auto color = visible_color<Channel>(image, 0, 0, image.width(), image.height());
        if (color) return *color;
    }
    return {};
}

/// A pixel that a bilinear filter can mix with visible ones takes their colour. Any other takes
/// that of the mip below, which is already filled: flat patches, which compress well.
template <class Channel>
void bleed_row(Image& image, const Image& smaller, std::uint32_t y) {
    const std::uint32_t width = image.width();
    const std::uint32_t top = y == 0 ? 0 : y - 1;
    const std::uint32_t bottom = std::min(y + 2, image.height());
    const Channel* above = row_of<Channel>(image, top);
    const Channel* below = row_of<Channel>(image, bottom - 1);
    const Channel* coarse = row_of<Channel>(smaller, std::min(y / 2, smaller.height() - 1));
    const std::size_t last_coarse = smaller.width() - 1;
    Channel* row = row_of<Channel>(image, y);
    const auto shows = [&](std::size_t x) {
        return std::max({above[4 * x + 3], row[4 * x + 3], below[4 * x + 3]}) > 0;
    };
    // The three columns around x, one bit each. Each column is looked at once.
    unsigned columns = shows(0) ? 1 : 0;
    for (std::uint32_t x = 0; x < width; ++x) {
        columns = (columns << 1 & 7) | (x + 1 < width && shows(x + 1) ? 1 : 0);
        Channel* pixel = row + 4 * std::size_t{x};
        if (pixel[3] > 0) continue;
        if (columns != 0) {
            const auto nearby = visible_color<Channel>(image, x == 0 ? 0 : x - 1, top,
                                                       std::min(x + 2, width), bottom);
            if (nearby) std::ranges::copy(*nearby, pixel);
        } else {
            std::memcpy(pixel, coarse + 4 * std::min<std::size_t>(x / 2, last_coarse),
                        sizeof(Rgb<Channel>));
        }
    }
}

template <class Channel>
void bleed(Image& image, const Image& smaller, JobSystem& jobs) {
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        for (auto y = static_cast<std::uint32_t>(begin); y < end; ++y)
            bleed_row<Channel>(image, smaller, y);
    });
}

Histogram alpha_histogram(const Image& image, JobSystem& jobs) {
    std::array<std::atomic<std::uint64_t>, 256> shared = {};
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        Histogram own = {};
        visit_channel(image, [&]<class Channel>(Channel) {
            const Channel* strip = row_of<Channel>(image, begin);
            const std::size_t size = 4 * (end - begin) * image.width();
            for (std::size_t at = 0; at < size; at += 4) ++own[alpha_of(strip + at)];
        });
        for (std::size_t alpha = 0; alpha < own.size(); ++alpha) {
            if (own[alpha] != 0) shared[alpha] += own[alpha];
        }
    });
    Histogram histogram;
    std::ranges::copy(shared, histogram.begin());
    return histogram;
}

double pixel_count(const Image& image) {
    return static_cast<double>(image.width()) * image.height();
}

/// A curve of two straight pieces, from 0 to 255, that passes `cutoff` between `edge - 1` and
/// `edge`. A plain factor would take from opaque pixels when it is less than 1.
std::uint8_t bent_alpha(unsigned alpha, unsigned edge, unsigned cutoff) {
    if (alpha < edge) return static_cast<std::uint8_t>(alpha * cutoff / edge);
    if (alpha == 255) return 255;
    return static_cast<std::uint8_t>(cutoff + (alpha - edge) * (255 - cutoff) / (255 - edge));
}

/// A number for each place, spread evenly over its range in any small area: the R2 sequence.
std::uint32_t dither(std::uint32_t x, std::uint32_t y) {
    return x * 0xC13FA9A9 + y * 0x91E10DA6;
}

} // namespace

void bleed_colors(std::span<Image> chain, JobSystem& jobs) {
    visit_channel(chain.front(), [&]<class Channel>(Channel) {
        Channel* last = row_of<Channel>(chain.back(), 0);
        if (last[3] <= 0) std::ranges::copy(overall_color<Channel>(chain), last);
        for (std::size_t mip = chain.size() - 1; mip-- > 0;)
            bleed<Channel>(chain[mip], chain[mip + 1], jobs);
    });
}

double coverage_of(const Image& image, std::uint8_t cutoff, JobSystem& jobs) {
    const Histogram histogram = alpha_histogram(image, jobs);
    std::uint64_t passing = 0;
    for (const std::uint64_t count : std::span(histogram).subspan(cutoff)) passing += count;
    return static_cast<double>(passing) / pixel_count(image);
}

void restore_coverage(Image& image, std::uint8_t cutoff, double coverage, JobSystem& jobs) {
    const Histogram histogram = alpha_histogram(image, jobs);
    const auto wanted = static_cast<std::uint64_t>(std::llround(coverage * pixel_count(image)));

    // All from `edge` up pass. Of the values that let the same pixels through, the one nearest to
    // the cutoff bends least.
    unsigned edge = 255;
    std::uint64_t passing = histogram[edge];
    while (edge > 1 && passing + histogram[edge - 1] <= wanted) {
        if (passing == wanted && edge <= cutoff) break;
        passing += histogram[--edge];
    }

    // A regular pattern blurs into a single value, which would pass or fail as one. So those just
    // under the edge make up the rest, evenly spread.
    const unsigned tied = edge - 1;
    const double share = tied > 0 && passing < wanted ? static_cast<double>(wanted - passing) /
                                                            static_cast<double>(histogram[tied])
                                                      : 0;
    const auto chance = static_cast<std::uint32_t>(share * 0xFFFFFFFF);

    std::array<std::uint8_t, 256> curve;
    for (unsigned alpha = 0; alpha < 256; ++alpha) curve[alpha] = bent_alpha(alpha, edge, cutoff);
    visit_channel(image, [&]<class Channel>(Channel) {
        for_each_pixel<Channel>(image, jobs, [&](Channel* pixel, std::uint32_t x, std::uint32_t y) {
            const std::uint8_t alpha = alpha_of(pixel);
            set_alpha(pixel, alpha == tied && dither(x, y) < chance ? cutoff : curve[alpha]);
        });
    });
}

void cut_out(Image& image, std::uint8_t cutoff, JobSystem& jobs) {
    visit_channel(image, [&]<class Channel>(Channel) {
        for_each_pixel<Channel>(image, jobs, [&](Channel* pixel, std::uint32_t, std::uint32_t) {
            set_alpha(pixel, alpha_of(pixel) >= cutoff ? 255 : 0);
        });
    });
}

void premultiply(Image& image, bool srgb, JobSystem& jobs) {
    if (image.depth() == Depth::f32) {
        return for_each_pixel<float>(image, jobs, [](float* pixel, std::uint32_t, std::uint32_t) {
            for (float& channel : std::span(pixel, 3)) channel *= pixel[3];
        });
    }
    for_each_pixel<std::uint8_t>(
        image, jobs, [&](std::uint8_t* pixel, std::uint32_t, std::uint32_t) {
            const unsigned alpha = pixel[3];
            if (alpha == 255) return;
            const float opacity = static_cast<float>(alpha) / 255;
            for (std::uint8_t& channel : std::span(pixel, 3)) {
                channel = srgb ? linear_to_srgb(srgb_to_linear(channel) * opacity)
                               : static_cast<std::uint8_t>((channel * alpha + 127) / 255);
            }
        });
}

} // namespace galley

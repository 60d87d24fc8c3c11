#include "processors/texture/alpha.h"

#include <galley/jobs/job_system.h>

#include "processors/texture/srgb.h"

#include <array>
#include <atomic>
#include <cmath>
#include <optional>
#include <ranges>

namespace galley {
namespace {

using Rgb = std::array<std::uint8_t, 3>;
using Histogram = std::array<std::uint64_t, 256>;

/// Calls `visit(pixel, x, y)` for each pixel, on all cores.
template <class Visit>
void for_each_pixel(Image& image, JobSystem& jobs, Visit visit) {
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        const std::uint32_t width = image.width();
        for (auto y = static_cast<std::uint32_t>(begin); y < end; ++y) {
            std::uint8_t* row = image.row(y);
            for (std::uint32_t x = 0; x < width; ++x) visit(row + 4 * x, x, y);
        }
    });
}

/// The mean colour, weighted by alpha, of the pixels from (left, top) up to (right, bottom). It
/// reads no colour of a transparent pixel, which another job may be writing.
std::optional<Rgb> visible_color(const Image& image, std::uint32_t left, std::uint32_t top,
                                 std::uint32_t right, std::uint32_t bottom) {
    std::uint64_t sums[3] = {};
    std::uint64_t total = 0;
    for (std::uint32_t y = top; y < bottom; ++y) {
        const std::uint8_t* row = image.row(y);
        for (const std::uint8_t* pixel = row + 4 * left; pixel < row + 4 * right; pixel += 4) {
            const std::uint64_t alpha = pixel[3];
            if (alpha == 0) continue;
            for (int channel = 0; channel < 3; ++channel) sums[channel] += alpha * pixel[channel];
            total += alpha;
        }
    }
    if (total == 0) return {};
    const auto mean = [&](int at) {
        return static_cast<std::uint8_t>((sums[at] + total / 2) / total);
    };
    return Rgb{mean(0), mean(1), mean(2)};
}

/// A sparse image fades to nothing in its last mips, so the last one that shows anything speaks.
Rgb overall_color(std::span<const Image> chain) {
    for (const Image& image : std::views::reverse(chain)) {
        const auto color = visible_color(image, 0, 0, image.width(), image.height());
        if (color) return *color;
    }
    return {};
}

/// A pixel that a bilinear filter can mix with visible ones takes their colour. Any other takes
/// that of the mip below, which is already filled: flat patches, which compress well.
void bleed(Image& image, const Image& smaller, JobSystem& jobs) {
    const std::uint32_t width = image.width();
    const std::uint32_t height = image.height();
    jobs.parallel_for(height, image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        for (auto y = static_cast<std::uint32_t>(begin); y < end; ++y) {
            const std::uint32_t top = y == 0 ? 0 : y - 1;
            const std::uint32_t bottom = std::min(y + 2, height);
            const std::uint8_t* above = image.row(top);
            const std::uint8_t* below = image.row(bottom - 1);
            const std::uint8_t* coarse = smaller.row(std::min(y / 2, smaller.height() - 1));
            const std::uint32_t last_coarse = smaller.width() - 1;
            std::uint8_t* row = image.row(y);
            const auto shows = [&](std::uint32_t x) {
                return above[4 * x + 3] | row[4 * x + 3] | below[4 * x + 3];
            };
            for (std::uint32_t x = 0; x < width; ++x) {
                if (row[4 * x + 3] != 0) continue;
                const std::uint32_t left = x == 0 ? 0 : x - 1;
                const std::uint32_t right = std::min(x + 2, width);
                if ((shows(left) | shows(x) | shows(right - 1)) != 0) {
                    store(row + 4 * x, *visible_color(image, left, top, right, bottom));
                } else {
                    std::memcpy(row + 4 * x, coarse + 4 * std::min(x / 2, last_coarse), 3);
                }
            }
        }
    });
}

Histogram alpha_histogram(const Image& image, JobSystem& jobs) {
    std::array<std::atomic<std::uint64_t>, 256> shared = {};
    jobs.parallel_for(image.height(), image.strip_rows(), [&](std::size_t begin, std::size_t end) {
        Histogram own = {};
        const Bytes strip(image.row(begin), image.row(end));
        for (std::size_t at = 3; at < strip.size(); at += 4) ++own[strip[at]];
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
    std::uint8_t* last = chain.back().row(0);
    if (last[3] == 0) store(last, overall_color(chain));
    for (std::size_t mip = chain.size() - 1; mip-- > 0;) bleed(chain[mip], chain[mip + 1], jobs);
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
    for_each_pixel(image, jobs, [&](std::uint8_t* pixel, std::uint32_t x, std::uint32_t y) {
        pixel[3] = pixel[3] == tied && dither(x, y) < chance ? cutoff : curve[pixel[3]];
    });
}

void premultiply(Image& image, bool srgb, JobSystem& jobs) {
    for_each_pixel(image, jobs, [&](std::uint8_t* pixel, std::uint32_t, std::uint32_t) {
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

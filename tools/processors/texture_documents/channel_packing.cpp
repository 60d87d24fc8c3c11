#include "processors/texture_documents/channel_packing.h"

#include <galley/jobs/job_system.h>

#include <limits>

namespace galley {
namespace {

/// What stands for 1.
template <class Channel>
constexpr double full = std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;

template <class Channel>
Channel stored(double value) {
    if constexpr (std::is_integral_v<Channel>)
        value = std::clamp(value, 0.0, 1.0) * full<Channel> + 0.5;
    return static_cast<Channel>(value);
}

/// The two source pixels, along one axis, between which a pixel of the result lies.
struct Between {
    std::size_t first;
    std::size_t second;
    double share; ///< of the second

    Between(std::size_t index, std::uint32_t from, std::uint32_t to) {
        const double centre = std::max((static_cast<double>(index) + 0.5) * from / to - 0.5, 0.0);
        first = static_cast<std::size_t>(centre);
        second = std::min<std::size_t>(first + 1, from - 1);
        share = centre - static_cast<double>(first);
    }

    [[nodiscard]] double mix(double at_first, double at_second) const {
        return at_first + (at_second - at_first) * share;
    }
};

template <class From, class To>
void stretch(const Image& source, std::size_t from, bool invert, Image& result, std::size_t to,
             JobSystem& jobs) {
    std::vector<Between> columns;
    columns.reserve(result.width());
    for (std::size_t x = 0; x < result.width(); ++x)
        columns.emplace_back(x, source.width(), result.width());

    const auto source_row = [&](std::size_t y) {
        return &source.channels<From>()[4 * y * source.width() + from];
    };
    jobs.parallel_for(result.height(), result.strip_rows(), [&](std::size_t y, std::size_t end) {
        for (; y < end; ++y) {
            const Between row(y, source.height(), result.height());
            const From* above = source_row(row.first);
            const From* below = source_row(row.second);
            To* out = &result.channels<To>()[4 * y * result.width() + to];
            for (std::size_t x = 0; x < columns.size(); ++x) {
                const Between& column = columns[x];
                const auto across = [&](const From* pixels) {
                    return column.mix(pixels[4 * column.first], pixels[4 * column.second]);
                };
                const double value = row.mix(across(above), across(below)) * (1 / full<From>);
                out[4 * x] = stored<To>(invert ? 1 - value : value);
            }
        }
    });
}

} // namespace

void copy_channel(const Image& source, std::size_t from, bool invert, Image& result, std::size_t to,
                  JobSystem& jobs) {
    visit_depth(source.depth(), [&]<class From>(From) {
        visit_depth(result.depth(), [&]<class To>(To) {
            stretch<From, To>(source, from, invert, result, to, jobs);
        });
    });
}

void fill_channel(float value, Image& result, std::size_t to) {
    visit_depth(result.depth(), [&]<class To>(To) {
        const std::span<To> channels = result.channels<To>();
        for (std::size_t at = to; at < channels.size(); at += 4) channels[at] = stored<To>(value);
    });
}

} // namespace galley

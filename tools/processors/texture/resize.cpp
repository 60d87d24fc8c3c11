// A separable filter. A job makes one tile of the result. It turns a source row into floats,
// filters it across, and keeps the last few such rows in a ring, from which it filters down. So no
// float copy of the image ever exists, and a job's scratch is 64 KiB of stack. Every sum has a
// fixed order and no fused operation, which makes it the same on all CPUs.
#include "processors/texture/blocks/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "processors/texture/resize.cpp"
#include <hwy/foreach_target.h>

#include "processors/texture/resize_taps.h"
#include "processors/texture/resize_texels-inl.h"

#include <galley/jobs/job_system.h>

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace galley::resizing::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<decltype(wide)>;

constexpr std::uint32_t tile_side = 128;
constexpr std::uint32_t ring_rows = 16;

/// The source pixels of one row of a tile, at most.
constexpr std::size_t longest_span = tile_side * steepest_ratio + most_taps;

/// Below this alpha, the kernel's negative lobes can cancel the rest, and the quotient that gives
/// the colour is then noise.
constexpr float faint_alpha = 0.25F;

/// Where the texels of each tap start. Those for the next result follow them.
using TapRows = std::array<const Texel*, most_taps>;

/// Exact halving has eight taps, whose weights are symmetric.
HWY_NOINLINE void sum_halving(const TapRows& rows, const Taps& taps, std::size_t width,
                              Texel* out) {
    const TapRows in = rows; // copies, which stay in registers
    const Taps own = taps;
    for (std::size_t x = 0; x < width; x += texels_per_vector) {
        const auto pair = [&](std::size_t tap) HWY_ATTR {
            return times(
                hn::Add(load_texels(wide, in[tap] + x), load_texels(wide, in[7 - tap] + x)),
                own.weights[tap]);
        };
        store_texels(hn::Add(hn::Add(pair(0), pair(1)), hn::Add(pair(2), pair(3))), out + x);
    }
}

HWY_NOINLINE void sum_down(const TapRows& in, const Taps& taps, std::uint32_t count,
                           std::size_t width, Texel* out) {
    for (std::size_t x = 0; x < width; x += texels_per_vector) {
        Vector sum = times(load_texels(wide, in[0] + x), taps.weights[0]);
        for (std::uint32_t tap = 1; tap < count; ++tap)
            sum = hn::Add(sum, times(load_texels(wide, in[tap] + x), taps.weights[tap]));
        store_texels(sum, out + x);
    }
}

/// `span` starts with the first tap of the first column.
HWY_NOINLINE void sum_across(const Texel* span, std::span<const Taps> columns, std::uint32_t count,
                             Texel* out) {
    for (const Taps& taps : columns) {
        const Texel* in = span + (taps.first - columns[0].first);
        auto sum = times(load_texels(one_texel, in), taps.weights[0]);
        for (std::uint32_t tap = 1; tap < count; ++tap)
            sum = hn::Add(sum, times(load_texels(one_texel, in + tap), taps.weights[tap]));
        store_texels(sum, out++);
    }
}

/// Makes one tile. All rows have an even length here, so that they are whole vectors.
template <class Pixels, bool ByAlpha>
class TileFilter {
public:
    TileFilter(const Image& source, Image& result, bool wrap, std::uint32_t left, std::uint32_t top)
        : source_(source), result_(result), across_{source.width(), result.width(), kernel, wrap},
          down_{source.height(), result.height(), kernel, wrap}, left_(left), top_(top),
          width_(even(std::min(tile_side, result.width() - left))),
          halving_(across_.from == 2 * across_.to && down_.from == 2 * down_.to) {
        across_.fill(left, std::span(columns_).first(width_));
        const auto last = static_cast<std::size_t>(columns_[width_ - 1].first - columns_[0].first);
        span_ = even(last + across_.tap_count());
    }

    void run() {
        std::array<Taps, tile_side> rows;
        const std::uint32_t height = std::min(tile_side, result_.height() - top_);
        down_.fill(top_, std::span(rows).first(height));
        std::int64_t next = rows[0].first;
        for (std::uint32_t y = 0; y < height; ++y) {
            for (; next < std::int64_t{rows[y].first} + down_.tap_count(); ++next)
                filter_across(span_of(next), ring_row(next));
            filter_down(rows[y]);
            if constexpr (ByAlpha) unweight(rows[y]);
            write(result_.row(top_ + y));
        }
    }

private:
    static constexpr std::size_t pixel_size = Pixels::pixel_size;
    static constexpr Kernel kernel = pixel_size == sizeof(Texel) ? Kernel::tent : Kernel::mitchell;

    static std::size_t even(std::size_t count) { return count + count % 2; }

    template <class Tag>
    static HWY_INLINE hn::Vec<Tag> decode(Tag tag, const std::uint8_t* pixels) {
        const auto texels = Pixels::decode(tag, pixels);
        return ByAlpha ? weighted(texels) : texels;
    }

    Texel* ring_row(std::int64_t y) {
        return ring_[static_cast<std::size_t>(y) % ring_rows].data();
    }

    /// The pixels that the tile needs of the source's row `y`.
    const std::uint8_t* span_of(std::int64_t y) {
        const std::int64_t first = columns_[0].first;
        const auto begin = static_cast<std::size_t>(std::max<std::int64_t>(first, 0));
        const auto before = static_cast<std::size_t>(std::max<std::int64_t>(-first, 0));
        const std::size_t inner = std::min(span_ - before, across_.from - begin);
        const std::uint8_t* row = source_.row(down_.inside(y));

        // The CPU's own prefetching starts anew in each row, and a tile's rows are short.
        const std::uint8_t* ahead = source_.row(down_.inside(y + 2)) + begin * pixel_size;
        for (std::size_t at = 0; at < inner * pixel_size; at += 64) hwy::Prefetch(ahead + at);

        if (inner == span_) return row + begin * pixel_size;
        std::memcpy(&bytes_[before * pixel_size], row + begin * pixel_size, inner * pixel_size);
        const auto copy = [&](std::size_t x) {
            const std::size_t from = across_.inside(first + static_cast<std::int64_t>(x));
            std::memcpy(&bytes_[x * pixel_size], row + from * pixel_size, pixel_size);
        };
        for (std::size_t x = 0; x < before; ++x) copy(x);
        for (std::size_t x = before + inner; x < span_; ++x) copy(x);
        return bytes_.data();
    }

    /// Pixels at even places go to `evens` and the others to `odds`, each `step` after the last.
    void decode_span(const std::uint8_t* pixels, Texel* evens, Texel* odds,
                     std::size_t step) const {
        constexpr auto tag = Pixels::decoding;
        for (const std::uint8_t* end = pixels + span_ * pixel_size; pixels != end;
             pixels += 2 * pixel_size, evens += step, odds += step) {
            const auto texels = decode(tag, pixels);
            if constexpr (hn::MaxLanes(tag) == 8) {
                store_texels(hn::LowerHalf(texels), evens);
                store_texels(hn::UpperHalf(hn::Half<decltype(tag)>(), texels), odds);
            } else {
                store_texels(texels, evens);
                store_texels(decode(tag, pixels + pixel_size), odds);
            }
        }
    }

    /// With even and odd texels apart, halving across is the same sum as halving down.
    void filter_across(const std::uint8_t* pixels, Texel* out) {
        Texel* evens = texels_.data();
        Texel* odds = evens + (halving_ ? even(span_ / 2) : 1);
        decode_span(pixels, evens, odds, halving_ ? 1 : 2);
        if (halving_) {
            sum_halving(
                {evens, odds, evens + 1, odds + 1, evens + 2, odds + 2, evens + 3, odds + 3},
                columns_[0], width_, out);
        } else {
            sum_across(evens, std::span(columns_).first(width_), across_.tap_count(), out);
        }
    }

    void filter_down(const Taps& taps) {
        TapRows in;
        for (std::uint32_t tap = 0; tap < most_taps; ++tap)
            in[tap] = ring_row(std::int64_t{taps.first} + tap);
        if (halving_) {
            sum_halving(in, taps, width_, texels_.data());
        } else {
            sum_down(in, taps, down_.tap_count(), width_, texels_.data());
        }
    }

    void unweight(const Taps& row) {
        for (std::size_t x = 0; x < width_; x += texels_per_vector) {
            const Vector texels = load_texels(wide, &texels_[x]);
            const Vector alpha = hn::Broadcast<3>(texels);
            const auto is_firm = hn::Ge(alpha, hn::Set(wide, faint_alpha));
            store_texels(hn::IfThenElse(is_firm, unweighted(texels), texels), &texels_[x]);
            if (hn::AllFalse(wide, hn::AndNot(is_firm, hn::Gt(alpha, hn::Zero(wide))))) continue;
            for (std::size_t at = x; at < x + texels_per_vector; ++at) {
                if (Texel& texel = texels_[at]; texel[3] > 0 && texel[3] < faint_alpha)
                    recolor(texel, columns_[at], row);
            }
        }
    }

    /// By the positive middle of the kernel alone; black if nothing is seen there.
    void recolor(Texel& texel, const Taps& column, const Taps& row) const {
        auto sum = hn::Zero(one_texel);
        const std::uint32_t column_count = across_.tap_count();
        for (std::uint32_t y = 0, row_count = down_.tap_count(); y < row_count; ++y) {
            if (row.weights[y] <= 0) continue;
            const std::uint8_t* pixels = source_.row(down_.inside(std::int64_t{row.first} + y));
            for (std::uint32_t x = 0; x < column_count; ++x) {
                if (column.weights[x] <= 0) continue;
                const std::size_t at = across_.inside(std::int64_t{column.first} + x);
                sum = hn::Add(sum, times(decode(one_texel, pixels + at * pixel_size),
                                         row.weights[y] * column.weights[x]));
            }
        }
        if (hn::ExtractLane(sum, 3) > 0) sum = unweighted(sum);
        store_texels(with_alpha_of(sum, load_texels(one_texel, &texel)), &texel);
    }

    void write(std::uint8_t* row) {
        for (std::size_t x = 0, width = width_; x < width; x += texels_per_vector)
            Pixels::encode(load_texels(wide, &texels_[x]), &bytes_[x * pixel_size]);
        std::memcpy(row + left_ * pixel_size, bytes_.data(),
                    std::min<std::size_t>(width_, across_.to - left_) * pixel_size);
    }

    const Image& source_;
    Image& result_;
    Axis across_;
    Axis down_;
    std::uint32_t left_;
    std::uint32_t top_;
    std::size_t width_;
    bool halving_;
    std::size_t span_ = 0; ///< how many source pixels make a row
    std::array<Taps, tile_side> columns_;

    // The row at hand, of the source or of the result.
    alignas(32) std::array<std::uint8_t, longest_span * pixel_size> bytes_;
    alignas(32) std::array<Texel, longest_span> texels_;

    alignas(32)
        std::array<std::array<Texel, tile_side + 4>, ring_rows> ring_; // 4 spread the cache sets
};

template <class Channel, Space Meaning, bool ByAlpha = false>
void filter_tile(const Image& source, Image& result, bool wrap, std::uint32_t left,
                 std::uint32_t top) {
    TileFilter<Codec<Channel, Meaning>, ByAlpha>(source, result, wrap, left, top).run();
}

auto tile_filter_for(Depth depth, Filtering filtering) {
    using enum Space;
    using Byte = std::uint8_t;
    const bool by_alpha = filtering.by_alpha;
    if (depth == Depth::u16) return filter_tile<std::uint16_t, linear>;
    if (depth == Depth::f32) {
        if (filtering.space == normals) return filter_tile<float, normals>;
        return by_alpha ? filter_tile<float, linear, true> : filter_tile<float, linear>;
    }
    if (filtering.space == normals) return filter_tile<Byte, normals>;
    if (filtering.space == srgb)
        return by_alpha ? filter_tile<Byte, srgb, true> : filter_tile<Byte, srgb>;
    return by_alpha ? filter_tile<Byte, linear, true> : filter_tile<Byte, linear>;
}

void filter_tiles(const Image& source, Image& result, Filtering filtering, JobSystem& jobs) {
    const auto filter = tile_filter_for(source.depth(), filtering);
    const std::size_t across = (result.width() + tile_side - 1) / tile_side;
    const std::size_t down = (result.height() + tile_side - 1) / tile_side;
    jobs.parallel_for(across * down, 1, [&](std::size_t tile, std::size_t) {
        filter(source, result, filtering.wrap,
               static_cast<std::uint32_t>(tile % across * tile_side),
               static_cast<std::uint32_t>(tile / across * tile_side));
    });
}

} // namespace
} // namespace galley::resizing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley {
namespace resizing {

HWY_EXPORT(filter_tiles);

} // namespace resizing

Image resize(const Image& source, std::uint32_t width, std::uint32_t height, Filtering filtering,
             JobSystem& jobs) {
    using namespace resizing;
    const auto reachable = [](std::uint32_t from, std::uint32_t to) {
        return from > steepest_ratio * to ? from / 2 : to;
    };
    Image result(reachable(source.width(), width), reachable(source.height(), height),
                 source.depth());
    HWY_DYNAMIC_DISPATCH(filter_tiles)(source, result, filtering, jobs);
    if (result.width() == width && result.height() == height) return result;
    return resize(result, width, height, filtering, jobs);
}

} // namespace galley
#endif

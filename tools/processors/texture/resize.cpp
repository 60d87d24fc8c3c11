// A separable Mitchell-Netravali filter: sharper than a box or a tent, it removes the finest
// pattern entirely when it halves, and rings by under 2% at an edge. It is a polynomial, so it
// needs no libm. Beyond its borders the image is mirrored, or repeated if it wraps.
//
// Floats get a tent instead. Beside a sun 50,000 times as bright as the sky, 2% is a black ring.
//
// A job makes one tile of the result. It turns a source row into floats, filters it across, and
// keeps the last few such rows in a ring, from which it filters down. So no float copy of the image
// ever exists, and a job's scratch is 50 KiB of stack. Every sum has a fixed order and no fused
// operation, which makes it the same on all CPUs.

#include "processors/texture/resize.h"

#include <galley/jobs/job_system.h>

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/srgb.h"

#include <hwy/highway.h>

#include <array>
#include <cmath>

namespace galley {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Space = Filtering::Space;
using Floats = hn::FixedTag<float, 4>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

/// Red, green, blue and alpha in linear light, from 0 to 1.
struct alignas(16) Texel {
    float channels[4];
};

constexpr std::uint32_t tile_width = 128;
constexpr std::uint32_t tile_height = 128;
constexpr std::uint32_t steepest_ratio = 3; // a mip of 3 pixels is followed by one of 1
constexpr std::uint32_t most_taps = 4 * steepest_ratio;
constexpr std::uint32_t ring_rows = 16;

/// Below this alpha, the kernel's negative lobes can cancel the rest, and the quotient that gives
/// the colour is then noise.
constexpr float faint_alpha = 0.25F;

double mitchell(double distance) {
    const double x = std::abs(distance);
    if (x < 1) return (21 * x - 36) * x * x + 16;
    return x < 2 ? ((36 - 7 * x) * x - 60) * x + 32 : 0;
}

double tent(double distance) {
    return std::max(1 - std::abs(distance), 0.0);
}

/// The weights of the source pixels, along one axis, that make one pixel of the result.
struct Taps {
    std::int32_t first; ///< may lie outside the image
    std::array<float, most_taps> weights;
};

/// One direction of a scaling.
struct Axis {
    std::uint32_t from;
    std::uint32_t to;
    double (*kernel)(double distance);
    bool wrap;

    [[nodiscard]] std::uint32_t tap_count() const {
        return from == to ? 1 : (4 * from + to - 1) / to;
    }

    [[nodiscard]] Taps taps(std::uint32_t index) const {
        if (from == to) return {static_cast<std::int32_t>(index), {1}};
        const double ratio = static_cast<double>(from) / to;
        const double centre = (index + 0.5) * ratio - 0.5;
        Taps taps = {static_cast<std::int32_t>(std::floor(centre - 2 * ratio)) + 1, {}};
        std::array<double, most_taps> weights;
        const std::uint32_t count = tap_count();
        double total = 0;
        for (std::uint32_t tap = 0; tap < count; ++tap) {
            total += weights[tap] = kernel((taps.first - centre + tap) / ratio);
        }
        for (std::uint32_t tap = 0; tap < count; ++tap) {
            taps.weights[tap] = static_cast<float>(weights[tap] / total);
        }
        return taps;
    }

    /// The taps of the pixels from `first` on.
    void fill(std::uint32_t first, std::span<Taps> out) const {
        for (std::uint32_t at = 0; at < out.size(); ++at) {
            const bool repeats = at > 0 && from == 2 * to;
            out[at] = repeats ? Taps{out[at - 1].first + 2, out[0].weights} : taps(first + at);
        }
    }

    /// The source pixel that stands at `position`.
    [[nodiscard]] std::size_t inside(std::int64_t position) const {
        const std::int64_t size = from;
        while (position < 0 || position >= size) {
            if (wrap) {
                position += position < 0 ? size : -size;
            } else {
                position = position < 0 ? -1 - position : 2 * size - 1 - position;
            }
        }
        return static_cast<std::size_t>(position);
    }
};

Vector load_texel(const Texel& texel) {
    return hn::Load(Floats(), texel.channels);
}

Texel to_texel(Vector vector) {
    Texel texel;
    hn::Store(vector, Floats(), texel.channels);
    return texel;
}

Vector times(Vector vector, float factor) {
    return hn::Mul(vector, hn::Set(Floats(), factor));
}

/// `color` with the alpha of `other`.
Vector with_alpha_of(Vector color, Vector other) {
    return hn::IfThenElse(hn::FirstN(Floats(), 3), color, other);
}

Vector weighted(Vector texel) {
    return with_alpha_of(hn::Mul(texel, hn::Broadcast<3>(texel)), texel);
}

Vector unweighted(Vector texel) {
    return with_alpha_of(hn::Div(texel, hn::Broadcast<3>(texel)), texel);
}

HWY_INLINE Vector renormalised(Vector texel) {
    const Vector half = hn::Set(Floats(), 0.5F);
    const Vector normal = hn::Sub(texel, half);
    const Texel squares = to_texel(hn::Mul(normal, normal));
    const float length = std::sqrt(squares.channels[0] + squares.channels[1] + squares.channels[2]);
    // Opposite normals leave only the rounding of their 8 bits, which points nowhere.
    if (length < 1 / 128.0F) return with_alpha_of(load_texel({{0.5F, 0.5F, 1, 0}}), texel);
    return with_alpha_of(hn::Add(times(normal, 0.5F / length), half), texel);
}

/// Moves pixels of one kind to and from floats.
template <class Channel, Space Meaning, bool ByAlpha>
struct Codec {
    using Channels = hn::Rebind<Channel, Floats>;
    static constexpr auto kernel = mitchell;
    static constexpr bool by_alpha = ByAlpha;
    static constexpr std::size_t pixel_size = 4 * sizeof(Channel);
    static constexpr float full = (1U << 8 * sizeof(Channel)) - 1;

    static HWY_INLINE Vector decode(const std::uint8_t* pixel) {
        Vector texel;
        if constexpr (Meaning == Space::srgb) {
            texel = hn::Dup128VecFromValues(Floats(), srgb_to_linear(pixel[0]),
                                            srgb_to_linear(pixel[1]), srgb_to_linear(pixel[2]),
                                            srgb_tables.alpha[pixel[3]]);
        } else {
            const auto channels = hn::LoadU(Channels(), reinterpret_cast<const Channel*>(pixel));
            texel = times(hn::ConvertTo(Floats(), hn::PromoteTo(Integers(), channels)), 1 / full);
        }
        return ByAlpha ? weighted(texel) : texel;
    }

    /// `texel` is no longer weighted by alpha.
    static HWY_INLINE void encode(Vector texel, std::uint8_t* pixel) {
        if constexpr (Meaning == Space::normals) texel = renormalised(texel);
        texel = hn::Min(hn::Max(texel, hn::Zero(Floats())), hn::Set(Floats(), 1));
        const auto rounded = hn::NearestInt(times(texel, full));
        if constexpr (Meaning == Space::srgb) {
            const auto light =
                hn::ConvertInRangeTo(Integers(), times(texel, SrgbTables::fixed_one));
            alignas(16) std::int32_t lanes[4];
            hn::Store(hn::IfThenElse(hn::FirstN(Integers(), 3), light, rounded), Integers(), lanes);
            pixel[0] = fixed_to_srgb(static_cast<std::uint32_t>(lanes[0]));
            pixel[1] = fixed_to_srgb(static_cast<std::uint32_t>(lanes[1]));
            pixel[2] = fixed_to_srgb(static_cast<std::uint32_t>(lanes[2]));
            pixel[3] = static_cast<std::uint8_t>(lanes[3]);
        } else {
            hn::StoreU(hn::DemoteTo(Channels(), rounded), Channels(),
                       reinterpret_cast<Channel*>(pixel));
        }
    }
};

template <Space Meaning, bool ByAlpha>
struct Codec<float, Meaning, ByAlpha> {
    static constexpr auto kernel = tent;
    static constexpr bool by_alpha = ByAlpha;
    static constexpr std::size_t pixel_size = sizeof(Texel);

    /// No format holds more than a half does, and so no sum can overflow.
    static HWY_INLINE Vector decode(const std::uint8_t* pixel) {
        const Vector most = hn::Set(Floats(), from_half(half_max));
        const Vector texel = hn::Clamp(load_texel(load<Texel>(pixel)), hn::Neg(most), most);
        return ByAlpha ? weighted(texel) : texel;
    }

    static HWY_INLINE void encode(Vector texel, std::uint8_t* pixel) {
        store(pixel, to_texel(Meaning == Space::normals ? renormalised(texel) : texel));
    }
};

/// The sum of `texel_at(tap)` by weight. `Count` is `count` where that is known in advance, or 0.
template <std::uint32_t Count, class TexelAt>
HWY_INLINE Vector weighted_sum(const Taps& taps, std::uint32_t count, TexelAt texel_at) {
    const auto term = [&](std::uint32_t tap) {
        return times(load_texel(texel_at(tap)), taps.weights[tap]);
    };
    if constexpr (Count == 8) {
        // Exact halving: the weights are symmetric.
        const auto pair = [&](std::uint32_t tap) {
            const Vector both = hn::Add(load_texel(texel_at(tap)), load_texel(texel_at(7 - tap)));
            return times(both, taps.weights[tap]);
        };
        return hn::Add(hn::Add(pair(0), pair(1)), hn::Add(pair(2), pair(3)));
    } else {
        Vector sum = term(0);
        for (std::uint32_t tap = 1; tap < count; ++tap) sum = hn::Add(sum, term(tap));
        return sum;
    }
}

/// Makes one tile. `Count` is as for `weighted_sum`, on both axes.
template <class Pixels, std::uint32_t Count>
class TileFilter {
public:
    TileFilter(const Image& source, Image& result, bool wrap, std::uint32_t left, std::uint32_t top)
        : source_(source), result_(result),
          across_{source.width(), result.width(), Pixels::kernel, wrap},
          down_{source.height(), result.height(), Pixels::kernel, wrap}, left_(left), top_(top),
          width_(std::min(tile_width, result.width() - left)),
          height_(std::min(tile_height, result.height() - top)) {
        across_.fill(left, std::span(columns_).first(width_));
        down_.fill(top, std::span(rows_).first(height_));
    }

    void run() {
        std::int64_t next = rows_[0].first;
        for (std::uint32_t y = 0; y < height_; ++y) {
            for (; next < std::int64_t{rows_[y].first} + down_.tap_count(); ++next) {
                decode_row(source_.row(down_.inside(next)));
                filter_across(ring_row(next));
            }
            filter_down(rows_[y], result_.row(top_ + y) + left_ * Pixels::pixel_size);
        }
    }

private:
    Texel* ring_row(std::int64_t y) {
        return ring_[static_cast<std::size_t>(y) % ring_rows].data();
    }

    void decode_row(const std::uint8_t* row) {
        const std::int64_t end = std::int64_t{columns_[width_ - 1].first} + across_.tap_count();
        const std::int64_t inner_end = std::min<std::int64_t>(end, across_.from);
        const auto decode = [&](std::size_t x) {
            return to_texel(Pixels::decode(row + x * Pixels::pixel_size));
        };
        Texel* out = decoded_.data();
        std::int64_t x = columns_[0].first;
        for (; x < 0; ++x) *out++ = decode(across_.inside(x));
        for (; x < inner_end; ++x) *out++ = decode(static_cast<std::size_t>(x));
        for (; x < end; ++x) *out++ = decode(across_.inside(x));
    }

    void filter_across(Texel* out) const {
        const std::uint32_t count = across_.tap_count();
        const Taps shared = columns_[0]; // a copy, which stays in registers
        for (std::uint32_t x = 0, width = width_; x < width; ++x) {
            const Taps& taps = Count == 8 ? shared : columns_[x];
            const Texel* in = decoded_.data() +
                              (Count == 8 ? 2 * std::int64_t{x} : columns_[x].first - shared.first);
            out[x] = to_texel(weighted_sum<Count>(
                taps, count, [&](std::uint32_t tap) -> const Texel& { return in[tap]; }));
        }
    }

    void filter_down(const Taps taps, std::uint8_t* out) {
        const std::uint32_t count = down_.tap_count();
        std::array<const Texel*, most_taps> in;
        for (std::uint32_t tap = 0; tap < most_taps; ++tap) {
            in[tap] = ring_row(std::int64_t{taps.first} + tap);
        }
        for (std::uint32_t x = 0, width = width_; x < width; ++x) {
            Vector texel = weighted_sum<Count>(
                taps, count, [&](std::uint32_t tap) -> const Texel& { return in[tap][x]; });
            if constexpr (Pixels::by_alpha) {
                const float alpha = to_texel(texel).channels[3];
                if (alpha >= faint_alpha) {
                    texel = unweighted(texel);
                } else if (alpha > 0) {
                    texel = with_alpha_of(faint_color(columns_[x], taps), texel);
                }
            }
            Pixels::encode(texel, out + x * Pixels::pixel_size);
        }
    }

    /// The colour by the positive middle of the kernel alone, or black if nothing is seen there.
    [[nodiscard]] Vector faint_color(const Taps& column, const Taps& row) const {
        Vector sum = hn::Zero(Floats());
        const std::uint32_t column_count = across_.tap_count();
        for (std::uint32_t y = 0, row_count = down_.tap_count(); y < row_count; ++y) {
            if (row.weights[y] <= 0) continue;
            const std::uint8_t* pixels = source_.row(down_.inside(std::int64_t{row.first} + y));
            for (std::uint32_t x = 0; x < column_count; ++x) {
                if (column.weights[x] <= 0) continue;
                const std::size_t at = across_.inside(std::int64_t{column.first} + x);
                const Vector texel = Pixels::decode(pixels + at * Pixels::pixel_size);
                sum = hn::Add(sum, times(texel, row.weights[y] * column.weights[x]));
            }
        }
        return to_texel(sum).channels[3] > 0 ? unweighted(sum) : sum;
    }

    const Image& source_;
    Image& result_;
    Axis across_;
    Axis down_;
    std::uint32_t left_;
    std::uint32_t top_;
    std::uint32_t width_;
    std::uint32_t height_;
    std::array<Taps, tile_width> columns_;
    std::array<Taps, tile_height> rows_;
    std::array<Texel, tile_width * steepest_ratio + most_taps> decoded_;
    std::array<std::array<Texel, tile_width + 4>, ring_rows> ring_; // 4 more, to spread cache sets
};

template <class Pixels>
void filter_tile(const Image& source, Image& result, bool wrap, std::uint32_t left,
                 std::uint32_t top) {
    if (source.width() == 2 * result.width() && source.height() == 2 * result.height()) {
        TileFilter<Pixels, 8>(source, result, wrap, left, top).run();
    } else {
        TileFilter<Pixels, 0>(source, result, wrap, left, top).run();
    }
}

auto tile_filter_for(Depth depth, Filtering filtering) {
    using Byte = std::uint8_t;
    if (depth == Depth::u16) return filter_tile<Codec<std::uint16_t, Space::linear, false>>;
    if (depth == Depth::f32) {
        if (filtering.space == Space::normals)
            return filter_tile<Codec<float, Space::normals, false>>;
        return filtering.by_alpha ? filter_tile<Codec<float, Space::linear, true>>
                                  : filter_tile<Codec<float, Space::linear, false>>;
    }
    if (filtering.space == Space::normals) return filter_tile<Codec<Byte, Space::normals, false>>;
    if (filtering.space == Space::srgb) {
        return filtering.by_alpha ? filter_tile<Codec<Byte, Space::srgb, true>>
                                  : filter_tile<Codec<Byte, Space::srgb, false>>;
    }
    return filtering.by_alpha ? filter_tile<Codec<Byte, Space::linear, true>>
                              : filter_tile<Codec<Byte, Space::linear, false>>;
}

} // namespace

Image resize(const Image& source, std::uint32_t width, std::uint32_t height, Filtering filtering,
             JobSystem& jobs) {
    const auto reachable = [](std::uint32_t from, std::uint32_t to) {
        return from > steepest_ratio * to ? from / 2 : to;
    };
    Image result(reachable(source.width(), width), reachable(source.height(), height),
                 source.depth());
    const auto filter = tile_filter_for(source.depth(), filtering);
    const std::size_t across = (result.width() + tile_width - 1) / tile_width;
    const std::size_t down = (result.height() + tile_height - 1) / tile_height;
    jobs.parallel_for(across * down, 1, [&](std::size_t tile, std::size_t) {
        filter(source, result, filtering.wrap,
               static_cast<std::uint32_t>(tile % across * tile_width),
               static_cast<std::uint32_t>(tile / across * tile_height));
    });
    if (result.width() == width && result.height() == height) return result;
    return resize(result, width, height, filtering, jobs);
}

} // namespace galley

// What the BC6H kernels add to the common vocabulary (lanes-inl.h), whose rules for equal
// bytes on every target they keep. Squares of halves are too wide for its integers, so here pixels
// are floats too. A channel's value is its half's bits, read as an integer.
#if defined(GALLEY_BC6H_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC6H_LANES_INL_H
#undef GALLEY_BC6H_LANES_INL_H
#else
#define GALLEY_BC6H_LANES_INL_H
#endif

#include "processors/texture/blocks/bc6h_stages.h"
#include "processors/texture/blocks/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc6h::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace block_lanes::HWY_NAMESPACE;
using block_lanes::HWY_NAMESPACE::pick;

/// The nearest integer to a `value` below 2^22. Adding 1.5 * 2^23 leaves no room for a fraction.
HWY_INLINE Float nearest(Float value) {
    return (value + floats(0x1.8p23f)) - floats(0x1.8p23f);
}

/// Red, green and blue.
using Color = std::array<Float, 3>;

HWY_INLINE Color operator+(const Color& a, const Color& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

HWY_INLINE Color operator-(const Color& a, const Color& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

HWY_INLINE Color operator*(const Color& color, Float factor) {
    return {color[0] * factor, color[1] * factor, color[2] * factor};
}

/// A symmetric 3x3 matrix: the sums of the products of two channels.
struct Scatter {
    Color squares; ///< rr, gg, bb
    Color mixed;   ///< rg, gb, br

    [[nodiscard]] HWY_INLINE Float trace() const { return squares[0] + squares[1] + squares[2]; }
};

/// The products of each channel of `a` with each of `b`. The two must be parallel.
HWY_INLINE Scatter outer(const Color& a, const Color& b) {
    return {{a[0] * b[0], a[1] * b[1], a[2] * b[2]}, {a[0] * b[1], a[1] * b[2], a[2] * b[0]}};
}

HWY_INLINE Scatter operator+(const Scatter& a, const Scatter& b) {
    return {a.squares + b.squares, a.mixed + b.mixed};
}

HWY_INLINE Scatter operator-(const Scatter& a, const Scatter& b) {
    return {a.squares - b.squares, a.mixed - b.mixed};
}

using Pixels = std::array<Color, block_pixels>;

/// Two neighbouring pixels from every fourth job's block, side by side.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_two(Tag tag, const Tile& tile, const Job* jobs, unsigned pixel) {
    if constexpr (hn::MaxLanes(Tag()) == 8) {
        return hn::Load(tag, &tile.pixels[block_of(*jobs)][4 * pixel]);
    } else {
        constexpr hn::Half<Tag> half;
        return hn::Combine(tag, load_two(half, tile, jobs + hn::MaxLanes(half) / 2, pixel),
                           load_two(half, tile, jobs, pixel));
    }
}

/// Each half as the nearest that the unsigned format has, and zero for NaN.
HWY_INLINE Int storable(Int halves) {
    const Pair positive = hn::Max(hn::BitCast(pair_tag, halves), both(0));
    const auto is_nan = positive > both(half_infinity);
    const Pair finite = hn::Min(positive, both(half_max));
    return hn::BitCast(int_tag, hn::IfThenZeroElse(is_nan, finite));
}

/// The pixels of the next `lanes` jobs.
HWY_NOINLINE inline void load_pixels(const Tile& tile, const Job* jobs, Pixels& pixels) {
    constexpr hn::RebindToUnsigned<decltype(pair_tag)> half_tag;
    for (unsigned i = 0; i < block_pixels; i += 2) {
        std::array<Int, 4> v;
        for (unsigned k = 0; k < 4; ++k) {
            v[k] = hn::BitCast(int_tag, load_two(half_tag, tile, jobs + k, i));
        }
        for (unsigned round = 0; round < 2; ++round) { // a 4x4 transposition
            v = {hn::InterleaveLower(int_tag, v[0], v[2]), hn::InterleaveUpper(int_tag, v[0], v[2]),
                 hn::InterleaveLower(int_tag, v[1], v[3]),
                 hn::InterleaveUpper(int_tag, v[1], v[3])};
        }
        for (unsigned k = 0; k < 2; ++k) {
            const Int red_green = storable(v[2 * k]);
            const Int blue_alpha = storable(v[2 * k + 1]);
            pixels[i + k] = {to_float(red_green & ints(0xffff)),
                             to_float(hn::ShiftRight<16>(red_green)),
                             to_float(blue_alpha & ints(0xffff))};
        }
    }
}

} // namespace galley::bc6h::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

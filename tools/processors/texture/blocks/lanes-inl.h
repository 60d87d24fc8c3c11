// The vocabulary of the block kernels: one block in each 32-bit lane of a vector.
//
// What a block has one of (a mean, an endpoint, an error) is a float or an integer in its lane.
// What it has sixteen of (a channel, indices) is eight vectors of 16-bit pairs, pixel i beside
// pixel i + 8. So the work on pixels runs at twice the width, and one multiply-add instruction sums
// a pair into its lane, exactly.
//
// Lanes never mix, and the arithmetic is integers or correctly rounded IEEE operations, none fused
// and none on a NaN. That is why every target gives the same bytes.
//
// Highway compiles this file once for each target, hence the guard that toggles.
#if defined(GALLEY_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_LANES_INL_H
#undef GALLEY_LANES_INL_H
#else
#define GALLEY_LANES_INL_H
#endif

#include "processors/texture/blocks/blocks.h"
#include "processors/texture/blocks/job_queue.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace galley::block_lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, max_lanes> float_tag;
inline constexpr hn::RebindToSigned<decltype(float_tag)> int_tag;
inline constexpr hn::RebindToUnsigned<decltype(float_tag)> word_tag;
inline constexpr hn::Repartition<std::int16_t, decltype(float_tag)> pair_tag;
inline constexpr std::size_t lanes = hn::MaxLanes(float_tag);

using Float = hn::Vec<decltype(float_tag)>;
using Int = hn::Vec<decltype(int_tag)>;
using Word = hn::Vec<decltype(word_tag)>;
using Pair = hn::Vec<decltype(pair_tag)>;
using Mask = hn::Mask<decltype(float_tag)>;

inline constexpr unsigned pairs = block_pixels / 2;

/// A value for each pixel.
using Plane = std::array<Pair, pairs>;

/// Red, green, blue and alpha.
using Planes = std::array<Plane, 4>;

template <std::size_t Channels>
using Color = std::array<Float, Channels>;

HWY_INLINE Float floats(float value) {
    return hn::Set(float_tag, value);
}

HWY_INLINE Int ints(std::int32_t value) {
    return hn::Set(int_tag, value);
}

HWY_INLINE Pair both(int value) {
    return hn::Set(pair_tag, static_cast<std::int16_t>(value));
}

HWY_INLINE Float to_float(Int value) {
    return hn::ConvertTo(float_tag, value);
}

/// The nearest integer to a `value` below 2^22, in the low bits of each lane. Adding 1.5 * 2^23
/// leaves no room for a fraction.
HWY_INLINE Int low_bits(Float value) {
    return hn::BitCast(int_tag, value + floats(12582912.0f));
}

/// The nearest integer to `value`, for both pixels of a pair.
HWY_INLINE Pair both(Float value) {
    return hn::DupEven(hn::BitCast(pair_tag, low_bits(value)));
}

HWY_INLINE Int first_of(Pair pair) {
    return hn::PromoteEvenTo(int_tag, pair);
}

HWY_INLINE Int second_of(Pair pair) {
    return hn::PromoteOddTo(int_tag, pair);
}

/// `a * b`, summed over the pair.
HWY_INLINE Int pair_dot(Pair a, Pair b) {
    return hn::WidenMulPairwiseAdd(int_tag, a, b);
}

/// `a * b / 32768`, rounded half up.
HWY_INLINE Pair scaled(Pair a, Pair b) {
    return hn::MulFixedPoint15(a, b);
}

HWY_INLINE Int pick(Mask mask, Int yes, Int no) {
    return hn::IfThenElse(hn::RebindMask(int_tag, mask), yes, no);
}

HWY_INLINE Float pick(Mask mask, Float yes, Float no) {
    return hn::IfThenElse(mask, yes, no);
}

HWY_INLINE Pair pick(Mask mask, Pair yes, Pair no) {
    return hn::BitCast(pair_tag, pick(mask, hn::BitCast(int_tag, yes), hn::BitCast(int_tag, no)));
}

template <class T, std::size_t N>
HWY_INLINE std::array<T, N> pick(Mask mask, const std::array<T, N>& yes,
                                 const std::array<T, N>& no) {
    std::array<T, N> picked;
    for (std::size_t i = 0; i < N; ++i) picked[i] = pick(mask, yes[i], no[i]);
    return picked;
}

/// The sum of a plane, which must fit 16 bits.
HWY_INLINE Float sum(const Plane& plane) {
    Pair total = plane[0];
    for (unsigned i = 1; i < pairs; ++i) total += plane[i];
    return to_float(pair_dot(total, both(1)));
}

HWY_INLINE Float dot(const Plane& a, const Plane& b) {
    Int total = pair_dot(a[0], b[0]);
    for (unsigned i = 1; i < pairs; ++i) total += pair_dot(a[i], b[i]);
    return to_float(total);
}

template <std::size_t Channels>
HWY_INLINE Float dot(const Color<Channels>& a, const Color<Channels>& b) {
    Float total = a[0] * b[0];
    for (std::size_t c = 1; c < Channels; ++c) total += a[c] * b[c];
    return total;
}

struct Extent {
    Float low;
    Float high;
};

HWY_INLINE Extent extent(const Plane& plane) {
    Pair low = plane[0];
    Pair high = plane[0];
    for (unsigned i = 1; i < pairs; ++i) {
        low = hn::Min(low, plane[i]);
        high = hn::Max(high, plane[i]);
    }
    return {to_float(hn::Min(first_of(low), second_of(low))),
            to_float(hn::Max(first_of(high), second_of(high)))};
}

} // namespace galley::block_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// How a set of pixels spreads through colour space: its mean, covariance and principal axis.
#if defined(GALLEY_BC7_SPREAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_SPREAD_INL_H
#undef GALLEY_BC7_SPREAD_INL_H
#else
#define GALLEY_BC7_SPREAD_INL_H
#endif

#include "processors/texture/blocks/bc7_planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc7::HWY_NAMESPACE {

/// Sums of products of deviations from the mean. The diagonal is each channel's squared error if
/// the mean stood for every pixel.
template <std::size_t Channels>
using Scatter = std::array<Color<Channels>, Channels>;

/// Some pixels of a block, in some of its channels.
template <std::size_t Channels>
struct Subset {
    std::array<Plane, Channels> planes; ///< zero outside the subset
    Plane members;                      ///< all ones inside it
    Float count;
    Float share; ///< 1 / count
    Color<Channels> sums;
    Color<Channels> mean;
};

/// All ones for each pixel that has its bit set in the low 16 `bits`.
HWY_INLINE Plane members_from(Int bits) {
    const Pair halves = hn::BitCast(pair_tag, (bits & ints(255)) | hn::ShiftLeft<8>(bits));
    Plane members;
    for (unsigned i = 0; i < pairs; ++i) {
        members[i] = hn::VecFromMask(pair_tag, hn::TestBit(halves, both(1 << i)));
    }
    return members;
}

HWY_INLINE Plane all_members() {
    Plane members;
    for (Pair& pair : members) pair = both(-1);
    return members;
}

/// The `members` of the `Channels` planes that begin at `planes`.
template <std::size_t Channels>
HWY_INLINE Subset<Channels> subset_of(const Plane* planes, const Plane& members) {
    Subset<Channels> subset;
    subset.members = members;
    subset.count = hn::Neg(sum(members));
    subset.share = floats(1) / subset.count;
    for (std::size_t c = 0; c < Channels; ++c) {
        for (unsigned i = 0; i < pairs; ++i) subset.planes[c][i] = planes[c][i] & members[i];
        subset.sums[c] = sum(subset.planes[c]);
        subset.mean[c] = subset.sums[c] * subset.share;
    }
    return subset;
}

template <std::size_t Channels>
HWY_INLINE Scatter<Channels> scatter_of(const Subset<Channels>& subset) {
    Scatter<Channels> scatter;
    for (std::size_t a = 0; a < Channels; ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            // Both terms are below 2^24, so nothing is lost when they cancel.
            const Float products = dot(subset.planes[a], subset.planes[b]) * subset.count;
            scatter[a][b] = (products - subset.sums[a] * subset.sums[b]) * subset.share;
            scatter[b][a] = scatter[a][b];
        }
    }
    return scatter;
}

template <std::size_t Channels>
HWY_INLINE Float trace(const Scatter<Channels>& scatter) {
    Float total = scatter[0][0];
    for (std::size_t c = 1; c < Channels; ++c) total += scatter[c][c];
    return total;
}

/// How all channels vary with the one that varies most: one step of power iteration, and already
/// close to the principal axis.
template <std::size_t Channels>
HWY_INLINE Color<Channels> widest_row(const Scatter<Channels>& scatter) {
    Color<Channels> row = scatter[0];
    Float widest = scatter[0][0];
    for (std::size_t c = 1; c < Channels; ++c) {
        row = pick(scatter[c][c] > widest, scatter[c], row);
        widest = hn::Max(widest, scatter[c][c]);
    }
    return row;
}

/// Added to a divisor that is zero when the pixels are all alike.
inline constexpr float tiny = 1e-6f;

/// Zero stays zero.
template <std::size_t Channels>
HWY_INLINE Color<Channels> normalized(Color<Channels> vector) {
    const Float factor = floats(1) / hn::Sqrt(dot(vector, vector) + floats(tiny));
    for (Float& part : vector) part *= factor;
    return vector;
}

/// The line that lies closest to a set of pixels.
template <std::size_t Channels>
struct Axis {
    Color<Channels> direction; ///< of any length
    Float along;               ///< the part of the scatter that lies along the line
    Float across;              ///< the rest: the error that no choice of indices can remove
};

/// A second step of power iteration, which also gives the eigenvalue.
template <std::size_t Channels>
HWY_INLINE Axis<Channels> principal_axis(const Scatter<Channels>& scatter) {
    const Color<Channels> row = widest_row(scatter);
    Axis<Channels> axis;
    for (std::size_t c = 0; c < Channels; ++c) axis.direction[c] = dot(scatter[c], row);
    axis.along =
        dot(axis.direction, axis.direction) / (hn::Abs(dot(axis.direction, row)) + floats(tiny));
    axis.across = hn::Max(trace(scatter) - axis.along, floats(0));
    return axis;
}

inline constexpr float max_gain = 16384;

/// Each member's offset from the mean along `direction`, times `gain / 256`; zero for the others.
/// `direction` has length one, and `gain` is at most `max_gain`.
template <std::size_t Channels>
HWY_INLINE Plane project(const Subset<Channels>& subset, const Color<Channels>& direction,
                         Float gain) {
    Plane offsets;
    for (Pair& offset : offsets) offset = both(0);
    for (std::size_t c = 0; c < Channels; ++c) {
        const Pair mean = both(subset.mean[c] * floats(128));
        const Pair factor = both(direction[c] * gain);
        for (unsigned i = 0; i < pairs; ++i) {
            offsets[i] += scaled(hn::ShiftLeft<7>(subset.planes[c][i]) - mean, factor);
        }
    }
    for (unsigned i = 0; i < pairs; ++i) offsets[i] &= subset.members[i];
    return offsets;
}

} // namespace galley::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

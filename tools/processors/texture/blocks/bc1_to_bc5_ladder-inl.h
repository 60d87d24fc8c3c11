// The search that the parts of BC1 to BC5 share.
//
// Each part holds a ladder: two endpoints, evenly spaced rungs between them, and the rung that each
// pixel stands on. Given the endpoints, the best rungs are a projection; given the rungs, the best
// endpoints are a regression, whose error comes with it. Taking turns at the two soon settles, but
// only in the nearest valley. So the search starts several times, each time with the block's
// outermost pixels on other rungs, and goes on from the start that did best.
#if defined(GALLEY_BC1_TO_BC5_LADDER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC1_TO_BC5_LADDER_INL_H
#undef GALLEY_BC1_TO_BC5_LADDER_INL_H
#else
#define GALLEY_BC1_TO_BC5_LADDER_INL_H
#endif

#include "processors/texture/blocks/bc1_to_bc5_plan.h"
#include "processors/texture/blocks/bc1_to_bc5_runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc1_to_bc5::HWY_NAMESPACE {

/// All sixteen pixels stand on the ladder.
struct NoHoles {
    [[nodiscard]] HWY_INLINE static Float others() { return floats(16); }
    [[nodiscard]] HWY_INLINE static Plane cleared(const Plane& plane) { return plane; }
};

/// The pixels that get an index of their own, and so have no say in the ladder.
struct Holes {
    Plane mask; ///< -1 for a hole, else 0

    [[nodiscard]] HWY_INLINE Float others() const { return floats(16) + sum(mask); }

    [[nodiscard]] HWY_INLINE Plane cleared(Plane plane) const {
        for (unsigned i = 0; i < pairs; ++i) plane[i] = hn::AndNot(mask[i], plane[i]);
        return plane;
    }
};

/// The pixels that a ladder must serve, in `unit`s. Holes are zero, and add to no sum.
template <std::size_t N, class HoleSet>
struct Cloud {
    std::array<Plane, N> planes;
    HoleSet holes;
    Float count; ///< at least 1
    Color<N> sums;
    Color<N> mean;

    /// Sets the rest from `planes` and `holes`.
    HWY_INLINE void measure() {
        count = hn::Max(holes.others(), floats(1));
        for (std::size_t c = 0; c < N; ++c) {
            planes[c] = holes.cleared(planes[c]);
            Pair total = planes[c][0];
            for (unsigned i = 1; i < pairs; ++i) total += planes[c][i];
            // Eight pixels fill the sign bit too, which the shift must not spread.
            total = hn::ShiftRight<fraction_bits>(total) & both(0xffff >> fraction_bits);
            sums[c] = to_float(pair_dot(total, both(1)));
            mean[c] = sums[c] / count;
        }
    }
};

/// Endpoints as they decode, from 0 to 255.
template <std::size_t N>
struct Ladder {
    Color<N> from;
    Color<N> to;
    Float error; ///< the squared error, less the cloud's own spread around its mean

    HWY_INLINE void take(Mask where, const Ladder& other) {
        from = pick(where, other.from, from);
        to = pick(where, other.to, to);
        error = pick(where, other.error, error);
    }

    HWY_INLINE void take_if_better(const Ladder& other) { take(other.error < error, other); }
};

/// `offset + dot(pixel, weights)` in `unit`s. `weights` may be no longer than 1.
template <std::size_t N>
HWY_INLINE Plane project(const std::array<Plane, N>& planes, const Color<N>& weights,
                         Float offset) {
    Plane places;
    places.fill(both(offset * floats(unit)));
    for (std::size_t c = 0; c < N; ++c) {
        const Pair factor = both(weights[c] * floats(32767));
        for (unsigned i = 0; i < pairs; ++i) places[i] += scaled(planes[c][i], factor);
    }
    return places;
}

/// The nearest rung to each pixel's projection. The first endpoint's is 0, the second's `last`.
template <std::size_t N>
HWY_INLINE Plane rungs_at(const std::array<Plane, N>& planes, const Color<N>& weights, Float offset,
                          Float last) {
    Plane rung_of = project(planes, weights, offset + floats(0.5f));
    const Pair highest = both(last);
    for (Pair& rung : rung_of)
        rung = hn::Clamp(hn::ShiftRight<fraction_bits>(rung), both(0), highest);
    return rung_of;
}

/// How far below their true values the rungs are taken to be. A GPU keeps the fractions of a
/// channel part and most software rounds them down, so the search aims between the two. The errors
/// of colour are too large for this to matter.
template <std::size_t N>
inline constexpr float sag = N == 1 ? 0.2f : 0;

/// Each pixel's nearest rung on the ladder between `from` and `to`.
template <std::size_t N>
HWY_INLINE Plane nearest_rungs(const std::array<Plane, N>& planes, Color<N> from,
                               const Color<N>& to, Float last) {
    Color<N> weights;
    for (std::size_t c = 0; c < N; ++c) weights[c] = to[c] - from[c];
    const Float scale = last / hn::Max(dot(weights, weights), last * last);
    for (Float& weight : weights) weight *= scale;
    for (Float& value : from) value -= floats(sag<N>);
    return rungs_at(planes, weights, hn::Neg(dot(from, weights)), last);
}

/// How one channel depends on the rungs that the pixels stand on.
struct Regression {
    Float count;
    Float mean_rung;
    Float rung_spread; ///< the sum of squares around `mean_rung`
    Float mean;
    Float covariance; ///< the sum of products around the means
    Float slope;      ///< the best rise from one rung to the next; 0 if all stand on one

    /// This channel's share of `Ladder::error`, if rung 0 is `from` and each next one `rise` more.
    [[nodiscard]] HWY_INLINE Float error(Float from, Float rise) const {
        const Float miss = from + rise * mean_rung - mean;
        return count * miss * miss + rise * (rung_spread * rise - (covariance + covariance));
    }
};

template <std::size_t N, class HoleSet>
HWY_INLINE std::array<Regression, N> regress(const Cloud<N, HoleSet>& cloud, const Plane& rungs) {
    const Plane rung_of = cloud.holes.cleared(rungs);
    const Float total = sum(rung_of);
    const Float mean_rung = total / cloud.count;
    const Float spread = dot(rung_of, rung_of) - total * mean_rung;
    const Float per_spread = floats(1) / hn::Max(spread, floats(0.25f));
    std::array<Regression, N> channels;
    for (std::size_t c = 0; c < N; ++c) {
        const Float products = dot(rung_of, cloud.planes[c]) * floats(1.0f / unit);
        const Float covariance = products - total * cloud.mean[c];
        channels[c] = {cloud.count, mean_rung,
                       spread,      cloud.mean[c] + floats(sag<N>),
                       covariance,  covariance * per_spread};
    }
    return channels;
}

/// The extent of a `plane` of `unit`s, in levels.
HWY_INLINE Extent levels_of(const Plane& plane) {
    const auto [low, high] = extent(plane);
    return {low * floats(1.0f / unit), high * floats(1.0f / unit)};
}

/// Where the pixels lie along the cloud's longest axis.
struct Positions {
    const std::array<Plane, 1>& plane;
    Extent extent; ///< of those that are no holes, in whole levels
};

/// The best ladder that `search` finds. `fit` turns the regressions of the channels into one.
template <std::size_t N, class HoleSet, class Fit>
HWY_INLINE Ladder<N> find_ladder(const Cloud<N, HoleSet>& cloud, const Positions& positions,
                                 Float last, const Search& search, Fit fit) {
    const auto [low, high] = positions.extent;
    const Float per_length = floats(1) / hn::Max(high - low, floats(1));
    const auto first_rungs = [&](const Start& start) HWY_ATTR {
        const Float span = last - floats(start.low + start.high);
        const Float weight = hn::Clamp(span * per_length, floats(0), floats(1));
        return rungs_at(positions.plane, {weight}, floats(start.low) - low * weight, last);
    };
    Ladder<N> best = {cloud.mean, cloud.mean, floats(1e30f)};
    for (std::size_t i = 0; i < search.starts.size() + search.refits; ++i) {
        const Plane rung_of = i < search.starts.size()
                                  ? first_rungs(search.starts[i])
                                  : nearest_rungs(cloud.planes, best.from, best.to, last);
        best.take_if_better(fit(regress(cloud, rung_of)));
    }
    return best;
}

/// `count` pairs of `plane` from `first` on, at `Bits` each, in the two halves of a lane.
template <int Bits>
HWY_INLINE Int pack(const Plane& plane, unsigned first, unsigned count) {
    Pair packed = plane[first + count - 1];
    for (unsigned i = count - 1; i-- > 0;) packed = hn::ShiftLeft<Bits>(packed) | plane[first + i];
    return hn::BitCast(int_tag, packed);
}

HWY_INLINE Int to_int(Float whole) {
    return hn::ConvertInRangeTo(int_tag, whole);
}

} // namespace galley::bc1_to_bc5::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Encodes the part that holds one channel: all of BC4, either half of BC5, and the alpha of BC3.
//
// A ladder that runs down has eight rungs. One that runs up has six, and two more indices give 0
// and 255. Pixels of 0 and 255 decode exactly in both, as masks and alpha depend on that.
#if defined(GALLEY_BC4_CHANNEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC4_CHANNEL_INL_H
#undef GALLEY_BC4_CHANNEL_INL_H
#else
#define GALLEY_BC4_CHANNEL_INL_H
#endif

#include "processors/texture/blocks/bc1_to_bc5_ladder-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc1_to_bc5::HWY_NAMESPACE {

/// What a rising ladder must reach.
struct Reach {
    Float highest_from;
    Float lowest_to;
};

/// A rising ladder, whose rungs are at least a level apart: closer ones would reach no more values.
template <int Last>
HWY_INLINE Ladder<1> fit_channel(const Regression& line, const Reach& reach) {
    const Float from = hn::Clamp(hn::Round(line.mean - line.slope * line.mean_rung), floats(0),
                                 reach.highest_from);
    // The best slope through `from`, which makes up for its rounding.
    const Float rung_sum = line.count * line.mean_rung;
    const Float slope = (line.covariance + rung_sum * (line.mean - from)) /
                        hn::Max(line.rung_spread + rung_sum * line.mean_rung, floats(1));
    const Float to = hn::Clamp(hn::Round(from + slope * floats(Last)),
                               hn::Max(reach.lowest_to, from + floats(Last)), floats(255));
    return {{from}, {to}, line.error(from, (to - from) * floats(1.0f / Last))};
}

/// `first` and `second` are the endpoints as stored; `indices` are those of the format.
HWY_INLINE Part pack_channel(Float first, Float second, const Plane& indices) {
    const Int even_rows = pack<3>(indices, 0, 4);
    const Int odd_rows = pack<3>(indices, 4, 4);
    const Int upper = (even_rows & ints(0xfff)) | hn::ShiftLeft<12>(odd_rows & ints(0xfff));
    const Int lower =
        hn::ShiftRight<16>(even_rows) | hn::ShiftLeft<12>(hn::ShiftRight<16>(odd_rows));
    return {to_int(first + second * floats(256)) | hn::ShiftLeft<16>(upper),
            hn::ShiftRight<16>(upper) | hn::ShiftLeft<8>(lower)};
}

/// `table` has a byte for each rung. The lookup takes the zero above a rung for one too.
HWY_INLINE Pair look_up(std::uint64_t table, Pair rung) {
    const auto bytes = hn::Set(hn::Repartition<std::uint64_t, decltype(pair_tag)>(), table);
    return hn::TableLookupBytes(hn::BitCast(pair_tag, bytes), rung);
}

/// Turns `rising` around, which tells the decoder that it has eight rungs.
HWY_INLINE Part pack_eight_rungs(const std::array<Plane, 1>& channel, const Ladder<1>& rising) {
    Plane indices = nearest_rungs(channel, rising.to, rising.from, floats(7));
    for (Pair& index : indices) index = look_up(0x01'07'06'05'04'03'02'00, index);
    return pack_channel(rising.to[0], rising.from[0], indices);
}

/// The sum of the squares of a `plane` of `unit`s.
HWY_INLINE Float squares(const Plane& plane) {
    return dot(plane, plane) * floats(1.0f / unit / unit);
}

/// With what `Ladder::error` leaves out.
template <class HoleSet>
HWY_INLINE Float whole_error(const Cloud<1, HoleSet>& cloud, const Ladder<1>& ladder) {
    return ladder.error + (squares(cloud.planes[0]) - cloud.sums[0] * cloud.mean[0]);
}

struct ScoredPart {
    Part part;
    Float error;
};

/// Pixels up to `margin` from 0 or 255 take those values, and are holes to the ladder.
HWY_NOINLINE inline ScoredPart encode_six_rungs(const Plane& channel, Float margin,
                                                const Search& search) {
    Cloud<1, Holes> cloud;
    Plane misses;
    Plane raised; // with the holes out of the way of the lowest value
    for (unsigned i = 0; i < pairs; ++i) {
        const Pair distance = hn::Min(channel[i], both(255 * unit) - channel[i]);
        const Pair hole = hn::VecFromMask(pair_tag, distance <= both(margin * floats(unit)));
        cloud.holes.mask[i] = hole;
        misses[i] = distance & hole;
        raised[i] = channel[i] | (both(255 * unit) & hole);
    }
    cloud.planes = {channel};
    cloud.measure();
    const Extent served = {levels_of(raised).low, levels_of(cloud.planes[0]).high};
    const auto fit = [](const std::array<Regression, 1>& lines) HWY_ATTR {
        return fit_channel<5>(lines[0], {floats(255 - 5), floats(0)});
    };
    const Ladder<1> ladder = find_ladder(cloud, {cloud.planes, served}, floats(5), search, fit);

    Plane indices = nearest_rungs(cloud.planes, ladder.from, ladder.to, floats(5));
    for (unsigned i = 0; i < pairs; ++i) {
        const Pair extreme = both(6) + hn::ShiftRight<fraction_bits + 7>(channel[i]);
        indices[i] = hn::IfVecThenElse(cloud.holes.mask[i], extreme,
                                       look_up(0x01'05'04'03'02'00, indices[i]));
    }
    return {pack_channel(ladder.from[0], ladder.to[0], indices),
            whole_error(cloud, ladder) + squares(misses)};
}

/// From `inset` above the lowest value to `inset` below the highest. With none, it is exact where
/// eight neighbouring levels span the block.
HWY_INLINE Ladder<1> spanning_ladder(const Extent& values, Float inset, const Reach& reach) {
    const Float from = hn::Min(hn::Round(values.low + inset), reach.highest_from);
    const Float to =
        hn::Max(hn::Round(values.high - inset), hn::Max(reach.lowest_to, from + floats(7)));
    return {{from}, {to}, floats(0)};
}

/// A shorter ladder misses the outermost pixels, but its rungs are nearer to all others. This inset
/// balances the two if those others are spread evenly. It is 0 for a block of two values.
HWY_INLINE Float likely_inset(const Plane& channel, const Extent& values) {
    const Pair low = both(values.low * floats(unit));
    const Pair high = both(values.high * floats(unit));
    Plane marks;
    for (unsigned i = 0; i < pairs; ++i) {
        marks[i] = hn::VecFromMask(pair_tag, hn::Or(channel[i] == low, channel[i] == high));
    }
    const Float outermost = hn::Neg(sum(marks));
    return (values.high - values.low) * (floats(16) - outermost) / (outermost * floats(280));
}

/// Searches where the spanning ladder is `inexact`.
HWY_NOINLINE inline Part search_channel(const Plane& channel, const Extent& values,
                                        const Reach& reach, Mask inexact, const Plan& plan) {
    Cloud<1, NoHoles> cloud;
    cloud.planes = {channel};
    cloud.measure();
    const auto fit = [&](const std::array<Regression, 1>& lines)
                         HWY_ATTR { return fit_channel<7>(lines[0], reach); };
    Ladder<1> ladder = spanning_ladder(values, floats(0), reach);
    ladder.take(inexact, find_ladder(cloud, {cloud.planes, values}, floats(7), plan.fine, fit));
    const Part eight = pack_eight_rungs(cloud.planes, ladder);

    // Six rungs seldom win unless 0 or 255 takes some pixels off them.
    const Float margin = (values.high - values.low) * floats(1.0f / 32);
    const Mask hopeful = hn::And(inexact, hn::Min(values.low, floats(255) - values.high) <= margin);
    if (plan.coarse.starts.empty() || hn::AllFalse(float_tag, hopeful)) return eight;
    const ScoredPart six = encode_six_rungs(channel, margin, plan.coarse);
    return pick(hn::And(hopeful, six.error < whole_error(cloud, ladder)), six.part, eight);
}

/// `channel` is in `unit`s.
HWY_INLINE Part encode_channel(const Plane& channel, const Plan& plan) {
    const Extent values = levels_of(channel);
    const Reach reach = {hn::IfThenElseZero(values.low > floats(0), floats(255 - 7)),
                         hn::IfThenElseZero(values.high == floats(255), floats(255))};
    const Mask inexact = values.high - values.low > floats(7);
    if (plan.fine.starts.empty() || hn::AllFalse(float_tag, inexact)) {
        // An inset within a span of seven levels rounds to none.
        return pack_eight_rungs({channel},
                                spanning_ladder(values, likely_inset(channel, values), reach));
    }
    return search_channel(channel, values, reach, inexact, plan);
}

} // namespace galley::bc1_to_bc5::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Fits one line (two endpoints, and an index for each pixel) to a subset. Every mode is made of one
// to three of these.
//
// Indices and endpoints are found in turn. Spreading the indices evenly over the principal axis
// gives a start; least squares gives the ideal endpoints for those indices; these are rounded to
// the mode's precision; and each pixel then takes the nearest point that a decoder would compute.
#if defined(GALLEY_BC7_LINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC7_LINE_INL_H
#undef GALLEY_BC7_LINE_INL_H
#else
#define GALLEY_BC7_LINE_INL_H
#endif

#include "processors/texture/blocks/bc7_spread-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc7::HWY_NAMESPACE {

/// The precision that a mode gives a line. A code is one channel of an endpoint as stored, with its
/// p-bit below it.
struct LineFormat {
    PBits p_bits;
    int last_index;
    int index_share; ///< 32768 / last_index
    float code_step; ///< between codes that have the same p-bit
    float last_step;
    float last_code;
    float to_steps; ///< from a byte's value
    float to_value; ///< from a code; rounding down then gives what `widen` does
};

constexpr LineFormat line_format(unsigned channel_bits, PBits p_bits, unsigned index_bits) {
    const int last_index = (1 << index_bits) - 1;
    const auto steps = static_cast<float>(1 << channel_bits);
    const float code_step = p_bits == PBits::none ? 1 : 2;
    const float codes = steps * code_step;
    return {.p_bits = p_bits,
            .last_index = last_index,
            .index_share = (32768 + last_index / 2) / last_index,
            .code_step = code_step,
            .last_step = steps - 1,
            .last_code = codes - 1,
            .to_steps = (codes - 1) / (255 * code_step),
            .to_value = 256 / codes + 256 / (codes * codes)};
}

template <std::size_t Channels>
using Ends = std::array<Color<Channels>, 2>;

template <std::size_t Channels>
struct Line {
    Ends<Channels> codes;
    Plane indices; ///< zero outside the subset
    Float error;   ///< exactly what a decoder will give
};

HWY_INLINE Float value_of(Float code, const LineFormat& format) {
    return hn::Floor(code * floats(format.to_value));
}

/// `index_weight`, for all lanes.
HWY_INLINE Pair weight_of(Pair index, const LineFormat& format) {
    return scaled(hn::ShiftLeft<6>(index), both(format.index_share));
}

/// Whether a channel is `value`, 0 or 255, throughout. Such alpha must stay so, under any rotation.
template <std::size_t Channels>
HWY_INLINE Mask is_all(const Subset<Channels>& subset, std::size_t channel, float value) {
    return subset.sums[channel] == subset.count * floats(value);
}

/// The best endpoints for some indices, and what it costs to miss them. The error grows by
/// `stiffness[e] * miss^2` for each end, where the second's miss counts from a target that has
/// moved by `-coupling` times the first's: it can make up for part of it.
template <std::size_t Channels>
struct IdealEnds {
    Ends<Channels> values;
    std::array<Float, 2> stiffness;
    Float coupling;
};

template <std::size_t Channels>
HWY_INLINE IdealEnds<Channels> least_squares(const Subset<Channels>& subset, const Plane& indices,
                                             const LineFormat& format) {
    Plane weights;
    for (unsigned i = 0; i < pairs; ++i) weights[i] = weight_of(indices[i], format);
    const Float n = subset.count;
    const Float w = sum(weights);
    const Float ww = dot(weights, weights);

    // These products are exact, so a channel that does not vary gets no slope at all.
    const Float per_variance = floats(64) / hn::Max(n * ww - w * w, floats(1));
    const Float center = w * subset.share * floats(1.0f / 64);
    IdealEnds<Channels> ideal;
    for (std::size_t c = 0; c < Channels; ++c) {
        const Float slope =
            (n * dot(weights, subset.planes[c]) - w * subset.sums[c]) * per_variance;
        ideal.values[0][c] = subset.mean[c] - slope * center;
        ideal.values[1][c] = ideal.values[0][c] + slope;
    }

    const Float t = w * floats(1.0f / 64);
    const Float tt = ww * floats(1.0f / 4096);
    const Float slack = floats(1.0f / 64); // for an end that no pixel uses
    ideal.stiffness[1] = tt + slack;
    ideal.coupling = (t - tt) / ideal.stiffness[1];
    ideal.stiffness[0] = n - t - t + tt + slack - (t - tt) * ideal.coupling;
    return ideal;
}

/// One endpoint, rounded.
template <std::size_t Channels>
struct RoundedEnd {
    Color<Channels> codes;
    Color<Channels> misses;
};

template <std::size_t Channels>
HWY_INLINE RoundedEnd<Channels> round_end(const Color<Channels>& target, Float p_bit,
                                          const LineFormat& format) {
    RoundedEnd<Channels> end;
    for (std::size_t c = 0; c < Channels; ++c) {
        const Float steps = hn::Round(target[c] * floats(format.to_steps) - p_bit * floats(0.5f));
        const Float stored = hn::Clamp(steps, floats(0), floats(format.last_step));
        end.codes[c] = stored * floats(format.code_step) + p_bit;
        end.misses[c] = value_of(end.codes[c], format) - target[c];
    }
    return end;
}

/// The codes that add the least error, with p-bits from the range `p_bits`.
template <std::size_t Channels>
HWY_INLINE Ends<Channels> round_ends(const IdealEnds<Channels>& ideal, const Extent& p_bits,
                                     const LineFormat& format) {
    const unsigned first_options = format.p_bits == PBits::none ? 1 : 2;
    const unsigned second_options = format.p_bits == PBits::per_endpoint ? 2 : 1;
    Ends<Channels> best = ideal.values;
    Float least_cost = floats(never);
    for (unsigned p = 0; p < first_options; ++p) {
        const Float first_p_bit = p == 0 ? p_bits.low : p_bits.high;
        const RoundedEnd<Channels> first = round_end(ideal.values[0], first_p_bit, format);
        const Float first_cost = dot(first.misses, first.misses) * ideal.stiffness[0];
        Color<Channels> target;
        for (std::size_t c = 0; c < Channels; ++c) {
            target[c] = ideal.values[1][c] - first.misses[c] * ideal.coupling;
        }
        for (unsigned q = 0; q < second_options; ++q) {
            const Float p_bit = p == q ? p_bits.low : p_bits.high;
            const RoundedEnd<Channels> second = round_end(target, p_bit, format);
            const Float cost = first_cost + dot(second.misses, second.misses) * ideal.stiffness[1];
            best = pick(cost < least_cost, Ends<Channels>{first.codes, second.codes}, best);
            least_cost = hn::Min(cost, least_cost);
        }
    }
    return best;
}

/// Gives each pixel the nearest point between the endpoints `codes`, and keeps that line in the
/// lanes where it beats `best`.
template <std::size_t Channels>
HWY_NOINLINE void try_ends(const Subset<Channels>& subset, const Ends<Channels>& codes,
                           const LineFormat& format, Line<Channels>& best) {
    std::array<Pair, Channels> origin, reach, gradient;
    Color<Channels> span;
    for (std::size_t c = 0; c < Channels; ++c) {
        const Float from = value_of(codes[0][c], format);
        span[c] = value_of(codes[1][c], format) - from;
        origin[c] = both(from);
        reach[c] = hn::ShiftLeft<7>(both(span[c]));
    }
    // Positions run from 0 to 256. A span under two would overflow; it falls short instead, and
    // still reaches an index that decodes to the far end.
    const Float gain = floats(65534) / hn::Max(dot(span, span), floats(1));
    for (std::size_t c = 0; c < Channels; ++c) {
        gradient[c] = both(hn::Clamp(span[c] * gain, floats(-32767), floats(32767)));
    }

    Plane indices;
    Int error = ints(0);
    for (unsigned i = 0; i < pairs; ++i) {
        std::array<Pair, Channels> offset;
        Pair position = both(0);
        for (std::size_t c = 0; c < Channels; ++c) {
            offset[c] = (subset.planes[c][i] - origin[c]) & subset.members[i];
            position = hn::SaturatedAdd(position, scaled(hn::ShiftLeft<7>(offset[c]), gradient[c]));
        }
        indices[i] = scaled(hn::Clamp(position, both(0), both(256)), both(128 * format.last_index));
        const Pair weight = hn::ShiftLeft<2>(weight_of(indices[i], format));
        for (std::size_t c = 0; c < Channels; ++c) {
            const Pair miss = offset[c] - scaled(reach[c], weight); // rounds as `interpolate` does
            error += pair_dot(miss, miss);
        }
    }
    const Mask better = to_float(error) < best.error;
    best.codes = pick(better, codes, best.codes);
    best.indices = pick(better, indices, best.indices);
    best.error = hn::Min(to_float(error), best.error);
}

/// Tries the endpoints that suit `indices`.
template <std::size_t Channels>
HWY_NOINLINE void try_indices(const Subset<Channels>& subset, const Plane& indices,
                              const LineFormat& format, Line<Channels>& best) {
    Extent p_bits = {floats(0), floats(1)};
    if constexpr (Channels == 4) {
        p_bits = {hn::IfThenElseZero(is_all(subset, 3, 255), floats(1)),
                  hn::IfThenZeroElse(is_all(subset, 3, 0), floats(1))};
    }
    const IdealEnds<Channels> ideal = least_squares(subset, indices, format);
    try_ends(subset, round_ends(ideal, p_bits, format), format, best);
}

/// Tries `best` with the channels from `first` up to `last` of one `end` moved by `step`.
template <std::size_t Channels>
HWY_INLINE void try_move(const Subset<Channels>& subset, unsigned end, std::size_t first,
                         std::size_t last, float step, const LineFormat& format,
                         Line<Channels>& best) {
    Ends<Channels> codes = best.codes;
    for (std::size_t c = first; c <= last; ++c) {
        const Float moved = codes[end][c] + floats(step);
        const Mask valid = hn::And(moved >= floats(0), moved <= floats(format.last_code));
        const Mask fixed = hn::Or(is_all(subset, c, 0), is_all(subset, c, 255));
        codes[end][c] = pick(hn::AndNot(fixed, valid), moved, codes[end][c]);
    }
    try_ends(subset, codes, format, best);
}

/// Least squares holds the indices still and knows nothing of the decoder's rounding. Moving each
/// end by one step, in each channel and then in all, finds what that misses.
template <std::size_t Channels>
HWY_NOINLINE void nudge(const Subset<Channels>& subset, const LineFormat& format,
                        Line<Channels>& best) {
    for (unsigned end = 0; end < 2; ++end) {
        for (const float step : {-format.code_step, format.code_step}) {
            for (std::size_t c = 0; c < Channels; ++c) {
                try_move(subset, end, c, c, step, format, best);
            }
            if (Channels > 1) try_move(subset, end, 0, Channels - 1, step, format, best);
        }
    }
}

/// How far the first and the last index lie beyond the outermost pixels, in index steps.
struct Start {
    float below;
    float above;
};

/// With so few pixels and indices, the error has many local minima, and different starts fall into
/// different ones. Each of these added the most to those before it.
inline constexpr std::array<Start, max_starts> starts = {{
    {-0.1f, 0.3f},
    {0.6f, -1},
    {-0.1f, -0.6f},
    {-0.3f, -1.5f},
    {-0.3f, 0.3f},
    {0.15f, 0},
    {1.5f, -1.5f},
    {-0.6f, -1.5f},
    {-0.1f, -1.5f},
    {1, -1.5f},
}};

/// Indices at even steps over the `range` of the pixels' `offsets`.
HWY_INLINE Plane even_indices(const Plane& offsets, const Extent& range, const Plane& members,
                              Start start, const LineFormat& format) {
    const float steps = static_cast<float>(format.last_index) + start.below + start.above;
    const Float step = hn::Max((range.high - range.low) * floats(1 / steps), floats(2));
    const Pair origin = both(range.low - step * floats(start.below));
    const Pair per_step = both(floats(32768) / step);
    Plane indices;
    for (unsigned i = 0; i < pairs; ++i) {
        const Pair index = scaled(offsets[i] - origin, per_step);
        indices[i] = hn::Clamp(index, both(0), both(format.last_index)) & members[i];
    }
    return indices;
}

/// The line for the `members` of the `Channels` planes that begin at `planes`.
template <std::size_t Channels>
HWY_NOINLINE Line<Channels> fit_line(const Plane* planes, const Plane& members,
                                     const LineFormat& format, const Depth& depth) {
    const Subset<Channels> subset = subset_of<Channels>(planes, members);
    const Scatter<Channels> scatter = scatter_of(subset);
    // Offsets reach 512 at most, which leaves 16 bits enough precision to scale them to indices.
    const Float gain = floats(8 * max_gain) / hn::Sqrt(hn::Max(trace(scatter), floats(64)));
    const Plane offsets = project(subset, normalized(widest_row(scatter)), gain);
    const Extent range = extent(offsets);

    Line<Channels> best = {{subset.mean, subset.mean}, members, floats(never)};
    for (unsigned i = 0; i < depth.starts; ++i) {
        try_indices(subset, even_indices(offsets, range, members, starts[i], format), format, best);
    }
    if (depth.refit) try_indices(subset, best.indices, format, best);
    if (depth.nudge) nudge(subset, format, best);
    return best;
}

} // namespace galley::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

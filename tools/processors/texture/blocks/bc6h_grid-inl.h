// The choice of a mode, and the rounding of lines to what it can hold.
//
// The modes of one number of subsets differ only in a few numbers: how far apart their codes lie,
// and how far an endpoint may lie from the first. So each lane has a mode of its own.
#if defined(GALLEY_BC6H_GRID_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC6H_GRID_INL_H
#undef GALLEY_BC6H_GRID_INL_H
#else
#define GALLEY_BC6H_GRID_INL_H
#endif

#include "processors/texture/blocks/bc6h_line-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc6h::HWY_NAMESPACE {

/// The codes of every mode divide this range evenly.
inline constexpr float full_range = half_max + 1;

/// Where the colours fit no line, least squares puts endpoints far outside the range that their
/// channel has in the block, and in a logarithmic space that makes a pixel many times brighter than
/// any of its source. So endpoints may aim only this far outside.
inline constexpr float overshoot = 128;

/// With the rounding of the coarsest mode, they then end up less than this far outside.
inline constexpr float widest_overshoot = 400;

/// The codes that a block may use in its mode.
struct Grid {
    Int mode;     ///< its place in `modes`
    Float step;   ///< from one code's value to the next
    Float scale;  ///< one over that
    Float last;   ///< the highest code
    Color reach;  ///< an endpoint lies from this many codes below the first to one fewer above
    Color lowest; ///< of the codes that do not overshoot
    Color highest;

    /// Where `value` lies among the codes. A code stands for the middle of its interval, and the
    /// decoder then rounds down, which takes half a unit off on average.
    [[nodiscard]] HWY_INLINE Float position(Float value) const {
        return (value + floats(0.5f)) * scale - floats(0.5f);
    }

    /// The position that `code` decodes to: the outermost codes reach the ends of the range.
    [[nodiscard]] HWY_INLINE Float decoded(Float code) const {
        return code + hn::IfThenElseZero(code == last, floats(0.5f)) -
               hn::IfThenElseZero(code == floats(0), floats(0.5f));
    }

    [[nodiscard]] HWY_INLINE Float value(Float code) const {
        return (decoded(code) + floats(0.5f)) * step - floats(0.5f);
    }

    [[nodiscard]] HWY_INLINE Line values(const Line& codes) const {
        return {{value(codes.from[0]), value(codes.from[1]), value(codes.from[2])},
                {value(codes.to[0]), value(codes.to[1]), value(codes.to[2])}};
    }

    /// Keeps endpoints near the range of the `block`, so that no pixel overshoots.
    template <unsigned Subsets>
    HWY_INLINE void confine(const Block<Subsets>& block) {
        for (unsigned c = 0; c < 3; ++c) {
            // The outermost codes lie further out than the others.
            const Mask shuns_first = block.lowest[c] > floats(widest_overshoot);
            const Mask shuns_last = block.highest[c] < floats(half_max - widest_overshoot);
            lowest[c] = hn::Max(nearest(position(block.lowest[c] - floats(overshoot))),
                                hn::IfThenElseZero(shuns_first, floats(1)));
            highest[c] = hn::Min(nearest(position(block.highest[c] + floats(overshoot))),
                                 last - hn::IfThenElseZero(shuns_last, floats(1)));
            highest[c] = hn::IfThenZeroElse(block.highest[c] == floats(0), highest[c]);
        }
    }

    /// Frees the endpoints of the lanes whose `error` is already too small to hide an overshoot:
    /// a better line may well end beyond its last pixel. A channel of zeros stays so.
    template <unsigned Subsets>
    HWY_INLINE void release(const Block<Subsets>& block, Float error) {
        const Mask is_safe = error < floats(widest_overshoot * widest_overshoot);
        for (unsigned c = 0; c < 3; ++c) {
            lowest[c] = hn::IfThenZeroElse(is_safe, lowest[c]);
            highest[c] = pick(hn::And(is_safe, block.highest[c] > floats(0)), last, highest[c]);
        }
    }
};

/// The lowest and highest of all endpoints but the first, in one channel.
template <unsigned Subsets>
HWY_INLINE std::array<Float, 2> other_ends(const Lines<Subsets>& lines, unsigned c) {
    std::array range = {lines[0].to[c], lines[0].to[c]};
    if constexpr (Subsets == 2) {
        range = {hn::Min(range[0], hn::Min(lines[1].from[c], lines[1].to[c])),
                 hn::Max(range[1], hn::Max(lines[1].from[c], lines[1].to[c]))};
    }
    return range;
}

/// Without deltas, an endpoint can lie anywhere.
constexpr unsigned reach_bits(const Mode& mode, unsigned channel) {
    return mode.has_deltas() ? mode.other_bits[channel] - 1 : mode.bits;
}

/// What the choice needs to know of a mode.
struct Offer {
    float rounding_loss;        ///< the squared error that its steps add to a block
    std::array<float, 3> reach; ///< in values, about
    std::int32_t fields;        ///< five bits each: the three `reach_bits`, `bits`, its place
};

inline constexpr auto offers = [] {
    std::array<Offer, modes.size()> all = {};
    for (unsigned m = 0; m < modes.size(); ++m) {
        const float step = full_range / static_cast<float>(1 << modes[m].bits);
        // A twelfth of a squared step for an endpoint's channel, two thirds of that for a pixel's.
        all[m].rounding_loss = 3 * block_pixels * step * step / 18;
        unsigned fields = m << 20 | modes[m].bits << 15;
        for (unsigned c = 0; c < 3; ++c) {
            all[m].reach[c] = step * (static_cast<float>(1 << reach_bits(modes[m], c)) - 0.5f);
            fields |= reach_bits(modes[m], c) << (5 * c);
        }
        all[m].fields = static_cast<std::int32_t>(fields);
    }
    return all;
}();

/// Two to the power of one of an offer's fields.
HWY_INLINE Float power_of_field(Int fields, int field) {
    const Int exponent = hn::ShiftRightSame(fields, 5 * field) & ints(31);
    return hn::BitCast(float_tag, hn::ShiftLeft<23>(exponent + ints(127)));
}

/// Weighs the rounding error of a coarse mode against what a fine one would cut off the `lines`.
template <unsigned Subsets>
HWY_INLINE Grid choose_grid(const Block<Subsets>& block, const Lines<Subsets>& lines) {
    constexpr float pixels_at_an_end = 2;
    Color needed;
    for (unsigned c = 0; c < 3; ++c) {
        const auto [low, high] = other_ends<Subsets>(lines, c);
        needed[c] = hn::Max(high - lines[0].from[c], lines[0].from[c] - low);
    }
    Float least = floats(never);
    Int fields = ints(0);
    constexpr unsigned first = Subsets == 1 ? 0 : first_split_mode;
    constexpr unsigned end = Subsets == 1 ? first_split_mode : modes.size();
    for (unsigned m = first; m < end; ++m) {
        const Offer& offer = offers[m];
        Color cut;
        for (unsigned c = 0; c < 3; ++c) {
            cut[c] = hn::Max(needed[c] - floats(offer.reach[c]), floats(0));
        }
        const Float loss = dot(cut, cut) * floats(pixels_at_an_end) + floats(offer.rounding_loss);
        fields = pick(loss < least, ints(offer.fields), fields);
        least = hn::Min(least, loss);
    }

    const Float codes = power_of_field(fields, 3);
    Grid grid = {.mode = hn::ShiftRight<20>(fields),
                 .step = floats(full_range) / codes,
                 .scale = codes * floats(1 / full_range),
                 .last = codes - floats(1)};
    for (unsigned c = 0; c < 3; ++c) grid.reach[c] = power_of_field(fields, static_cast<int>(c));
    grid.confine(block);
    return grid;
}

/// Codes that the mode can hold, near the lines of least squares. The second end of a line makes up
/// for what rounding did to the first.
template <unsigned Subsets>
HWY_NOINLINE Lines<Subsets> round_lines(const Block<Subsets>& block, const Grid& grid,
                                        const std::array<Fit, Subsets>& fits) {
    Lines<Subsets> wanted;
    std::array<Float, Subsets> coupling; // how far the second end best moves when the first does
    for (unsigned s = 0; s < Subsets; ++s) {
        wanted[s] = fits[s].best_line(block.subsets[s]);
        for (Float& value : wanted[s].from) value = grid.position(value);
        for (Float& value : wanted[s].to) value = grid.position(value);
        const Float weights = block.subsets[s].size * fits[s].mean_weight;
        const Float squares = weights * fits[s].mean_weight + fits[s].weight_scatter;
        coupling[s] = floats(1) - weights / squares;
    }

    Lines<Subsets> codes;
    for (unsigned c = 0; c < 3; ++c) {
        // The first endpoint goes half the way towards any other that is out of its reach.
        const auto [low, high] = other_ends<Subsets>(wanted, c);
        const Float first = wanted[0].from[c];
        const Float pull = hn::Max(high - first - (grid.reach[c] - floats(1)), floats(0)) -
                           hn::Max(first - low - grid.reach[c], floats(0));
        const Float base =
            nearest(hn::Clamp(first + pull * floats(0.5f), grid.lowest[c], grid.highest[c]));
        const Float lowest = hn::Max(grid.lowest[c], base - grid.reach[c]);
        const Float highest = hn::Min(grid.highest[c], base + grid.reach[c] - floats(1));
        for (unsigned s = 0; s < Subsets; ++s) {
            const Float from =
                s == 0 ? base : nearest(hn::Clamp(wanted[s].from[c], lowest, highest));
            const Float to =
                wanted[s].to[c] + coupling[s] * (grid.decoded(from) - wanted[s].from[c]);
            codes[s].from[c] = from;
            codes[s].to[c] = nearest(hn::Clamp(to, lowest, highest));
        }
    }
    return codes;
}

} // namespace galley::bc6h::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Encodes the part that holds colour: all of BC1, and the second half of BC3.
//
// Its ladder has four rungs if the first endpoint is the greater as a number. Otherwise BC1 has
// three, and the last index is a transparent hole; BC3 has four all the same.
#if defined(GALLEY_BC1_COLOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC1_COLOR_INL_H
#undef GALLEY_BC1_COLOR_INL_H
#else
#define GALLEY_BC1_COLOR_INL_H
#endif

#include "processors/texture/blocks/bc1_solid.h"
#include "processors/texture/blocks/bc1_to_bc5_ladder-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc1_to_bc5::HWY_NAMESPACE {

/// The codes of one channel of an endpoint.
struct Grid {
    float highest;
    float pitch; ///< a code decodes to itself times this, rounded down, which repeats its top bits
    float place; ///< what a code is worth in the endpoint's 16 bits

    /// Of the code nearest to `code` that exists.
    [[nodiscard]] HWY_INLINE Float decoded(Float code) const {
        return hn::Floor(hn::Clamp(code, floats(0), floats(highest)) * floats(pitch));
    }
};

inline constexpr std::array<Grid, 3> grids = {
    {{31, 8.25f, 2048}, {63, 4.0625f, 32}, {31, 8.25f, 1}}};

/// Codes are so coarse that rounding each endpoint on its own wastes much. So this tries the
/// `lengths` distances between the two that are nearest to the ideal, and slides each until the
/// pixels' mean is met.
HWY_INLINE Ladder<3> fit_color(const std::array<Regression, 3>& lines, Float last,
                               unsigned lengths) {
    const Float per_rung = floats(1) / last;
    const Float mean_share = lines[0].mean_rung * per_rung;
    const auto with_length = [&](unsigned c, Float length) HWY_ATTR -> Ladder<1> {
        const Grid& grid = grids[c];
        const Float code =
            hn::Round(lines[c].mean * floats(grid.highest / 255) - length * mean_share);
        const Float from = grid.decoded(code);
        const Float to = grid.decoded(code + length);
        return {{from}, {to}, lines[c].error(from, (to - from) * per_rung)};
    };
    // The channels are the inner loop, so that the CPU can overlap their long chains.
    Color<3> length;
    std::array<Ladder<1>, 3> best;
    HWY_UNROLL(3)
    for (unsigned c = 0; c < 3; ++c) {
        const Float ideal = lines[c].slope * last * floats(grids[c].highest / 255);
        length[c] = hn::Round(ideal - floats(static_cast<float>(lengths - 1) / 2));
        best[c] = with_length(c, length[c]);
    }
    for (unsigned i = 1; i < lengths; ++i) {
        HWY_UNROLL(3)
        for (unsigned c = 0; c < 3; ++c) {
            length[c] += floats(1);
            best[c].take_if_better(with_length(c, length[c]));
        }
    }
    return {{best[0].from[0], best[1].from[0], best[2].from[0]},
            {best[0].to[0], best[1].to[0], best[2].to[0]},
            best[0].error + best[1].error + best[2].error};
}

/// The covariances of the channels, times `count` squared. They are exact.
template <class HoleSet>
HWY_INLINE std::array<Color<3>, 3> covariances(const Cloud<3, HoleSet>& cloud) {
    std::array<Color<3>, 3> matrix;
    const Float scale = cloud.count * floats(1.0f / unit / unit);
    for (unsigned row = 0; row < 3; ++row) {
        for (unsigned c = row; c < 3; ++c) {
            matrix[row][c] =
                dot(cloud.planes[row], cloud.planes[c]) * scale - cloud.sums[row] * cloud.sums[c];
            matrix[c][row] = matrix[row][c];
        }
    }
    return matrix;
}

/// Near the longest axis, and at most 1 long: one step of the power method from the row of the
/// channel that varies most. The regressions do the rest.
HWY_INLINE Color<3> long_axis(const std::array<Color<3>, 3>& matrix) {
    Color<3> row = pick(matrix[0][0] > matrix[1][1], matrix[0], matrix[1]);
    row = pick(matrix[2][2] > hn::Max(matrix[0][0], matrix[1][1]), matrix[2], row);
    Color<3> axis = {dot(matrix[0], row), dot(matrix[1], row), dot(matrix[2], row)};
    const Float scale = floats(1) / hn::Sqrt(hn::Max(dot(axis, axis), floats(1)));
    for (Float& component : axis) component *= scale;
    return axis;
}

HWY_INLINE Float rgb565(const Color<3>& color) {
    Color<3> codes;
    for (unsigned c = 0; c < 3; ++c)
        codes[c] = hn::Round(color[c] * floats(grids[c].highest / 255));
    return dot(codes, {floats(grids[0].place), floats(grids[1].place), floats(grids[2].place)});
}

/// `rung_of` has two bits for each pixel. `three` marks the ladders of three rungs.
HWY_INLINE Part pack_color(Int first, Int second, Int rung_of, Mask three) {
    const Int low_bit = rung_of & ints(0x5555'5555);
    const Int high_bit = hn::ShiftRight<1>(rung_of) & ints(0x5555'5555);
    // The format's order is: first endpoint, second endpoint, the rungs between them.
    const Int between = pick(three, low_bit, low_bit ^ high_bit);
    const Mask turn = hn::Xor(hn::RebindMask(float_tag, first > second), hn::Not(three));
    const Int turned = pick(three, high_bit ^ hn::AndNot(low_bit, ints(0x5555'5555)),
                            high_bit ^ ints(0x5555'5555));
    // Equal endpoints mean three rungs whatever was meant, so keep off the index of holes.
    const Int side = hn::IfThenZeroElse(first == second, pick(turn, turned, high_bit));
    return {pick(turn, second | hn::ShiftLeft<16>(first), first | hn::ShiftLeft<16>(second)),
            side | hn::ShiftLeft<1>(between)};
}

/// The entries of the solid tables for `color`, put together.
struct SolidFit {
    Int first;
    Int second;
    Float error;
};

template <int Last>
HWY_INLINE SolidFit fit_solid(const Color<3>& color) {
    const Int red = hn::GatherIndex(int_tag, solid_table<5, Last>.data(), to_int(color[0]));
    const Int green = hn::GatherIndex(int_tag, solid_table<6, Last>.data(), to_int(color[1]));
    const Int blue = hn::GatherIndex(int_tag, solid_table<5, Last>.data(), to_int(color[2]));
    const auto join = [](Int r, Int g, Int b) HWY_ATTR {
        return hn::ShiftLeft<11>(r & ints(63)) | hn::ShiftLeft<5>(g & ints(63)) | (b & ints(63));
    };
    return {join(red, green, blue),
            join(hn::ShiftRight<8>(red), hn::ShiftRight<8>(green), hn::ShiftRight<8>(blue)),
            to_float(hn::ShiftRight<16>(red + green + blue))};
}

/// The best that the format can do for a block of one `color`.
HWY_NOINLINE inline Part encode_solid(const Color<3>& color, bool allows_three, Mask has_holes) {
    const Int all_on_rung_one = ints(0x5555'5555);
    const SolidFit four = fit_solid<3>(color);
    if (!allows_three)
        return pack_color(four.first, four.second, all_on_rung_one, hn::MaskFalse(float_tag));
    const SolidFit three = fit_solid<2>(color);
    const Mask use_three = hn::Or(has_holes, three.error < four.error);
    return pack_color(pick(use_three, three.first, four.first),
                      pick(use_three, three.second, four.second), all_on_rung_one, use_three);
}

template <class HoleSet>
HWY_NOINLINE Ladder<3> find_color_ladder(const Cloud<3, HoleSet>& cloud, const Positions& positions,
                                         Float last, const Search& search) {
    return find_ladder(cloud, positions, last, search,
                       [&](const std::array<Regression, 3>& lines)
                           HWY_ATTR { return fit_color(lines, last, search.lengths); });
}

/// The best part that `plan` finds for blocks that lie along `axis`.
template <class HoleSet>
HWY_INLINE Part encode_varied(const Cloud<3, HoleSet>& cloud, const Color<3>& axis,
                              bool allows_three, Mask has_holes, const Plan& plan) {
    // Holes are put at the mean, where they widen no extent.
    const std::array<Plane, 1> places = {
        cloud.holes.cleared(project(cloud.planes, axis, hn::Neg(dot(axis, cloud.mean))))};
    const Positions positions = {places, levels_of(places[0])};
    const auto last_rung = [](Mask three) HWY_ATTR { return pick(three, floats(2), floats(3)); };

    Mask three = has_holes;
    Ladder<3> ladder = find_color_ladder(cloud, positions, last_rung(three), plan.fine);
    if (allows_three && !plan.coarse.starts.empty()) {
        const Ladder<3> coarse = find_color_ladder(cloud, positions, floats(2), plan.coarse);
        three = hn::Or(three, coarse.error < ladder.error);
        ladder.take_if_better(coarse);
    }
    const Plane rung_of = nearest_rungs(cloud.planes, ladder.from, ladder.to, last_rung(three));
    return pack_color(to_int(rgb565(ladder.from)), to_int(rgb565(ladder.to)),
                      pack<2>(rung_of, 0, pairs), three);
}

/// The planes are as `load_channels` gives them. The indices of `holes` are left to the caller.
template <class HoleSet>
HWY_NOINLINE Part encode_color(const Plane& red_green, const Plane& blue_alpha,
                               const HoleSet& holes, bool allows_three, const Plan& plan) {
    Cloud<3, HoleSet> cloud;
    cloud.planes = {channel_of<0>(red_green), channel_of<1>(red_green), channel_of<0>(blue_alpha)};
    cloud.holes = holes;
    cloud.measure();
    const Mask has_holes = cloud.count < floats(16);
    const std::array<Color<3>, 3> matrix = covariances(cloud);
    const Mask solid = matrix[0][0] + matrix[1][1] + matrix[2][2] == floats(0);
    if (hn::AllTrue(float_tag, solid)) return encode_solid(cloud.mean, allows_three, has_holes);

    const Part varied = encode_varied(cloud, long_axis(matrix), allows_three, has_holes, plan);
    if (hn::AllFalse(float_tag, solid)) return varied;
    return pick(solid, encode_solid(cloud.mean, allows_three, has_holes), varied);
}

/// Like `encode_color`, with holes where alpha is below 128.
HWY_INLINE Part encode_cutout(const Plane& red_green, const Plane& blue_alpha, const Plan& plan) {
    Holes holes;
    Plane hole_indices;
    for (unsigned i = 0; i < pairs; ++i) {
        holes.mask[i] = hn::Not(hn::BroadcastSignBit(blue_alpha[i]));
        hole_indices[i] = holes.mask[i] & both(3);
    }
    const Part part = encode_color(red_green, blue_alpha, holes, true, plan);
    return {part[0], part[1] | pack<2>(hole_indices, 0, pairs)};
}

} // namespace galley::bc1_to_bc5::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

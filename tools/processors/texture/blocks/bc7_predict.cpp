// Predicts the error of every way to encode a block, by the formulas of bc7_model.h, and keeps the
// most promising on the block's shortlist.
#include "processors/texture/blocks/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "processors/texture/blocks/bc7_predict.cpp"
#include <hwy/foreach_target.h>

#include "processors/texture/blocks/bc7_model.h"
#include "processors/texture/blocks/bc7_spread-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc7::HWY_NAMESPACE {
namespace {

/// `error` must not be negative.
HWY_INLINE Int guess_of(Float error, Int choice) {
    return hn::AndNot(ints(choice_mask), hn::BitCast(int_tag, error)) | choice;
}

/// Guesses for each lane, handed out from the lowest up.
class Ranking {
public:
    Ranking() : floor_(ints(0)) {}

    HWY_INLINE void add(Int guess) { guesses_[size_++] = guess; }

    /// `no_guess` once all are out.
    HWY_INLINE Int next() {
        // As unsigned differences, the guesses below the floor wrap round to the top.
        Word least = hn::BitCast(word_tag, ints(no_guess) - floor_);
        HWY_UNROLL(4)
        for (unsigned i = 0; i < size_; ++i) {
            least = hn::Min(least, hn::BitCast(word_tag, guesses_[i] - floor_));
        }
        const Int guess = hn::BitCast(int_tag, least) + floor_;
        floor_ = hn::Min(guess + ints(1), ints(no_guess));
        return guess;
    }

private:
    std::array<Int, 64> guesses_;
    Int floor_;
    unsigned size_ = 0;
};

HWY_INLINE Int layout_guess(Float error, Layout layout, Int variant) {
    return guess_of(error, ints(static_cast<int>(layout) << variant_bits) | variant);
}

/// Alpha takes the place of `channel`, as it does under a rotation.
HWY_INLINE Scatter<3> without_channel(const Scatter<4>& scatter, unsigned channel) {
    Scatter<3> rest;
    for (unsigned a = 0; a < 3; ++a) {
        for (unsigned b = 0; b < 3; ++b) {
            rest[a][b] = scatter[a == channel ? 3 : a][b == channel ? 3 : b];
        }
    }
    return rest;
}

/// How one channel's values lie in a block.
struct Channel {
    Extent range;
    Float inner; ///< the sum of (value - low) * (high - value)
    Float trust; ///< that the endpoints are the ends of the range, from zero to one
};

HWY_INLINE Channel channel_of(const Plane& plane, Float mean, Float scatter) {
    const Extent range = extent(plane);
    const Float inner =
        hn::Abs((mean - range.low) * (range.high - mean) * floats(block_pixels) - scatter);
    return {range, inner, floats(trusted_inner) / (floats(trusted_inner) + inner)};
}

/// The squared misses of both endpoints, in steps, if only `first` and whole `step`s from it can be
/// stored.
HWY_INLINE Float rounding_of(const Channel& channel, Float first, float step) {
    Float known = floats(0);
    for (const Float end : {channel.range.low, channel.range.high}) {
        const Float steps = (end - first) * floats(1 / step);
        const Float miss = steps - hn::Round(steps);
        known += miss * miss;
    }
    return floats(expected_rounding) + (known - floats(expected_rounding)) * channel.trust;
}

HWY_INLINE Float rounding_of(const Channel& channel, unsigned bits) {
    return rounding_of(channel, floats(0), 255.0f / static_cast<float>((1 << bits) - 1));
}

/// The measures of a line that a `WholeModel` weighs.
struct Measures {
    Float across, along, inner, lone, rounding;
};

HWY_INLINE Float predict(const WholeModel& model, const Measures& line) {
    return line.across * floats(model.across) +
           hn::Min(line.along * floats(model.along), line.inner * floats(model.inner)) +
           line.lone * floats(model.lone) + line.rounding * floats(model.rounding) +
           floats(model.constant);
}

HWY_INLINE Float predict(const HopeModel& model, const Axis<4>& axis) {
    return axis.across * floats(model.across) + axis.along * floats(model.along) +
           floats(model.constant);
}

HWY_INLINE Int guess_mode6(const std::array<Channel, 4>& channels, const Axis<4>& axis) {
    // An alpha of 0 or 255 throughout fixes both p-bits, so the colours are all even or all odd.
    const Mask opaque = channels[3].range.low == floats(255);
    const Mask fixed = hn::Or(opaque, channels[3].range.high == floats(0));
    Measures line = {axis.across, axis.along, channels[3].inner, floats(0), floats(0)};
    for (unsigned c = 0; c < 3; ++c) {
        line.inner += channels[c].inner;
        line.rounding += rounding_of(channels[c], hn::IfThenElseZero(opaque, floats(1)), 2);
    }
    line.rounding = hn::IfThenElseZero(fixed, line.rounding);
    return layout_guess(predict(mode6_model, line), Layout::mode6, ints(0));
}

HWY_INLINE Float sum_without(const Color<4>& values, unsigned channel) {
    return values[(channel + 1) % 4] + values[(channel + 2) % 4] + values[(channel + 3) % 4];
}

/// Adds the three layouts that give one channel a line to itself, once for each channel.
HWY_INLINE void guess_rotations(const std::array<Channel, 4>& channels, const Scatter<4>& scatter,
                                Ranking& ranking) {
    Color<4> inner, mode4_rounding, mode5_rounding;
    for (unsigned c = 0; c < 4; ++c) {
        inner[c] = channels[c].inner;
        mode4_rounding[c] = rounding_of(channels[c], modes[4].color_bits);
        mode5_rounding[c] = rounding_of(channels[c], modes[5].color_bits);
    }
    HWY_UNROLL(4)
    for (unsigned c = 0; c < 4; ++c) {
        const Axis<3> rest = principal_axis(without_channel(scatter, c));
        const Float width = channels[c].range.high - channels[c].range.low;
        const Float lone = hn::Min(width * width * floats(lone_range_weight) + scatter[c][c],
                                   inner[c] * floats(lone_inner_weight));
        Measures line = {rest.across, rest.along, sum_without(inner, c), lone,
                         sum_without(mode5_rounding, c)};
        const Int rotation = ints(static_cast<int>((c + 1) % 4));
        ranking.add(layout_guess(predict(mode5_model, line), Layout::mode5, rotation));
        line.rounding = sum_without(mode4_rounding, c);
        ranking.add(layout_guess(predict(mode4_fine_scalar_model, line), Layout::mode4_fine_scalar,
                                 rotation));
        ranking.add(layout_guess(predict(mode4_fine_color_model, line), Layout::mode4_fine_color,
                                 rotation));
    }
}

void predict_whole(Tile& tile, Jobs jobs, const Breadth& breadth) {
    for (std::size_t first = 0; first < jobs.size(); first += lanes) {
        const Planes planes = load_planes(tile, &jobs[first]);
        const Subset<4> block = subset_of<4>(planes.data(), all_members());
        const Scatter<4> scatter = scatter_of(block);
        const Axis<4> axis = principal_axis(scatter);
        std::array<Channel, 4> channels;
        for (unsigned c = 0; c < 4; ++c) {
            channels[c] = channel_of(planes[c], block.mean[c], scatter[c][c]);
        }

        Ranking ranking;
        ranking.add(guess_mode6(channels, axis));
        guess_rotations(channels, scatter, ranking);
        for (unsigned rank = 0; rank < breadth.guesses; ++rank) {
            hn::StoreU(ranking.next(), int_tag, &tile.shortlist[rank][first]);
        }

        Float inner = channels[0].inner;
        for (unsigned c = 1; c < 4; ++c) inner += channels[c].inner;
        hn::StoreU(inner / (trace(scatter) + floats(tiny)), float_tag, &tile.evenness[first]);

        const Float alpha_error = error_if_opaque(planes[3]);
        const Float two = predict(two_subset_hope, axis) + hn::Min(alpha_error, floats(mode7_hope));
        const Float three = predict(three_subset_hope, axis) + alpha_error;
        hn::StoreU(two, float_tag, &tile.split_hope[0][first]);
        hn::StoreU(three, float_tag, &tile.split_hope[1][first]);
    }
}

// Rating 64 partitions in four dimensions would cost more than all the rest of the encoder. But a
// block lies close to the plane of its two principal axes, and in a plane a subset's axis has a
// closed form. With each pixel a complex number z about the subset's mean,
//
//     along + across = sum |z|^2        along - across = |sum z^2|
//
// and both follow from the subset's sums of z and z^2 about any other point.

/// Sums of z = x + iy and of z^2, about the block's mean.
struct Moments {
    Float x, y, real, imaginary;

    HWY_INLINE Moments operator+(const Moments& other) const {
        return {x + other.x, y + other.y, real + other.real, imaginary + other.imaginary};
    }
    HWY_INLINE Moments operator-(const Moments& other) const {
        return {x - other.x, y - other.y, real - other.real, imaginary - other.imaginary};
    }
};

/// A block, flattened onto the plane of its two principal axes.
struct FlatBlock {
    std::array<std::array<Moments, 16>, 4> rows; ///< of every subset of each row's four pixels
    Moments whole;                               ///< of all sixteen
    Float in_plane;                              ///< sum |z|^2
    Float off_plane;                             ///< the scatter that flattening lost

    [[nodiscard]] HWY_INLINE Moments moments(unsigned members) const {
        return (rows[0][members & 15] + rows[1][(members >> 4) & 15]) +
               (rows[2][(members >> 8) & 15] + rows[3][members >> 12]);
    }
};

HWY_NOINLINE FlatBlock flatten(const Planes& planes) {
    const Subset<4> block = subset_of<4>(planes.data(), all_members());
    Scatter<4> scatter = scatter_of(block);
    const Axis<4> major = principal_axis(scatter);
    const Color<4> x_axis = normalized(major.direction);
    for (unsigned a = 0; a < 4; ++a) {
        for (unsigned b = 0; b < 4; ++b) scatter[a][b] -= x_axis[a] * x_axis[b] * major.along;
    }
    const Axis<4> minor = principal_axis(scatter);
    const Plane xs = project(block, x_axis, floats(max_gain));
    const Plane ys = project(block, normalized(minor.direction), floats(max_gain));
    const Float unit = floats(256 / max_gain);

    FlatBlock flat;
    flat.in_plane = floats(0);
    flat.off_plane = minor.across;
    for (unsigned row = 0; row < 4; ++row) {
        std::array<Moments, 16>& sums = flat.rows[row];
        sums[0] = {floats(0), floats(0), floats(0), floats(0)};
        for (unsigned column = 0; column < 4; ++column) {
            const unsigned i = (4 * row + column) % pairs;
            const Float x = to_float(row < 2 ? first_of(xs[i]) : second_of(xs[i])) * unit;
            const Float y = to_float(row < 2 ? first_of(ys[i]) : second_of(ys[i])) * unit;
            const Moments pixel = {x, y, x * x - y * y, (x + x) * y};
            flat.in_plane += x * x + y * y;
            const unsigned bit = 1u << column;
            for (unsigned others = 0; others < bit; ++others)
                sums[bit | others] = sums[others] + pixel;
        }
    }
    flat.whole = flat.moments(0xffff);
    return flat;
}

/// 1 / n for the n pixels of each subset of each partition.
template <unsigned Subsets>
constexpr auto subset_shares = [] {
    std::array<std::array<float, Subsets>, 64> shares = {};
    for (unsigned number = 0; number < shares.size(); ++number) {
        for (unsigned s = 0; s < Subsets; ++s) {
            const int count = std::popcount(partition_of(Subsets, number).members[s]);
            shares[number][s] = 1.0f / static_cast<float>(count);
        }
    }
    return shares;
}();

/// The scatter of a partition's subsets about their own means.
template <unsigned Subsets>
struct SplitScatter {
    Float total;                                   ///< along + across, of them all
    std::array<Float, Subsets> elongation_squared; ///< (along - across)^2, of each
};

template <unsigned Subsets>
HWY_INLINE SplitScatter<Subsets> split(const FlatBlock& flat, unsigned number) {
    std::array<Moments, Subsets> subsets;
    subsets[0] = flat.whole;
    for (unsigned s = 1; s < Subsets; ++s) {
        subsets[s] = flat.moments(partition_of(Subsets, number).members[s]);
        subsets[0] = subsets[0] - subsets[s];
    }
    SplitScatter<Subsets> scatter;
    scatter.total = flat.in_plane;
    for (unsigned s = 0; s < Subsets; ++s) {
        // The sums about the block's mean are zero, so two subsets have opposite ones.
        const Moments& sums = subsets[Subsets == 2 ? 1 : s];
        const Float share = floats(subset_shares<Subsets>[number][s]);
        const Float xx = sums.x * sums.x;
        const Float yy = sums.y * sums.y;
        const Float real = subsets[s].real - (xx - yy) * share;
        const Float imaginary = subsets[s].imaginary - (sums.x + sums.x) * sums.y * share;
        scatter.total -= (xx + yy) * share;
        scatter.elongation_squared[s] = real * real + imaginary * imaginary;
    }
    return scatter;
}

/// `across + along * share`. Rounding may leave it just below zero, where guesses do not sort.
HWY_INLINE Float rating(Float total, Float elongation, float share) {
    return hn::Abs(total * floats((1 + share) / 2) - elongation * floats((1 - share) / 2));
}

/// Rates the first `count` partitions for the mode with three-bit indices and for those with two.
template <unsigned Subsets>
HWY_NOINLINE void rank_partitions(const FlatBlock& flat, unsigned count, Ranking& fine,
                                  Ranking& coarse) {
    // Two loops, because in one the CPU would stall on the long chain through the square root.
    std::array<SplitScatter<Subsets>, 64> scatters;
    for (unsigned number = 0; number < count; ++number) {
        scatters[number] = split<Subsets>(flat, number);
    }
    constexpr unsigned fine_count = 1u << modes[Subsets == 2 ? 1 : 0].partition_bits;
    Int variant = ints(0);
    for (unsigned number = 0; number < count; ++number, variant += ints(1)) {
        const auto& [total, squares] = scatters[number];
        Float elongation = hn::Sqrt(squares[0]);
        for (unsigned s = 1; s < Subsets; ++s) elongation += hn::Sqrt(squares[s]);
        if (number < fine_count) {
            fine.add(guess_of(rating(total, elongation, three_bit_share), variant));
        }
        coarse.add(guess_of(rating(total, elongation, two_bit_share), variant));
    }
}

/// The guess for `layout` with a partition that `rank_partitions` rated.
HWY_INLINE Int split_guess(Layout layout, const SplitModel& model, Int rated, Float off_plane,
                           Float penalty) {
    const Float error = hn::BitCast(float_tag, rated) * floats(model.rating) +
                        off_plane * floats(model.off_plane) + floats(model.constant);
    return layout_guess(error + penalty, layout, rated & ints(variant_mask));
}

/// Adds each layout of that many `subsets`, with its best few partitions.
HWY_INLINE void guess_partitions(const Planes& planes, unsigned subsets, const Breadth& breadth,
                                 Ranking& ranking) {
    const FlatBlock flat = flatten(planes);
    Ranking fine_ranking;
    Ranking coarse_ranking;
    const auto rank = subsets == 2 ? rank_partitions<2> : rank_partitions<3>;
    rank(flat, breadth.partitions[subsets - 2], fine_ranking, coarse_ranking);

    const Float off = flat.off_plane;
    const Float alpha_error = error_if_opaque(planes[3]);
    // For an opaque block, mode 3 does all that mode 7 does, and more finely.
    const Float if_opaque = pick(alpha_error == floats(0), floats(2 * never), floats(0));
    for (unsigned i = 0; i < breadth.finalists; ++i) {
        const Int fine = fine_ranking.next();
        const Int coarse = coarse_ranking.next();
        if (subsets == 2) {
            ranking.add(split_guess(Layout::mode1, mode1_model, fine, off, alpha_error));
            ranking.add(split_guess(Layout::mode3, mode3_model, coarse, off, alpha_error));
            ranking.add(split_guess(Layout::mode7, mode7_model, coarse, off, if_opaque));
        } else {
            ranking.add(split_guess(Layout::mode0, mode0_model, fine, off, alpha_error));
            ranking.add(split_guess(Layout::mode2, mode2_model, coarse, off, alpha_error));
        }
    }
}

void predict_split(Tile& tile, Jobs jobs, unsigned subsets, const Breadth& breadth) {
    for (std::size_t first = 0; first < jobs.size(); first += lanes) {
        Ranking ranking;
        guess_partitions(load_planes(tile, &jobs[first]), subsets, breadth, ranking);

        const Int blocks = hn::ShiftRight<choice_bits>(hn::LoadU(int_tag, &jobs[first]));
        for (unsigned rank = 0; rank < breadth.guesses; ++rank) {
            ranking.add(hn::GatherIndex(int_tag, tile.shortlist[rank].data(), blocks));
        }
        for (unsigned rank = 0; rank < breadth.guesses; ++rank) {
            hn::ScatterIndex(ranking.next(), int_tag, tile.shortlist[rank].data(), blocks);
        }
    }
}

} // namespace
} // namespace galley::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::bc7 {

HWY_EXPORT(predict_whole);
HWY_EXPORT(predict_split);

void predict_whole(Tile& tile, Jobs jobs, const Breadth& breadth) {
    HWY_DYNAMIC_DISPATCH(predict_whole)(tile, jobs, breadth);
}

void predict_split(Tile& tile, Jobs jobs, unsigned subsets, const Breadth& breadth) {
    HWY_DYNAMIC_DISPATCH(predict_split)(tile, jobs, subsets, breadth);
}

} // namespace galley::bc7
#endif

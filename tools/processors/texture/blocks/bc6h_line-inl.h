// Lines through the subsets of a block, and the indices on them, before any rounding to a mode.
//
// Once its pixels have indices, the error of a subset is a quadratic function of its line, and five
// sums give that function. So one pass over the pixels yields both the best line for those indices
// and the error of any other.
#if defined(GALLEY_BC6H_LINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC6H_LINE_INL_H
#undef GALLEY_BC6H_LINE_INL_H
#else
#define GALLEY_BC6H_LINE_INL_H
#endif

#include "processors/texture/blocks/bc6h_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc6h::HWY_NAMESPACE {

/// Keeps a divisor from zero, and is too small to matter otherwise.
inline constexpr float tiny = 1e-6f;

struct Line {
    Color from;
    Color to;
};

HWY_INLINE Line pick(Mask mask, const Line& yes, const Line& no) {
    return {pick(mask, yes.from, no.from), pick(mask, yes.to, no.to)};
}

template <unsigned Subsets>
using Lines = std::array<Line, Subsets>;

struct Subset {
    Float size;
    Color mean;
    Scatter scatter; ///< about the mean
};

/// A block's pixels, split by a partition.
template <unsigned Subsets>
struct Block {
    Pixels offsets; ///< each pixel less the mean of its subset
    std::array<Mask, block_pixels> in_second;
    std::array<Subset, Subsets> subsets;
    Color lowest; ///< of each channel, in the whole block
    Color highest;

    /// The one of `values` that belongs to the subset of `pixel`.
    template <class T>
    [[nodiscard]] HWY_INLINE T of(unsigned pixel, const std::array<T, Subsets>& values) const {
        if constexpr (Subsets == 2) return pick(in_second[pixel], values[1], values[0]);
        return values[0];
    }

    /// Adds up `term(pixel)`, an array of floats, over each subset.
    template <class Term>
    [[nodiscard]] HWY_INLINE auto sum(Term term) const {
        std::array<decltype(term(0u)), Subsets> sums = {term(0u)}; // pixel 0 is in the first
        for (unsigned i = 1; i < block_pixels; ++i) {
            const auto terms = term(i);
            for (std::size_t k = 0; k < terms.size(); ++k) {
                sums[0][k] += terms[k];
                if constexpr (Subsets == 2)
                    sums[1][k] += hn::IfThenElseZero(in_second[i], terms[k]);
            }
        }
        if constexpr (Subsets == 2) {
            for (std::size_t k = 0; k < sums[0].size(); ++k) sums[0][k] -= sums[1][k];
        }
        return sums;
    }
};

/// The blocks of the next `lanes` jobs, each split by its job's partition.
template <unsigned Subsets>
HWY_INLINE void load_block(const Tile& tile, const Job* jobs, Block<Subsets>& block) {
    Pixels& pixels = block.offsets;
    load_pixels(tile, jobs, pixels);
    block.subsets[0].size = floats(block_pixels);
    if constexpr (Subsets == 2) {
        std::array<std::int32_t, lanes> bits;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            bits[lane] = bc7::two_subsets[std::size_t(jobs[lane] & partition_mask)].members[1];
        }
        const Int members = hn::LoadU(int_tag, bits.data());
        block.subsets[1].size = floats(0);
        for (unsigned i = 0; i < block_pixels; ++i) {
            block.in_second[i] = hn::RebindMask(float_tag, hn::TestBit(members, ints(1 << i)));
            block.subsets[1].size += hn::IfThenElseZero(block.in_second[i], floats(1));
        }
        block.subsets[0].size -= block.subsets[1].size;
    }

    block.lowest = block.highest = pixels[0];
    for (unsigned c = 0; c < 3; ++c) {
        for (unsigned i = 1; i < block_pixels; ++i) {
            block.lowest[c] = hn::Min(block.lowest[c], pixels[i][c]);
            block.highest[c] = hn::Max(block.highest[c], pixels[i][c]);
        }
    }

    std::array<Color, Subsets> means = block.sum([&](unsigned i) HWY_ATTR { return pixels[i]; });
    for (unsigned s = 0; s < Subsets; ++s) {
        block.subsets[s].mean = means[s] = means[s] * (floats(1) / block.subsets[s].size);
    }
    for (unsigned i = 0; i < block_pixels; ++i) pixels[i] = pixels[i] - block.of(i, means);

    const auto squares =
        block.sum([&](unsigned i) HWY_ATTR { return outer(pixels[i], pixels[i]).squares; });
    const auto mixed =
        block.sum([&](unsigned i) HWY_ATTR { return outer(pixels[i], pixels[i]).mixed; });
    for (unsigned s = 0; s < Subsets; ++s) block.subsets[s].scatter = {squares[s], mixed[s]};
}

/// The direction of the widest scatter, by power iteration. Its length is one, or zero if all
/// pixels are alike.
HWY_INLINE Color principal_axis(const Scatter& scatter) {
    const auto& [rr, gg, bb] = scatter.squares;
    const auto& [rg, gb, br] = scatter.mixed;
    const std::array<Color, 3> rows = {{{rr, rg, br}, {rg, gg, gb}, {br, gb, bb}}};
    const Float scale = floats(1) / (hn::Abs(scatter.trace()) + floats(1)); // against overflow
    Color axis = pick(bb > hn::Max(rr, gg), rows[2], pick(gg > rr, rows[1], rows[0]));
    for (unsigned round = 0; round < 2; ++round) {
        axis = axis * scale;
        axis = {dot(rows[0], axis), dot(rows[1], axis), dot(rows[2], axis)};
    }
    return axis * (floats(1) / hn::Sqrt(dot(axis, axis) + floats(tiny)));
}

/// A stretch of a principal axis, measured from the subset's mean.
struct Span {
    Float low;
    Float high;
};

template <unsigned Subsets>
using Spans = std::array<Span, Subsets>;

/// The pixels as they lie on the principal axes of their subsets.
template <unsigned Subsets>
struct Projection {
    std::array<Color, Subsets> axes;
    std::array<Float, block_pixels> along;
    Spans<Subsets> covered; ///< from the lowest pixel to the highest
};

template <unsigned Subsets>
HWY_INLINE void project(const Block<Subsets>& block, Projection<Subsets>& projection) {
    std::array<Color, Subsets> axes;
    for (unsigned s = 0; s < Subsets; ++s) axes[s] = principal_axis(block.subsets[s].scatter);

    Spans<Subsets> covered = {}; // the mean is within
    for (unsigned i = 0; i < block_pixels; ++i) {
        std::array<Float, Subsets> along = {dot(block.offsets[i], block.of(i, axes))};
        projection.along[i] = along[0];
        if constexpr (Subsets == 2) {
            along = {hn::IfThenZeroElse(block.in_second[i], along[0]),
                     hn::IfThenElseZero(block.in_second[i], along[0])};
        }
        for (unsigned s = 0; s < Subsets; ++s) {
            covered[s] = {hn::Min(covered[s].low, along[s]), hn::Max(covered[s].high, along[s])};
        }
    }
    projection.axes = axes;
    projection.covered = covered;
}

/// The lines along `spans`, the first so directed that pixel 0 is in its lower half.
template <unsigned Subsets>
HWY_INLINE Lines<Subsets> lines_along(const Block<Subsets>& block,
                                      const Projection<Subsets>& projection, Spans<Subsets> spans) {
    const auto [low, high] = spans[0];
    const Mask reverse = projection.along[0] + projection.along[0] > low + high;
    spans[0] = {pick(reverse, high, low), pick(reverse, low, high)};

    Lines<Subsets> lines;
    for (unsigned s = 0; s < Subsets; ++s) {
        const Color& mean = block.subsets[s].mean;
        const Color& axis = projection.axes[s];
        lines[s] = {mean + axis * spans[s].low, mean + axis * spans[s].high};
    }
    return lines;
}

/// What a subset's indices say about lines. A pixel's weight is its index's place, from 0 to 1.
struct Fit {
    Float mean_weight;
    Float weight_scatter; ///< the sum of the weights' squared distances from their mean
    Color covariance;     ///< the sum of the pixels' offsets, each times its weight

    /// The line of least squares.
    [[nodiscard]] HWY_INLINE Line best_line(const Subset& subset) const {
        const Color slope = covariance * (floats(1) / weight_scatter);
        const Color from = subset.mean - slope * mean_weight;
        return {from, from + slope};
    }

    /// The squared error of `line` with these indices.
    [[nodiscard]] HWY_INLINE Float error(const Subset& subset, const Line& line) const {
        const Color slope = line.to - line.from;
        const Color miss = (line.from - subset.mean) + slope * mean_weight;
        return subset.scatter.trace() +
               dot(slope, slope * weight_scatter - covariance - covariance) +
               subset.size * dot(miss, miss);
    }
};

HWY_INLINE Fit pick(Mask mask, const Fit& yes, const Fit& no) {
    return {pick(mask, yes.mean_weight, no.mean_weight),
            pick(mask, yes.weight_scatter, no.weight_scatter),
            pick(mask, yes.covariance, no.covariance)};
}

/// An index for each pixel, and what follows from them.
template <unsigned Subsets>
struct Placing {
    std::array<Float, block_pixels> indices;
    std::array<Fit, Subsets> fits;
};

/// Gives each pixel the index that is nearest to it on the line of its subset. Pixel 0 is an
/// anchor, and stays in the lower half.
template <unsigned Subsets>
HWY_NOINLINE void place(const Block<Subsets>& block, const Lines<Subsets>& lines,
                        Placing<Subsets>& placing) {
    constexpr int last = last_index(Subsets);
    std::array<Color, Subsets> gradients;
    std::array<Float, Subsets> at_mean;
    for (unsigned s = 0; s < Subsets; ++s) {
        const Color slope = lines[s].to - lines[s].from;
        gradients[s] = slope * (floats(last) / (dot(slope, slope) + floats(tiny)));
        at_mean[s] = dot(block.subsets[s].mean - lines[s].from, gradients[s]);
    }
    for (unsigned i = 0; i < block_pixels; ++i) {
        const Float along = dot(block.offsets[i], block.of(i, gradients)) + block.of(i, at_mean);
        placing.indices[i] = nearest(hn::Clamp(along, floats(0), floats(last)));
    }
    placing.indices[0] = hn::Min(placing.indices[0], floats(last >> 1));

    const auto sums = block.sum([&](unsigned i) HWY_ATTR {
        const Float weight = nearest(placing.indices[i] * floats(64.0f / last)); // in 64ths
        const Color weighted = block.offsets[i] * weight;
        return std::array{weighted[0], weighted[1], weighted[2], weight, weight * weight};
    });
    for (unsigned s = 0; s < Subsets; ++s) {
        const auto& [red, green, blue, weights, squares] = sums[s];
        const Float mean = weights / block.subsets[s].size;
        const Float scatter = squares - weights * mean;
        // With one index for all, the covariance is rounding error, and would make up a slope.
        const Float unit = hn::IfThenElseZero(scatter > floats(1), floats(1.0f / 64));
        placing.fits[s] = {.mean_weight = mean * floats(1.0f / 64),
                           .weight_scatter = hn::Max(scatter * floats(1.0f / 4096), floats(tiny)),
                           .covariance = Color{red, green, blue} * unit};
    }
}

} // namespace galley::bc6h::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

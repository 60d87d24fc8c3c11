// Rates the partitions of a block in each lane.
//
// The error of a line through a subset follows from the subset's scatter matrix: all that lies off
// its principal axis is lost, and a fixed share of what lies along it. That matrix follows from
// nine sums over the subset's pixels, and the sums of one partition follow from those of a similar
// one by moving the few pixels in which they differ.
#include "processors/texture/blocks/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "processors/texture/blocks/bc6h_predict.cpp"
#include <hwy/foreach_target.h>

#include "processors/texture/blocks/bc6h_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace galley::bc6h::HWY_NAMESPACE {
namespace {

/// A step of a walk through all partitions, which follows one subset of each.
struct Step {
    Guess partition;
    unsigned joining; ///< a bit for each pixel
    unsigned leaving;
    std::array<float, 2> shares; ///< one over the sizes of that subset and of the other
};

/// Always goes on to the nearest subset of a partition that it has not seen.
consteval std::array<Step, partition_count> plan_walk() {
    std::array<Step, partition_count> walk = {};
    std::uint32_t seen = 0;
    unsigned members = 0;
    for (Step& step : walk) {
        int least_moves = block_pixels + 1;
        for (unsigned partition = 0; partition < partition_count; ++partition) {
            for (unsigned subset = 0; subset < 2; ++subset) {
                const unsigned next = bc7::two_subsets[partition].members[subset];
                const int moves = std::popcount(next ^ members);
                if (((seen >> partition) & 1) != 0 || moves >= least_moves) continue;
                least_moves = moves;
                const auto size = static_cast<float>(std::popcount(next));
                step = {Guess(partition),
                        next & ~members,
                        members & ~next,
                        {1 / size, 1 / (block_pixels - size)}};
            }
        }
        seen |= 1u << step.partition;
        members ^= step.joining | step.leaving;
    }
    return walk;
}

constexpr std::array<Step, partition_count> walk = plan_walk();

/// The share of the scatter along a line that its eight indices lose.
constexpr float index_loss = 0.008f;

/// The expected error of a line through pixels of this `scatter`.
HWY_INLINE Float line_error(const Scatter& scatter) {
    // The largest eigenvalue, from the sum of all three and the sum of their squares. It is exact
    // if the smallest is zero, and close while the largest dominates.
    const Float trace = scatter.trace();
    const Float mixed = dot(scatter.mixed, scatter.mixed);
    const Float squares = dot(scatter.squares, scatter.squares) + mixed + mixed;
    const Float gap = hn::Sqrt(hn::Max(squares + squares - trace * trace, floats(0)));
    return trace - (trace + gap) * floats((1 - index_loss) / 2);
}

void predict_batch(Tile& tile, const Job* jobs, unsigned guesses) {
    Pixels pixels;
    load_pixels(tile, jobs, pixels);
    Color mean = pixels[0];
    for (unsigned i = 1; i < block_pixels; ++i) mean = mean + pixels[i];
    mean = mean * floats(1.0f / block_pixels);

    std::array<Scatter, block_pixels> products;
    Scatter all_products = {};
    for (unsigned i = 0; i < block_pixels; ++i) {
        pixels[i] = pixels[i] - mean;
        products[i] = outer(pixels[i], pixels[i]);
        all_products = all_products + products[i];
    }

    std::array<Int, Tile::max_guesses> shortlist;
    shortlist.fill(ints(std::bit_cast<Guess>(never)));
    Color sum = {}; // the other subset's is its negative
    Scatter sum_products = {};
    for (const Step& step : walk) {
        for (unsigned rest = step.joining; rest != 0; rest &= rest - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rest));
            sum = sum + pixels[i];
            sum_products = sum_products + products[i];
        }
        for (unsigned rest = step.leaving; rest != 0; rest &= rest - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rest));
            sum = sum - pixels[i];
            sum_products = sum_products - products[i];
        }
        const Float error =
            line_error(sum_products - outer(sum, sum * floats(step.shares[0]))) +
            line_error(all_products - sum_products - outer(sum, sum * floats(step.shares[1])));
        Int guess =
            (hn::BitCast(int_tag, hn::Abs(error)) & ints(~partition_mask)) | ints(step.partition);
        for (unsigned rank = 0; rank < guesses; ++rank) {
            const Int worse = hn::Max(shortlist[rank], guess);
            shortlist[rank] = hn::Min(shortlist[rank], guess);
            guess = worse;
        }
    }

    for (unsigned rank = 0; rank < guesses; ++rank) {
        std::array<Guess, lanes> row;
        hn::StoreU(shortlist[rank], int_tag, row.data());
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            tile.shortlist[rank][block_of(jobs[lane])] = row[lane];
        }
    }
}

void predict_partitions(Tile& tile, Jobs jobs, unsigned guesses) {
    for (std::size_t i = 0; i < jobs.size(); i += lanes) predict_batch(tile, &jobs[i], guesses);
}

} // namespace
} // namespace galley::bc6h::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::bc6h {

HWY_EXPORT(predict_partitions);

void predict_partitions(Tile& tile, Jobs jobs, unsigned guesses) {
    HWY_DYNAMIC_DISPATCH(predict_partitions)(tile, jobs, guesses);
}

} // namespace galley::bc6h
#endif

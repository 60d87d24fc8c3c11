// The BC6H encoder: predict, regroup, encode, as in bc7_encode.cpp.
//
// It lowers the squared error of the halves' bits, so an error counts in proportion to its pixel's
// brightness. Most of an image's error lies in a few blocks, and those get most of the work. A tile
// of blocks goes through these stages, and before each the blocks that want it are gathered, so
// that the lanes are full:
//
// 1. Every block is encoded with one line (bc6h_trial.cpp). That holds one colour exactly.
// 2. Where the error is worth it, the partitions are rated (bc6h_predict.cpp).
// 3. The best partition is tried, and so are the next while their predictions come near it.
// 4. The winner is fitted again, more thoroughly, if its error is still large.
//
// A trial chooses each block's mode itself, from how far apart its endpoints lie. The qualities
// differ only in the numbers of a `Plan`. What happens to a block depends only on its pixels.
#include "processors/texture/blocks/bc6h.h"

#include "processors/texture/blocks/bc6h_stages.h"

#include <cassert>
#include <memory>
#include <utility>

namespace galley {
namespace bc6h {
namespace {

/// The squared error of a block whose channels each miss by `units` of a half's last bit. Ten
/// units are at most a hundredth of the value.
constexpr float off_by(float units) {
    return 3 * block_pixels * units * units;
}

struct Plan {
    Depth trial;
    float split_above;  ///< the error from which partitions are rated
    unsigned guesses;   ///< how many of them may be tried
    float retry_margin; ///< how far a later one may trail the first, as a share of the error
    float retry_cost;   ///< taken off that margin: the least gain that is worth a trial
    float polish_above; ///< the error from which the winner is fitted again
    Depth polish;
};

/// By `EncodeQuality`.
constexpr std::array<Plan, 3> plans = {{
    {.split_above = off_by(32), .guesses = 1, .polish_above = never},
    {.trial = {.scanned = 8},
     .split_above = off_by(8),
     .guesses = 3,
     .retry_margin = 0.15f,
     .retry_cost = off_by(9),
     .polish_above = off_by(40),
     .polish = {.scanned = 16, .tried = 5, .refit = true}},
    {.trial = {.scanned = 16, .tried = 3},
     .split_above = off_by(1.5f),
     .guesses = Tile::max_guesses,
     .retry_margin = 0.3f,
     .retry_cost = off_by(3),
     .polish_above = off_by(2),
     .polish = {.scanned = max_stretches, .tried = 16, .refit = true}},
}};

/// Predictions are rough: partitions are tried even if the best is this many times the error.
constexpr float doubt = 1.25f;

/// A block that overhangs the image repeats its last column and row.
void copy_block(const HalfRows& image, std::size_t left, std::size_t top, Half* pixels) {
    constexpr std::size_t pixel_bytes = 4 * sizeof(Half);
    for (std::size_t y = 0; y < 4; ++y, pixels += 16) {
        const Half* row =
            &image.pixels[std::min<std::size_t>(top + y, image.height - 1) * image.stride];
        if (left + 4 <= image.width) {
            std::memcpy(pixels, row + 4 * left, 4 * pixel_bytes);
            continue;
        }
        for (std::size_t x = 0; x < 4; ++x) {
            std::memcpy(pixels + 4 * x, row + 4 * std::min<std::size_t>(left + x, image.width - 1),
                        pixel_bytes);
        }
    }
}

using JobQueue = block_lanes::JobQueue<Tile::capacity>;

/// Takes the partition from the low bits of a guess.
Job job_for(std::size_t block, Guess guess = 0) {
    return static_cast<Job>(block << partition_bits) | (guess & partition_mask);
}

class TileEncoder {
public:
    TileEncoder(const Plan& plan, std::span<std::uint8_t> output) : plan_(plan), output_(output) {}

    /// The block at `left`, `top` will be next in the output after a `flush`.
    void add(const HalfRows& image, std::size_t left, std::size_t top) {
        copy_block(image, left, top, tile_.pixels[count_].data());
        tile_.error[count_] = never;
        next_.push_if(true, job_for(count_));
        if (++count_ == Tile::capacity) flush();
    }

    void flush() {
        try_lines(tile_, next_.take(), 1, plan_.trial);
        split();
        if (plan_.polish_above != never) {
            polish(1);
            polish(2);
        }
        const std::size_t size = std::exchange(count_, 0) * bc6h_block_bytes;
        pack(tile_, output_.first(size));
        output_ = output_.subspan(size);
    }

private:
    void split() {
        for (std::size_t block = 0; block < count_; ++block) {
            rated_.push_if(tile_.error[block] > plan_.split_above, job_for(block));
        }
        const Jobs rated = rated_.take();
        predict_partitions(tile_, rated, plan_.guesses);

        for (unsigned rank = 0; rank < plan_.guesses; ++rank) {
            for (const Job job : rated) {
                const std::size_t block = block_of(job);
                next_.push_if(is_worth_trying(block, rank),
                              job_for(block, tile_.shortlist[rank][block]));
            }
            try_lines(tile_, next_.take(), 2, plan_.trial);
        }
    }

    /// Predictions leave out the rounding, which costs all partitions about the same. So a later
    /// one is judged by how far it trails the first.
    [[nodiscard]] bool is_worth_trying(std::size_t block, unsigned rank) const {
        const float error = tile_.error[block];
        const auto first = std::bit_cast<float>(tile_.shortlist[0][block]);
        const float behind = std::bit_cast<float>(tile_.shortlist[rank][block]) - first;
        const bool is_close = rank == 0 || behind < error * plan_.retry_margin - plan_.retry_cost;
        return is_close && first < error * doubt;
    }

    void polish(unsigned subsets) {
        for (std::size_t block = 0; block < count_; ++block) {
            const bool is_due = modes[tile_.mode[block]].subsets == subsets;
            next_.push_if(is_due && tile_.error[block] > plan_.polish_above,
                          job_for(block, tile_.partition[block]));
        }
        try_lines(tile_, next_.take(), subsets, plan_.polish);
    }

    Tile tile_;
    JobQueue rated_; ///< the blocks that have a shortlist
    JobQueue next_;
    Plan plan_;
    std::span<std::uint8_t> output_;
    std::size_t count_ = 0;
};

} // namespace
} // namespace bc6h

void encode_bc6h(const HalfRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    assert(blocks.size() >= bc6h_size(image.width, image.height));
    const auto encoder =
        std::make_unique<bc6h::TileEncoder>(bc6h::plans[std::size_t(quality)], blocks);
    for (std::size_t top = 0; top < image.height; top += 4) {
        for (std::size_t left = 0; left < image.width; left += 4) encoder->add(image, left, top);
    }
    encoder->flush();
}

} // namespace galley

// What the stages of the BC6H encoder hand to each other. bc6h_encode.cpp tells how they fit.
#pragma once

#include "processors/texture/blocks/bc6h_format.h"
#include "processors/texture/blocks/half.h"
#include "processors/texture/blocks/job_queue.h"

#include <cstddef>

namespace galley::bc6h {

/// A partition fills the low bits of two kinds of word. The rest of a guess is a predicted squared
/// error, as a float, so that guesses sort as integers. The rest of a job is the number of a block
/// in its tile.
using Guess = std::int32_t;
using block_lanes::Job;
inline constexpr std::int32_t partition_mask = partition_count - 1;

constexpr std::size_t block_of(Job job) {
    return static_cast<std::size_t>(job) >> partition_bits;
}

using block_lanes::Jobs;
using block_lanes::never;

/// A block's fields before they are packed. Every endpoint is within the mode's reach of the first,
/// and pixel 0 has an index in the lower half; the second subset's anchor may not.
struct Encoding {
    std::array<std::array<std::uint32_t, 3>, 2> ends; ///< by subset and channel: from | to << 16
    std::array<std::uint32_t, 2> indices;             ///< of eight pixels each, the first lowest
};

/// The blocks that are encoded together: enough to fill the lanes where few blocks want a stage,
/// and few enough to stay in the second-level cache.
struct Tile {
    static constexpr std::size_t capacity = 512;
    static constexpr std::size_t max_guesses = 8;
    template <class T>
    using PerBlock = std::array<T, capacity>;

    alignas(64) PerBlock<std::array<Half, 4 * block_pixels>> pixels;
    std::array<PerBlock<Guess>, max_guesses> shortlist; ///< the most promising first
    PerBlock<Encoding> encoding;                        ///< the best so far
    PerBlock<std::uint8_t> mode;                        ///< its place in `modes`
    PerBlock<std::uint8_t> partition;                   ///< its partition, if it has one
    PerBlock<float> error;                              ///< its squared error, in halves' bits
};

inline constexpr unsigned max_stretches = 32;

/// How hard to fit the lines. The first try always spans the pixels from end to end. Counts go
/// up to `max_stretches`.
struct Depth {
    unsigned scanned = 0; ///< other spans, rated in one dimension; the best is tried
    unsigned tried = 0;   ///< spans that are tried in full besides, if any are scanned
    bool refit = false;   ///< a second round of least squares on the best of them
};

/// Rates every partition for each job's block, and fills that many `guesses` of its shortlist.
void predict_partitions(Tile& tile, Jobs jobs, unsigned guesses);

/// Encodes each job with one or two `subsets`, in the mode that suits its lines, and keeps the
/// result where it beats the block's best.
void try_lines(Tile& tile, Jobs jobs, unsigned subsets, const Depth& depth);

/// Writes the encodings of the first blocks of `tile`, as many as fit `blocks`.
void pack(const Tile& tile, std::span<std::uint8_t> blocks);

} // namespace galley::bc6h

// What the stages of the BC7 encoder hand to each other. bc7_encode.cpp tells how they fit.
#pragma once

#include "processors/texture/blocks/bc7_format.h"
#include "processors/texture/blocks/job_queue.h"

#include <bit>
#include <cstddef>

namespace galley::bc7 {

using block_lanes::Job;
using block_lanes::Jobs;
using block_lanes::never;

/// A way to encode a block that has a kernel of its own: a mode, with mode 4 counted once for each
/// value of its selection bit. The first eight equal their mode's number.
enum class Layout : std::uint8_t {
    mode0,
    mode1,
    mode2,
    mode3,
    mode4_fine_scalar,
    mode5,
    mode6,
    mode7,
    mode4_fine_color,
};
inline constexpr unsigned layout_count = 9;

/// A choice is a layout above a variant, which is a partition or a rotation. It fills the low bits
/// of two kinds of word. The rest of a guess is a predicted squared error, as a float: guesses sort
/// as integers, so one `min` finds both the lowest error and the choice that gives it. The rest of
/// a job is the number of a block in its tile.
inline constexpr unsigned variant_bits = 6;
inline constexpr unsigned choice_bits = 10;
inline constexpr std::int32_t variant_mask = (1 << variant_bits) - 1;
inline constexpr std::int32_t choice_mask = (1 << choice_bits) - 1;
using Guess = std::int32_t;

/// Fills a shortlist that has run out of choices.
inline constexpr Guess no_guess = std::bit_cast<Guess>(never) & ~choice_mask;

/// The blocks that are encoded together: enough to fill the lanes of every layout's kernel, and
/// few enough to stay in the second-level cache.
struct Tile {
    static constexpr std::size_t capacity = 1024;
    static constexpr std::size_t max_guesses = 12;
    template <class T>
    using PerBlock = std::array<T, capacity>;

    alignas(64) PerBlock<std::array<std::uint32_t, block_pixels>> pixels;
    std::array<PerBlock<Guess>, max_guesses> shortlist; ///< the most promising first
    std::array<PerBlock<float>, 2> split_hope; ///< about the least error of 2 and of 3 subsets
    PerBlock<float> evenness;       ///< inner spread over scatter: about 2, but 0 for two colours
    PerBlock<float> error;          ///< of the best encoding so far, exact
    PerBlock<Job> winner;           ///< the job that made that encoding
    PerBlock<std::uint8_t*> output; ///< where it lies
};

/// How widely to look for choices.
struct Breadth {
    unsigned guesses;                   ///< the length of a block's shortlist
    std::array<unsigned, 2> partitions; ///< how many are rated, of two and of three subsets
    unsigned finalists;                 ///< how many of those each mode may put on the shortlist
};

inline constexpr unsigned max_starts = 10;

/// How hard to fit a line.
struct Depth {
    unsigned starts = 0; ///< first placings of the indices, up to `max_starts`
    bool refit = false;  ///< a second round of least squares on the best of them
    bool nudge = false;  ///< a search of the endpoints' neighbours
};

/// Starts the shortlists with the choices of one subset, and sets `split_hope` and `evenness`.
/// `jobs` must be the tile's blocks in order.
void predict_whole(Tile& tile, Jobs jobs, const Breadth& breadth);

/// Adds the choices of two or three `subsets` to the shortlists.
void predict_split(Tile& tile, Jobs jobs, unsigned subsets, const Breadth& breadth);

/// Encodes each job, all of one `layout`, and keeps the result where it beats the block's best.
void try_layout(Tile& tile, Jobs jobs, Layout layout, const Depth& depth);

/// Highway's name for the instruction set that the stages run on.
const char* target_name();

} // namespace galley::bc7

// The BC7 encoder: predict, regroup, encode.
//
// A block can be encoded in 285 ways (mode, partition, rotation), and predicting the error of one
// costs a small part of trying it. A block in each SIMD lane makes both cheap, but only
// while all lanes want the same mode, which neighbours seldom do. So a tile of blocks goes through
// stages, and is regrouped before each so that its lanes are full of blocks that need just that:
//
// 1. Blocks of one colour are written at once, and never reach a tile.
// 2. Each block gets a shortlist of choices, by predicted error (bc7_predict.cpp). Partitions are
//    rated only for the blocks that may gain from one.
// 3. Each block's first choice is encoded (bc7_trial.cpp), which gives its true error.
// 4. Later choices are tried where their prediction comes near the best true error so far.
// 5. At the best quality, the winner is fitted again, more thoroughly.
//
// The qualities differ only in the numbers of a `Plan`. What happens to a block depends on nothing
// but its own pixels: its tile and its lane decide only when.
#include "processors/texture/blocks/bc7.h"

#include "processors/texture/blocks/bc7_stages.h"

#include <algorithm>
#include <cassert>
#include <memory>
#include <utility>

namespace galley {
namespace bc7 {
namespace {

using JobQueue = block_lanes::JobQueue<Tile::capacity>;

/// A stage is skipped for a block where what it expects, times its margin, is no better than what
/// the block has. So a lower margin means more work.
struct Plan {
    Breadth breadth;
    std::array<float, 2> split_margins; ///< for rating two and three subsets
    float retry_margin;                 ///< for trying a later choice
    /// Below this evenness, the margin shrinks: a few colours often fit far better than predicted.
    float even_enough;
    Depth trial;
    Depth polish; ///< with no starts, there is none
};

/// By `EncodeQuality`.
constexpr std::array<Plan, 3> plans = {{
    {.breadth = {.guesses = 1, .partitions = {32, 16}, .finalists = 1},
     .split_margins = {1.25f, 1.6f},
     .retry_margin = 1,
     .even_enough = 1,
     .trial = {.starts = 1}},
    {.breadth = {.guesses = 3, .partitions = {64, 64}, .finalists = 1},
     .split_margins = {0.42f, 0.5f},
     .retry_margin = 0.9f,
     .even_enough = 1.1f,
     .trial = {.starts = 3}},
    {.breadth = {.guesses = Tile::max_guesses, .partitions = {64, 64}, .finalists = 4},
     .split_margins = {0.05f, 0.15f},
     .retry_margin = 0.45f,
     .even_enough = 2.5f,
     .trial = {.starts = 4},
     .polish = {.starts = max_starts, .refit = true, .nudge = true}},
}};

using BlockPixels = std::array<std::uint32_t, block_pixels>;

/// For a block that overhangs the image.
void copy_edge_block(const PixelRows& image, std::size_t left, std::size_t top,
                     BlockPixels& pixels) {
    for (unsigned i = 0; i < block_pixels; ++i) {
        const std::size_t x = std::min<std::size_t>(left + i % 4, image.width - 1);
        const std::size_t y = std::min<std::size_t>(top + i / 4, image.height - 1);
        pixels[i] = load<std::uint32_t>(&image.pixels[y * image.stride + 4 * x]);
    }
}

void copy_block(const PixelRows& image, std::size_t left, std::size_t top, BlockPixels& pixels) {
    if (left + 4 > image.width || top + 4 > image.height) {
        copy_edge_block(image, left, top, pixels);
        return;
    }
    const std::size_t stride = image.stride;
    const std::uint8_t* corner = &image.pixels[top * stride + 4 * left];
    for (std::size_t y = 0; y < 4; ++y) std::memcpy(&pixels[4 * y], corner + y * stride, 16);
}

bool is_solid(const BlockPixels& pixels) {
    std::uint32_t differences = 0;
    for (const std::uint32_t pixel : pixels) differences |= pixel ^ pixels[0];
    return differences == 0;
}

/// Mode 5 holds any one colour exactly. Its alpha has eight bits. Its colour has seven, and the
/// values that they miss lie a third of the way to the next code: at index 1.
void encode_solid(std::uint32_t pixel, std::uint8_t* block) {
    std::uint64_t low = 1u << 5;
    for (unsigned c = 0; c < 3; ++c) {
        const unsigned value = (pixel >> (8 * c)) & 255;
        const unsigned from = value >> 1;
        const unsigned to = from + value - widen(from, 7);
        low |= std::uint64_t{from | to << 7} << (8 + 14 * c);
    }
    const std::uint64_t alpha = pixel >> 24;
    constexpr std::uint64_t all_index_one = 0x2aaa'aaab;
    store(block, low | alpha << 50 | alpha << 58);
    store(block + 8, alpha >> 6 | all_index_one << 2);
}

class TileEncoder {
public:
    explicit TileEncoder(const Plan& plan) : plan_(plan) {}

    /// The block at `left`, `top` will be in `output` after the next `flush`.
    void add(const PixelRows& image, std::size_t left, std::size_t top, std::uint8_t* output) {
        BlockPixels& pixels = tile_.pixels[count_];
        copy_block(image, left, top, pixels);
        if (is_solid(pixels)) {
            encode_solid(pixels[0], output);
            return;
        }
        tile_.output[count_] = output;
        tile_.error[count_] = never;
        if (++count_ == Tile::capacity) flush();
    }

    void flush() {
        predict();
        for (unsigned rank = 0; rank < plan_.breadth.guesses; ++rank) try_guesses(rank);
        if (plan_.polish.starts != 0) polish();
        count_ = 0;
    }

private:
    static Job job_for(std::size_t block, Guess guess = 0) {
        return static_cast<Job>(block << choice_bits) | (guess & choice_mask);
    }

    void predict() {
        JobQueue& queue = queues_[0];
        for (std::size_t block = 0; block < count_; ++block) queue.push_if(true, job_for(block));
        predict_whole(tile_, queue.take(), plan_.breadth);

        for (unsigned i = 0; i < 2; ++i) {
            for (std::size_t block = 0; block < count_; ++block) {
                const float hope = tile_.split_hope[i][block] * plan_.split_margins[i];
                queue.push_if(hope < std::bit_cast<float>(tile_.shortlist[0][block]),
                              job_for(block));
            }
            predict_split(tile_, queue.take(), 2 + i, plan_.breadth);
        }
    }

    void try_guesses(unsigned rank) {
        const float scale = 1 / plan_.even_enough;
        for (std::size_t block = 0; block < count_; ++block) {
            const Guess guess = tile_.shortlist[rank][block];
            const float evenness = std::clamp(tile_.evenness[block] * scale, 0.05f, 1.0f);
            const float hope = std::bit_cast<float>(guess) * plan_.retry_margin * evenness;
            enqueue_if(hope < tile_.error[block], job_for(block, guess));
        }
        run_queues(plan_.trial);
    }

    void polish() {
        for (std::size_t block = 0; block < count_; ++block) {
            enqueue_if(tile_.error[block] > 0, tile_.winner[block]);
        }
        run_queues(plan_.polish);
    }

    void enqueue_if(bool wanted, Job job) {
        queues_[static_cast<std::size_t>(job & choice_mask) >> variant_bits].push_if(wanted, job);
    }

    void run_queues(const Depth& depth) {
        for (unsigned layout = 0; layout < layout_count; ++layout) {
            try_layout(tile_, queues_[layout].take(), static_cast<Layout>(layout), depth);
        }
    }

    Tile tile_;
    std::array<JobQueue, layout_count> queues_;
    Plan plan_;
    std::size_t count_ = 0;
};

} // namespace
} // namespace bc7

void encode_bc7(const PixelRows& image, EncodeQuality quality, std::span<std::uint8_t> blocks) {
    assert(blocks.size() >= bc7_size(image.width, image.height));
    const auto encoder = std::make_unique<bc7::TileEncoder>(bc7::plans[std::size_t(quality)]);
    std::uint8_t* output = blocks.data();
    for (std::size_t top = 0; top < image.height; top += 4) {
        for (std::size_t left = 0; left < image.width; left += 4, output += bc7_block_bytes) {
            encoder->add(image, left, top, output);
        }
    }
    encoder->flush();
}

std::string_view bc7_instruction_set() {
    return bc7::target_name();
}

} // namespace galley

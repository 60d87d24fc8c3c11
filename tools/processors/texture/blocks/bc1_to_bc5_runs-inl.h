// How the encoders of BC1 to BC5 walk an image: a run of neighbouring blocks at a time, straight
// from its rows into lanes. Under the rules of lanes-inl.h, every target gives equal bytes.
#if defined(GALLEY_BC1_TO_BC5_RUNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_BC1_TO_BC5_RUNS_INL_H
#undef GALLEY_BC1_TO_BC5_RUNS_INL_H
#else
#define GALLEY_BC1_TO_BC5_RUNS_INL_H
#endif

#include "processors/texture/blocks/blocks.h"
#include "processors/texture/blocks/lanes-inl.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cassert>

HWY_BEFORE_NAMESPACE();
namespace galley::bc1_to_bc5::HWY_NAMESPACE {

using namespace block_lanes::HWY_NAMESPACE;
namespace hn = hwy::HWY_NAMESPACE;

/// A plane of pixels holds this many bits of fraction. With more, sums of products would overflow.
inline constexpr int fraction_bits = 5;
inline constexpr int unit = 1 << fraction_bits;

/// Eight bytes of a block, as two words.
using Part = std::array<Int, 2>;

/// `lanes` blocks that lie side by side.
struct Run {
    const std::uint8_t* corner;
    std::size_t stride;
};

enum class Channels { red_green, blue_alpha };

/// Two channels, a byte each. Lane `4 * j + i` gets block `i * lanes / 4 + j`, because
/// shuffles are cheap only within 128 bits.
template <Channels Which>
HWY_INLINE Plane load_channels(const Run& run) {
    Plane plane;
    for (unsigned row = 0; row < 2; ++row) {
        std::array<Word, 4> v;
        for (unsigned i = 0; i < 4; ++i) {
            const auto load_line = [&](unsigned y) HWY_ATTR {
                constexpr hn::Repartition<std::uint8_t, decltype(pair_tag)> byte_tag;
                const std::uint8_t* from = run.corner + y * run.stride + i * sizeof(Word);
                return hn::BitCast(pair_tag, hn::LoadU(byte_tag, from));
            };
            const Pair upper = load_line(row);
            const Pair lower = load_line(row + 2);
            v[i] = hn::BitCast(word_tag, Which == Channels::red_green
                                             ? hn::InterleaveEven(pair_tag, upper, lower)
                                             : hn::InterleaveOdd(pair_tag, upper, lower));
        }
        for (unsigned round = 0; round < 2; ++round) {
            v = {hn::InterleaveLower(word_tag, v[0], v[2]),
                 hn::InterleaveUpper(word_tag, v[0], v[2]),
                 hn::InterleaveLower(word_tag, v[1], v[3]),
                 hn::InterleaveUpper(word_tag, v[1], v[3])};
        }
        for (unsigned x = 0; x < 4; ++x) plane[4 * row + x] = hn::BitCast(pair_tag, v[x]);
    }
    return plane;
}

/// The first or the second of the two channels in `bytes`, in `unit`s.
template <unsigned Index>
HWY_INLINE Plane channel_of(const Plane& bytes) {
    Plane plane;
    for (unsigned i = 0; i < pairs; ++i) {
        const Pair moved = Index == 0 ? hn::ShiftLeft<fraction_bits>(bytes[i])
                                      : hn::ShiftRight<8 - fraction_bits>(bytes[i]);
        plane[i] = moved & both(255 * unit);
    }
    return plane;
}

/// Undoes the order of `load_channels`.
HWY_INLINE Int in_block_order(Int words) {
    if constexpr (lanes == 4) return words;
    const Int block = hn::Iota(int_tag, 0);
    const Int lane = hn::ShiftLeft<2>(block & ints(lanes / 4 - 1)) |
                     hn::ShiftRight<std::countr_zero(lanes / 4)>(block);
    return hn::TableLookupLanes(words, hn::IndicesFromVec(int_tag, lane));
}

template <std::size_t Parts>
HWY_INLINE void store_blocks(const std::array<Part, Parts>& parts, std::uint8_t* output) {
    std::array<std::int32_t, 2 * Parts * lanes> words;
    const auto word = [&](unsigned i) HWY_ATTR { return in_block_order(parts[i / 2][i % 2]); };
    if constexpr (Parts == 1) {
        hn::StoreInterleaved2(word(0), word(1), int_tag, words.data());
    } else {
        hn::StoreInterleaved4(word(0), word(1), word(2), word(3), int_tag, words.data());
    }
    store(output, words);
}

/// Room for a run that overhangs the image.
class EdgeRun {
public:
    /// Repeats the image's last column and row.
    HWY_NOINLINE Run fill(const PixelRows& image, std::size_t left, std::size_t top) {
        const std::size_t inside = std::min(stride, 4 * (image.width - left));
        for (std::size_t y = 0; y < 4; ++y) {
            const std::size_t row = std::min<std::size_t>(top + y, image.height - 1);
            std::uint8_t* to = &pixels_[y * stride];
            std::memcpy(to, &image.pixels[row * image.stride + 4 * left], inside);
            for (std::size_t at = inside; at < stride; at += 4)
                std::memcpy(to + at, to + inside - 4, 4);
        }
        return {pixels_.data(), stride};
    }

private:
    static constexpr std::size_t stride = 16 * lanes;
    std::array<std::uint8_t, 4 * stride> pixels_;
};

/// The CPU's own prefetching starts anew in each of the four rows, too late for the fast encoders.
HWY_INLINE void prefetch_below(const Run& run) {
    for (std::size_t y = 4; y < 8; ++y) {
        for (std::size_t x = 0; x < 16 * lanes; x += 64)
            hwy::Prefetch(run.corner + y * run.stride + x);
    }
}

/// `encode` turns a `Run` into an array of the `Part`s of its blocks.
template <class Encode>
HWY_INLINE void encode_runs(const PixelRows& image, std::span<std::uint8_t> blocks, Encode encode) {
    constexpr std::size_t block_bytes = sizeof(encode(Run())) / lanes;
    assert(blocks.size() >= block_bytes * ((image.width + 3) / 4) * ((image.height + 3) / 4));
    std::uint8_t* output = blocks.data();
    EdgeRun edge;
    std::array<std::uint8_t, block_bytes * lanes> edge_blocks;
    for (std::size_t top = 0; top < image.height; top += 4) {
        for (std::size_t left = 0; left < image.width; left += 4 * lanes) {
            const bool whole = left + 4 * lanes <= image.width && top + 4 <= image.height;
            const Run run = whole ? Run{&image.pixels[top * image.stride + 4 * left], image.stride}
                                  : edge.fill(image, left, top);
            if (whole && top + 8 <= image.height) prefetch_below(run);
            store_blocks(encode(run), whole ? output : edge_blocks.data());
            const std::size_t size = std::min(lanes, (image.width - left + 3) / 4) * block_bytes;
            if (!whole) std::memcpy(output, edge_blocks.data(), size);
            output += size;
        }
    }
}

} // namespace galley::bc1_to_bc5::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

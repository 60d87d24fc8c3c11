// Packs an encoding into 128 bits. Each mode has a function of its own, made from its layout.
#include "processors/texture/blocks/bc6h_stages.h"

#include <galley/core/bytes.h>

#include <utility>

namespace galley::bc6h {
namespace {

using Words = std::array<std::uint64_t, 2>;
using Fields = std::array<std::array<std::uint32_t, 3>, 4>; // by endpoint and channel

/// For each partition, ones in the 3-bit indices of its second subset.
constexpr auto second_indices = [] {
    std::array<std::uint64_t, partition_count> masks = {};
    for (unsigned partition = 0; partition < partition_count; ++partition) {
        for (unsigned i = 0; i < block_pixels; ++i) {
            masks[partition] |= std::uint64_t{7} * bc7::two_subsets[partition].subset_of(i)
                                << (3 * i);
        }
    }
    return masks;
}();

std::uint64_t without_bit(std::uint64_t word, unsigned bit) {
    const std::uint64_t below = (std::uint64_t{1} << bit) - 1;
    return (word & below) | ((word >> 1) & ~below);
}

/// Bits of a field beyond those that its pieces take are left behind.
template <Piece P>
void put(const Fields& fields, Words& words) {
    const std::uint64_t bits = (fields[P.endpoint][P.channel] >> P.lowest) & ((1u << P.bits) - 1);
    words[P.position / 64] |= bits << (P.position % 64);
    if constexpr (P.position < 64 && P.position + P.bits > 64)
        words[1] |= bits >> (64 - P.position);
}

template <std::size_t M>
void pack_mode(const Encoding& encoding, unsigned partition, std::uint8_t* block) {
    constexpr const Mode& mode = modes[M];
    constexpr unsigned bits = index_bits(mode.subsets);
    std::uint64_t indices = encoding.indices[0] | std::uint64_t{encoding.indices[1]} << (8 * bits);
    Words words = {mode.number, 0};
    std::array<int, 2> turns = {0, 0};
    if constexpr (mode.subsets == 2) {
        // Reverses the second line if its anchor's index is in the upper half.
        const unsigned top_bit = 3 * bc7::two_subsets[partition].anchors[1] + 2u;
        const std::uint64_t reverse = (indices >> top_bit) & 1;
        indices = without_bit(indices ^ (second_indices[partition] * reverse), top_bit);
        turns[1] = 16 * static_cast<int>(reverse);
        words[1] = std::uint64_t{partition} << (indices_start(2) - partition_bits - 64);
    }
    words[1] |= without_bit(indices, bits - 1) << (indices_start(mode.subsets) - 64);

    Fields fields;
    for (unsigned s = 0; s < mode.subsets; ++s) {
        for (unsigned c = 0; c < 3; ++c) {
            const std::uint32_t base = mode.has_deltas() ? encoding.ends[0][c] : 0;
            const std::uint32_t ends = std::rotr(encoding.ends[s][c], turns[s]);
            fields[2 * s][c] = s == 0 ? ends : ends - base;
            fields[2 * s + 1][c] = (ends >> 16) - base;
        }
    }
    [&]<std::size_t... I>(std::index_sequence<I...>) {
        (put<modes[M].pieces()[I]>(fields, words), ...);
    }(std::make_index_sequence<mode.pieces().size()>());
    store(block, words[0]);
    store(block + 8, words[1]);
}

constexpr auto packers = []<std::size_t... M>(std::index_sequence<M...>) {
    return std::array{&pack_mode<M>...};
}(std::make_index_sequence<modes.size()>());

} // namespace

void pack(const Tile& tile, std::span<std::uint8_t> blocks) {
    for (std::size_t i = 0; i < blocks.size() / sizeof(Words); ++i) {
        packers[tile.mode[i]](tile.encoding[i], tile.partition[i], &blocks[i * sizeof(Words)]);
    }
}

} // namespace galley::bc6h

// The BC6H format, as the Khronos specification of BPTC gives it.
//
// It is BC7 for halves (bc7_format.h), and shares its partitions and weights: a block has one line
// through colour space with 4-bit indices, or two lines with 3-bit indices and one of the first 32
// partitions. The lines run through the halves' bits, read as integers, which is nearly a
// logarithmic space. Most modes store the first endpoint whole, as a base, and the others as short
// signed differences from it: the closer the endpoints lie, the finer a mode can hold them.
// From the lowest bit up:
//
//   mode | endpoints, in pieces that each mode shuffles in its own way | partition | indices
#pragma once

#include "processors/texture/blocks/bc7_format.h"

#include <algorithm>
#include <span>

namespace galley::bc6h {

inline constexpr unsigned partition_bits = 5;
inline constexpr unsigned partition_count = 1 << partition_bits;

constexpr unsigned index_bits(unsigned subsets) {
    return subsets == 1 ? 4 : 3;
}

constexpr int last_index(unsigned subsets) {
    return (1 << index_bits(subsets)) - 1;
}

/// The bit of a block at which the indices start. Anchors store one bit less.
constexpr unsigned indices_start(unsigned subsets) {
    return 128 - (block_pixels * index_bits(subsets) - subsets);
}

/// Neighbouring bits of one channel of one endpoint.
struct Piece {
    std::uint8_t endpoint;
    std::uint8_t channel;
    std::uint8_t lowest; ///< its first bit in the channel
    std::uint8_t bits;
    std::uint8_t position; ///< its first bit in the block
};

class Mode {
public:
    unsigned number;                      ///< the block's lowest bits
    unsigned number_bits;                 ///< two or five
    unsigned subsets = 1;                 ///< each has two endpoints
    unsigned bits = 0;                    ///< of a channel of an endpoint
    std::array<unsigned, 3> other_bits{}; ///< stored for each channel of all but the first

    /// `layout` lists the pieces in the block's order. "g2:0-3" is bits 0 to 3 of the green of
    /// endpoint 2. Bits are numbered in hexadecimal. The widths follow from the pieces.
    consteval Mode(unsigned mode_number, std::string_view layout)
        : number(mode_number), number_bits(mode_number < 2 ? 2 : 5) {
        const auto digit = [](char c) { return std::uint8_t(c < 'a' ? c - '0' : c - 'a' + 10); };
        auto position = static_cast<std::uint8_t>(number_bits);
        while (!layout.empty()) {
            const std::string_view word = layout.substr(0, layout.find(' '));
            layout.remove_prefix(std::min(word.size() + 1, layout.size()));
            const Piece piece = {.endpoint = digit(word[1]),
                                 .channel = std::uint8_t(std::string_view("rgb").find(word[0])),
                                 .lowest = digit(word[3]),
                                 .bits = std::uint8_t(digit(word.back()) - digit(word[3]) + 1),
                                 .position = position};
            pieces_[piece_count_++] = piece;
            position += piece.bits;
            if (piece.endpoint == 0 && piece.channel == 0) bits += piece.bits;
            if (piece.endpoint == 1) other_bits[piece.channel] += piece.bits;
            if (piece.endpoint == 2) subsets = 2;
        }
    }

    [[nodiscard]] constexpr std::span<const Piece> pieces() const {
        return {pieces_.data(), piece_count_};
    }

    /// Whether the other endpoints are stored as differences from the first.
    [[nodiscard]] constexpr bool has_deltas() const { return other_bits[0] < bits; }

private:
    std::array<Piece, 24> pieces_{};
    std::size_t piece_count_ = 0;
};

/// Those of one subset, then those of two, each from the finest to the coarsest.
inline constexpr std::array<Mode, 14> modes = {{
    {15, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:f r0:e r0:d r0:c r0:b r0:a "
         "g1:0-3 g0:f g0:e g0:d g0:c g0:b g0:a b1:0-3 b0:f b0:e b0:d b0:c b0:b b0:a"},
    {11, "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:b r0:a g1:0-7 g0:b g0:a b1:0-7 b0:b b0:a"},
    {7, "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:a g1:0-8 g0:a b1:0-8 b0:a"},
    {3, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},

    {2, "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:a g2:0-3 g1:0-3 g0:a b3:0 g3:0-3 "
        "b1:0-3 b0:a b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {6, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:a g3:4 g2:0-3 g1:0-4 g0:a g3:0-3 "
        "b1:0-3 b0:a b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
    {10, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:a b2:4 g2:0-3 g1:0-3 g0:a b3:0 g3:0-3 "
         "b1:0-4 b0:a b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4 b3:3"},
    {0, "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 "
        "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {14, "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 "
         "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {18, "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 "
         "b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5"},
    {22, "r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 "
         "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {26, "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 "
         "g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {1, "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 "
        "r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {30, "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 "
         "r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
}};

/// Where the modes of two subsets start in `modes`.
inline constexpr unsigned first_split_mode = 4;

} // namespace galley::bc6h

#include "processors/texture/blocks/bc6h.h"

#include "processors/texture/blocks/bc6h_format.h"
#include "processors/texture/blocks/decode_blocks.h"

#include <cstdlib>

namespace galley {
namespace bc6h {
namespace {

using Pixels = std::array<std::array<Half, 4>, block_pixels>;
using Endpoints = std::array<std::array<int, 3>, 4>; // two for each subset

/// A field of at most 16 bits.
unsigned field(const std::uint8_t* block, unsigned position, unsigned bits) {
    const unsigned byte = std::min(position / 8, 12u);
    return (load<std::uint32_t>(block + byte) >> (position - 8 * byte)) & ((1u << bits) - 1);
}

int low_bits(int value, unsigned bits, bool is_signed) {
    const int sign = is_signed ? 1 << (bits - 1) : 0;
    return ((value & ((1 << bits) - 1)) ^ sign) - sign;
}

/// To 16 bits. A code stands for the middle of its interval, but the outermost reach the limits.
int widen(int code, unsigned bits, bool is_signed) {
    if (bits == 16 || code == 0) return code;
    const int last = (1 << (is_signed ? bits - 1 : bits)) - 1;
    const int limit = is_signed ? 0x7fff : 0xffff;
    const int magnitude = std::abs(code) >= last ? limit : (2 * std::abs(code) + 1) << (15 - bits);
    return code < 0 ? -magnitude : magnitude;
}

/// Scales 16 bits to the finite halves.
Half narrow(int value, bool is_signed) {
    const int magnitude = (std::abs(value) * 31) >> (is_signed ? 5 : 6);
    return static_cast<Half>(value < 0 ? magnitude | half_sign : magnitude);
}

Endpoints read_endpoints(const std::uint8_t* block, const Mode& mode, bool is_signed) {
    Endpoints stored = {};
    for (const Piece& piece : mode.pieces()) {
        stored[piece.endpoint][piece.channel] |=
            static_cast<int>(field(block, piece.position, piece.bits) << piece.lowest);
    }
    Endpoints endpoints = {};
    for (unsigned e = 0; e < 2 * mode.subsets; ++e) {
        for (unsigned c = 0; c < 3; ++c) {
            int code = stored[e][c];
            if (e != 0 && mode.has_deltas()) {
                code = stored[0][c] + low_bits(code, mode.other_bits[c], true);
            }
            endpoints[e][c] = widen(low_bits(code, mode.bits, is_signed), mode.bits, is_signed);
        }
    }
    return endpoints;
}

Pixels decode_block(const std::uint8_t* block, bool is_signed) {
    Pixels pixels;
    pixels.fill({0, 0, 0, half_one});
    const auto mode = std::ranges::find_if(
        modes, [&](const Mode& m) { return field(block, 0, m.number_bits) == m.number; });
    if (mode == modes.end()) return pixels;

    const Endpoints endpoints = read_endpoints(block, *mode, is_signed);
    const unsigned bits = index_bits(mode->subsets);
    unsigned position = indices_start(mode->subsets);
    const bc7::Partition& partition =
        bc7::partition_of(mode->subsets, field(block, position - partition_bits, partition_bits));
    for (unsigned i = 0; i < block_pixels; ++i) {
        const unsigned subset = partition.subset_of(i);
        const unsigned stored_bits = partition.anchors[subset] == i ? bits - 1 : bits;
        const auto weight =
            static_cast<int>(bc7::index_weight(field(block, position, stored_bits), bits));
        position += stored_bits;
        for (unsigned c = 0; c < 3; ++c) {
            const int from = endpoints[2 * subset][c];
            const int to = endpoints[2 * subset + 1][c];
            pixels[i][c] = narrow((from * (64 - weight) + to * weight + 32) >> 6, is_signed);
        }
    }
    return pixels;
}

} // namespace
} // namespace bc6h

void decode_bc6h(Bytes blocks, std::uint32_t width, std::uint32_t height, std::span<Half> rgba,
                 Bc6hRange range) {
    const auto decode = [&](const std::uint8_t* block) {
        return bc6h::decode_block(block, range == Bc6hRange::signed_halves);
    };
    decode_blocks(decode, bc6h_block_bytes, blocks, width, height, rgba);
}

} // namespace galley

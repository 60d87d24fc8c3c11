#include "processors/texture/blocks/bc7.h"

#include "processors/texture/blocks/bc7_format.h"
#include "processors/texture/blocks/decode_blocks.h"

#include <algorithm>

namespace galley {
namespace bc7 {
namespace {

using Color = std::array<std::uint8_t, 4>;
using Pixels = std::array<Color, block_pixels>;
using Endpoints = std::array<std::array<unsigned, 4>, 6>; // two for each subset
using Weights = std::array<unsigned, block_pixels>;

/// Takes fields off the low end of a block.
class FieldReader {
public:
    explicit FieldReader(const std::uint8_t* block)
        : low_(load<std::uint64_t>(block)), high_(load<std::uint64_t>(block + 8)) {}

    unsigned take(unsigned bits) {
        if (bits == 0) return 0;
        const auto field = static_cast<unsigned>(low_) & ((1u << bits) - 1);
        low_ = (low_ >> bits) | (high_ << (64 - bits));
        high_ >>= bits;
        return field;
    }

private:
    std::uint64_t low_;
    std::uint64_t high_;
};

Endpoints read_endpoints(FieldReader& fields, const Mode& mode) {
    const std::array bits = {mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits};
    const unsigned count = 2 * mode.subsets;
    Endpoints endpoints = {};
    for (unsigned c = 0; c < 4; ++c) {
        for (unsigned e = 0; e < count; ++e) endpoints[e][c] = fields.take(bits[c]);
    }
    const unsigned p_width = mode.p_bits == PBits::none ? 0 : 1;
    unsigned p_bit = 0;
    for (unsigned e = 0; e < count; ++e) {
        if (mode.p_bits == PBits::per_endpoint || e % 2 == 0) p_bit = fields.take(p_width);
        for (unsigned c = 0; c < 4; ++c) {
            unsigned& value = endpoints[e][c];
            value = bits[c] == 0 ? 255 : widen((value << p_width) | p_bit, bits[c] + p_width);
        }
    }
    return endpoints;
}

Weights read_weights(FieldReader& fields, const Partition& partition, unsigned index_bits) {
    Weights weights;
    for (unsigned i = 0; i < block_pixels; ++i) {
        const bool is_anchor = partition.anchors[partition.subset_of(i)] == i;
        weights[i] = index_weight(fields.take(index_bits - (is_anchor ? 1 : 0)), index_bits);
    }
    return weights;
}

Pixels decode_block(const std::uint8_t* block) {
    if (block[0] == 0) return {};
    const auto number = static_cast<unsigned>(std::countr_zero(block[0]));
    const Mode& mode = modes[number];

    FieldReader fields(block);
    fields.take(number + 1);
    const Partition& partition = partition_of(mode.subsets, fields.take(mode.partition_bits));
    const unsigned rotation = fields.take(mode.rotation_bits);
    const unsigned selection = fields.take(mode.selection_bits);
    const Endpoints endpoints = read_endpoints(fields, mode);
    Weights color_weights = read_weights(fields, partition, mode.index_bits);
    Weights alpha_weights = color_weights;
    if (mode.second_index_bits != 0) {
        alpha_weights = read_weights(fields, partition, mode.second_index_bits);
    }
    if (selection != 0) std::swap(color_weights, alpha_weights);

    Pixels pixels;
    for (unsigned i = 0; i < block_pixels; ++i) {
        const unsigned e = 2 * partition.subset_of(i);
        for (unsigned c = 0; c < 4; ++c) {
            const unsigned weight = c == 3 ? alpha_weights[i] : color_weights[i];
            const unsigned value = interpolate(endpoints[e][c], endpoints[e + 1][c], weight);
            pixels[i][c] = static_cast<std::uint8_t>(value);
        }
        if (rotation != 0) std::swap(pixels[i][3], pixels[i][rotation - 1]);
    }
    return pixels;
}

} // namespace
} // namespace bc7

void decode_bc7(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba) {
    decode_blocks(bc7::decode_block, bc7_block_bytes, blocks, width, height, rgba);
}

} // namespace galley

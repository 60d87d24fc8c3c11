// A plain BC6H encoder: one line, along the diagonal of the block's bounding box.
#include "processors/texture/blocks/bc6h.h"

#include "processors/texture/blocks/bc6h_format.h"

namespace galley {
namespace {

using Color = std::array<std::int64_t, 3>;

void encode_block(const std::array<Color, 16>& pixels, std::uint8_t* block) {
    Color from = pixels[0];
    Color to = pixels[0];
    for (const Color& pixel : pixels) {
        for (unsigned c = 0; c < 3; ++c) {
            from[c] = std::min(from[c], pixel[c]);
            to[c] = std::max(to[c], pixel[c]);
        }
    }
    const auto index_of = [&](const Color& pixel) {
        std::int64_t along = 0;
        std::int64_t length = 1;
        for (unsigned c = 0; c < 3; ++c) {
            along += (pixel[c] - from[c]) * (to[c] - from[c]);
            length += (to[c] - from[c]) * (to[c] - from[c]);
        }
        return static_cast<std::uint64_t>((15 * along + length / 2) / length);
    };
    if (index_of(pixels[0]) > 7) std::swap(from, to);

    const bool is_solid = from == to;
    const bc6h::Mode& mode = bc6h::modes[is_solid ? 0 : 3];
    std::array<std::uint64_t, 2> words = {mode.number, 0};
    for (const bc6h::Piece& piece : mode.pieces()) {
        if (is_solid && piece.endpoint == 1) continue;
        const std::int64_t value = (piece.endpoint == 0 ? from : to)[piece.channel];
        const auto code = static_cast<std::uint64_t>((64 * value + 32) / 31 >> (16 - mode.bits));
        for (unsigned i = 0; i < piece.bits; ++i) {
            const unsigned at = piece.position + i;
            words[at / 64] |= ((code >> (piece.lowest + i)) & 1) << (at % 64);
        }
    }
    words[1] |= std::min<std::uint64_t>(index_of(pixels[0]), 7) << 1;
    for (unsigned i = 1; i < 16; ++i) words[1] |= index_of(pixels[i]) << (4 * i);
    store(block, words);
}

} // namespace

void encode_bc6h(const HalfRows& image, EncodeQuality /*quality*/, std::span<std::uint8_t> blocks) {
    std::uint8_t* output = blocks.data();
    for (std::size_t top = 0; top < image.height; top += 4) {
        for (std::size_t left = 0; left < image.width; left += 4, output += bc6h_block_bytes) {
            std::array<Color, 16> pixels;
            for (unsigned i = 0; i < 16; ++i) {
                const std::size_t x = std::min<std::size_t>(left + i % 4, image.width - 1);
                const std::size_t y = std::min<std::size_t>(top + i / 4, image.height - 1);
                for (unsigned c = 0; c < 3; ++c) {
                    const Half half = image.pixels[y * image.stride + 4 * x + c];
                    pixels[i][c] = half > half_infinity ? 0 : std::min(half, half_max);
                }
            }
            encode_block(pixels, output);
        }
    }
}

} // namespace galley

// Plain encoders for BC1, BC3, BC4 and BC5: the endpoints are the pixels that lie farthest apart.
#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc4.h"

#include <algorithm>
#include <array>

namespace galley {
namespace {

using Color = std::array<std::uint8_t, 4>;
using Pixels = std::array<Color, 16>;

int distance(const Color& a, const Color& b) {
    int sum = 0;
    for (unsigned c = 0; c < 3; ++c) sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

std::uint64_t rgb565(const Color& color) {
    return (color[0] * 31u + 127) / 255 << 11 | (color[1] * 63u + 127) / 255 << 5 |
           (color[2] * 31u + 127) / 255;
}

std::uint64_t color_part(const Pixels& pixels, bool cutout) {
    const auto is_hole = [&](const Color& color) { return cutout && color[3] < 128; };
    const bool holes = std::ranges::any_of(pixels, is_hole);
    std::array<std::uint64_t, 2> ends = {};
    int widest = -1;
    for (const Color& a : pixels) {
        for (const Color& b : pixels) {
            if (is_hole(a) || is_hole(b) || distance(a, b) <= widest) continue;
            widest = distance(a, b);
            ends = {rgb565(a), rgb565(b)};
        }
    }
    if ((ends[0] > ends[1]) == holes) std::swap(ends[0], ends[1]);
    std::uint64_t part = ends[0] | ends[1] << 16;

    std::array<std::uint8_t, 8> probe;
    store(probe.data(), part | std::uint64_t{0b11'10'01'00} << 32);
    std::array<Color, 4> palette;
    decode_bc1(probe, 4, 1, {palette[0].data(), sizeof palette});
    for (unsigned i = 0; i < 16; ++i) {
        std::uint64_t best = 0;
        for (unsigned index = 1; index < (ends[0] > ends[1] ? 4u : 3u); ++index) {
            if (distance(pixels[i], palette[index]) < distance(pixels[i], palette[best]))
                best = index;
        }
        part |= (is_hole(pixels[i]) ? 3 : best) << (32 + 2 * i);
    }
    return part;
}

std::uint64_t channel_part(const Pixels& pixels, unsigned c) {
    const auto [least, most] =
        std::ranges::minmax(pixels, {}, [c](const Color& p) { return p[c]; });
    const unsigned range = std::max(1u, unsigned{most[c]} - least[c]);
    constexpr std::array<std::uint64_t, 8> index_of_step = {0, 2, 3, 4, 5, 6, 7, 1};
    std::uint64_t part = most[c] | std::uint64_t{least[c]} << 8;
    for (unsigned i = 0; i < 16; ++i) {
        part |= index_of_step[(7u * (most[c] - pixels[i][c]) + range / 2) / range] << (16 + 3 * i);
    }
    return part;
}

template <class Encode>
void encode(const PixelRows& image, std::span<std::uint8_t> blocks, Encode encode_block) {
    std::uint8_t* output = blocks.data();
    for (std::size_t top = 0; top < image.height; top += 4) {
        for (std::size_t left = 0; left < image.width; left += 4) {
            Pixels pixels;
            for (unsigned i = 0; i < 16; ++i) {
                const std::size_t x = std::min<std::size_t>(left + i % 4, image.width - 1);
                const std::size_t y = std::min<std::size_t>(top + i / 4, image.height - 1);
                pixels[i] = load<Color>(&image.pixels[y * image.stride + 4 * x]);
            }
            const auto block = encode_block(pixels);
            store(output, block);
            output += sizeof block;
        }
    }
}

} // namespace

void encode_bc1(const PixelRows& image, EncodeQuality, std::span<std::uint8_t> blocks) {
    encode(image, blocks, [](const Pixels& p) { return color_part(p, false); });
}

void encode_bc1_cutout(const PixelRows& image, EncodeQuality, std::span<std::uint8_t> blocks) {
    encode(image, blocks, [](const Pixels& p) { return color_part(p, true); });
}

void encode_bc3(const PixelRows& image, EncodeQuality, std::span<std::uint8_t> blocks) {
    encode(image, blocks,
           [](const Pixels& p) { return std::array{channel_part(p, 3), color_part(p, false)}; });
}

void encode_bc4(const PixelRows& image, EncodeQuality, std::span<std::uint8_t> blocks) {
    encode(image, blocks, [](const Pixels& p) { return channel_part(p, 0); });
}

void encode_bc5(const PixelRows& image, EncodeQuality, std::span<std::uint8_t> blocks) {
    encode(image, blocks,
           [](const Pixels& p) { return std::array{channel_part(p, 0), channel_part(p, 1)}; });
}

} // namespace galley

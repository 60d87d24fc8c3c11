// Every block in mode 5, with the two pixels that lie furthest apart as its colour line.
#include "processors/texture/blocks/bc7.h"

#include "processors/texture/blocks/bc7_format.h"

#include <algorithm>

namespace galley {
namespace {

using Color = std::array<int, 4>;
using Pixels = std::array<Color, 16>;

struct Line {
    std::array<Color, 2> codes = {};
    std::array<unsigned, 16> indices = {};
};

int distance(const Color& a, const Color& b, unsigned first, unsigned end) {
    int sum = 0;
    for (unsigned c = first; c < end; ++c) sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

Color point_on(const Line& line, unsigned index, unsigned bits) {
    Color color;
    for (unsigned c = 0; c < 4; ++c) {
        color[c] = int(bc7::interpolate(bc7::widen(unsigned(line.codes[0][c]), bits),
                                        bc7::widen(unsigned(line.codes[1][c]), bits),
                                        bc7::index_weight(index, 2)));
    }
    return color;
}

Line fit_line(const Pixels& pixels, unsigned first, unsigned end, unsigned bits) {
    std::array<Color, 2> ends = {pixels[0], pixels[0]};
    for (const Color& a : pixels) {
        for (const Color& b : pixels) {
            if (distance(a, b, first, end) > distance(ends[0], ends[1], first, end)) ends = {a, b};
        }
    }
    Line line;
    for (unsigned c = first; c < end; ++c) {
        for (unsigned e = 0; e < 2; ++e) line.codes[e][c] = ends[e][c] >> (8 - bits);
        // Seven bits miss half the values; a third of the way to a neighbour reaches them.
        const int miss = ends[0][c] - point_on(line, 1, bits)[c];
        if (ends[0] == ends[1] && miss != 0) line.codes[1][c] += miss;
    }
    for (unsigned i = 0; i < 16; ++i) {
        for (unsigned index = 1; index < 4; ++index) {
            if (distance(pixels[i], point_on(line, index, bits), first, end) <
                distance(pixels[i], point_on(line, line.indices[i], bits), first, end)) {
                line.indices[i] = index;
            }
        }
    }
    if (line.indices[0] >= 2) {
        std::swap(line.codes[0], line.codes[1]);
        for (unsigned& index : line.indices) index = 3 - index;
    }
    return line;
}

void encode_block(const Pixels& pixels, std::uint8_t* block) {
    const std::array lines = {fit_line(pixels, 0, 3, 7), fit_line(pixels, 3, 4, 8)};
    std::memset(block, 0, bc7_block_bytes);
    unsigned at = 0;
    const auto put = [&](unsigned field, unsigned bits) {
        for (unsigned bit = 0; bit < bits; ++bit, ++at) {
            block[at / 8] |= static_cast<std::uint8_t>(((field >> bit) & 1) << (at % 8));
        }
    };
    put(1u << 5, 8);
    for (unsigned c = 0; c < 4; ++c) {
        for (const Color& codes : lines[c / 3].codes) put(unsigned(codes[c]), 7 + c / 3);
    }
    for (const Line& line : lines) {
        for (unsigned i = 0; i < 16; ++i) put(line.indices[i], i == 0 ? 1 : 2);
    }
}

} // namespace

void encode_bc7(const PixelRows& image, EncodeQuality, std::span<std::uint8_t> blocks) {
    std::uint8_t* block = blocks.data();
    for (std::uint32_t top = 0; top < image.height; top += 4) {
        for (std::uint32_t left = 0; left < image.width; left += 4, block += bc7_block_bytes) {
            Pixels pixels;
            for (unsigned i = 0; i < 16; ++i) {
                const std::size_t x = std::min(left + i % 4, image.width - 1);
                const std::size_t y = std::min(top + i / 4, image.height - 1);
                std::copy_n(&image.pixels[y * image.stride + 4 * x], 4, pixels[i].begin());
            }
            encode_block(pixels, block);
        }
    }
}

} // namespace galley

// The decoders of BC1 to BC5, whose blocks are all made of the same few eight-byte parts.
#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc4.h"
#include "processors/texture/blocks/decode_blocks.h"

#include <algorithm>
#include <array>

namespace galley {
namespace {

using Color = std::array<std::uint8_t, 4>;
using Pixels = std::array<Color, 16>;
using Levels = std::array<std::uint8_t, 8>;

constexpr std::size_t part_bytes = 8;
constexpr unsigned red = 0;
constexpr unsigned green = 1;
constexpr unsigned alpha = 3;
constexpr Color opaque_black = {0, 0, 0, 255};

/// `step` of `steps` along the way from `from` to `to`, rounded down.
std::uint8_t mix(unsigned from, unsigned to, unsigned step, unsigned steps) {
    return static_cast<std::uint8_t>((from * (steps - step) + to * step) / steps);
}

Color mix(const Color& from, const Color& to, unsigned step, unsigned steps) {
    Color mixed;
    for (unsigned c = 0; c < 4; ++c) mixed[c] = mix(from[c], to[c], step, steps);
    return mixed;
}

Color color_of(unsigned rgb565) {
    const auto widen = [](unsigned code, unsigned bits) {
        return static_cast<std::uint8_t>(code << (8 - bits) | code >> (2 * bits - 8));
    };
    return {widen(rgb565 >> 11, 5), widen(rgb565 >> 5 & 63, 6), widen(rgb565 & 31, 5), 255};
}

/// What the last index means in a colour part whose first endpoint is not the greater.
enum class LastIndex { transparent, black, interpolated };

Pixels read_colors(const std::uint8_t* part, LastIndex last) {
    const auto first = load<std::uint16_t>(part);
    const auto second = load<std::uint16_t>(part + 2);
    std::array<Color, 4> palette = {color_of(first), color_of(second)};
    if (first > second || last == LastIndex::interpolated) {
        palette[2] = mix(palette[0], palette[1], 1, 3);
        palette[3] = mix(palette[0], palette[1], 2, 3);
    } else {
        palette[2] = mix(palette[0], palette[1], 1, 2);
        if (last == LastIndex::black) palette[3] = opaque_black;
    }
    const auto indices = load<std::uint32_t>(part + 4);
    Pixels pixels;
    for (unsigned i = 0; i < 16; ++i) pixels[i] = palette[indices >> (2 * i) & 3];
    return pixels;
}

Levels levels_between(std::uint8_t first, std::uint8_t second, bool eight) {
    Levels levels = {first, second, 0, 0, 0, 0, 0, 255};
    if (eight) {
        for (unsigned step = 1; step < 7; ++step) levels[step + 1] = mix(first, second, step, 7);
    } else {
        for (unsigned step = 1; step < 5; ++step) levels[step + 1] = mix(first, second, step, 5);
    }
    return levels;
}

Levels unsigned_levels(const std::uint8_t* part) {
    return levels_between(part[0], part[1], part[0] > part[1]);
}

Levels signed_levels(const std::uint8_t* part) {
    // Both -128 and -127 mean -1.
    const auto shifted = [](std::int8_t value) {
        return static_cast<std::uint8_t>(((std::max<int>(value, -127) + 127) * 255 + 127) / 254);
    };
    const auto first = load<std::int8_t>(part);
    const auto second = load<std::int8_t>(part + 1);
    return levels_between(shifted(first), shifted(second), first > second);
}

void read_channel(const std::uint8_t* part, const Levels& levels, unsigned channel,
                  Pixels& pixels) {
    const std::uint64_t indices = load<std::uint64_t>(part) >> 16;
    for (unsigned i = 0; i < 16; ++i) pixels[i][channel] = levels[indices >> (3 * i) & 7];
}

template <LastIndex Last>
Pixels read_bc1(const std::uint8_t* block) {
    return read_colors(block, Last);
}

Pixels read_bc2(const std::uint8_t* block) {
    Pixels pixels = read_colors(block + part_bytes, LastIndex::interpolated);
    const auto nibbles = load<std::uint64_t>(block);
    for (unsigned i = 0; i < 16; ++i) {
        pixels[i][alpha] = static_cast<std::uint8_t>((nibbles >> (4 * i) & 15) * 17);
    }
    return pixels;
}

Pixels read_bc3(const std::uint8_t* block) {
    Pixels pixels = read_colors(block + part_bytes, LastIndex::interpolated);
    read_channel(block, unsigned_levels(block), alpha, pixels);
    return pixels;
}

template <auto LevelsOf>
Pixels read_bc4(const std::uint8_t* block) {
    Pixels pixels;
    pixels.fill(opaque_black);
    read_channel(block, LevelsOf(block), red, pixels);
    return pixels;
}

template <auto LevelsOf>
Pixels read_bc5(const std::uint8_t* block) {
    Pixels pixels = read_bc4<LevelsOf>(block);
    read_channel(block + part_bytes, LevelsOf(block + part_bytes), green, pixels);
    return pixels;
}

} // namespace

void decode_bc1(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc1<LastIndex::transparent>, bc1_block_bytes, blocks, width, height, rgba);
}

void decode_bc1_opaque(Bytes blocks, std::uint32_t width, std::uint32_t height,
                       std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc1<LastIndex::black>, bc1_block_bytes, blocks, width, height, rgba);
}

void decode_bc2(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc2, bc3_block_bytes, blocks, width, height, rgba);
}

void decode_bc3(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc3, bc3_block_bytes, blocks, width, height, rgba);
}

void decode_bc4(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc4<unsigned_levels>, bc4_block_bytes, blocks, width, height, rgba);
}

void decode_bc5(Bytes blocks, std::uint32_t width, std::uint32_t height,
                std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc5<unsigned_levels>, bc5_block_bytes, blocks, width, height, rgba);
}

void decode_bc4_signed(Bytes blocks, std::uint32_t width, std::uint32_t height,
                       std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc4<signed_levels>, bc4_block_bytes, blocks, width, height, rgba);
}

void decode_bc5_signed(Bytes blocks, std::uint32_t width, std::uint32_t height,
                       std::span<std::uint8_t> rgba) {
    decode_blocks(read_bc5<signed_levels>, bc5_block_bytes, blocks, width, height, rgba);
}

} // namespace galley

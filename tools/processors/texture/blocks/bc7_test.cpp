#include "processors/texture/blocks/bc7.h"

#include "processors/texture/blocks/bc7_format.h"
#include "processors/texture/blocks/blocks_test.h"
#include "support/scratch_folder.h"

#include <galley/core/hash.h>
#include <galley/core/text.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

namespace galley {
namespace {

Buffer encode(const PixelRows& image, EncodeQuality quality) {
    Buffer blocks(bc7_size(image.width, image.height));
    encode_bc7(image, quality, blocks);
    return blocks;
}

Buffer decode(Bytes blocks, std::uint32_t width, std::uint32_t height) {
    Buffer rgba(std::size_t{4} * width * height);
    decode_bc7(blocks, width, height, rgba);
    return rgba;
}

Buffer round_trip(const Picture& picture, EncodeQuality quality) {
    return decode(encode(picture.view(), quality), picture.width, picture.height);
}

double psnr(Bytes a, Bytes b) {
    double error = 0;
    for (std::size_t i = 0; i < a.size(); ++i) error += (a[i] - b[i]) * (a[i] - b[i]);
    return 10 * std::log10(255.0 * 255.0 * static_cast<double>(a.size()) / error);
}

/// Paints a block with one to three gradients in the shape of a partition, at a random contrast and
/// with noise. Only the engine's raw numbers are used, as those are the same in every library.
void paint_block(Picture& picture, std::uint32_t left, std::uint32_t top, bool opaque,
                 std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % unsigned(limit)); };
    const auto subsets = static_cast<unsigned>(1 + below(3));
    const bc7::Partition& shape = bc7::partition_of(subsets, static_cast<unsigned>(below(64)));
    const int contrast = 2 << below(9); // the highest ones clip to 0 and 255
    const int noise = 1 << below(4);
    const unsigned loose_channel = static_cast<unsigned>(below(12));

    std::array<int, 16> positions;
    for (int& position : positions) position = below(65);
    for (unsigned c = 0; c < 4; ++c) {
        const int base = below(256) - contrast / 2;
        std::array<int, 6> ends;
        for (int& end : ends) end = base + below(contrast);
        for (unsigned i = 0; i < 16; ++i) {
            const int t = c == loose_channel ? below(65) : positions[i];
            const unsigned e = 2 * shape.subset_of(i);
            const int value = (ends[e] * (64 - t) + ends[e + 1] * t) / 64 + below(noise);
            picture.at(left + i % 4, top + i / 4)[c] =
                static_cast<std::uint8_t>(opaque && c == 3 ? 255 : std::clamp(value, 0, 255));
        }
    }
}

/// Blocks of every kind. Two in three are opaque.
Picture varied_picture(std::uint32_t width, std::uint32_t height) {
    std::mt19937 random(7);
    Picture picture = {width, height};
    for (std::uint32_t top = 0; top < height; top += 4) {
        for (std::uint32_t left = 0; left < width; left += 4) {
            paint_block(picture, left, top, random() % 3 != 0, random);
        }
    }
    return picture;
}

Buffer decode_with_pillow(Bytes blocks, std::uint32_t width, std::uint32_t height) {
    const ScratchFolder folder;
    folder.write("blocks", blocks);
    folder.write("decode.py", R"(
import pathlib, sys
from PIL import Image
here = pathlib.Path(__file__).parent
size = int(sys.argv[1]), int(sys.argv[2])
image = Image.frombytes("RGBA", size, (here / "blocks").read_bytes(), "bcn", 7)
(here / "pixels").write_bytes(image.tobytes())
)");
    const std::string command =
        concat("\"" GALLEY_PYTHON "\" \"", folder.path("decode.py"), "\" ", width, " ", height);
    // NOLINTNEXTLINE(bugprone-command-processor): the command is made of our own paths
    EXPECT_EQ(std::system(command.c_str()), 0) << command;
    return to_buffer(bytes_of(folder.read("pixels")));
}

TEST(Bc7Decoder, AgreesWithPillowOnRandomBlocksOfEveryMode) {
    // 2048 blocks a mode meet every partition, and the size leaves blocks that overhang.
    constexpr std::uint32_t width = 510;
    constexpr std::uint32_t height = 509;
    std::mt19937 random(1);
    Buffer blocks(bc7_size(width, height));
    for (std::uint8_t& byte : blocks) byte = static_cast<std::uint8_t>(random());
    for (std::size_t i = 0; i < blocks.size() / bc7_block_bytes; ++i) {
        std::uint8_t& first = blocks[i * bc7_block_bytes];
        first = static_cast<std::uint8_t>((first | 1) << (i % 8));
    }
    EXPECT_TRUE(decode(blocks, width, height) == decode_with_pillow(blocks, width, height));
}

TEST(Bc7Decoder, GivesTransparentBlackForTheReservedMode) {
    Buffer block(bc7_block_bytes, 0xff);
    block[0] = 0;
    Buffer rgba(64, 0xff);
    decode_bc7(block, 4, 4, rgba);
    EXPECT_EQ(rgba, Buffer(64, 0));
}

TEST(Bc7Encoder, UsesEveryModeAndGainsWithEachQuality) {
    const Picture picture = varied_picture(192, 192);
    constexpr std::array floors = {33.5, 35.1, 35.6};
    double previous = 0;
    for (const EncodeQuality quality : qualities) {
        const Buffer blocks = encode(picture.view(), quality);
        std::set<int> modes;
        for (std::size_t at = 0; at < blocks.size(); at += bc7_block_bytes) {
            modes.insert(std::countr_zero(blocks[at]));
        }
        EXPECT_EQ(modes, (std::set{0, 1, 2, 3, 4, 5, 6, 7}));

        const double reached = psnr(picture.rgba, decode(blocks, picture.width, picture.height));
        EXPECT_GT(reached, floors[std::size_t(quality)]);
        EXPECT_GT(reached, previous);
        previous = reached;
    }
}

TEST(Bc7Encoder, GivesTheSameBytesOnEveryInstructionSet) {
    // A change of these is a change of every cooked texture: make it on purpose.
    const std::array golden = {
        "546c3e508743674faec36b58481a24ef14921e573e9cc9559445b5089cfcbd89",
        "ac437328af2a195ac0d4b3a0f19915a0965b81703de184faad8e84cb378c91d8",
        "e1194f139ade89261be0f31750c250e0c8be8fb5be38b5496f64f8a385c8bc59",
    };
    const Picture picture = varied_picture(192, 192);
    on_every_instruction_set([&] {
        for (const EncodeQuality quality : qualities) {
            EXPECT_EQ(sha256(encode(picture.view(), quality)).hex(), golden[std::size_t(quality)]);
        }
    });
}

TEST(Bc7Encoder, EncodesABlockAloneAsItDoesAmongOthers) {
    const Picture picture = varied_picture(160, 112); // more than one tile
    const PixelRows whole = picture.view();
    for (const EncodeQuality quality : qualities) {
        const Buffer together = encode(whole, quality);
        for (std::size_t i = 0; i < together.size() / bc7_block_bytes; i += 7) {
            const std::size_t corner = 4 * (i / 40) * whole.stride + 16 * (i % 40);
            const Buffer alone =
                encode({whole.pixels.subspan(corner), 4, 4, whole.stride}, quality);
            ASSERT_EQ(alone, to_buffer(Bytes(together).subspan(i * bc7_block_bytes, alone.size())))
                << "block " << i;
        }
        Buffer strips = encode(whole.rows(0, 12), quality);
        const Buffer rest = encode(whole.rows(12, 100), quality);
        strips.insert(strips.end(), rest.begin(), rest.end());
        EXPECT_TRUE(strips == together);
    }
}

TEST(Bc7Encoder, RepeatsTheLastColumnAndRowOfAnOddSize) {
    Picture source = varied_picture(12, 12);
    for (std::uint32_t size = 0; size < 9 * 9; ++size) {
        Picture odd = {1 + size % 9, 1 + size / 9};
        Picture padded = {(odd.width + 3) / 4 * 4, (odd.height + 3) / 4 * 4};
        for (std::uint32_t y = 0; y < padded.height; ++y) {
            for (std::uint32_t x = 0; x < padded.width; ++x) {
                const std::uint32_t column = std::min(x, odd.width - 1);
                const std::uint32_t row = std::min(y, odd.height - 1);
                std::copy_n(source.at(column, row), 4, odd.at(column, row));
                std::copy_n(source.at(column, row), 4, padded.at(x, y));
            }
        }
        EXPECT_EQ(encode(odd.view(), EncodeQuality::fast),
                  encode(padded.view(), EncodeQuality::fast))
            << odd.width << "x" << odd.height;
    }
}

TEST(Bc7Encoder, WritesNothingForAnEmptyImage) {
    Buffer blocks(bc7_block_bytes, 0xaa);
    encode_bc7({{}, 0, 8, 0}, EncodeQuality::best, blocks);
    encode_bc7({{}, 8, 0, 32}, EncodeQuality::best, blocks);
    EXPECT_EQ(blocks, Buffer(bc7_block_bytes, 0xaa));
}

TEST(Bc7Encoder, KeepsOpaqueBlocksOpaqueAndClearOnesClear) {
    Picture picture = varied_picture(256, 256);
    for (const int alpha : {255, 0}) {
        for (std::size_t at = 3; at < picture.rgba.size(); at += 4) {
            picture.rgba[at] = static_cast<std::uint8_t>(alpha);
        }
        for (const EncodeQuality quality : qualities) {
            const Buffer decoded = round_trip(picture, quality);
            for (std::size_t at = 3; at < decoded.size(); at += 4) {
                ASSERT_EQ(decoded[at], alpha) << at;
            }
        }
    }
}

TEST(Bc7Encoder, KeepsSolidBlocksExact) {
    Picture picture = {4 * 256, 4};
    for (std::size_t i = 0; i < picture.rgba.size(); ++i) {
        const std::size_t block = i / 16 % 256;
        const std::size_t channel = i % 4;
        // An odd factor takes each channel through all 256 values, in an order of its own.
        picture.rgba[i] = static_cast<std::uint8_t>(block * (2 * channel + 1) + 85 * channel);
    }
    for (const EncodeQuality quality : qualities) {
        EXPECT_TRUE(round_trip(picture, quality) == picture.rgba);
    }
}

TEST(Bc7Encoder, KeepsBlackAndWhitePatternsExact) {
    // The widest range there is: a sum or product that overflowed 16 bits would show here.
    for (const bool opaque : {true, false}) {
        Picture picture = {4 * 1024, 4};
        for (std::size_t i = 0; i < picture.rgba.size(); ++i) {
            const std::size_t x = i / 4 % picture.width;
            const std::size_t y = i / 4 / picture.width;
            const std::size_t pattern = x / 4 < 16 ? 1u << (x / 4) : x / 4 * 40503;
            const bool white = ((pattern >> (4 * y + x % 4)) & 1) != 0 || (opaque && i % 4 == 3);
            picture.rgba[i] = white ? 255 : 0;
        }
        for (const EncodeQuality quality : qualities) {
            EXPECT_TRUE(round_trip(picture, quality) == picture.rgba)
                << "opaque " << opaque << ", quality " << int(quality);
        }
    }
}

} // namespace
} // namespace galley

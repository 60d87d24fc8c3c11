#include "processors/texture/blocks/bc6h.h"

#include "processors/texture/blocks/bc6h_format.h"
#include "processors/texture/blocks/blocks_test.h"
#include "support/scratch_folder.h"

#include <galley/core/hash.h>
#include <galley/core/text.h>

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

namespace galley {
namespace {

using Halves = std::vector<Half>;

/// Most pictures here are one block wide, so that a block is this many halves in a row.
constexpr std::size_t block_halves = 64;

Buffer encode(const HalfRows& image, EncodeQuality quality) {
    Buffer blocks(bc6h_size(image.width, image.height));
    encode_bc6h(image, quality, blocks);
    return blocks;
}

Buffer encode(std::span<const Half> column, EncodeQuality quality) {
    return encode({column, 4, static_cast<std::uint32_t>(column.size() / 16), 16}, quality);
}

Halves decode(Bytes blocks, Bc6hRange range = Bc6hRange::unsigned_halves) {
    Halves column(blocks.size() / bc6h_block_bytes * block_halves);
    decode_bc6h(blocks, 4, static_cast<std::uint32_t>(column.size() / 16), column, range);
    return column;
}

/// Opaque, with the other channels from `value(block, pixel, channel)`.
template <class Value>
Halves paint(unsigned blocks, Value value) {
    Halves column(blocks * block_halves, half_one);
    for (unsigned i = 0; i < column.size(); ++i) {
        if (i % 4 != 3) column[i] = static_cast<Half>(value(i / 64, i / 4 % 16, i % 4));
    }
    return column;
}

/// One or two gradients in the shape of a partition, with noise. The highest contrasts clip at both
/// ends. Only the engine's raw numbers are used, as those are the same in every library.
Halves varied_blocks(unsigned count) {
    std::mt19937 random(6);
    const auto below = [&](int limit) { return static_cast<int>(random() % unsigned(limit)); };
    Halves column(count * block_halves, half_one);
    for (std::size_t at = 0; at < column.size(); at += block_halves) {
        const auto subsets = static_cast<unsigned>(1 + below(2));
        const bc7::Partition& shape = bc7::partition_of(subsets, static_cast<unsigned>(below(40)));
        const int contrast = 2 << below(16);
        const int noise = 1 + (contrast >> (3 + below(8)));
        std::array<int, 16> positions;
        for (int& position : positions) position = below(65);
        for (unsigned c = 0; c < 3; ++c) {
            const int base = below(half_max) - contrast / 2;
            std::array<int, 4> ends;
            for (int& end : ends) end = base + below(contrast);
            for (unsigned i = 0; i < 16; ++i) {
                const int* line = &ends[2 * shape.subset_of(i)];
                const int value = line[0] + (line[1] - line[0]) * positions[i] / 64 + below(noise);
                column[at + 4 * i + c] = static_cast<Half>(std::clamp<int>(value, 0, half_max));
            }
        }
    }
    return column;
}

/// The mean of the blocks' own, so that a smooth block counts as much as a wild one.
double psnr(const Halves& a, const Halves& b) {
    double total = 0;
    for (std::size_t at = 0; at < a.size(); at += block_halves) {
        double error = 1;
        for (std::size_t i = at; i < at + block_halves; ++i) error += std::pow(a[i] - b[i], 2);
        total += 10 * std::log10(48.0 * half_max * half_max / error);
    }
    return total * block_halves / static_cast<double>(a.size());
}

/// 512 blocks for each value of the lowest five bits: every mode, and the reserved ones. Some have
/// few ones and some few zeros, to meet the outermost codes.
Buffer random_blocks() {
    std::mt19937 random(1);
    Buffer blocks(32 * 512 * bc6h_block_bytes);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::size_t block = i / bc6h_block_bytes;
        auto bits = random();
        if (block % 3 == 1) bits &= (bits >> 8) & (bits >> 16);
        if (block % 3 == 2) bits |= (bits >> 8) | (bits >> 16);
        if (i % bc6h_block_bytes == 0) bits = bits << 5 | block % 32;
        blocks[i] = static_cast<std::uint8_t>(bits);
    }
    return blocks;
}

TEST(Bc6hDecoder, AgreesWithMesaOnRandomBlocksOfEveryMode) {
    // The hashes of the halves that Mesa 22.3's software decoder gives.
    const Buffer blocks = random_blocks();
    const auto hash = [&](Bc6hRange range) {
        const Halves halves = decode(blocks, range);
        return sha256(bytes_of(std::span(halves))).hex();
    };
    EXPECT_EQ(hash(Bc6hRange::unsigned_halves),
              "0e10e22ec3148f0e60e314ebbfcb257a06205a80ca24bc9f054151bbb452e10f");
    EXPECT_EQ(hash(Bc6hRange::signed_halves),
              "736adb37643d4f55a437fe9c0a6a404fbdf25b1b0376a7d6bdd50308f1e5d875");
}

TEST(Bc6hDecoder, AgreesWithPillowToEightBits) {
    constexpr std::uint32_t width = 510; // so blocks overhang
    constexpr std::uint32_t height = 509;
    const Buffer blocks = random_blocks();
    const ScratchFolder folder;
    folder.write("blocks", blocks);
    folder.write("decode.py", R"(
import pathlib
from PIL import Image
here = pathlib.Path(__file__).parent
image = Image.frombytes("RGB", (510, 509), (here / "blocks").read_bytes(), "bcn", 6, "BC6H")
(here / "pixels").write_bytes(image.tobytes())
)");
    const std::string command = concat("\"" GALLEY_PYTHON "\" \"", folder.path("decode.py"), "\"");
    // NOLINTNEXTLINE(bugprone-command-processor): the command is made of our own paths
    ASSERT_EQ(std::system(command.c_str()), 0) << command;
    const Buffer theirs = to_buffer(bytes_of(folder.read("pixels")));
    ASSERT_EQ(theirs.size(), 3 * width * height);

    Halves ours(4 * width * height);
    decode_bc6h(blocks, width, height, ours);
    for (std::size_t i = 0; i < theirs.size(); ++i) {
        const float value = std::min(from_half(ours[i / 3 * 4 + i % 3]), 1.0f);
        ASSERT_NEAR(255 * value, theirs[i], 1.25) << i; // Pillow rounds down
    }
}

TEST(Bc6hEncoder, UsesEveryModeAndGainsWithEachQuality) {
    const Halves picture = varied_blocks(4096);
    constexpr std::array floors = {70.9, 71.6, 72.0};
    double previous = 0;
    for (const EncodeQuality quality : qualities) {
        const Buffer blocks = encode(picture, quality);
        const double reached = psnr(picture, decode(blocks));
        EXPECT_GT(reached, floors[std::size_t(quality)]);
        EXPECT_GT(reached, std::exchange(previous, reached));

        std::set<int> modes;
        for (std::size_t at = 0; at < blocks.size(); at += bc6h_block_bytes) {
            modes.insert(blocks[at] & ((blocks[at] & 2) == 0 ? 3 : 31));
        }
        EXPECT_EQ(modes, (std::set{0, 1, 2, 3, 6, 7, 10, 11, 14, 15, 18, 22, 26, 30}));
    }
}

TEST(Bc6hEncoder, GivesTheSameBytesOnEveryInstructionSet) {
    // A change of these is a change of every cooked HDR texture: make it on purpose.
    const std::array golden = {
        "26fb019a514c43569b79a8da4ae8c6b0b7a3f5ff293e35931605e7c853e1af1b",
        "ff6751e1fc8aaf5f2f766681ff5fbc20460f6ff98dc142b5178bfc9860c90013",
        "0d029ec3711d01274100d045b0dccb9c5d28b6e2737eaf4af5a099f914ae1d3f",
    };
    const Halves picture = varied_blocks(4096);
    on_every_instruction_set([&] {
        for (std::size_t i = 0; i < qualities.size(); ++i) {
            EXPECT_EQ(sha256(encode(picture, qualities[i])).hex(), golden[i]);
        }
    });
}

TEST(Bc6hEncoder, EncodesABlockAloneAsItDoesAmongOthers) {
    const Halves picture = varied_blocks(1100); // more than two tiles
    for (const EncodeQuality quality : qualities) {
        const Buffer together = encode(picture, quality);
        for (std::size_t i = 0; i < 1100; i += 3) {
            const Buffer alone =
                encode(std::span(picture).subspan(i * block_halves, block_halves), quality);
            ASSERT_EQ(alone, to_buffer(Bytes(together).subspan(i * alone.size(), alone.size())))
                << i;
        }
    }
}

TEST(Bc6hEncoder, RepeatsTheLastColumnAndRowOfAnyPartOfAnImage) {
    const Halves source = varied_blocks(9); // as 12x12 pixels
    for (std::uint32_t size = 0; size < 10 * 10; ++size) {
        const HalfRows part = HalfRows{source, size % 10, 12, 48}.rows(1, size / 10);
        const std::uint32_t width = (part.width + 3) / 4 * 4;
        const std::uint32_t height = (part.height + 3) / 4 * 4;
        Halves padded;
        for (std::uint32_t i = 0; i < 4 * width * height; ++i) {
            const std::uint32_t x = std::min(i / 4 % width, part.width - 1);
            const std::uint32_t y = std::min(i / 4 / width, part.height - 1);
            padded.push_back(part.pixels[y * part.stride + 4 * x + i % 4]);
        }
        EXPECT_EQ(encode(part, EncodeQuality::fast),
                  encode({padded, width, height, 4 * width}, EncodeQuality::fast))
            << part.width << "x" << part.height;
    }
}

TEST(Bc6hEncoder, KeepsEverySolidBlockExact) {
    // The factors have no divisor in common with the count, so each channel meets every value.
    const Halves picture = paint(half_max + 1, [](unsigned block, unsigned, unsigned c) {
        return block * (2 * c + 1) % (half_max + 1);
    });
    for (const EncodeQuality quality : qualities) {
        EXPECT_TRUE(decode(encode(picture, quality)) == picture);
    }
}

TEST(Bc6hEncoder, StoresWhatTheFormatLacksAsZeroOrTheLargestHalf) {
    const auto beyond = [](unsigned block, unsigned pixel, unsigned) {
        return pixel % 5 == 0 ? half_infinity + 16 * block + pixel : half_one;
    };
    Halves picture = paint(33 * 64, beyond); // infinity, NaNs, and the negative halves
    for (std::size_t i = 3; i < picture.size(); i += 4) picture[i] = static_cast<Half>(i); // alpha
    const Halves replaced = paint(33 * 64, [&](unsigned block, unsigned pixel, unsigned c) {
        const float value = from_half(static_cast<Half>(beyond(block, pixel, c)));
        return value > 0 ? to_half(value) : 0;
    });
    EXPECT_TRUE(encode(picture, EncodeQuality::fast) == encode(replaced, EncodeQuality::fast));
}

TEST(Bc6hEncoder, KeepsAChannelOfZerosBlack) {
    const Halves varied = varied_blocks(3072);
    const Halves picture = paint(3072, [&](unsigned block, unsigned pixel, unsigned c) {
        return c == block % 3 ? 0 : varied[block * block_halves + 4 * pixel + c];
    });
    for (const EncodeQuality quality : qualities) {
        const Halves decoded = decode(encode(picture, quality));
        for (std::size_t i = 0; i < picture.size(); i += 4) {
            ASSERT_EQ(decoded[i + i / block_halves % 3], 0) << i;
        }
    }
}

/// Whether a pixel is set in one of 1024 patterns: single pixels, single holes, and then any.
bool is_lit(unsigned block, unsigned pixel) {
    const unsigned n = block % 1024;
    const unsigned pattern = n < 16 ? 1u << n : n < 32 ? ~(1u << (n - 16)) : n * 40503;
    return ((pattern >> pixel) & 1) != 0;
}

TEST(Bc6hEncoder, KeepsTheLargestHalfBesideBlackExact) {
    const Halves picture = paint(1024, [](unsigned block, unsigned pixel, unsigned) {
        return is_lit(block, pixel) ? half_max : 0;
    });
    for (const EncodeQuality quality : qualities) {
        EXPECT_TRUE(decode(encode(picture, quality)) == picture);
    }
}

TEST(Bc6hEncoder, KeepsASunAndItsSkyApartWhateverTheShapeOfTheEdge) {
    const std::array<std::array<float, 3>, 2> suns = {{{65504, 60000, 41000}, {40, 21, 9}}};
    const std::array<std::array<float, 3>, 2> skies = {{{0.002f, 0.004f, 0.011f}, {0, 0, 0}}};
    const Halves picture = paint(4096, [&](unsigned block, unsigned pixel, unsigned c) {
        return to_half(is_lit(block, pixel) ? suns[block / 2048][c] : skies[block / 1024 % 2][c]);
    });
    for (const EncodeQuality quality : qualities) {
        const Halves decoded = decode(encode(picture, quality));
        for (std::size_t i = 0; i < picture.size(); ++i) {
            const float value = from_half(picture[i]);
            ASSERT_NEAR(from_half(decoded[i]), value, 0.03 * value) << i; // black stays black
        }
    }
}

/// The lowest and highest value of one channel of a block.
std::pair<int, int> range_of(const Half* channel) {
    std::pair<int, int> range = {*channel, *channel};
    for (std::size_t i = 4; i < block_halves; i += 4) {
        if (channel[i] < range.first) range.first = channel[i];
        if (channel[i] > range.second) range.second = channel[i];
    }
    return range;
}

TEST(Bc6hEncoder, NeverRings) {
    // After the gradients come blocks of three unrelated colours, which no line fits.
    Halves picture = varied_blocks(2048);
    std::mt19937 random(2);
    Halves colors(2048 * 9);
    for (Half& value : colors) value = static_cast<Half>(random() % (half_max + 1));
    const Halves clashes = paint(2048, [&](unsigned block, unsigned pixel, unsigned c) {
        return colors[9 * block + 3 * ((block * 40503 >> pixel) % 3) + c] >> (block % 8);
    });
    picture.insert(picture.end(), clashes.begin(), clashes.end());

    for (const EncodeQuality quality : qualities) {
        const Halves decoded = decode(encode(picture, quality));
        for (std::size_t channel = 0; channel < picture.size() / 16; ++channel) {
            const std::size_t first = channel / 4 * block_halves + channel % 4;
            const auto [low, high] = range_of(&picture[first]);
            const auto [decoded_low, decoded_high] = range_of(&decoded[first]);
            ASSERT_TRUE(decoded_low >= low - 512 && decoded_high <= high + 512) << channel;
        }
    }
}

} // namespace
} // namespace galley

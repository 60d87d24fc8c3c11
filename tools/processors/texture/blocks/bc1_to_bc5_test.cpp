#include "processors/texture/blocks/bc1.h"
#include "processors/texture/blocks/bc4.h"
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

using Pixel = std::array<int, 4>;

struct Format {
    std::string_view name;
    std::size_t (*size)(std::uint32_t, std::uint32_t);
    decltype(&encode_bc1) encoder;
    decltype(&decode_bc1) decoder;
    std::size_t channels; ///< the first so many are kept

    [[nodiscard]] Buffer encode(const PixelRows& image, EncodeQuality quality) const {
        Buffer blocks(size(image.width, image.height));
        encoder(image, quality, blocks);
        return blocks;
    }

    [[nodiscard]] Picture decode(Bytes blocks, std::uint32_t width, std::uint32_t height) const {
        Picture picture = {width, height};
        decoder(blocks, width, height, picture.rgba);
        return picture;
    }

    [[nodiscard]] Picture round_trip(const Picture& picture, EncodeQuality quality) const {
        return decode(encode(picture.view(), quality), picture.width, picture.height);
    }
};

constexpr Format bc1 = {"bc1", bc1_size, encode_bc1, decode_bc1, 3};
constexpr Format cutout = {"cutout", bc1_size, encode_bc1_cutout, decode_bc1, 3};
constexpr Format bc3 = {"bc3", bc3_size, encode_bc3, decode_bc3, 4};
constexpr Format bc4 = {"bc4", bc4_size, encode_bc4, decode_bc4, 1};
constexpr Format bc5 = {"bc5", bc5_size, encode_bc5, decode_bc5, 2};
constexpr std::array formats = {bc1, cutout, bc3, bc4, bc5};

/// `value(block, pixel, channel)` is clamped to a byte.
template <class Value>
Picture paint(std::uint32_t width, std::uint32_t height, Value value) {
    Picture picture = {width, height};
    for (unsigned n = 0; n < picture.rgba.size(); ++n) {
        const int wanted = static_cast<int>(value(n / 64, n / 4 % 16, n % 4));
        picture.at(n / 64, n / 4 % 16, n % 4) =
            static_cast<std::uint8_t>(std::clamp(wanted, 0, 255));
    }
    return picture;
}

/// Gradients of every contrast, from none to so much that they clip, most with noise. Only the
/// engine's raw numbers are used, as those are the same in every library.
Picture varied_picture(std::uint32_t width, std::uint32_t height) {
    std::mt19937 random(15);
    const auto below = [&](int limit) { return static_cast<int>(random() % unsigned(limit)); };
    Pixel from = {};
    Pixel to = {};
    int noise = 0;
    int position = 0;
    return paint(width, height, [&](unsigned, unsigned i, unsigned c) {
        if (i == 0 && c == 0) {
            const int contrast = 1 << below(10);
            noise = 1 << below(4);
            for (unsigned k = 0; k < 4; ++k) {
                const int base = below(256) - contrast / 2;
                from[k] = base + below(contrast);
                to[k] = base + below(contrast);
            }
        }
        if (c == 0) position = below(65);
        return (from[c] * (64 - position) + to[c] * position) / 64 + below(noise);
    });
}

/// Over what `format` keeps: in a cutout, that leaves out the holes.
double psnr(const Format& format, const Picture& source, const Picture& decoded) {
    double error = 0;
    double samples = 0;
    for (std::size_t i = 0; i < source.rgba.size(); ++i) {
        const bool hole = format.name == cutout.name && source.rgba[i | 3] < 128;
        if (hole || i % 4 >= format.channels) continue;
        error += std::pow(source.rgba[i] - decoded.rgba[i], 2);
        samples += 1;
    }
    return 10 * std::log10(255 * 255 * samples / error);
}

Buffer decoded_by(decltype(&decode_bc1) decoder, const Buffer& blocks, std::uint32_t width) {
    Buffer rgba(std::size_t{4} * width);
    decoder(blocks, width, 1, rgba);
    return rgba;
}

TEST(Bc1To5Decoders, AgreeWithPillowOnRandomBlocks) {
    constexpr std::uint32_t width = 254; // both leave blocks that overhang
    constexpr std::uint32_t height = 129;
    std::mt19937 random(1);
    Buffer blocks(bc3_size(width, height));
    for (std::uint8_t& byte : blocks) byte = static_cast<std::uint8_t>(random());
    // Equal endpoints are too rare to leave to chance.
    for (std::size_t at = 0; at < blocks.size(); at += 8 * 7)
        std::fill_n(&blocks[at], 4, blocks[at]);

    const ScratchFolder folder;
    folder.write("blocks", blocks);
    folder.write("decode.py", R"(
import pathlib, sys
from PIL import Image
here = pathlib.Path(__file__).parent
size = int(sys.argv[1]), int(sys.argv[2])
for name in "BC1", "BC2", "BC3", "BC4", "BC5", "BC5S":
    mode = {"4": "L", "5": "RGB"}.get(name[2], "RGBA")
    image = Image.frombytes(mode, size, (here / "blocks").read_bytes(), "bcn", int(name[2]), name)
    bands = list(image.split()[:2 if mode == "RGB" else 4])
    bands += [Image.new("L", size, value) for value in (0, 0, 0, 255)[len(bands):]]
    (here / name).write_bytes(Image.merge("RGBA", bands).tobytes())
)");
    const std::string command =
        concat("\"" GALLEY_PYTHON "\" \"", folder.path("decode.py"), "\" ", width, " ", height);
    // NOLINTNEXTLINE(bugprone-command-processor): the command is made of our own paths
    ASSERT_EQ(std::system(command.c_str()), 0) << command;

    const auto agrees = [&](std::string_view name, decltype(&decode_bc1) decoder, int slack) {
        Buffer ours(std::size_t{4} * width * height);
        decoder(blocks, width, height, ours);
        const auto close = [&](int a, int b) { return std::abs(a - b) <= slack; };
        return std::ranges::equal(ours, bytes_of(folder.read(name)), close);
    };
    EXPECT_TRUE(agrees("BC1", decode_bc1, 0));
    EXPECT_TRUE(agrees("BC2", decode_bc2, 0));
    EXPECT_TRUE(agrees("BC3", decode_bc3, 0));
    EXPECT_TRUE(agrees("BC4", decode_bc4, 0));
    EXPECT_TRUE(agrees("BC5", decode_bc5, 0));
    EXPECT_TRUE(agrees("BC5S", decode_bc5_signed, 1)); // Pillow adds 128, so its -1 is 0 or 1
}

TEST(Bc1To5Decoders, ReadTheLastOfThreeColorsAsTheFormatSays) {
    const Buffer blue_to_red = {0x1f, 0x00, 0x00, 0xf8, 0b10'11, 0, 0, 0};
    EXPECT_EQ(decoded_by(decode_bc1, blue_to_red, 2), (Buffer{0, 0, 0, 0, 127, 0, 127, 255}));
    EXPECT_EQ(decoded_by(decode_bc1_opaque, blue_to_red, 2),
              (Buffer{0, 0, 0, 255, 127, 0, 127, 255}));
}

TEST(Bc1To5Decoders, SpreadSignedValuesOverAByte) {
    const auto red_of = [](int endpoint) {
        return decoded_by(decode_bc4_signed,
                          {static_cast<std::uint8_t>(endpoint), 0, 0, 0, 0, 0, 0, 0}, 1)[0];
    };
    EXPECT_EQ((Pixel{red_of(-128), red_of(-127), red_of(0), red_of(127)}), (Pixel{0, 0, 128, 255}));
}

TEST(Bc1To5Encoders, GainWithEachQuality) {
    constexpr std::array<std::array<double, 3>, formats.size()> floors = {{{34.2, 34.4, 34.6},
                                                                           {35.5, 35.8, 35.9},
                                                                           {35.2, 35.5, 35.6},
                                                                           {42.3, 43.6, 44.0},
                                                                           {42.4, 43.7, 44.1}}};
    const Picture picture = varied_picture(128, 128);
    for (std::size_t f = 0; f < formats.size(); ++f) {
        double previous = 0;
        for (const EncodeQuality quality : qualities) {
            const double reached =
                psnr(formats[f], picture, formats[f].round_trip(picture, quality));
            EXPECT_GT(reached, std::max(previous, floors[f][std::size_t(quality)]))
                << formats[f].name;
            previous = reached;
        }
    }
}

TEST(Bc1To5Encoders, GiveTheSameBytesOnEveryInstructionSet) {
    // Of all three qualities. A change of these changes cooked textures: make it on purpose.
    const std::array<std::string_view, formats.size()> golden = {
        "794cb82cfee33fc56e109a474cc1b098b611ecd8d87780da49e8e412d9b0f7e3",
        "8ccf86d441e7e795845862a1774d394d27c8bf4bce49bce3d97d1b7e30c9fb41",
        "cb9b60fd6865d936994a81364b5dd68bfd722e4baba096cedac5a203622f5732",
        "9060bd3851a74b2bf201ad4b69760180fc3298f04f6772ba46af05eea8d10d3e",
        "f510d72a182ab0f698e9b7d461337b7df033de84f2f1fcb0cd6f321be1992dfc",
    };
    const Picture picture = varied_picture(204, 128); // ends within a vector of any size
    on_every_instruction_set([&] {
        for (std::size_t f = 0; f < formats.size(); ++f) {
            std::string blocks;
            for (const EncodeQuality quality : qualities)
                blocks += text_of(formats[f].encode(picture.view(), quality));
            EXPECT_EQ(sha256(bytes_of(blocks)).hex(), golden[f]) << formats[f].name;
        }
    });
}

TEST(Bc1To5Encoders, EncodeABlockAloneAsTheyDoAmongOthers) {
    const Picture picture = varied_picture(84, 64);
    const PixelRows whole = picture.view();
    for (const Format& format : formats) {
        for (const EncodeQuality quality : qualities) {
            std::string apart;
            for (std::size_t i = 0; i < std::size_t{21} * 16; ++i) {
                const Bytes corner =
                    whole.pixels.subspan(4 * (i / 21) * whole.stride + 16 * (i % 21));
                apart += text_of(format.encode({corner, 4, 4, whole.stride}, quality));
            }
            EXPECT_TRUE(apart == text_of(format.encode(whole, quality))) << format.name;
        }
    }
}

TEST(Bc1To5Encoders, RepeatTheLastColumnAndRowOfAnySize) {
    const Picture source = varied_picture(72, 8);
    const auto crop = [](const Picture& from, std::uint32_t width, std::uint32_t height) {
        Picture to = {width, height};
        for (std::uint32_t i = 0; i < width * height; ++i) {
            const std::size_t x = std::min(i % width, from.width - 1);
            const std::size_t y = std::min(i / width, from.height - 1);
            std::copy_n(&from.rgba[4 * (y * from.width + x)], 4, &to.rgba[std::size_t{4} * i]);
        }
        return to;
    };
    for (std::uint32_t width = 0; width <= source.width; ++width) {
        const Picture odd = crop(source, width, (width + 1) % 9);
        const Picture padded = crop(odd, (odd.width + 3) / 4 * 4, (odd.height + 3) / 4 * 4);
        for (const Format& format : formats) {
            EXPECT_EQ(format.encode(odd.view(), EncodeQuality::fast),
                      format.encode(padded.view(), EncodeQuality::fast))
                << format.name << ' ' << odd.width << 'x' << odd.height;
        }
    }
}

TEST(Bc1To5Encoders, KeepAlphaAsEachFormatPromises) {
    const Picture picture = varied_picture(192, 128);
    for (const EncodeQuality quality : qualities) {
        const Picture opaque = bc1.round_trip(picture, quality);
        const Picture cut = cutout.round_trip(picture, quality);
        for (std::size_t at = 3; at < picture.rgba.size(); at += 4) {
            ASSERT_EQ(opaque.rgba[at], 255) << at;
            ASSERT_EQ(cut.rgba[at], picture.rgba[at] < 128 ? 0 : 255) << at;
        }
    }
}

TEST(Bc1To5Encoders, EncodeAnOpaqueCutoutAsPlainBc1) {
    Picture picture = varied_picture(64, 64);
    for (std::size_t at = 3; at < picture.rgba.size(); at += 4) picture.rgba[at] |= 128;
    for (const EncodeQuality quality : qualities) {
        EXPECT_TRUE(cutout.encode(picture.view(), quality) == bc1.encode(picture.view(), quality));
    }
}

/// Expects that the channels which lie in parts of their own decode exactly where `is_kept`.
void expect_channels_kept(const Picture& picture, bool (*is_kept)(int value)) {
    for (const EncodeQuality quality : qualities) {
        for (const auto& [format, c] : {std::pair(bc3, 3u), {bc4, 0}, {bc5, 0}, {bc5, 1}}) {
            const Picture decoded = format.round_trip(picture, quality);
            for (std::size_t at = c; at < picture.rgba.size(); at += 4) {
                if (!is_kept(picture.rgba[at])) continue;
                ASSERT_EQ(decoded.rgba[at], picture.rgba[at]) << format.name << " at " << at;
            }
        }
    }
}

TEST(Bc1To5Encoders, KeepZeroAndFullValuesOfAChannel) {
    expect_channels_kept(varied_picture(192, 128), [](int value) { return value % 255 == 0; });
}

TEST(Bc1To5Encoders, KeepAChannelThatSpansUpToEightLevels) {
    std::mt19937 random(2);
    const Picture picture = paint(4 * 256, 4 * 8, [&](unsigned block, unsigned, unsigned) {
        return block % 256 + random() % (1 + block / 256);
    });
    expect_channels_kept(picture, [](int) { return true; });
}

TEST(Bc1To5Encoders, KeepBlackAndWhitePatterns) {
    // The widest range there is: a sum or product that overflowed 16 bits would show here.
    const Picture picture = paint(128, 64, [](unsigned block, unsigned i, unsigned c) {
        const unsigned pattern = block < 32 ? (1u << block / 2) ^ (0 - block % 2) : block * 40503;
        return c == 3 ? 255 : 255 * (pattern >> i & 1);
    });
    for (const Format& format : formats) {
        for (const EncodeQuality quality : qualities) {
            EXPECT_EQ(psnr(format, picture, format.round_trip(picture, quality)), HUGE_VAL)
                << format.name;
        }
    }
}

/// By trying all endpoints: each value's least squared error at one rung from the first of them.
std::array<int, 256> least_errors(int bits, int last_rung) {
    const auto widen = [&](int code) { return code << (8 - bits) | code >> (2 * bits - 8); };
    std::set<int> reached;
    for (int pair = 0; pair < 1 << 2 * bits; ++pair) {
        reached.insert((widen(pair >> bits) * (last_rung - 1) + widen(pair % (1 << bits))) /
                       last_rung);
    }
    std::array<int, 256> errors;
    errors.fill(255 * 255);
    for (int value = 0; int& error : errors) {
        for (const int other : reached) error = std::min(error, (value - other) * (value - other));
        ++value;
    }
    return errors;
}

TEST(Bc1To5Encoders, BringASolidColorAsNearAsTheFormatCan) {
    const std::array thirds = {least_errors(5, 3), least_errors(6, 3), least_errors(5, 3)};
    const std::array halves = {least_errors(5, 2), least_errors(6, 2), least_errors(5, 2)};
    // An odd factor takes each channel through all 256 values. Every third block has a hole.
    Picture picture = paint(128, 128, [](unsigned block, unsigned i, unsigned c) {
        if (c == 3) return block % 3 == 0 && i == 9 ? 0u : 255u;
        return (block * (2 * c * (block / 256) + 1) + 85 * c) % 256;
    });
    for (const Format& format : {bc1, cutout, bc3}) {
        for (const EncodeQuality quality : qualities) {
            Picture decoded = format.round_trip(picture, quality);
            for (std::size_t block = 0; block < 1024; ++block) {
                int error = 0;
                int with_four = 0;
                int with_three = 0;
                for (std::size_t c = 0; c < 3; ++c) {
                    const std::uint8_t value = picture.at(block, 0, c);
                    const int miss = decoded.at(block, block % 9, c) - value;
                    error += miss * miss;
                    with_four += thirds[c][value];
                    with_three += halves[c][value];
                }
                if (format.name == bc3.name) with_three = with_four;
                if (format.name == cutout.name && block % 3 == 0) with_four = with_three;
                ASSERT_EQ(error, std::min(with_four, with_three)) << format.name << ' ' << block;
            }
        }
    }
}

} // namespace
} // namespace galley

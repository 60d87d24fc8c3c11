#include <galley/core/text.h>
#include <galley/formats/texture.h>
#include <galley/jobs/job_system.h>

#include "processors/texture/blocks/blocks_test.h"
#include "processors/texture/images/png_file.h"
#include "processors/texture/images/srgb.h"
#include "processors/texture/resize.h"
#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_encoding.h"
#include "processors/texture/texture_export.h"
#include "processors/texture/texture_processor.h"
#include "support/results.h"

#include <cmath>
#include <random>

namespace galley {
namespace {

using Rgba = std::array<std::uint8_t, 4>;
using Role = TextureRole;
using Format = TextureFormat;

constexpr Rgba clear = {0, 0, 0, 0};
constexpr Rgba orange = {250, 140, 30, 255};

std::uint8_t byte(double value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
}

/// A PNG file whose pixels are `paint(x, y)`.
Buffer drawn(int width, int height, FunctionRef<Rgba(int, int)> paint) {
    std::vector<Rgba> pixels(static_cast<std::size_t>(width * height));
    for (int at = 0; Rgba& pixel : pixels) pixel = paint(at % width, at / width), ++at;
    return write_png(bytes_of(std::span(pixels)), static_cast<std::uint32_t>(width),
                     static_cast<std::uint32_t>(height), PngColor::rgba, Depth::u8);
}

Buffer filled(int width, int height, Rgba color = orange) {
    return drawn(width, height, [&](int, int) { return color; });
}

/// Noise in every channel, with a quarter of the pixels wholly transparent.
Buffer speckled(int width, int height) {
    std::mt19937 random(1);
    return drawn(width, height, [&](int, int) {
        auto pixel = std::bit_cast<Rgba>(static_cast<std::uint32_t>(random()));
        if (pixel[3] < 64) pixel[3] = 0;
        return pixel;
    });
}

struct Cooked {
    StepOutput output;

    [[nodiscard]] TextureView view() const { return must(TextureView::open(output.bytes)); }
    [[nodiscard]] TextureShape shape() const { return view().shape(); }

    [[nodiscard]] std::vector<Rgba> pixels(std::uint32_t mip) const {
        NoTools tools;
        const Image image = must(decode_slice(view().mip(mip), shape(), mip, tools));
        std::vector<Rgba> result(image.bytes().size() / 4);
        std::memcpy(result.data(), image.row(0), image.bytes().size());
        return result;
    }
};

class Texture : public testing::Test {
protected:
    Cooked cook(Bytes file, const TextureSettings& settings = {.format = Format::rgba8}) {
        return {must(cook_texture(file, settings, 32768, jobs, tools))};
    }

    JobSystem jobs{{.workers = 3}};
    NoTools tools;
};

TEST(Srgb, AgreesWithItsFormula) {
    for (int step = 0; step <= 100'000; ++step) {
        const float light = static_cast<float>(step) / 100'000;
        const double value =
            light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
        ASSERT_NEAR(linear_to_srgb(light), value * 255, 0.5001) << light;
    }
    for (int code = 0; code < 256; ++code) {
        EXPECT_EQ(linear_to_srgb(srgb_to_linear(byte(code))), code);
    }
}

/// Mitchell and Netravali's cubic as their paper has it, on a mirrored row of `from` pixels.
std::vector<double> reference_weights(int index, int from, int to) {
    constexpr double b = 1 / 3.0;
    constexpr double c = 1 / 3.0;
    std::vector<double> weights(static_cast<std::size_t>(from));
    const double ratio = static_cast<double>(from) / to;
    for (int at = -2 * from; at < 3 * from; ++at) {
        const double x = std::abs((at + 0.5) / ratio - (index + 0.5));
        const double inner =
            (12 - 9 * b - 6 * c) * x * x * x + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b;
        const double outer = (-b - 6 * c) * x * x * x + (6 * b + 30 * c) * x * x -
                             (12 * b + 48 * c) * x + 8 * b + 24 * c;
        const int folded = (at + 2 * from) % (2 * from);
        if (x >= 2) continue;
        weights[static_cast<std::size_t>(std::min(folded, 2 * from - 1 - folded))] +=
            x < 1 ? inner : outer;
    }
    return weights;
}

TEST_F(Texture, ResizingAgreesWithAPlainConvolution) {
    const std::array<int, 4> cases[] = {{2, 2, 1, 1},     {3, 1, 1, 1},     {9, 7, 4, 3},
                                        {300, 4, 150, 2}, {3, 301, 1, 150}, {20, 30, 17, 11}};
    for (const auto [width, height, new_width, new_height] : cases) {
        const Image source = must(decode_image(speckled(width, height), {32768, Depth::u8})).image;
        const Image result = resize(source, static_cast<std::uint32_t>(new_width),
                                    static_cast<std::uint32_t>(new_height), {}, jobs);
        for (int at = 0; at < new_width * new_height; ++at) {
            const std::vector<double> across = reference_weights(at % new_width, width, new_width);
            const std::vector<double> down = reference_weights(at / new_width, height, new_height);
            double sum = 0;
            double total = 0;
            for (std::size_t from = 0; from < across.size() * down.size(); ++from) {
                const double weight = across[from % across.size()] * down[from / across.size()];
                sum += weight * source.row(0)[4 * from + 1];
                total += weight;
            }
            ASSERT_NEAR(result.row(0)[4 * at + 1], sum / total, 0.501) << width << 'x' << height;
        }
    }
}

TEST_F(Texture, EveryInstructionSetResizesAlike) {
    using enum Filtering::Space;
    const std::pair<Depth, Filtering> kinds[] = {
        {Depth::u8, {linear}},     {Depth::u8, {linear, true}},  {Depth::u8, {srgb, false, true}},
        {Depth::u8, {srgb, true}}, {Depth::u8, {normals}},       {Depth::u16, {linear}},
        {Depth::f32, {linear}},    {Depth::f32, {linear, true}}, {Depth::f32, {normals}}};
    const Buffer file = speckled(526, 22);
    on_every_instruction_set([&] {
        Sha256 all;
        for (const auto& [depth, filtering] : kinds) {
            const Image source = with_depth(must(decode_image(file, {})).image, depth);
            for (const auto& [width, height] : {std::pair(263U, 11U), {176, 9}, {526, 8}, {1, 1}})
                all.update(resize(source, width, height, filtering, jobs).bytes());
        }
        EXPECT_EQ(all.finish().hex(),
                  "6f41ed3c097730cdd2fa3f5ded08de3fea67c94c33b238a1d00eeb62e74ef64a");
    });
}

TEST_F(Texture, ColourIsAveragedAsLightAndDataAsNumbers) {
    const Buffer checks = drawn(64, 64, [](int x, int y) {
        const std::uint8_t value = (x + y) % 2 == 0 ? 0 : 255;
        return Rgba{value, value, value, 255};
    });
    const Cooked color = cook(checks);
    const Cooked data = cook(checks, {.role = Role::data, .format = Format::rgba8});
    EXPECT_TRUE(color.shape().srgb);
    EXPECT_FALSE(data.shape().srgb);
    for (std::uint32_t mip = 1; mip < 7; ++mip) {
        const std::size_t side = 64 >> mip;
        const std::size_t middle = side / 2 * (side + 1);
        EXPECT_NEAR(color.pixels(mip)[middle][0], 187.5, 1);
        EXPECT_NEAR(data.pixels(mip)[middle][0], 127.5, 1);
    }
}

TEST_F(Texture, AFlatColourStaysExactAtAnySize) {
    for (const auto& [width, height] : {std::pair{1, 1}, {9, 9}, {1, 300}, {517, 3}, {260, 258}}) {
        for (const Format format : {Format::rgba8, Format::bc7}) {
            const Cooked cooked = cook(filled(width, height), {.format = format});
            const TextureShape shape = cooked.shape();
            EXPECT_EQ(shape.width, width);
            EXPECT_EQ(shape.height, height);
            EXPECT_EQ(shape.mip_count, std::ilogb(std::max(width, height)) + 1);
            for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
                const std::size_t count = std::size_t{shape.mip_width(mip)} * shape.mip_height(mip);
                EXPECT_EQ(cooked.pixels(mip), std::vector(count, orange)) << width << ' ' << mip;
            }
        }
    }
}

TEST_F(Texture, AnOpaqueImageStaysOpaqueInBc7) {
    const Cooked cooked = cook(
        drawn(64, 36, [](int x, int y) { return Rgba{byte(x * y % 251), byte(4 * x), 9, 255}; }),
        {});
    ASSERT_EQ(cooked.shape().format, PixelFormat::bc7);
    for (std::uint32_t mip = 0; mip < 7; ++mip) {
        for (const Rgba pixel : cooked.pixels(mip)) ASSERT_EQ(pixel[3], 255);
    }
}

TEST_F(Texture, TransparentBlackLeavesNoFringeInAnyMip) {
    for (const double radius : {1.0, 30.0}) {
        const Buffer disc = drawn(100, 90, [&](int x, int y) {
            return std::hypot(x - 41, y - 47) < radius ? orange : clear;
        });
        for (const bool mips : {true, false}) {
            const Cooked cooked = cook(disc, {.format = Format::rgba8, .mips = mips});
            for (std::uint32_t mip = 0; mip < cooked.shape().mip_count; ++mip) {
                for (const Rgba pixel : cooked.pixels(mip)) {
                    ASSERT_EQ((Rgba{pixel[0], pixel[1], pixel[2], 255}), orange) << "mip " << mip;
                }
            }
        }
    }
}

TEST_F(Texture, BleedingTakesTheNearestColourAndKeepsWhatShows) {
    constexpr Rgba blue = {10, 20, 200, 3};
    const Buffer file =
        drawn(64, 1, [&](int x, int) { return x < 8 ? orange : (x == 10 ? blue : clear); });
    const std::vector<Rgba> row = cook(file).pixels(0);
    EXPECT_EQ(row[8], (Rgba{250, 140, 30, 0}));
    EXPECT_EQ(row[9], (Rgba{10, 20, 200, 0}));
    EXPECT_EQ(row[10], blue);
}

TEST_F(Texture, DataAndSpritesKeepWhatLiesUnderTransparentPixels) {
    const Buffer file = speckled(32, 32);
    const Image source = must(decode_image(file, {32, Depth::u8})).image;
    for (const TextureSettings& settings :
         {TextureSettings{Role::data, Format::rgba8}, TextureSettings{Role::sprite},
          TextureSettings{Role::lut}}) {
        EXPECT_EQ(to_buffer(cook(file, settings).view().mip(0)), to_buffer(source.bytes()));
    }
    const Buffer halves = drawn(2, 1, [](int x, int) { return x == 0 ? orange : clear; });
    EXPECT_EQ(cook(halves, {.role = Role::data}).pixels(1)[0][0], 125);
    EXPECT_EQ(cook(filled(4, 4, {9, 8, 7, 0})).pixels(2)[0], (Rgba{9, 8, 7, 0}));
}

TEST_F(Texture, PremultipliedAlphaIsAppliedInLinearLight) {
    const Buffer file = drawn(2, 1, [](int x, int) { return Rgba{255, 255, 255, byte(255 * x)}; });
    const Cooked cooked = cook(file, {.alpha = TextureAlpha::premultiply});
    EXPECT_TRUE(cooked.shape().premultiplied);
    EXPECT_EQ(cooked.pixels(0), (std::vector{clear, Rgba{255, 255, 255, 255}}));
    EXPECT_NEAR(cooked.pixels(1)[0][0], 187.5, 0.5);
    EXPECT_NEAR(cooked.pixels(1)[0][3], 127.5, 0.5);
}

TEST_F(Texture, CutoutsKeepTheirCoverage) {
    std::mt19937 random(1);
    const Buffer files[] = {
        drawn(256, 256, [&](int, int) { return random() % 5 == 0 ? orange : clear; }),
        drawn(256, 256, [](int x, int) { return x % 4 == 0 ? orange : clear; }),
        drawn(256, 256, [](int x, int y) { return (x + y / 3) % 7 == 0 ? clear : orange; })};
    for (const Buffer& file : files) {
        for (const float cutoff : {0.2F, 0.5F, 0.9F}) {
            const Cooked cooked = cook(
                file,
                {.format = Format::rgba8, .alpha = TextureAlpha::cutout, .alpha_cutoff = cutoff});
            const auto coverage = [&](std::uint32_t mip) {
                const std::vector<Rgba> pixels = cooked.pixels(mip);
                double passing = 0;
                for (const Rgba pixel : pixels) passing += pixel[3] / 255.0 >= cutoff - 1e-6;
                return passing / static_cast<double>(pixels.size());
            };
            const double top = coverage(0);
            for (std::uint32_t mip = 1; mip <= 5; ++mip) {
                EXPECT_NEAR(coverage(mip), top, 0.05) << "mip " << mip << ", cutoff " << cutoff;
            }
        }
    }
}

TEST_F(Texture, NormalsKeepUnitLength) {
    const Buffer bumps = drawn(64, 48, [](int x, int y) {
        const double across = 0.6 * std::sin(x * 1.3);
        const double down = 0.6 * std::cos(y * 0.7);
        const double out = std::sqrt(1 - across * across - down * down);
        return Rgba{byte(127.5 * (across + 1)), byte(127.5 * (down + 1)), byte(127.5 * (out + 1)),
                    255};
    });
    const Cooked cooked = cook(bumps, {.role = Role::normal, .format = Format::rgba8});
    EXPECT_FALSE(cooked.shape().srgb);
    for (std::uint32_t mip = 0; mip < 7; ++mip) {
        for (const Rgba pixel : cooked.pixels(mip)) {
            ASSERT_NEAR(std::hypot(pixel[0] - 127.5, pixel[1] - 127.5, pixel[2] - 127.5), 127.5, 1);
        }
    }
}

TEST_F(Texture, RoleAndSizeChooseFormatAndMips) {
    const auto chosen = [&](int width, int height, const TextureSettings& settings) {
        const TextureShape shape = cook(filled(width, height, {7, 7, 7, 255}), settings).shape();
        return concat(name_of(shape.format), shape.srgb ? " srgb " : " ", shape.width, 'x',
                      shape.height, '/', shape.mip_count);
    };
    EXPECT_EQ(chosen(16, 16, {}), "bc7 srgb 16x16/5");
    EXPECT_EQ(chosen(8, 8, {}), "rgba8 srgb 8x8/4");
    EXPECT_EQ(chosen(32, 30, {}), "rgba8 srgb 32x30/6");
    EXPECT_EQ(chosen(16, 16, {.mips = false}), "bc7 srgb 16x16/1");
    EXPECT_EQ(chosen(16, 16, {.role = Role::sprite}), "rgba8 srgb 16x16/1");
    EXPECT_EQ(chosen(16, 16, {.role = Role::sprite, .mips = true}), "rgba8 srgb 16x16/5");
    EXPECT_EQ(chosen(16, 16, {.role = Role::normal}), "bc5 16x16/5");
    EXPECT_EQ(chosen(16, 16, {.role = Role::mask}), "bc4 16x16/5");
    EXPECT_EQ(chosen(16, 18, {.role = Role::mask}), "r8 16x18/5");
    EXPECT_EQ(chosen(16, 16, {.role = Role::hdr}), "bc6h 16x16/5");
    EXPECT_EQ(chosen(16, 18, {.role = Role::hdr}), "rgba16f 16x18/5");
    EXPECT_EQ(chosen(16, 16, {.compression = TextureCompression::none}), "rgba8 srgb 16x16/5");
    EXPECT_EQ(chosen(16, 16, {.role = Role::height}), "r8 16x16/5");
    EXPECT_EQ(chosen(16, 16, {.role = Role::lut}), "rgba8 16x16/1");
    EXPECT_EQ(chosen(16, 16, {.format = Format::rg8}), "rg8 16x16/5");
    EXPECT_EQ(chosen(16, 16, {.max_size = 64}), "bc7 srgb 16x16/5");
    EXPECT_EQ(chosen(400, 200, {.max_size = 50}), "rgba8 srgb 50x25/6");
    EXPECT_EQ(chosen(600, 1, {.max_size = 1}), "rgba8 srgb 1x1/1");
    EXPECT_EQ(chosen(400, 600, {.mips = false, .max_size = 512}), "bc7 srgb 340x512/1");
}

TEST_F(Texture, AHeightMapKeepsItsSixteenBits) {
    const std::uint16_t heights[] = {1000, 1001, 50000, 50003};
    const Buffer file = write_png(bytes_of(std::span(heights)), 2, 2, PngColor::grey, Depth::u16);
    const Cooked cooked = cook(file, {.role = Role::height});
    EXPECT_EQ(cooked.shape().format, PixelFormat::r16);
    EXPECT_EQ(to_buffer(cooked.view().mip(0)), to_buffer(bytes_of(std::span(heights))));
    EXPECT_EQ(load<std::uint16_t>(cooked.view().mip(1).data()), 25501);
    EXPECT_TRUE(cooked.output.diagnostics.empty());
    EXPECT_EQ(to_buffer(cook(filled(1, 1), {.format = Format::r16}).view().mip(0)), Buffer(2, 250));
}

TEST_F(Texture, ARoleThatDropsChannelsSaysSo) {
    const auto warnings = cook(filled(4, 4), {.role = Role::mask}).output.diagnostics;
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(mentions(warnings[0].message, "only red"));
    EXPECT_TRUE(cook(filled(4, 4), {Role::mask, Format::r8}).output.diagnostics.empty());
}

TEST_F(Texture, ImagesBecomeLayersOrFacesInTheirOrder) {
    const auto cooked = [&](std::uint8_t count, std::uint32_t last_height, bool cube) {
        std::vector<Image> images;
        for (std::uint8_t index = 0; index < count; ++index) {
            Image& image = images.emplace_back(4, index + 1 == count ? last_height : 4, Depth::u8);
            std::ranges::fill(image.channels<std::uint8_t>(), index);
        }
        return cook_images(std::move(images), {.role = Role::data, .cube = cube}, jobs, tools);
    };
    const Cooked cubes = {must(cooked(12, 4, true))};
    EXPECT_EQ(cubes.shape(), (TextureShape{4, 4, 3, PixelFormat::rgba8, false, false, 2, 6}));
    for (std::uint8_t slice = 0; slice < 12; ++slice)
        EXPECT_EQ(to_buffer(cubes.view().slice(1, slice)), Buffer(16, slice));
    EXPECT_EQ(Cooked{must(cooked(6, 4, false))}.shape().layers, 6U);
    EXPECT_TRUE(fails_with(cooked(5, 4, true), "5 images of 4x4"));
    EXPECT_TRUE(fails_with(cooked(3, 2, false), "image 3 is 4x2, and the first is 4x4"));
    EXPECT_TRUE(fails_with(cooked(0, 4, false), "needs an image"));
}

TEST_F(Texture, BytesDependOnNeitherThreadsNorMachine) {
    const Buffer file = speckled(522, 300);
    JobSystem alone({.workers = 1});
    Sha256 all;
    for (const TextureSettings& settings :
         {TextureSettings{.alpha = TextureAlpha::cutout}, TextureSettings{.role = Role::normal},
          TextureSettings{.max_size = 333, .alpha = TextureAlpha::premultiply},
          TextureSettings{.format = Format::bc7, .quality = EncodeQuality::fast}}) {
        const Buffer payload = cook(file, settings).output.bytes;
        EXPECT_TRUE(payload == must(cook_texture(file, settings, 32768, alone, tools)).bytes);
        if (settings.format != Format::bc7) all.update(payload); // the encoder pins its own bytes
    }
    EXPECT_EQ(all.finish().hex(),
              "92110404e544dc97b4b2c77cbb05865c4885c6b659714ecc40e9bbe32809648a");
}

TEST_F(Texture, ExportAndInspectSayWhatIsThere) {
    const Buffer payload = cook(filled(32, 16), {}).output.bytes;
    const auto exported = [&](std::string_view extension, const TexturePart& part) {
        return export_texture(payload, extension, part, jobs, tools);
    };
    EXPECT_EQ(must(exported("ktx2", {})), payload);
    EXPECT_EQ(must(describe_texture(must(exported("ktx2", {.mip = 2})))),
              DataNode::object({{"width", 8},
                                {"height", 4},
                                {"format", "bc7"},
                                {"mips", 1},
                                {"layers", 1},
                                {"faces", 1},
                                {"srgb", true},
                                {"premultiplied", false}}));
    EXPECT_TRUE(fails_with(exported("png", {.mip = 6}), "6 mips"));
    EXPECT_TRUE(fails_with(exported("png", {.face = 1}), "1 face,"));
    EXPECT_TRUE(fails_with(exported("wav", {}), ".dds"));
}

} // namespace
} // namespace galley

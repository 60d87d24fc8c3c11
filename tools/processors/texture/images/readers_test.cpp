// Files built by hand from the formats' descriptions, for what neither Pillow nor the corpus has.
// tests/images_test.py holds the readers against those two.

#include "processors/texture/images/pictures_test.h"

#include <webp/encode.h>

namespace galley {
namespace {

using namespace std::string_view_literals;
using U16 = std::uint16_t;
using U32 = std::uint32_t;

Buffer tga(std::uint8_t type, U16 width, U16 height, std::uint8_t bits, std::uint8_t descriptor,
           const Buffer& data) {
    return joined(Buffer{2, 0, type}, Buffer(9), width, height, bits, descriptor, "id", data);
}

TEST(Tga, EachCornerCanBeTheOrigin) {
    const Buffer data = {1, 2, 3, 4};
    expect_picture(tga(3, 2, 2, 8, 0x00, data), 2, greys({3, 4, 1, 2}));
    expect_picture(tga(3, 2, 2, 8, 0x10, data), 2, greys({4, 3, 2, 1}));
    expect_picture(tga(3, 2, 2, 8, 0x20, data), 2, greys({1, 2, 3, 4}));
    expect_picture(tga(3, 2, 2, 8, 0x30, data), 2, greys({2, 1, 4, 3}));
}

TEST(Tga, PacketsMaySpanRows) {
    expect_picture(tga(11, 2, 3, 8, 0x20, {0x82, 7, 0x02, 1, 2, 3}), 2, greys({7, 7, 7, 1, 2, 3}));
}

TEST(Tga, APaletteMayStartLateAndHaveAlpha) {
    const Buffer file = joined(Buffer{0, 1, 1}, U16{5}, U16{2}, Buffer{32}, U32{0}, U16{2}, U16{1},
                               Buffer{8, 8, 1, 2, 3, 4, 5, 6, 7, 8, 6, 5});
    expect_picture(file, 2, {7, 6, 5, 8, 3, 2, 1, 4});
}

TEST(Tga, AlphaCountsUnlessItIsOnlyPadding) {
    expect_picture(tga(2, 1, 1, 32, 8, {1, 2, 3, 0}), 1, {3, 2, 1, 0});
    expect_picture(tga(2, 1, 1, 32, 0, {1, 2, 3, 0}), 1, {3, 2, 1, 255});
    expect_picture(tga(2, 1, 1, 32, 0, {1, 2, 3, 9}), 1, {3, 2, 1, 9});
    const Buffer red_and_blue = joined(U16{0xFC00}, U16{0x0010});
    expect_picture(tga(2, 2, 1, 16, 1, red_and_blue), 2, {255, 0, 0, 255, 0, 0, 132, 0});
    expect_picture(tga(2, 2, 1, 16, 0, red_and_blue), 2, {255, 0, 0, 255, 0, 0, 132, 255});
}

TEST(Tga, PremultipliedAlphaIsDividedOutUnlessItIsData) {
    const Buffer file = joined(tga(2, 1, 1, 32, 8, {0, 17, 51, 51}), U16{495}, Buffer(492),
                               Buffer{4}, U32{24}, U32{0}, "TRUEVISION-XFILE.\0"sv);
    const auto pixel = [&](bool keep) {
        return to_buffer(must(decode_image(file, {.keep_premultiplied = keep})).image.bytes());
    };
    EXPECT_EQ(pixel(false), (Buffer{255, 85, 0, 51}));
    EXPECT_EQ(pixel(true), (Buffer{51, 17, 0, 51}));
}

/// `tables` lies between the header of 40 bytes and the pixels.
Buffer bmp(int width, int height, U16 bits, U32 compression, const Buffer& tables,
           const Buffer& data) {
    return joined("BM", Buffer(8), static_cast<U32>(54 + tables.size()), U32{40}, width, height,
                  U16{1}, bits, compression, Buffer(20), tables, data);
}

const Buffer four_greys = greys({0, 10, 20, 30});

TEST(Bmp, RunsJumpAndStopAtTheEdge) {
    const Buffer rle8 = {0, 3, 1, 2, 3, 0, 9, 1, 0, 0, 0, 2, 2, 1, 1, 3, 0, 1};
    expect_picture(bmp(4, -3, 8, 1, four_greys, rle8), 4,
                   greys({10, 20, 30, 10, 0, 0, 0, 0, 0, 0, 30, 0}));
    const Buffer rle4 = {3, 0x12, 0, 0, 0, 3, 0x32, 0x10, 0, 1};
    expect_picture(bmp(3, 2, 4, 2, four_greys, rle4), 3, greys({30, 20, 10, 10, 20, 10}));
}

TEST(Bmp, RowsArePaddedButPerhapsNotTheLast) {
    expect_picture(bmp(3, 2, 2, 0, four_greys, {0b00011000, 0, 0, 0, 0b11100100}), 3,
                   greys({30, 20, 10, 0, 10, 20}));
}

TEST(Bmp, MasksOfAnyWidthAreScaled) {
    expect_picture(bmp(1, 1, 16, 6, joined(0xF00, 0xF0, 0xF, 0xF000), joined(U16{0x4123})), 1,
                   {17, 34, 51, 68});
    expect_picture<U16>(
        bmp(1, 1, 32, 3, joined(0x3FF0'0000, 0xF'FC00, 0x3FF), joined(1023 << 20 | 341 << 10)), 1,
        {65535, 21845, 0, 65535});
    expect_picture(bmp(1, 1, 32, 0, {}, {1, 2, 3, 0}), 1, {3, 2, 1, 255});
    expect_picture(bmp(1, 1, 32, 0, {}, {1, 2, 3, 4}), 1, {3, 2, 1, 4});
}

Buffer hdr(std::string_view size, const Buffer& data) {
    return joined("#?RADIANCE\n# note\nFORMAT=32-bit_rle_rgbe\n\n", size, "\n", data);
}

std::vector<float> grey_floats(const std::vector<float>& levels) {
    std::vector<float> rgba;
    for (const float level : levels) rgba.insert(rgba.end(), {level, level, level, 1});
    return rgba;
}

TEST(Hdr, EachKindOfScanlineIsRead) {
    expect_picture<float>(hdr("-Y 1 +X 2", {128, 64, 0, 129, 9, 9, 9, 0}), 2,
                          {1, 0.5, 0, 1, 0, 0, 0, 1});
    const Buffer plane = {128 + 6, 128, 2, 192, 255};
    expect_picture(
        hdr("-Y 1 +X 8", joined(Buffer{2, 2, 0, 8}, plane, plane, plane, Buffer{128 + 8, 137})), 8,
        grey_floats({256, 256, 256, 256, 256, 256, 384, 510}));
    expect_picture(hdr("-Y 1 +X 259", {128, 128, 128, 128, 1, 1, 1, 2, 1, 1, 1, 1}), 259,
                   grey_floats(std::vector(259, 0.5F)));
}

TEST(Hdr, AxesMayRunAnyWay) {
    Buffer data;
    for (std::uint8_t level = 11; level <= 16; ++level)
        data.insert(data.end(), {level, level, level, 136});
    expect_picture(hdr("+Y 2 +X 3", data), 3, grey_floats({14, 15, 16, 11, 12, 13}));
    expect_picture(hdr("-Y 2 -X 3", data), 3, grey_floats({13, 12, 11, 16, 15, 14}));
    expect_picture(hdr("+X 2 +Y 3", data), 2, grey_floats({13, 16, 12, 15, 11, 14}));
    EXPECT_TRUE(fails_with(read_picture(hdr("-Y 2 +Y 3", data)), "is no size"));
}

/// As a Photoshop file has it.
template <class T>
Buffer big(T value) {
    const Buffer bytes = joined(value);
    return {bytes.rbegin(), bytes.rend()};
}

Buffer section(const Buffer& content) {
    return joined(big(static_cast<U32>(content.size())), content);
}

struct Psd {
    U16 mode = 3;
    U16 channels = 3;
    U16 bits = 8;
    U32 width = 1;
    Buffer colors = {};
    Buffer resources = {};
    Buffer layers = {};

    [[nodiscard]] Buffer header(U16 version) const {
        return joined("8BPS", big(version), Buffer(6), big(channels), big(U32{1}), big(width),
                      big(bits), big(mode), section(colors), section(resources));
    }
    [[nodiscard]] Buffer with(const Buffer& planes) const {
        return joined(header(1), section(layers), U16{0}, planes);
    }
};

Buffer resource(U16 id, const Buffer& content) {
    return joined("8BIM", big(id), "\2ab\0"sv, section(content), Buffer(content.size() % 2));
}

TEST(Psd, EveryDepthIsKept) {
    expect_picture(Psd{.mode = 0, .channels = 1, .bits = 1, .width = 2}.with({0x80}), 2,
                   greys({0, 255}));
    expect_picture<U16>(Psd{.mode = 1, .channels = 2, .bits = 16}.with({1, 2, 3, 4}), 1,
                        {0x102, 0x102, 0x102, 0x304});
    expect_picture<float>(Psd{.bits = 32}.with(joined(big(0.5F), big(2.0F), big(8.0F))), 1,
                          {0.5, 2, 8, 1});
    expect_picture(Psd{.mode = 4, .channels = 6}.with({255, 128, 0, 128, 77, 1}), 1,
                   {128, 64, 0, 77});
}

TEST(Psd, OnlyTheTransparencyOfLayersWasLaidOverWhite) {
    const Buffer planes = {255, 221, 204, 51};
    const Buffer negative = section(big(std::int16_t{-1}));
    const Buffer deep =
        joined(section({}), section({}), "8BIMPatt", section({1}), Buffer(3), "8BIMLr16", negative);
    expect_picture(Psd{.channels = 4, .layers = section(big(U16{1}))}.with(planes), 1, planes);
    expect_picture(Psd{.channels = 4, .layers = negative}.with(planes), 1, {255, 85, 0, 51});
    expect_picture(Psd{.channels = 4, .layers = deep}.with(planes), 1, {255, 85, 0, 51});
}

TEST(Psd, ASpotColourIsNoAlpha) {
    const auto with_kinds = [](std::uint8_t first, std::uint8_t second) {
        const Buffer info = joined(big(U32{1}), Buffer(12), first, Buffer(12), second);
        return Psd{.channels = 5, .resources = resource(1077, info)}.with({1, 2, 3, 4, 5});
    };
    expect_picture(with_kinds(2, 2), 1, {1, 2, 3, 255});
    expect_picture(with_kinds(1, 2), 1, {1, 2, 3, 4});
    EXPECT_TRUE(mentions(must(read_picture(with_kinds(1, 2))).warnings.at(0).message, "spot"));
    EXPECT_TRUE(must(read_picture(with_kinds(1, 0))).warnings.empty());
}

TEST(Psd, LargeDocumentsHaveWiderLengths) {
    const Buffer runs = {254, 9, 128, 1, 1, 2};
    expect_picture(joined(Psd{.mode = 1, .channels = 1, .width = 5}.header(2), Buffer(8),
                          big(U16{1}), section(runs)),
                   5, greys({9, 9, 9, 1, 2}));
}

TEST(Psd, ResourcesAreHeeded) {
    const Buffer first = resource(1000, {1, 2, 3});
    const Psd indexed = {2,
                         1,
                         8,
                         2,
                         joined(Buffer(256, 1), Buffer(256, 2), Buffer(256, 3)),
                         joined(first, resource(1047, {0, 7}))};
    expect_picture(indexed.with({6, 7}), 2, {1, 2, 3, 255, 1, 2, 3, 0});
    const Psd unmerged = {.resources = joined(first, resource(1057, {0, 0, 0, 1, 0}))};
    EXPECT_TRUE(fails_with(read_picture(unmerged.with({255, 255, 255})), "Maximize Compatibility"));
    EXPECT_TRUE(fails_with(read_picture(Psd{.mode = 9}.with({1, 2, 3})), "Lab"));
}

const Buffer two_pixels = {1, 2, 3, 4, 250, 251, 252, 255};

Buffer webp_of(bool lossless) {
    std::uint8_t* bytes = nullptr;
    const std::size_t size = lossless ? WebPEncodeLosslessRGBA(two_pixels.data(), 2, 1, 8, &bytes)
                                      : WebPEncodeRGBA(two_pixels.data(), 2, 1, 8, 90, &bytes);
    Buffer file(bytes, bytes + size);
    WebPFree(bytes);
    return file;
}

Buffer chunk(std::string_view type, const Buffer& content) {
    return joined(type, static_cast<U32>(content.size()), content);
}

/// A canvas of 4x1, whose one frame has the chunks of `still` from `start` on, and lies at the
/// right.
Buffer animation_of(const Buffer& still, std::size_t start) {
    const Buffer frame =
        joined(Buffer{1, 0, 0, 0, 0, 0, 1}, Buffer(9), Bytes(still).subspan(start));
    return chunk("RIFF", joined("WEBP", chunk("VP8X", {0x12, 0, 0, 0, 3, 0, 0, 0, 0, 0}),
                                chunk("ANIM", Buffer(6)), chunk("ANMF", frame)));
}

TEST(Webp, AnAnimationGivesItsFirstFrameInItsPlace) {
    expect_picture(webp_of(true), 2, two_pixels);
    const Buffer file = animation_of(webp_of(true), 12);
    expect_picture(file, 4, joined(Buffer(8), two_pixels));
    EXPECT_TRUE(mentions(must(read_picture(file)).warnings.at(0).message, "first frame"));

    const Buffer lossy = webp_of(false);
    expect_survives_damage(lossy);
    expect_picture(animation_of(lossy, 30), 4,
                   joined(Buffer(8), must(read_picture(lossy)).image.bytes()));
}

TEST(ImageFile, ImpossibleSizesAreRefusedByName) {
    const Buffer some(64, 1);
    const auto refused = [](const Buffer& file, std::string_view cause) {
        return fails_with(read_picture(file), cause);
    };
    for (const U16 side : {U16{20000}, U16{40000}}) {
        const std::string_view cause =
            side > 32768 ? "limits.image_side" : "cannot hold 20000x20000";
        EXPECT_TRUE(refused(tga(10, side, side, 24, 0, some), cause));
        EXPECT_TRUE(refused(bmp(side, side, 8, 1, four_greys, some), cause));
        EXPECT_TRUE(refused(hdr(concat("-Y ", side, " +X ", side), some), cause));
        EXPECT_TRUE(refused(
            patched(Psd{.width = side}.with(some), 14, load<U32>(big(U32{side}).data())), cause));
        const Buffer canvas =
            patched(animation_of(webp_of(true), 12), 24, static_cast<U16>(side - 1));
        EXPECT_TRUE(refused(patched(canvas, 27, static_cast<U16>(side - 1)), cause));
    }
    EXPECT_TRUE(refused(bmp(1, INT32_MIN, 24, 0, {}, some), "1x2147483648"));
    EXPECT_TRUE(refused(tga(2, 0, 5, 24, 0, some), "its size is 0x5"));
}

} // namespace
} // namespace galley

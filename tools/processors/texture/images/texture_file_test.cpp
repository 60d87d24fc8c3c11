#include "processors/texture/images/texture_file.h"

#include "processors/texture/images/pictures_test.h"

#include <libdeflate.h>
#include <zstd.h>

#include <numeric>

namespace galley {
namespace {

using namespace std::string_view_literals;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

Buffer counting(std::size_t size, std::uint8_t first = 0) {
    Buffer bytes(size);
    std::iota(bytes.begin(), bytes.end(), first);
    return bytes;
}

TextureFile opened(const Buffer& file) {
    expect_survives_damage(file);
    return must(TextureFile::open(file, 32768));
}

struct Dds {
    U32 side = 1;
    U32 mips = 0;
    U32 depth = 0;
    U32 kind = 0;

    /// `format` is the flags, the code, the bits and the masks.
    [[nodiscard]] Buffer with(const Buffer& format, const Buffer& data) const {
        return joined("DDS ", 124, 0, side, side, 0, depth, mips, Buffer(44), 32, format, 0, kind,
                      Buffer(12), data);
    }
    [[nodiscard]] Buffer coded(std::string_view code, const Buffer& data) const {
        return with(joined(4, code, Buffer(20)), data);
    }
    [[nodiscard]] Buffer dx10(U32 format, const Buffer& data, U32 layers = 1, U32 flags = 0) const {
        return coded("DX10", joined(format, 3, flags, layers, 0, data));
    }
};

TEST(Dds, LegacyMasksAreHeeded) {
    expect_picture(Dds().with(joined(0x41, 0, 16, 0xF00, 0xF0, 0xF, 0xF000), {0x23, 0x41}), 1,
                   {17, 34, 51, 68});
    expect_picture(
        Dds().with(joined(0x40, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000), {1, 2, 3, 4}), 1,
        {1, 2, 3, 255});
    expect_picture(Dds().with(joined(0x20001, 0, 16, 0xFF, 0, 0, 0xFF00), {7, 9}), 1, {7, 7, 7, 9});
    expect_picture(Dds().with(joined(0x2, 0, 8, 0, 0, 0, 0xFF), {9}), 1, {0, 0, 0, 9});
    expect_picture(Dds().with(joined(0x80000, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000),
                              {0x80, 0x81, 0, 0x7F}),
                   1, {0, 0, 128, 255});
    expect_picture<U16>(Dds().coded("\x24\0\0\0"sv, counting(8)), 1, {0x100, 0x302, 0x504, 0x706});
    EXPECT_TRUE(fails_with(read_picture(Dds().coded("UYVY", Buffer(8))), "'UYVY'"));
}

TEST(Dds, EveryKindOfFloatIsRead) {
    expect_picture<float>(Dds().dx10(41, joined(2.5F)), 1, {2.5, 2.5, 2.5, 1});
    expect_picture<float>(Dds().dx10(34, joined(U16{0x3C00}, U16{0xC000})), 1, {1, -2, 0, 1});
    expect_picture<float>(
        Dds().dx10(26, joined(15 << 6 | (16 << 6 | 32) << 11 | (14 << 5 | 8) << 22)), 1,
        {1, 3, 0.625, 1});
    expect_picture<float>(Dds().dx10(67, joined(256U | 128U << 9 | 511U << 18 | 24U << 27)), 1,
                          {256, 128, 511, 1});
}

TEST(Dds, NanAndInfinityAreReplacedWithAWarning) {
    const Buffer file = Dds().dx10(10, joined(U16{0x7E00}, U16{0x7C00}, U16{0xFC00}, U16{0x3C00}));
    expect_picture<float>(file, 1, {0, 65504, -65504, 1});
    EXPECT_TRUE(mentions(must(read_picture(file)).warnings.at(0).message,
                         "3 values, first at pixel (0, 0)"));
}

TEST(Dds, EachSliceIsFollowedByItsMips) {
    const Buffer file = Dds{.side = 2, .mips = 2}.dx10(61, counting(60), 2, 4);
    const TextureFile cubes = opened(file);
    EXPECT_EQ(cubes.shape(), (TextureShape{2, 2, 2, PixelFormat::r8, false, false, 2, 6}));
    EXPECT_TRUE(cubes.can_pass_through());
    EXPECT_EQ(to_buffer(cubes.slice(0, 7)), counting(4, 35));
    EXPECT_EQ(to_buffer(cubes.slice(1, 11)), Buffer{59});
    EXPECT_EQ(to_buffer(must(cubes.decode(1, {})).image.bytes()), greys({5, 6, 7, 8}));
    EXPECT_TRUE(
        mentions(must(read_picture(file)).warnings.at(0).message, "first of the file's 12"));
}

TEST(Dds, LegacyCubesAndVolumes) {
    const Buffer cube = Dds{.side = 4, .kind = 0xFE00}.coded("DXT1", counting(48));
    EXPECT_EQ(to_buffer(opened(cube).slice(0, 5)), counting(8, 40));
    EXPECT_TRUE(fails_with(read_picture(patched(cube, 112, 0x0600)), "lacks faces"));

    const Buffer file = Dds{.side = 2, .mips = 2, .depth = 3, .kind = 0x200000}.with(
        joined(0x20000, 0, 8, 0xFF, 0, 0, 0), counting(13));
    const TextureFile volume = opened(file);
    EXPECT_EQ(to_buffer(volume.slice(0, 2)), counting(4, 8));
    EXPECT_TRUE(mentions(volume.warnings().at(0).message, "3 slices"));
}

TEST(Dds, EveryBlockFormatSurvivesAnyBytes) {
    for (const U32 format : {71U, 74U, 77U, 80U, 81U, 83U, 84U, 95U, 96U, 99U}) {
        const bool is_ours = format != 74 && format != 81 && format != 84 && format != 96;
        const Buffer file = Dds{.side = 5}.dx10(format, counting(64, 3));
        EXPECT_EQ(opened(file).can_pass_through(), is_ours) << format;
    }
}

TEST(Dds, AFileOfTwoChannelsHasNoBlue) {
    const Buffer file = Dds().dx10(49, {204, 128});
    expect_picture(file, 1, {204, 128, 0, 255});
}

TEST(Dds, ImpossibleShapesAreRefusedByName) {
    const auto refused = [](const Buffer& file, std::string_view cause) {
        return fails_with(read_picture(file), cause);
    };
    EXPECT_TRUE(refused(Dds{.side = 30000}.dx10(28, Buffer(64)), "cannot hold 30000x30000"));
    EXPECT_TRUE(refused(Dds{.side = 40000}.dx10(28, Buffer(64)), "limits.image_side"));
    EXPECT_TRUE(refused(Dds{.side = ~0U}.dx10(28, Buffer(64)), "its size is"));
    EXPECT_TRUE(refused(Dds{.side = 2, .mips = 3}.dx10(28, Buffer(64)), "cannot have 3 mips"));
    EXPECT_TRUE(refused(Dds().dx10(28, Buffer(64), ~0U, 4), "layers"));
    EXPECT_TRUE(refused(Dds{.side = 2, .mips = 2}.dx10(28, Buffer(19)), "ends before mip 1"));
}

Buffer supercompressed(const Buffer& texels, Supercompression scheme) {
    if (scheme == Supercompression::none) return texels;
    Buffer out(texels.size() + 100);
    libdeflate_compressor* deflater = libdeflate_alloc_compressor(6);
    out.resize(scheme == Supercompression::zstd
                   ? ZSTD_compress(out.data(), out.size(), texels.data(), texels.size(), 3)
                   : libdeflate_zlib_compress(deflater, texels.data(), texels.size(), out.data(),
                                              out.size()));
    libdeflate_free_compressor(deflater);
    return out;
}

struct Ktx2 {
    U32 format = 9;
    U32 side = 2;
    U32 layers = 0;
    Supercompression scheme = Supercompression::none;
    std::string_view key = "KTXwriter\0test\0"sv;
    std::uint8_t color_model = 1;
    std::uint8_t flags = 0;

    [[nodiscard]] Buffer with(const std::vector<Buffer>& mips) const {
        const Buffer descriptor = joined(Buffer(12), Buffer{color_model, 1, 1, flags});
        const Buffer keys = joined(3, "a\0b\0"sv, static_cast<U32>(key.size()), key);
        const auto start = static_cast<U32>(80 + 24 * mips.size());
        Buffer index;
        Buffer rest = joined(descriptor, keys);
        for (const Buffer& mip : mips) {
            const Buffer stored = supercompressed(mip, scheme);
            index = joined(index, U64{start + rest.size()}, U64{stored.size()}, U64{mip.size()});
            rest = joined(rest, stored);
        }
        return joined("\xABKTX 20\xBB\r\n\x1A\n", format, 1, side, side, 0, layers, 1,
                      static_cast<U32>(mips.size()), static_cast<U32>(scheme), start, 16,
                      start + 16, static_cast<U32>(keys.size()), Buffer(16), index, rest);
    }
};

TEST(Ktx2, EachMipHoldsItsSlicesUnderAnySupercompression) {
    using enum Supercompression;
    for (const Supercompression scheme : {none, zstd, zlib}) {
        const Buffer file =
            Ktx2{.layers = 3, .scheme = scheme}.with({counting(12), counting(3, 50)});
        const TextureFile array = opened(file);
        EXPECT_EQ(array.shape(), (TextureShape{2, 2, 2, PixelFormat::r8, false, false, 3}));
        EXPECT_EQ(to_buffer(array.slice(0, 2)), counting(4, 8));
        EXPECT_EQ(to_buffer(array.slice(1, 1)), Buffer{51});
    }
}

TEST(Ktx2, WhatIsTurnedOrSwizzledIsDecoded) {
    const Buffer turned = Ktx2{.key = "KTXorientation\0ru\0"sv}.with({{1, 2, 3, 4}});
    expect_picture(turned, 2, greys({3, 4, 1, 2}));
    EXPECT_FALSE(opened(turned).can_pass_through());
    const Buffer swizzled =
        Ktx2{.format = 16, .side = 1, .key = "KTXswizzle\0r10g\0"sv}.with({{7, 9}});
    expect_picture(swizzled, 1, {7, 255, 0, 9});
    EXPECT_FALSE(opened(swizzled).can_pass_through());
}

TEST(Ktx2, PremultipliedSrgbIsDividedAsLight) {
    const Buffer fifth_of_white = {124, 124, 124, 51};
    expect_picture(Ktx2{.format = 43, .side = 1, .flags = 1}.with({fifth_of_white}), 1,
                   {255, 255, 255, 51});
    expect_picture(Ktx2{.format = 43, .side = 1, .flags = 1}.with({{89, 0, 0, 51}}), 1,
                   {187, 0, 0, 51});
    expect_picture(Ktx2{.format = 37, .side = 1, .flags = 1}.with({{17, 0, 0, 51}}), 1,
                   {85, 0, 0, 51});
}

TEST(Ktx2, Bc1WithoutAlphaPassesUnlessItsBlackWouldBecomeAHole) {
    const auto passes = [](U16 first, U16 second) {
        const Buffer file = Ktx2{.format = 131}.with({joined(first, second, 3)});
        return opened(file).can_pass_through();
    };
    EXPECT_TRUE(passes(2, 1));
    EXPECT_FALSE(passes(1, 2));
}

TEST(Ktx2, WhatCannotBeReadIsNamed) {
    const auto refused = [](const Buffer& file, std::string_view cause) {
        return fails_with(read_picture(file), cause);
    };
    EXPECT_TRUE(refused(Ktx2{.format = 0, .color_model = 163}.with({Buffer(4)}),
                        "Basis Universal (ETC1S)"));
    EXPECT_TRUE(refused(Ktx2{.format = 0, .color_model = 166}.with({Buffer(4)}),
                        "Basis Universal (UASTC)"));
    EXPECT_TRUE(refused(Ktx2{.format = 147}.with({Buffer(8)}), "Vulkan format 147"));
    EXPECT_TRUE(refused(Ktx2().with({Buffer(5)}), "mip 0 has 5 bytes"));
    const Buffer bomb = Ktx2{.side = 30000, .scheme = Supercompression::zstd}.with({Buffer(4)});
    EXPECT_TRUE(refused(patched(bomb, 96, U64{30000 * 30000}), "cannot hold 30000x30000"));

    const Buffer astc = Ktx2{.format = 166}.with({Buffer(16)});
    EXPECT_TRUE(refused(astc, "ASTC"));
    EXPECT_TRUE(must(TextureFile::open(astc, 2)).can_pass_through());
}

} // namespace
} // namespace galley

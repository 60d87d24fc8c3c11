#include <galley/core/hash.h>
#include <galley/core/text.h>

#include "processors/texture/images/pictures_test.h"
#include "processors/texture/images/png_file.h"
#include "processors/texture/texture_memory.h"
#include "support/results.h"

#include <libdeflate.h>
#include <png.h>
#include <turbojpeg.h>

#include <random>

namespace galley {
namespace {

using namespace std::string_view_literals;

Result<Image> decode(Bytes file, Depth deepest = Depth::u8) {
    GALLEY_LET(DecodedImage decoded, decode_image(file, {.deepest = deepest}));
    return std::move(decoded.image);
}

Buffer noise(std::size_t size, std::mt19937& random) {
    Buffer bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    return bytes;
}

struct PngKind {
    int color;
    int bits;
    bool interlaced = false;
    bool transparency = false;
    int filters = PNG_ALL_FILTERS;
};

/// Random pixels, written by libpng in small chunks, with a gamma that must change nothing.
Buffer random_png(PngKind kind, std::uint32_t width, std::uint32_t height, std::mt19937& random) {
    Buffer file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp self, png_bytep data, std::size_t size) {
        Buffer& out = *static_cast<Buffer*>(png_get_io_ptr(self));
        out.insert(out.end(), data, data + size);
    };
    png_set_write_fn(png, &file, append, nullptr);
    png_set_compression_buffer_size(png, 100);
    png_set_IHDR(png, info, width, height, kind.bits, kind.color, kind.interlaced ? 1 : 0, 0, 0);
    png_set_filter(png, 0, kind.filters);
    png_set_gAMA(png, info, 1.0);
    const Buffer table = noise(768, random);
    if (kind.color == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, reinterpret_cast<const png_color*>(table.data()), 1 << kind.bits);
    }
    png_color_16 black = {};
    if (kind.transparency) png_set_tRNS(png, info, table.data(), 1 << (kind.bits - 1) % 8, &black);
    png_write_info(png, info);
    Buffer pixels = noise(png_get_rowbytes(png, info) * height, random);
    std::fill_n(pixels.begin(), pixels.size() / 8, 0);
    std::vector<png_bytep> rows(height);
    for (std::size_t y = 0; y < height; ++y) rows[y] = &pixels[y * pixels.size() / height];
    png_write_image(png, rows.data());
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return file;
}

Buffer read_with_libpng(Bytes file, Depth depth) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, [](png_structp self, png_bytep data, std::size_t size) {
        Bytes& rest = *static_cast<Bytes*>(png_get_io_ptr(self));
        std::memcpy(data, rest.data(), size);
        rest = rest.subspan(size);
    });
    png_set_filler(png, 0xFFFF, PNG_FILLER_AFTER);
    const int to_depth = depth == Depth::u8 ? PNG_TRANSFORM_SCALE_16 : PNG_TRANSFORM_SWAP_ENDIAN;
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_GRAY_TO_RGB | to_depth, nullptr);
    Buffer pixels;
    for (png_bytep row : std::span(png_get_rows(png, info), png_get_image_height(png, info))) {
        pixels.insert(pixels.end(), row, row + png_get_rowbytes(png, info));
    }
    png_destroy_read_struct(&png, &info, nullptr);
    return pixels;
}

/// `png` with other numbers in its header, and the checksum to match.
Buffer claiming(Buffer png, std::uint32_t width, std::uint32_t height) {
    png_save_uint_32(&png[16], width);
    png_save_uint_32(&png[20], height);
    png_save_uint_32(&png[29], libdeflate_crc32(0, &png[12], 17));
    return png;
}

Buffer jpeg_of(Bytes pixels, int width, int height, TJPF layout, TJCS space,
               bool progressive = false) {
    tjhandle handle = tj3Init(TJINIT_COMPRESS);
    tj3Set(handle, TJPARAM_QUALITY, 100);
    tj3Set(handle, TJPARAM_SUBSAMP, space == TJCS_GRAY ? TJSAMP_GRAY : TJSAMP_444);
    tj3Set(handle, TJPARAM_COLORSPACE, space);
    tj3Set(handle, TJPARAM_PROGRESSIVE, progressive ? 1 : 0);
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    EXPECT_EQ(tj3Compress8(handle, pixels.data(), width, 0, height, layout, &bytes, &size), 0);
    Buffer file(bytes, bytes + size);
    tj3Free(bytes);
    tj3Destroy(handle);
    return file;
}

Buffer noisy_jpeg(int width, int height, bool progressive = false) {
    std::mt19937 random(1);
    const Buffer pixels = noise(3 * static_cast<std::size_t>(width * height), random);
    return jpeg_of(pixels, width, height, TJPF_RGB, TJCS_YCbCr, progressive);
}

Buffer with_inserted(Buffer file, std::size_t at, std::string_view text) {
    file.insert(file.begin() + static_cast<std::ptrdiff_t>(at), text.begin(), text.end());
    return file;
}

TEST(Png, EveryKindReadsAsInLibpng) {
    std::mt19937 random(1);
    const PngKind kinds[] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                             {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    for (PngKind kind : kinds) {
        for (int round = 0; round < 48; ++round) {
            kind.interlaced = round % 2 == 1;
            kind.transparency = round % 4 >= 2 && kind.color < 4;
            kind.filters = round < 20 ? PNG_FILTER_NONE << round / 4 : PNG_ALL_FILTERS;
            const auto side = [&] { return static_cast<std::uint32_t>(1 + random() % 24); };
            const std::uint32_t width = side();
            const Buffer file = random_png(kind, width, side(), random);
            for (const Depth deepest : {Depth::u8, Depth::u16}) {
                const Image image = must(decode(file, deepest));
                EXPECT_EQ(image.depth(), kind.bits == 16 ? deepest : Depth::u8);
                ASSERT_EQ(to_buffer(image.bytes()), read_with_libpng(file, image.depth()))
                    << "type " << kind.color << ", " << kind.bits << " bits, round " << round;
            }
        }
    }
}

TEST(Png, WhatWeWriteReadsBackInLibpng) {
    std::mt19937 random(1);
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const Buffer pixels = noise(static_cast<std::size_t>(depth) * 4 * 7 * 5, random);
        EXPECT_EQ(read_with_libpng(write_png(pixels, 7, 5, PngColor::rgba, depth), depth), pixels);
    }
}

TEST(Png, DamageIsAnErrorOrChangesNothing) {
    std::mt19937 random(1);
    const Buffer file = random_png({2, 8}, 9, 9, random);
    const Buffer pixels = read_with_libpng(file, Depth::u8);
    for (std::size_t at = 0; at < file.size(); ++at) {
        const Buffer start = to_buffer(Bytes(file).first(at));
        EXPECT_TRUE(fails_with(decode(start), at < 4 ? "image" : "truncated"));
        Buffer changed = file;
        changed[at] ^= 0x10;
        if (const Result<Image> image = decode(changed)) {
            EXPECT_EQ(to_buffer(image->bytes()), pixels) << "byte " << at;
        }
    }
    EXPECT_TRUE(decode(with_inserted(file, file.size(), "trailing bytes")));
}

TEST(Png, ImpossibleSizesAreRefusedAndCostNoMemory) {
    std::mt19937 random(1);
    const Buffer file = random_png({6, 8}, 9, 9, random);
    const auto refusal = [&](std::uint32_t width, std::uint32_t height) {
        const Buffer liar = claiming(file, width, height);
        EXPECT_LT(estimate_texture_memory(liar, liar.size(), {}), 1U << 20);
        return decode(liar);
    };
    EXPECT_TRUE(fails_with(refusal(~0U, ~0U), "limits.image_side is 32768"));
    EXPECT_TRUE(fails_with(refusal(1, 1U << 31), "limits.image_side"));
    EXPECT_TRUE(fails_with(refusal(32768, 32768), "cannot hold 32768x32768"));
    EXPECT_TRUE(fails_with(refusal(0, 9), "0x9"));
    EXPECT_TRUE(fails_with(refusal(9, 10), "fewer pixels"));
    EXPECT_EQ(decode_image(file, {.side_limit = 8}).error().code, ErrorCode::limit);
    EXPECT_TRUE(decode_image(file, {.side_limit = 9}));
}

TEST(Jpeg, EveryColourSpaceGivesRgb) {
    const auto expect_color = [](const Buffer& pixel, TJPF layout, TJCS space, const Buffer& rgba) {
        const Image image = must(decode(jpeg_of(pixel, 1, 1, layout, space)));
        for (std::size_t at = 0; at < 4; ++at) EXPECT_NEAR(image.row(0)[at], rgba[at], 2) << space;
    };
    expect_color({90}, TJPF_GRAY, TJCS_GRAY, {90, 90, 90, 255});
    expect_color({200, 100, 20}, TJPF_RGB, TJCS_YCbCr, {200, 100, 20, 255});
    expect_color({200, 100, 20}, TJPF_RGB, TJCS_RGB, {200, 100, 20, 255});
    expect_color({255, 128, 0, 128}, TJPF_CMYK, TJCS_CMYK, {128, 64, 0, 255});
    expect_color({255, 128, 0, 128}, TJPF_CMYK, TJCS_YCCK, {128, 64, 0, 255});
}

TEST(Jpeg, ExifOrientationIsApplied) {
    constexpr std::uint32_t width = 5;
    constexpr std::uint32_t height = 37;
    const Buffer file = noisy_jpeg(width, height);
    const Image stored = must(decode(file));
    // Where the stored top row and left column are shown, from the EXIF standard.
    const std::string_view sides[] = {"tl", "tr", "br", "bl", "lt", "rt", "rb", "lb"};
    for (std::size_t index = 0; index < 16; ++index) {
        const bool big = index >= 8;
        std::string exif(big ? "\xFF\xE1\0\x1E"
                               "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\0\0\0"sv
                             : "\xFF\xE1\0\x1E"
                               "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\0\0\0\0"sv);
        exif[big ? 29 : 28] = static_cast<char>(index % 8 + 1);
        const Image shown = must(decode(with_inserted(file, 2, exif)));
        const std::string_view side = sides[index % 8];
        const bool turned = side[0] == 'l' || side[0] == 'r';
        ASSERT_EQ(shown.width(), turned ? height : width);
        for (std::uint32_t at = 0; at < width * height; ++at) {
            std::uint32_t x = turned ? at / width : at % width;
            std::uint32_t y = turned ? at % width : at / width;
            if (side.find('r') != side.npos) x = shown.width() - 1 - x;
            if (side.find('b') != side.npos) y = shown.height() - 1 - y;
            ASSERT_EQ(load<std::uint32_t>(shown.row(y) + 4 * x),
                      load<std::uint32_t>(stored.row(0) + 4 * at))
                << "orientation " << index % 8 + 1;
        }
    }
}

TEST(Jpeg, AFileCutShortIsNeverAGreyPicture) {
    for (const bool progressive : {false, true}) {
        const Buffer file = noisy_jpeg(16, 16, progressive);
        for (std::size_t size = 3; size < file.size(); ++size) {
            EXPECT_FALSE(decode(to_buffer(Bytes(file).first(size)))) << size;
        }
        const Buffer most = to_buffer(Bytes(file).first(file.size() - 20));
        EXPECT_TRUE(fails_with(decode(most), "truncated"));
        EXPECT_TRUE(fails_with(decode(with_inserted(most, most.size(), "\xFF\xD9")), "Corrupt"));
    }
}

TEST(Jpeg, PaddingIsNotDamage) {
    const Buffer file = noisy_jpeg(16, 16);
    const Digest pixels = sha256(must(decode(file)).bytes());
    for (const Buffer& padded :
         {with_inserted(file, file.size() - 2, std::string(40, '\0')),
          with_inserted(file, file.size(), "trailer"), with_inserted(file, 20, "junk")}) {
        EXPECT_EQ(sha256(must(decode(padded)).bytes()), pixels);
    }
    EXPECT_FALSE(decode(with_inserted(file, file.size() - 2, std::string(40, 'x'))));
}

TEST(Jpeg, ImpossibleSizesAreRefusedAndCostNoMemory) {
    Buffer file = noisy_jpeg(16, 16, true);
    const std::size_t frame = text_of(file).find("\xFF\xC2");
    store<std::uint32_t>(&file[frame + 5], 0x00700070);
    EXPECT_TRUE(fails_with(decode(file), "cannot hold 28672x28672"));
    EXPECT_LT(estimate_texture_memory(file, file.size(), {}), 1U << 20);
    store<std::uint32_t>(&file[frame + 5], ~0U);
    EXPECT_TRUE(fails_with(decode(file), "limits.image_side"));
}

TEST(ImageFile, WhatIsNoImageIsNamed) {
    EXPECT_TRUE(fails_with(decode({}), "empty"));
    EXPECT_TRUE(fails_with(decode(bytes_of("hello")), "not an image"));
    EXPECT_TRUE(fails_with(decode(bytes_of("GIF89a")), "GIF format"));
    EXPECT_TRUE(fails_with(decode(bytes_of("version https://git-lfs.github.com/spec/v1\n")),
                           "git lfs pull"));
}

TEST(ImageFile, PngAndJpegSurviveDamage) {
    std::mt19937 random(1);
    expect_survives_damage(random_png({3, 4, true, true}, 9, 9, random));
    expect_survives_damage(noisy_jpeg(16, 16));
    expect_survives_damage(noisy_jpeg(16, 16, true));
}

} // namespace
} // namespace galley

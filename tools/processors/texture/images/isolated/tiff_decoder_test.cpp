#include <galley_internal/core/file.h>

#include "processors/texture/images/isolated/decoders.h"
#include "processors/texture/images/pictures_test.h"
#include "support/scratch_folder.h"

#include <tiffio.h>

namespace galley {
namespace {

using U16 = std::uint16_t;

/// How libtiff is to write a file.
struct Recipe {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    int photometric = PHOTOMETRIC_MINISBLACK;
    std::size_t per_pixel = 1;
    int format = SAMPLEFORMAT_UINT;
    std::vector<U16> extra = {};
    int orientation = ORIENTATION_TOPLEFT;
    int compression = COMPRESSION_NONE;
    bool tiled = false;
    bool planar = false;
    const char* mode = "w";
    std::size_t narrow_bits = 0; ///< if the samples are packed into bytes
    std::vector<U16> colors = {};
};

void write_tags(TIFF* tiff, const Recipe& recipe, std::size_t bits) {
    const auto set = [&](std::uint32_t tag, auto value) {
        TIFFSetField(tiff, tag, static_cast<int>(value));
    };
    set(TIFFTAG_IMAGEWIDTH, recipe.width);
    set(TIFFTAG_IMAGELENGTH, recipe.height);
    set(TIFFTAG_BITSPERSAMPLE, bits);
    set(TIFFTAG_SAMPLESPERPIXEL, recipe.per_pixel);
    set(TIFFTAG_SAMPLEFORMAT, recipe.format);
    set(TIFFTAG_PHOTOMETRIC, recipe.photometric);
    set(TIFFTAG_ORIENTATION, recipe.orientation);
    set(TIFFTAG_PLANARCONFIG, recipe.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    set(TIFFTAG_COMPRESSION, recipe.compression);
    if (recipe.compression == COMPRESSION_LZW) set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (recipe.photometric == PHOTOMETRIC_YCBCR) set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (recipe.tiled) set(TIFFTAG_TILEWIDTH, 16);
    set(recipe.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (!recipe.extra.empty()) {
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(recipe.extra.size()),
                     recipe.extra.data());
    }
    if (const U16* map = recipe.colors.data(); !recipe.colors.empty()) {
        TIFFSetField(tiff, TIFFTAG_COLORMAP, map, map + (1 << bits), map + (2 << bits));
    }
}

/// `samples` has those of each pixel together.
template <class Sample = std::uint8_t>
Buffer tiff_of(const Recipe& recipe, const std::vector<Sample>& samples) {
    const ScratchFolder folder;
    TIFF* tiff = TIFFOpen(folder.path("a.tif").c_str(), recipe.mode);
    write_tags(tiff, recipe, recipe.narrow_bits != 0 ? recipe.narrow_bits : 8 * sizeof(Sample));
    const std::size_t planes = recipe.planar ? recipe.per_pixel : 1;
    const std::size_t stride = samples.size() / recipe.height;
    const std::size_t span = recipe.tiled ? 16 * recipe.per_pixel : stride;
    std::uint32_t number = 0;
    for (std::size_t plane = 0; plane < planes; ++plane) {
        for (std::size_t top = 0; top < recipe.height; top += 16) {
            for (std::size_t left = 0; left < stride; left += span) {
                std::vector<Sample> piece;
                for (std::size_t y = top; y < top + 16 && (recipe.tiled || y < recipe.height);
                     ++y) {
                    for (std::size_t x = left + plane; x < left + span; x += planes) {
                        piece.push_back(y < recipe.height && x < stride ? samples[y * stride + x]
                                                                        : 0);
                    }
                }
                const auto write = recipe.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
                EXPECT_GT(
                    write(tiff, number++, piece.data(), std::ssize(bytes_of(std::span(piece)))), 0);
            }
        }
    }
    TIFFClose(tiff);
    return must(read_file(folder.path("a.tif")));
}

struct Tiff : testing::Test {
    Tiff() { provide_decoders(isolated_decoders); }
};

TEST_F(Tiff, EveryLayoutOfTheSameSamplesGivesThem) {
    std::vector<U16> rgba(18 * 17 * 4);
    for (std::size_t at = 0; at < rgba.size(); ++at) rgba[at] = static_cast<U16>(at * 1031);
    Recipe recipe = {18, 17, PHOTOMETRIC_RGB, 4, SAMPLEFORMAT_UINT, {EXTRASAMPLE_UNASSALPHA}};
    const int compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                COMPRESSION_PACKBITS, COMPRESSION_ZSTD};
    const char* const modes[] = {"wl", "wb", "w8b"};
    for (std::size_t round = 0; round < 60; ++round) {
        recipe.tiled = round % 2 == 1;
        recipe.planar = round % 4 >= 2;
        recipe.mode = modes[round % 3];
        recipe.compression = compressions[round % 5];
        const Buffer file = tiff_of(recipe, rgba);
        ASSERT_EQ(channels_of<U16>(must(read_picture(file)).image), rgba) << round;
        if (round < 8) expect_survives_damage(file);
    }
}

TEST_F(Tiff, EveryKindOfSampleIsRead) {
    const Recipe floats = {.format = SAMPLEFORMAT_IEEEFP};
    expect_picture<float>(tiff_of<U16>(floats, {0x4100}), 1, {2.5, 2.5, 2.5, 1});
    expect_picture<float>(tiff_of<float>(floats, {-7}), 1, {-7, -7, -7, 1});
    expect_picture<float>(tiff_of<double>(floats, {1e300}), 1, {65504, 65504, 65504, 1});
    expect_picture<U16>(tiff_of<std::int16_t>({.format = SAMPLEFORMAT_INT}, {-32767}), 1,
                        {1, 1, 1, 65535});
    expect_picture<U16>(tiff_of<std::uint32_t>({}, {0x7'0000}), 1, {7, 7, 7, 65535});
    expect_picture(tiff_of({.width = 3, .narrow_bits = 2}, {0b00011100}), 3, greys({0, 85, 255}));
}

TEST_F(Tiff, EveryColourModelGivesRgb) {
    expect_picture(tiff_of({.photometric = PHOTOMETRIC_MINISWHITE}, {55}), 1, greys({200}));
    expect_picture(tiff_of({.width = 2,
                            .photometric = PHOTOMETRIC_MINISWHITE,
                            .compression = COMPRESSION_CCITTFAX4,
                            .narrow_bits = 1},
                           {0x80}),
                   2, greys({0, 255}));
    expect_picture(tiff_of({.width = 2,
                            .photometric = PHOTOMETRIC_PALETTE,
                            .narrow_bits = 1,
                            .colors = {0x101, 0x202, 0x303, 0x404, 0x505, 0x606}},
                           {0x80}),
                   2, {2, 4, 6, 255, 1, 3, 5, 255});
    expect_picture(tiff_of({.photometric = PHOTOMETRIC_SEPARATED, .per_pixel = 6, .extra = {0, 0}},
                           {0, 127, 255, 127, 77, 1}),
                   1, {128, 64, 0, 77});
    expect_picture(
        tiff_of({.photometric = PHOTOMETRIC_YCBCR, .per_pixel = 3, .compression = COMPRESSION_JPEG},
                {128, 128, 128}),
        1, greys({128}));
    EXPECT_TRUE(fails_with(read_picture(tiff_of({.photometric = PHOTOMETRIC_CIELAB}, {1})), "Lab"));
}

TEST_F(Tiff, AssociatedAlphaIsDividedOut) {
    expect_picture(tiff_of({.per_pixel = 2, .extra = {EXTRASAMPLE_ASSOCALPHA}}, {17, 51}), 1,
                   {85, 85, 85, 51});
    expect_picture(tiff_of({.per_pixel = 2, .extra = {EXTRASAMPLE_UNSPECIFIED}}, {17, 51}), 1,
                   {17, 17, 17, 51});
}

TEST_F(Tiff, OrientationIsApplied) {
    const auto turned = [](int orientation) {
        return tiff_of({.width = 3, .height = 2, .orientation = orientation}, {1, 2, 3, 4, 5, 6});
    };
    expect_picture(turned(ORIENTATION_BOTLEFT), 3, greys({4, 5, 6, 1, 2, 3}));
    expect_picture(turned(ORIENTATION_RIGHTTOP), 2, greys({4, 1, 5, 2, 6, 3}));
}

TEST_F(Tiff, ImpossibleSizesAreRefusedByName) {
    const Buffer file = tiff_of({.compression = COMPRESSION_PACKBITS}, {1});
    const std::size_t width_at = load<std::uint32_t>(&file[4]) + 2 + 8;
    const auto claiming = [&](U16 width, U16 height) {
        return read_picture(patched(patched(file, width_at, width), width_at + 12, height));
    };
    EXPECT_TRUE(fails_with(claiming(40000, 1), "limits.image_side"));
    EXPECT_TRUE(fails_with(claiming(30000, 30000), "cannot hold 30000x30000"));
    EXPECT_TRUE(fails_with(claiming(30000, 16), "fewer pixels"));
}

} // namespace
} // namespace galley

#include "processors/texture/images/isolated/decoders.h"
#include "processors/texture/images/pictures_test.h"

#include <ImfChannelList.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledRgbaFile.h>

namespace galley {
namespace {

/// One pixel of floats, away from the origin.
Buffer exr_of(const std::vector<std::pair<const char*, float>>& channels) {
    const Imath::Box2i window({-5, 7}, {-5, 7});
    Imf::Header header(window, window);
    Imf::FrameBuffer buffer;
    for (const auto& [name, value] : channels) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, window));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile output(stream, header);
        output.setFrameBuffer(buffer);
        output.writePixels(1);
    }
    return joined(stream.str());
}

/// All of one colour.
Buffer flat_exr(Imf::Header header, Imf::RgbaChannels channels, bool tiled) {
    const std::vector<Imf::Rgba> row(40, {4, 2, 1});
    Imf::StdOSStream stream;
    if (tiled) {
        Imf::TiledRgbaOutputFile output(stream, header, channels, 16, 16, Imf::ONE_LEVEL);
        output.setFrameBuffer(row.data(), 1, 0);
        output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
    } else {
        Imf::RgbaOutputFile output(stream, header, channels);
        output.setFrameBuffer(row.data(), 1, 0);
        output.writePixels(header.dataWindow().max.y + 1);
    }
    return joined(stream.str());
}

struct Exr : testing::Test {
    Exr() { provide_decoders(isolated_decoders); }
};

TEST_F(Exr, ChannelsAreChosenByName) {
    expect_picture<float>(exr_of({{"R", 1e6}, {"G", 2}, {"B", -3}, {"Z", 9}}), 1, {1e6, 2, -3, 1});
    expect_picture<float>(exr_of({{"R", 1}, {"G", 2}}), 1, {1, 2, 0, 1});
    expect_picture<float>(exr_of({{"X", 1}, {"Y", 2}, {"Z", 3}}), 1, {1, 2, 3, 1});
    expect_picture<float>(exr_of({{"Y", 2}, {"Z", 3}, {"A", 1}}), 1, {2, 2, 2, 1});
    expect_picture<float>(exr_of({{"height", 5}}), 1, {5, 5, 5, 1});
    expect_picture<float>(exr_of({{"A", 0.5}}), 1, {0.5, 0.5, 0.5, 1});
}

TEST_F(Exr, OfSeveralLayersTheRenderersResultIsTaken) {
    const Buffer file = exr_of({{"View.AO.R", 9},
                                {"View.AO.G", 9},
                                {"View.Combined.R", 1},
                                {"View.Combined.G", 2},
                                {"View.Combined.B", 3},
                                {"Z", 9}});
    expect_picture<float>(file, 1, {1, 2, 3, 1});
    EXPECT_TRUE(mentions(must(read_picture(file)).warnings.at(0).message, "'View.Combined'"));
}

TEST_F(Exr, AlphaIsDividedOutUnlessItIsData) {
    const Buffer file = exr_of({{"R", 1}, {"G", 2}, {"B", 3}, {"A", 0.5}});
    expect_picture<float>(file, 1, {2, 4, 6, 0.5});
    EXPECT_EQ(channels_of<float>(must(decode_image(file, {.keep_premultiplied = true})).image),
              (std::vector<float>{1, 2, 3, 0.5}));
    expect_picture<float>(exr_of({{"Y", 2}, {"A", 0}}), 1, {2, 2, 2, 0});
}

TEST_F(Exr, EveryCompressionAndLayoutGivesTheColour) {
    for (int round = 0; round < 3 * Imf::NUM_COMPRESSION_METHODS; ++round) {
        Imf::Header header(18, 34);
        header.compression() = static_cast<Imf::Compression>(round / 3);
        header.lineOrder() = round % 2 == 0 ? Imf::INCREASING_Y : Imf::DECREASING_Y;
        const Buffer file =
            flat_exr(header, round % 3 == 2 ? Imf::WRITE_YC : Imf::WRITE_RGB, round % 3 == 1);
        const DecodedImage decoded = must(read_picture(file));
        EXPECT_TRUE(decoded.warnings.empty());
        const std::span<const float> values = decoded.image.channels<float>();
        ASSERT_EQ(values.size(), 18U * 34 * 4);
        for (std::size_t at = 0; at < values.size(); ++at) {
            ASSERT_NEAR(values[at], (std::array{4, 2, 1, 1}[at % 4]), 0.15) << round;
        }
        if (round / 3 == Imf::ZIP_COMPRESSION) expect_survives_damage(file);
    }
}

TEST_F(Exr, ThePictureIsTheDataWindow) {
    const Imf::Header header(100, 100, Imath::Box2i({0, 0}, {2, 1}));
    const DecodedImage decoded = must(read_picture(flat_exr(header, Imf::WRITE_RGB, false)));
    EXPECT_EQ(decoded.image.width(), 3U);
    EXPECT_TRUE(mentions(decoded.warnings.at(0).message, "display window"));
}

TEST_F(Exr, ImpossibleSizesAreRefusedByName) {
    const Buffer file = exr_of({{"Y", 1}});
    const std::size_t window = text_of(file).find("dataWindow") + 21;
    const auto claiming = [&](int first, int last) {
        return read_picture(patched(file, window, std::array{first, first, last, last}));
    };
    EXPECT_TRUE(fails_with(claiming(INT32_MIN, INT32_MAX), "limits.image_side"));
    EXPECT_TRUE(fails_with(claiming(1, 30000), "cannot hold 30000x30000"));
    EXPECT_TRUE(fails_with(claiming(1, 3000), "truncated or damaged"));
    EXPECT_TRUE(fails_with(claiming(1, 0), "its size is 0x0"));
}

} // namespace
} // namespace galley

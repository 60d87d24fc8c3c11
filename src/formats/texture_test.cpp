#include <galley/formats/texture.h>

#include "support/results.h"

#include <algorithm>

namespace galley {
namespace {

/// Each byte of mip `n` is `n + 1`.
Buffer numbered(const TextureShape& shape) {
    TextureWriter writer(shape);
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        std::ranges::fill(writer.mip(mip), static_cast<std::uint8_t>(mip + 1));
    }
    return std::move(writer).finish();
}

std::vector<std::uint32_t> words(Bytes bytes, std::size_t offset, std::size_t count) {
    std::vector<std::uint32_t> result(count);
    std::memcpy(result.data(), &bytes[offset], 4 * count);
    return result;
}

TEST(Texture, HasTheLayoutOfTheSpecification) {
    using Words = std::vector<std::uint32_t>;
    const Buffer payload = numbered({9, 5, 2, PixelFormat::bc7, true});
    EXPECT_EQ(text_of(Bytes(payload).first(12)), "\xABKTX 20\xBB\r\n\x1A\n");
    EXPECT_EQ(words(payload, 12, 9), (Words{146, 1, 9, 5, 0, 0, 1, 2, 0}));
    EXPECT_EQ(words(payload, 48, 8), (Words{128, 44, 172, 24, 0, 0, 0, 0}));
    EXPECT_EQ(words(payload, 80, 12), (Words{224, 0, 96, 0, 96, 0, 208, 0, 16, 0, 16, 0}));
    EXPECT_EQ(words(payload, 128, 11),
              (Words{44, 0, 0x00280002, 0x00020186, 0x0303, 16, 0, 0x007F0000, 0, 0, ~0U}));
    EXPECT_EQ(payload.size(), 320U);
}

TEST(Texture, OpensAsItWasWritten) {
    using enum PixelFormat;
    for (const PixelFormat format :
         {r8, rg8, rgba8, r16, rgba16f, bc1, bc3, bc4, bc5, bc6h, bc7, astc4x4, astc6x6, astc8x8}) {
        for (const std::uint32_t width : {1U, 3U, 9U, 64U}) {
            const bool flags = has_srgb(format) && width < 9;
            const TextureShape shape = {width, 7, full_mip_count(width, 7), format, flags, flags};
            const Buffer payload = numbered(shape);
            const TextureView view = must(TextureView::open(payload));
            EXPECT_EQ(view.shape(), shape);
            for (std::uint32_t mip = 0; mip < view.mip_count(); ++mip) {
                EXPECT_EQ(to_buffer(view.mip(mip)),
                          Buffer(shape.mip_size(mip), static_cast<std::uint8_t>(mip + 1)));
                EXPECT_EQ((view.mip(mip).data() - payload.data()) % 4, 0);
            }
            EXPECT_EQ(view.mip(view.mip_count() - 1).size(), block_of(format).bytes);
        }
    }
}

TEST(Texture, SlicesLieLayerByLayerAndFaceByFace) {
    const TextureShape shape = {7, 7, 3, PixelFormat::astc6x6, false, false, 2, 6};
    TextureWriter writer(shape);
    for (std::uint8_t slice = 0; slice < 12; ++slice) writer.slice(0, slice)[0] = slice;
    const Buffer payload = std::move(writer).finish();
    EXPECT_EQ(words(payload, 20, 6), (std::vector<std::uint32_t>{7, 7, 0, 2, 6, 3}));

    const TextureView view = must(TextureView::open(payload));
    EXPECT_EQ(view.shape(), shape);
    EXPECT_EQ(view.mip(0).size(), 12U * 64);
    EXPECT_EQ(view.mip(2).size(), 12U * 16);
    for (std::uint32_t slice = 0; slice < 12; ++slice) {
        EXPECT_EQ(view.mip(0)[64 * slice], slice);
        EXPECT_EQ(view.slice(0, slice).data(), &view.mip(0)[64 * slice]);
    }
}

TEST(Texture, RefusesOblongFacesAndTooManyLayers) {
    EXPECT_TRUE(
        fails_with(TextureView::open(numbered({.width = 2, .faces = 6})), "6 faces of 2x1"));
    EXPECT_TRUE(TextureView::open(numbered({.layers = 2048})));
    EXPECT_TRUE(fails_with(TextureView::open(numbered({.layers = 342, .faces = 6})), "342 layers"));
}

TEST(Texture, RefusesTruncationAndTrailingBytes) {
    Buffer payload = numbered({9, 9, 4, PixelFormat::bc7});
    for (std::size_t size = 0; size < payload.size(); ++size) {
        EXPECT_FALSE(TextureView::open(to_buffer(Bytes(payload).first(size)))) << size;
    }
    payload.push_back(0);
    EXPECT_TRUE(fails_with(TextureView::open(payload), "should have"));
}

TEST(Texture, NoticesAnyChangeToItsHeaderOrIndex) {
    const Buffer payload = numbered({8, 8, 4, PixelFormat::rgba8, true});
    for (std::size_t bit = 0; bit < 8 * std::size_t{80 + 4 * 24}; ++bit) {
        Buffer changed = payload;
        changed[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        EXPECT_FALSE(TextureView::open(changed)) << "byte " << bit / 8;
    }
}

} // namespace
} // namespace galley

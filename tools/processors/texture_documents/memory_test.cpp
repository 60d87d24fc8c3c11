#include "processors/texture/images/png_file.h"
#include "processors/texture_documents/atlas_processor.h"
#include "processors/texture_documents/texture_document_processor.h"

#include <gtest/gtest.h>

namespace galley {
namespace {

/// For `document`, which names `count` images of 256x256.
std::uint64_t estimate(const Handler& handler, std::string_view document, int count) {
    const Buffer file =
        write_png(Buffer(std::size_t{256} * 256), 256, 256, PngColor::grey, Depth::u8);
    return handler.estimate_from_inputs(bytes_of(document), [&]() -> std::optional<FileHead> {
        if (count-- == 0) return std::nullopt;
        return FileHead{file, file.size()};
    });
}

constexpr std::uint64_t image = std::uint64_t{256} * 256 * 4;

TEST(DocumentMemory, CoversTheImagesTheirMipsAndThePayload) {
    const std::uint64_t layers = estimate(texture_document_handler(), "layers = ['a']", 100);
    EXPECT_GT(layers, 100 * image * 8 / 3);
    EXPECT_LT(layers, 100 * image * 4);
    const std::uint64_t atlas = estimate(atlas_handler(), "sprites = '*'", 100);
    EXPECT_GT(atlas, 100 * image * 8 / 3);
    EXPECT_LT(atlas, 100 * image * 6);
}

TEST(DocumentMemory, FollowsWhatTheDocumentSays) {
    const std::uint64_t packed = estimate(texture_document_handler(), "channels.red = 'a'", 4);
    EXPECT_GT(packed, 5 * image);
    EXPECT_LT(packed, estimate(texture_document_handler(), "layers = ['a']", 4));
    EXPECT_GT(estimate(atlas_handler(), "sprites = '*'\npadding = 256", 10),
              10 * (4 * image) * 8 / 3);
}

} // namespace
} // namespace galley

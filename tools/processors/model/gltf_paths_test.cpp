#include "processors/model/gltf_paths.h"

#include "support/results.h"

namespace galley {
namespace {

TEST(GltfPaths, AreListedAsTheProcessorWouldLookThemUp) {
    const Bytes gltf = bytes_of(R"({"extras": {"uri": "not.png"},
"images": [{"uri": "data:,x"}, {"bufferView": 0}, {"uri": "a\/b%20c.png"}, {"uri": 3}],
"buffers": [{"uri": "d.bin"}]})");
    const auto paths = must(list_gltf_paths({gltf, {}, {}, {}}));
    ASSERT_EQ(paths.size(), 2U);
    EXPECT_EQ(paths[0].path, "a/b c.png");
    EXPECT_EQ(paths[0].fallback, "a/b%20c.png");
    EXPECT_EQ(paths[0].spelling, R"("a\/b%20c.png")");
    EXPECT_EQ(paths[0].place, "images[2].uri");
    EXPECT_EQ(paths[0].position, (Position{2, 59}));
    EXPECT_EQ(paths[1].path, "d.bin");
}

TEST(GltfPaths, AreSpelledInTheMannerOfTheOldOne) {
    EXPECT_EQ(spell_gltf_path("a b/\"é\"%.png", R"("x.png")"), R"("a%20b/%22é%22%25.png")");
    EXPECT_EQ(spell_gltf_path("new/b c.png", R"("a\/b c.png")"), R"("new\/b c.png")");
    EXPECT_EQ(spell_gltf_path("ü/é.png", R"("%c3%a9.png")"), R"("%C3%BC/%c3%a9.png")");
}

} // namespace
} // namespace galley

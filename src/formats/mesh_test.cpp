#include <galley/formats/chunks.h>
#include <galley/formats/mesh.h>

#include "support/damage.h"
#include "support/results.h"

namespace galley {
namespace {

// Position and uv.
constexpr float square[] = {0, 0, 0, 0, 1, 2, 0, 0, 1, 1, 2, 3, 0, 1, 0, 0, 3, 0, 0, 0};
constexpr Bounds box = {{0, 0, 0}, {2, 3, 0}};
constexpr VertexAttribute layout[] = {{Semantic::position, VertexFormat::float3, 0, 0, 20},
                                      {Semantic::uv, VertexFormat::float2, 1, 12, 20}};
constexpr std::uint32_t corners[] = {0, 1, 2, 0, 2, 3};
constexpr MeshPart parts[] = {{0, 3, "assets:/Game/Sail#material/Red", box}, {3, 3, "", box}};
const MeshContent sail = {4, layout, bytes_of(std::span(square)), corners, parts, box};

/// Follows every index and offset that a game would.
void walk(const MeshView& mesh, Bytes payload) {
    for (std::size_t i = 0; i < mesh.part_count(); ++i) {
        const MeshPart part = mesh.part(i);
        expect_within(part.material, payload);
        ASSERT_LE(std::uint64_t{part.first_index} + part.index_count, 3 * mesh.triangle_count());
    }
    for (std::size_t i = 0; i < mesh.attribute_count(); ++i) {
        const VertexAttribute attribute = mesh.attribute(i);
        EXPECT_FALSE(name_of(attribute.semantic).empty());
        for (std::uint32_t at = 0; at < 3 * mesh.triangle_count(); ++at) {
            ASSERT_LE(attribute.offset + std::uint64_t{mesh.index(at)} * attribute.stride +
                          size_of(attribute.format),
                      mesh.vertices().size());
        }
    }
}

TEST(MeshFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_mesh(sail);
    const MeshView mesh = must(MeshView::open(payload));
    EXPECT_EQ(mesh.bounds(), box);
    EXPECT_EQ(mesh.triangle_count(), 2U);
    EXPECT_EQ(mesh.index_format(), IndexFormat::uint16);
    EXPECT_EQ(mesh.index(5), 3U);
    EXPECT_EQ(mesh.find_attribute(Semantic::uv, 1), layout[1]);
    EXPECT_FALSE(mesh.find_attribute(Semantic::uv));
    EXPECT_EQ(mesh.value(layout[0], 2), (Float4{2, 3, 0, 1}));
    EXPECT_EQ(mesh.value(layout[1], 1), (Float4{1, 1, 0, 1}));
    ASSERT_EQ(mesh.part_count(), 2U);
    EXPECT_EQ(mesh.part(0), parts[0]);
    EXPECT_EQ(mesh.part(1), parts[1]);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(mesh.vertices().data()) % 16, 0U);
}

TEST(MeshFormat, NeverStoresTheRestartIndex) {
    for (const std::uint32_t count : {65535U, 65536U}) {
        const Buffer vertices(count * 20);
        const std::uint32_t triangle[] = {0, 1, count - 1};
        const Buffer payload = write_mesh({count, layout, vertices, triangle});
        const MeshView mesh = must(MeshView::open(payload));
        EXPECT_EQ(mesh.index_format(), count == 65535 ? IndexFormat::uint16 : IndexFormat::uint32);
        EXPECT_EQ(mesh.index(2), count - 1);
    }
}

TEST(MeshFormat, FindsAStrayIndexWhereverItLies) {
    for (std::size_t at = 0; at < 150; ++at) {
        std::vector<std::uint32_t> indices(150);
        indices[at] = 4;
        EXPECT_TRUE(fails_with(MeshView::open(write_mesh({4, layout, sail.vertices, indices})),
                               "an index is out of range"));
    }
}

TEST(MeshFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<MeshView>(write_mesh(sail), walk);
}

TEST(MeshFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(MeshView::open(write_chunks({})), "damaged mesh"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(MeshFormat, KeepsItsSignature) {
    EXPECT_EQ(MeshView::type().signature.hex().substr(0, 16), "9a50c37b67e7f6af");
}

} // namespace
} // namespace galley

#include <galley/formats/mesh.h>
#include <galley_internal/formats/chunks.h>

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

// The same with all that is optional: a line, a coarser level, morph targets and a meshlet.
constexpr std::uint32_t more_corners[] = {0, 1, 2, 0, 2, 3, 1, 3, 0, 1, 3};
constexpr MeshPart rope = {6, 2, "", box, Topology::lines};
constexpr MeshPart more_parts[] = {
    {0, 6, "Red", box, Topology::triangles, 0, 1}, rope, {8, 3, "Red", box}, rope};
constexpr MeshLod lods[] = {{2, 0}, {1, 0.5F}};
constexpr MorphTarget targets[] = {{"Billow", 0.25F, 0, 2, box}, {"Fade", 0, 1, 1}};
constexpr Meshlet meshlets[] = {{{1, 1.5F, 0}, 2, {0, 0, 1}, 0, 0, 0, 4, 2}};
constexpr std::uint32_t meshlet_vertices[] = {0, 1, 2, 3};
constexpr std::uint8_t meshlet_corners[] = {0, 1, 2, 0, 2, 3, 0, 0};
const MeshContent rigged = {
    4,       layout, sail.vertices, more_corners,     more_parts,      box, lods,
    targets, layout, meshlets,      meshlet_vertices, meshlet_corners, 7};

void walk_attribute(const MeshView& mesh, const VertexAttribute& attribute) {
    EXPECT_FALSE(name_of(attribute.semantic).empty());
    const auto end_of = [&](std::uint64_t vertex) {
        return attribute.offset + vertex * attribute.stride + size_of(attribute.format);
    };
    for (std::uint32_t at = 0; at < mesh.index_count(); ++at) {
        ASSERT_LE(end_of(mesh.index(at)), mesh.vertices().size());
    }
    for (const std::uint32_t vertex : mesh.meshlet_vertices()) {
        ASSERT_LE(end_of(vertex), mesh.vertices().size());
    }
}

/// Follows every index and offset that a game would.
void walk(const MeshView& mesh, Bytes payload) {
    ASSERT_LE(mesh.triangle_count(), mesh.index_count() / 3);
    for (std::size_t i = 0; i < mesh.part_count() * mesh.lod_count(); ++i) {
        const MeshPart part = mesh.part(i % mesh.part_count(), i / mesh.part_count());
        expect_within(part.material, payload);
        EXPECT_FALSE(name_of(part.topology).empty());
        ASSERT_TRUE(fits(part.first_index, part.index_count, mesh.index_count()));
        ASSERT_TRUE(fits(part.first_meshlet, part.meshlet_count, mesh.meshlets().size()));
    }
    for (std::size_t i = 0; i < mesh.attribute_count(); ++i) {
        walk_attribute(mesh, mesh.attribute(i));
    }
    for (std::size_t i = 0; i < mesh.target_count(); ++i) {
        const MorphTarget target = mesh.target(i);
        expect_within(target.name, payload);
        for (std::size_t k = 0; k < target.delta_count; ++k) {
            walk_attribute(mesh, mesh.delta(target.first_delta + k));
        }
    }
    for (const Meshlet& meshlet : mesh.meshlets()) {
        for (std::size_t i = 0; i < std::size_t{3} * meshlet.triangle_count; ++i) {
            ASSERT_LT(meshlet.first_corner + i, mesh.meshlet_corners().size());
            const std::size_t corner = mesh.meshlet_corners()[meshlet.first_corner + i];
            ASSERT_LT(meshlet.first_vertex + corner, mesh.meshlet_vertices().size());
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

TEST(MeshFormat, ReadsBackLevelsTargetsAndMeshlets) {
    const Buffer payload = write_mesh(rigged);
    const MeshView mesh = must(MeshView::open(payload));
    EXPECT_EQ(mesh.triangle_count(), 2U);
    EXPECT_EQ(mesh.dropped_triangles(), 7U);
    ASSERT_EQ(mesh.part_count(), 2U);
    ASSERT_EQ(mesh.lod_count(), 2U);
    for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(mesh.part(i % 2, i / 2), more_parts[i]);
    EXPECT_EQ(mesh.lod(1), lods[1]);
    EXPECT_EQ(mesh.lod_within(0.4F), 0U);
    EXPECT_EQ(mesh.lod_within(0.5F), 1U);
    ASSERT_EQ(mesh.target_count(), 2U);
    EXPECT_EQ(mesh.target(0), targets[0]);
    EXPECT_EQ(mesh.find_delta(0, Semantic::position), layout[0]);
    EXPECT_EQ(mesh.find_delta(1, Semantic::uv, 1), layout[1]);
    EXPECT_FALSE(mesh.find_delta(1, Semantic::position) || mesh.find_delta(1, Semantic::uv));
    ASSERT_EQ(mesh.meshlets().size(), 1U);
    EXPECT_EQ(mesh.meshlets()[0], meshlets[0]);
}

TEST(MeshFormat, LoadsWithItsMeshletChunksCutOut) {
    MeshContent stripped = rigged;
    stripped.meshlets = {};
    const Buffer payload = write_mesh(stripped);
    EXPECT_EQ(must(MeshView::open(payload)).part(0).meshlet_count, 0U);
}

TEST(MeshFormat, DecodesAsAGpuDoes) {
    const std::uint8_t stored[] = {0x00, 0x3C, 0x01, 0x80, 0xFF, 0x7B, 0x00, 0xC1};
    const auto as = [&](VertexFormat format) {
        return VertexAttribute{.format = format}.decode(stored);
    };
    EXPECT_EQ(as(VertexFormat::half4), (Float4{1, -0x1p-24F, 65504, -2.5F}));
    EXPECT_EQ(as(VertexFormat::uint8x4), (Float4{0, 60, 1, 128}));
    EXPECT_EQ(as(VertexFormat::uint16x4), (Float4{15360, 32769, 31743, 49408}));
    EXPECT_EQ(as(VertexFormat::unorm8x4), (Float4{0, 60 / 255.F, 1 / 255.F, 128 / 255.F}));
    EXPECT_EQ(as(VertexFormat::snorm8x4), (Float4{0, 60 / 127.F, 1 / 127.F, -1}));
    EXPECT_EQ(as(VertexFormat::snorm16x4)[1], -1);
    const VertexAttribute uv = {
        .format = VertexFormat::unorm16x2, .scale = {65535, 65535, 1}, .bias = {-360, 1, 0}};
    EXPECT_EQ(uv.decode(stored), (Float4{15000, 32770, 0, 1}));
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

TEST(MeshFormat, RefusesAMeshletThatAShaderCouldNotReadInWords) {
    Meshlet shifted = meshlets[0];
    shifted.first_corner = 2;
    MeshContent content = rigged;
    content.meshlets = {&shifted, 1};
    EXPECT_TRUE(fails_with(MeshView::open(write_mesh(content)), "meshlet 0 is malformed"));
}

TEST(MeshFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<MeshView>(write_mesh(rigged), walk);
}

TEST(MeshFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(MeshView::open(write_chunks({})), "damaged mesh"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(MeshFormat, KeepsItsSignature) {
    EXPECT_EQ(MeshView::type().signature.hex().substr(0, 16), "9fa4712ab102f17e");
}

} // namespace
} // namespace galley

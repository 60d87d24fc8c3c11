#include <galley/formats/chunks.h>
#include <galley/formats/material.h>
#include <galley/formats/mesh.h>
#include <galley/formats/model.h>

#include "support/results.h"

#include <numbers>
#include <numeric>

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

const ModelMesh meshes[] = {{"assets:/Game/Sail#mesh/Main", 2}, {"assets:/Game/Sail#mesh/Jib", 5}};
const ModelNode nodes[] = {{.name = "Mast"},
                           {"Boom", 0, 1, {{1, 2, 3}, {0, 1, 0, 0}, {-1, 1, 1}}, {4, 5, 6}, true},
                           {.parent = 0, .mesh = 1}};

const MaterialParameter parameters[] = {{"roughness", {0.25F}}, {"tint", {1, 2, 3}, 3}};
const TextureSlot slots[] = {
    {"base_color", "assets:/Game/Cloth"},
    {"normal",
     "assets:/Game/Weave#role/normal",
     {Filter::nearest, Filter::linear, std::nullopt, Wrap::clamp, Wrap::mirror},
     1,
     {{0.5F, 0.25F}, 1, {2, 3}}}};

void expect_within(std::string_view text, Bytes payload) {
    if (text.empty()) return;
    EXPECT_GE(text.data(), text_of(payload).data());
    EXPECT_LE(text.data() + text.size(), text_of(payload).data() + payload.size());
}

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

void walk(const ModelView& model, Bytes payload) {
    for (std::size_t i = 0; i < model.node_count(); ++i) {
        const ModelNode node = model.node(i);
        expect_within(node.name, payload);
        EXPECT_TRUE(!node.parent || *node.parent < i);
        EXPECT_TRUE(!node.mesh || *node.mesh < model.mesh_count());
    }
    for (std::size_t i = 0; i < model.mesh_count(); ++i) {
        expect_within(model.mesh(i).address, payload);
    }
}

void walk(const MaterialView& material, Bytes payload) {
    EXPECT_LE(material.alpha_mode(), AlphaMode::blend);
    for (std::size_t i = 0; i < material.parameter_count(); ++i) {
        expect_within(material.parameter(i).name, payload);
        EXPECT_LE(material.parameter(i).components, 4U);
    }
    for (std::size_t i = 0; i < material.slot_count(); ++i) {
        expect_within(material.slot(i).name, payload);
        expect_within(material.slot(i).texture, payload);
        EXPECT_LE(material.slot(i).sampler.wrap_v, Wrap::clamp);
    }
}

template <class View>
void expect_safe_on_damage(const Buffer& sound) {
    for (std::size_t size = 0; size < sound.size(); ++size) {
        EXPECT_FALSE(View::open(Bytes(sound).first(size))) << size;
    }
    Buffer longer = sound;
    longer.push_back(0);
    EXPECT_FALSE(View::open(longer));

    for (std::size_t at = 0; at < sound.size(); ++at) {
        for (const unsigned flip : {0x01U, 0x04U, 0x10U, 0x80U, 0xFFU}) {
            Buffer damaged = sound;
            damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ flip);
            if (const auto view = View::open(damaged)) walk(*view, damaged);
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

TEST(ModelFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_model({nodes, meshes, box});
    const ModelView model = must(ModelView::open(payload));
    EXPECT_EQ(model.bounds(), box);
    EXPECT_EQ(model.triangle_count(), 7U);
    ASSERT_EQ(model.node_count(), 3U);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(model.node(i), nodes[i]);
    EXPECT_EQ(model.mesh(1), meshes[1]);
}

TEST(MaterialFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_material({AlphaMode::mask, true, parameters, slots});
    const MaterialView material = must(MaterialView::open(payload));
    EXPECT_EQ(material.alpha_mode(), AlphaMode::mask);
    EXPECT_TRUE(material.double_sided());
    EXPECT_EQ(material.find_parameter("tint"), parameters[1]);
    EXPECT_EQ(material.find_slot("base_color"), slots[0]);
    EXPECT_EQ(material.find_slot("normal"), slots[1]);
    EXPECT_FALSE(material.find_parameter("normal"));
    EXPECT_FALSE(material.find_slot("tint"));
}

// The example in the text of KHR_texture_transform, which is to show the lower left quarter.
TEST(MaterialFormat, RotatesTextureCoordinatesAsGltfDoes) {
    const auto rows = UvTransform{{0, 1}, std::numbers::pi_v<float> / 2, {0.5F, 0.5F}}.rows();
    EXPECT_NEAR(std::accumulate(rows[0].begin(), rows[0].end(), 0.0F), 0.5F, 1e-6F);
    EXPECT_NEAR(std::accumulate(rows[1].begin(), rows[1].end(), 0.0F), 0.5F, 1e-6F);
}

TEST(ModelFormats, SurviveTruncationAndDamage) {
    expect_safe_on_damage<MeshView>(write_mesh(sail));
    expect_safe_on_damage<ModelView>(write_model({nodes, meshes, box}));
    expect_safe_on_damage<MaterialView>(write_material({.parameters = parameters, .slots = slots}));
}

TEST(ModelFormats, RefuseEachOthersPayloads) {
    EXPECT_TRUE(fails_with(ModelView::open(write_mesh(sail)), "damaged model"));
    EXPECT_TRUE(fails_with(MaterialView::open(write_model({})), "damaged material"));
    EXPECT_TRUE(fails_with(MeshView::open(write_material({})), "damaged mesh"));
}

TEST(ModelFormats, SkipUnknownChunks) {
    const Buffer plain = write_model({nodes, meshes, box});
    const ChunkView view = must(ChunkView::open(plain));
    std::vector<Chunk> chunks = {{"NEWS", bytes_of("from a later version")}};
    for (const ChunkTag tag : {ChunkTag("TEXT"), {"MSHS"}, {"NODE"}, {"MODL"}}) {
        chunks.push_back({tag, *view.find(tag)});
    }
    const Buffer extended = write_chunks(chunks);
    EXPECT_EQ(must(ModelView::open(extended)).node(1), nodes[1]);
}

// Games hold cooked files with these. One changes only with a new version of its format.
TEST(ModelFormats, KeepTheirSignatures) {
    EXPECT_EQ(MeshView::type().signature.hex().substr(0, 16), "9a50c37b67e7f6af");
    EXPECT_EQ(ModelView::type().signature.hex().substr(0, 16), "37ce698d29b3d863");
    EXPECT_EQ(MaterialView::type().signature.hex().substr(0, 16), "2bd26792bbff6335");
}

} // namespace
} // namespace galley

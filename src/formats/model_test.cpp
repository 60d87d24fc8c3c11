#include <galley/formats/model.h>
#include <galley_internal/formats/chunks.h>

#include "support/damage.h"
#include "support/results.h"

namespace galley {
namespace {

constexpr Bounds box = {{0, 0, 0}, {2, 3, 0}};
constexpr float weights[] = {0.25F, 1};
constexpr std::uint32_t roots[] = {0, 3};
const ModelMesh meshes[] = {{"assets:/Game/Sail#mesh/Main", 2},
                            {"assets:/Game/Sail#mesh/Jib", 5, 1}};
const ModelNode nodes[] = {{.name = "Mast", .camera = 1, .light = 0},
                           {"Boom", 0, 1, {{1, 2, 3}, {0, 1, 0, 0}, {-1, 1, 1}}, {4, 5, 6}, true},
                           {.parent = 0, .mesh = 1, .skeleton = 0, .morph_weights = weights},
                           {.name = "Quay"},
                           {.parent = 3, .mesh = 1, .morph_weights = weights}};
const ModelScene scenes[] = {{"At sea", std::span(roots).first(1)}, {"Moored", roots}};
const ModelCamera cameras[] = {{.height = 1, .near_plane = 0.1F},
                               {ModelCamera::Projection::orthographic, 4, 2.0F, 0, 9.0F}};
const ModelLight lights[] = {{ModelLight::Kind::spot, {1, 0.5F, 0}, 30, 8.0F, 0.1F, 0.4F}, {}};
const ModelAsset skeletons[] = {{"", "assets:/Game/Sail#skeleton/0"}};
const ModelAsset animations[] = {{"Furl", "assets:/Game/Sail#animation/Furl"}};
const MaterialVariant variants[] = {{"Regatta", 0, 3}, {"Storm", 3, 1}};
const MaterialSwap swaps[] = {{0, 0, "Red"}, {0, 2, "Blue"}, {1, 1, "Red"}, {1, 0, "Grey"}};

Buffer sample() {
    return write_model(
        {nodes, meshes, box, scenes, cameras, lights, skeletons, animations, variants, swaps});
}

void walk(const ModelView& model, Bytes payload) {
    EXPECT_LE(model.node_count(), model.total_node_count());
    for (std::size_t i = 0; i < model.total_node_count(); ++i) {
        const ModelNode node = model.node(i);
        expect_within(node.name, payload);
        expect_within(text_of(bytes_of(node.morph_weights)), payload);
        EXPECT_TRUE(!node.parent || *node.parent < i);
        EXPECT_TRUE(!node.mesh || *node.mesh < model.mesh_count());
        EXPECT_TRUE(!node.skeleton || *node.skeleton < model.skeleton_count());
        EXPECT_TRUE(!node.camera || *node.camera < model.camera_count());
        EXPECT_TRUE(!node.light || *node.light < model.light_count());
    }
    for (std::size_t i = 0; i < model.mesh_count(); ++i) {
        expect_within(model.mesh(i).address, payload);
    }
    for (std::size_t i = 0; i < model.scene_count(); ++i) {
        expect_within(model.scene(i).name, payload);
        for (const auto root : model.scene(i).roots) EXPECT_LT(root, model.total_node_count());
    }
    for (std::size_t i = 0; i < model.skeleton_count(); ++i) {
        expect_within(model.skeleton(i).address, payload);
    }
    for (std::size_t i = 0; i < model.animation_count(); ++i) {
        expect_within(model.animation(i).name, payload);
    }
    for (std::size_t i = 0; i < model.material_variant_count(); ++i) {
        const MaterialVariant variant = model.material_variant(i);
        expect_within(variant.name, payload);
        for (std::size_t k = 0; k < variant.swap_count; ++k) {
            const MaterialSwap swap = model.material_swap(variant.first_swap + k);
            EXPECT_LT(swap.mesh, model.mesh_count());
            expect_within(swap.material, payload);
        }
    }
}

TEST(ModelFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = sample();
    const ModelView model = must(ModelView::open(payload));
    EXPECT_EQ(model.bounds(), box);
    EXPECT_EQ(model.triangle_count(), 7U);
    ASSERT_EQ(model.total_node_count(), 5U);
    for (std::size_t i = 0; i < 5; ++i) EXPECT_EQ(model.node(i), nodes[i]);
    for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_EQ(model.mesh(i), meshes[i]);
        EXPECT_EQ(model.camera(i), cameras[i]);
        EXPECT_EQ(model.light(i), lights[i]);
    }
    EXPECT_EQ(model.skeleton(0), skeletons[0]);
    EXPECT_EQ(model.find_animation("Furl"), animations[0]);
    EXPECT_FALSE(model.find_animation("Hoist"));
}

TEST(ModelFormat, FindsTheMaterialOfEachPartInEachVariant) {
    const Buffer payload = sample();
    const ModelView model = must(ModelView::open(payload));
    ASSERT_EQ(model.material_variant_count(), 2U);
    std::string found;
    for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_EQ(model.material_variant(i), variants[i]);
        for (std::size_t part = 0; part < 6; ++part) {
            found += model.swapped_material(variants[i], part / 3, part % 3).value_or("-");
        }
    }
    EXPECT_EQ(found, "Red-Blue-Red----Grey--");
}

TEST(ModelFormat, CountsOnlyTheDefaultScene) {
    const Buffer payload = sample();
    const ModelView model = must(ModelView::open(payload));
    EXPECT_EQ(model.node_count(), 3U);
    EXPECT_EQ(model.scene(1).name, "Moored");
    EXPECT_TRUE(model.scene_has(0, 2) && model.scene_has(1, 2) && model.scene_has(1, 4));
    EXPECT_FALSE(model.scene_has(0, 4));

    const Buffer without_scenes = write_model({std::span(nodes).subspan(3, 1), meshes, box});
    EXPECT_EQ(must(ModelView::open(without_scenes)).node_count(), 1U);
}

TEST(ModelFormat, SkipsUnknownChunks) {
    const Buffer plain = write_model({std::span(nodes).subspan(3, 1), meshes, box});
    const ChunkView view = must(ChunkView::open(plain));
    std::vector<Chunk> chunks = {{"NEWS", bytes_of("from a later version")}};
    for (const ChunkTag tag :
         {ChunkTag("TEXT"), {"MSHS"}, {"ROOT"}, {"SCNS"}, {"NODE"}, {"MODL"}}) {
        chunks.push_back({tag, *view.find(tag)});
    }
    const Buffer extended = write_chunks(chunks);
    EXPECT_EQ(must(ModelView::open(extended)).node(0), nodes[3]);
}

TEST(ModelFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<ModelView>(sample(), walk);
}

TEST(ModelFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(ModelView::open(write_chunks({})), "damaged model"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(ModelFormat, KeepsItsSignature) {
    EXPECT_EQ(ModelView::type().signature.hex().substr(0, 16), "16add6321d573ff9");
}

} // namespace
} // namespace galley

#include <galley/formats/chunks.h>
#include <galley/formats/model.h>

#include "support/damage.h"
#include "support/results.h"

namespace galley {
namespace {

constexpr Bounds box = {{0, 0, 0}, {2, 3, 0}};
const ModelMesh meshes[] = {{"assets:/Game/Sail#mesh/Main", 2}, {"assets:/Game/Sail#mesh/Jib", 5}};
const ModelNode nodes[] = {{.name = "Mast"},
                           {"Boom", 0, 1, {{1, 2, 3}, {0, 1, 0, 0}, {-1, 1, 1}}, {4, 5, 6}, true},
                           {.parent = 0, .mesh = 1}};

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

TEST(ModelFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_model({nodes, meshes, box});
    const ModelView model = must(ModelView::open(payload));
    EXPECT_EQ(model.bounds(), box);
    EXPECT_EQ(model.triangle_count(), 7U);
    ASSERT_EQ(model.node_count(), 3U);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(model.node(i), nodes[i]);
    EXPECT_EQ(model.mesh(1), meshes[1]);
}

TEST(ModelFormat, SkipsUnknownChunks) {
    const Buffer plain = write_model({nodes, meshes, box});
    const ChunkView view = must(ChunkView::open(plain));
    std::vector<Chunk> chunks = {{"NEWS", bytes_of("from a later version")}};
    for (const ChunkTag tag : {ChunkTag("TEXT"), {"MSHS"}, {"NODE"}, {"MODL"}}) {
        chunks.push_back({tag, *view.find(tag)});
    }
    const Buffer extended = write_chunks(chunks);
    EXPECT_EQ(must(ModelView::open(extended)).node(1), nodes[1]);
}

TEST(ModelFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<ModelView>(write_model({nodes, meshes, box}), walk);
}

TEST(ModelFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(ModelView::open(write_chunks({})), "damaged model"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(ModelFormat, KeepsItsSignature) {
    EXPECT_EQ(ModelView::type().signature.hex().substr(0, 16), "37ce698d29b3d863");
}

} // namespace
} // namespace galley

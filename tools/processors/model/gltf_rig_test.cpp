#include "support/imported_gltf.h"

#include <cmath>

namespace galley {
namespace {

using Floats = std::vector<float>;
using Names = std::vector<std::string>;
using Property = ImportedChannel::Property;

TEST(GltfSkins, NameNodesByTheirNewIndices) {
    const ImportedGltf model(GltfSample().skin().set("scenes/0/nodes", "[1, 0]"));
    ASSERT_EQ(model.skins.size(), 1U);
    EXPECT_EQ(model.skins[0].joints, (std::vector<std::uint32_t>{0, 1}));
    EXPECT_EQ(model.skins[0].inverse_binds[1][13], -2);
    EXPECT_EQ(model.nodes[2].skin, 0U);
    EXPECT_EQ(model.warnings, "");
}

TEST(GltfSkins, GetWeightsThatSumToOne) {
    GltfSample sample;
    sample.skin()
        .attribute<std::uint16_t>("JOINTS_0", "VEC4", {1, 999, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1})
        .attribute<float>("WEIGHTS_0", "VEC4", {3, 0, 0, 0, 1, -1, 0, 0, 0, 0, 0, 0})
        .attribute("JOINTS_1", "VEC4", std::vector<std::uint8_t>(12))
        .attribute<std::uint8_t>("WEIGHTS_1", "VEC4", {255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, true);
    const ImportedGltf model(sample);
    EXPECT_EQ(model.corners(Semantic::joints), (Floats{1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
    EXPECT_EQ(model.corners(Semantic::weights), (Floats{0.75F, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));
    EXPECT_EQ(model.corners(Semantic::weights, 1)[0], 0.25F);
    EXPECT_TRUE(mentions(model.warnings, "without any weight"));
}

TEST(GltfSkins, PlaceTheirMeshWhereverItsNodeIs) {
    GltfSample sample;
    sample.skin().set("nodes/0/translation", "[100, 0, 0]").set("nodes/1/translation", "[0, 0, 3]");
    EXPECT_EQ(CookedModel(sample.glb()).model().bounds(), (Bounds{{0, 0, 3}, {1, 1, 3}}));
}

TEST(GltfSkins, AreLeftOffAMeshWithoutJoints) {
    const ImportedGltf model(GltfSample().skin().primitive("attributes", R"({"POSITION": 0})"));
    EXPECT_FALSE(model.nodes.at(0).skin);
    EXPECT_TRUE(mentions(model.warnings, "(nodes[0].skin)"));
}

TEST(GltfAnimations, GiveEachPropertyItsKeys) {
    GltfSample sample;
    sample.primitive("targets", "[{}, {}]")
        .animate(0, "rotation", {0, 1}, {0, 0, 0, 2, 0, 3, 0, 0})
        .animate(0, "weights", {0.5F}, {1, 2, 3, 4, 5, 6})
        .set("animations/0/samplers/1/interpolation", R"("CUBICSPLINE")")
        .animate(0, "scale", {0, 1, 1}, Floats(9, 1))
        .set("animations/0/channels/2/target", R"({"path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/scale"}}})");
    const ImportedGltf model(sample);
    const std::vector<ImportedChannel>& channels = model.animations.at(0).channels;
    ASSERT_EQ(channels.size(), 3U);
    EXPECT_EQ(channels[0].values, (Floats{0, 0, 0, 1, 0, 1, 0, 0}));
    EXPECT_EQ(channels[1].width, 2U);
    EXPECT_EQ(channels[1].interpolation, ImportedChannel::Interpolation::cubic);
    EXPECT_EQ(channels[2].property, Property::scale);
    EXPECT_GT(channels[2].times[2], 1);
    EXPECT_LT(channels[2].times[2], 1.000001F);
    EXPECT_EQ(model.warnings, "");
}

TEST(GltfAnimations, WarnOfChannelsThatMoveNothing) {
    GltfSample sample;
    sample.animate(0, "scale", {0}, {1, 1, 1})
        .animate(0, "scale", {0}, {2, 2, 2})
        .animate(0, "weights", {0}, {1})
        .animate(0, "pointer", {0}, {1, 1, 1})
        .set("animations/0/channels/3/target/extensions/KHR_animation_pointer/pointer",
             R"("/materials/0/emissiveFactor")");
    const ImportedGltf model(sample);
    EXPECT_EQ(model.animations.at(0).channels.size(), 1U);
    for (const char* place : {"channels[1])", "channels[2].target)", "channels[3].target)"}) {
        EXPECT_TRUE(mentions(model.warnings, place));
    }
}

TEST(GltfRigs, HaveFaultsNamedByTheirPath) {
    GltfSample sound;
    sound.skin().animate(2, "translation", {0, 1}, Floats(6));
    const std::string backwards = sound.accessor<float>("SCALAR", {1, 0});
    const std::string broken = sound.accessor<float>("VEC3", {0, 0, 0, 0, NAN, 0});
    const std::array<std::string, 3> cases[] = {
        {"skins/0/joints", "[1]", "nodes[0].skin: meshes[0] names the joint 1, and skins[0] has 1"},
        {"skins/0/joints", "[1, 1]", "skins[0].joints[1]: nodes[1] is listed twice"},
        {"skins/0/joints", "[1, 7]", "there is no nodes[7]"},
        {"skins/0/joints", "[]", "skins[0].joints: a skin needs at least one"},
        {"skins/0/joints", "[0, 1, 2]", "has 2 elements, and the skin has 3 joints"},
        {"skins/0/inverseBindMatrices", "0", "has 3 components and needs 16"},
        {"nodes/0/skin", "1", "there is no skins[1]"},
        {"meshes/0/primitives/0/attributes/JOINTS_0", "2", "names the joint 0.5"},
        {"meshes/0/primitives/0/attributes/JOINTS_1", "1", "must come in pairs"},
        {"meshes/0/primitives/0/targets/0/POSITION", broken, "has 2 elements, and POSITION has 3"},
        {"animations/0/channels/0/sampler", "1", "sampler: there is no samplers[1]"},
        {"animations/0/channels/0/target/node", "3", "there is no nodes[3]"},
        {"animations/0/samplers/0/input", backwards, "input: key 1 comes before"},
        {"animations/0/samplers/0/output", broken, "output: element 1 of accessors[7] is not"},
        {"animations/0/samplers/0/output", "0", "has 3 elements and needs 2 for 2 keys"},
        {"animations/0/samplers/0/interpolation", R"("SMOOTH")", "samplers[0].interpolation"},
    };
    for (const auto& [path, value, message] : cases) {
        EXPECT_TRUE(fails_with(ImportedGltf(GltfSample(sound).set(path, value)).result, message));
    }
}

TEST(GltfRigs, AreNamedAfterTheirNodesAndLoadedAsNeeded) {
    GltfSample sample;
    sample.skin().set("nodes/0/name", R"("Sailor")").animate(2, "scale", {0}, {1, 2, 1});
    const CookedModel cooked(sample.glb());
    const ModelView model = cooked.model();
    const std::string skeleton = "assets:/Game/Model#skeleton/Sailor";
    const std::string animation = "assets:/Game/Model#animation/Knee";
    EXPECT_EQ(model.skeleton(model.node(0).skeleton.value()).address, skeleton);
    EXPECT_EQ(model.animation(0).address, animation);
    EXPECT_EQ(cooked.outputs.at("").edges.at(skeleton), EdgeKind::hard);
    EXPECT_EQ(cooked.outputs.at("").edges.at(animation), EdgeKind::soft);

    sample.set("animations/1", R"({"name": "Wave"})").set("skins/1/joints", "[2]");
    EXPECT_EQ(CookedModel(sample.glb()).fragments("animation/"),
              (Names{"animation/Knee", "animation/Wave"}));
    EXPECT_EQ(CookedModel(sample.glb()).fragments("skeleton/"),
              (Names{"skeleton/Knee", "skeleton/Sailor"}));
}

} // namespace
} // namespace galley

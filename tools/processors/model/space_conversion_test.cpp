#include "processors/model/space_conversion.h"

#include "processors/model/model_settings.h"

#include "support/imported_gltf.h"

#include <algorithm>

namespace galley {
namespace {

using Vector = Affine::Vector;

/// Nothing in it is symmetrical, or lies along an axis.
GltfSample lopsided_sample() {
    GltfSample sample;
    sample.attribute<float>("POSITION", "VEC3", {1, 2, 3, 4, 2, 7, 1, 5, 3})
        .attribute<float>("NORMAL", "VEC3", {-0.8F, 0, 0.6F, -0.8F, 0, 0.6F, -0.8F, 0, 0.6F})
        .attribute<float>("TANGENT", "VEC4", {0.6F, 0, 0.8F, 1, 0.6F, 0, 0.8F, 1, 0.6F, 0, 0.8F, 1})
        .skin()
        .primitive("targets/0/POSITION", "0")
        .animate(2, "translation", {0}, {3, -1, 2})
        .animate(2, "rotation", {0}, {4, -1, 2, 3})
        .animate(2, "scale", {0}, {2, 3, 0.5F})
        .set("nodes/1", R"({"children": [2], "camera": 0, "translation": [1, 2, 4],
                            "rotation": [1, 2, 3, 4], "scale": [1, 2, 3]})");
    return sample.set("cameras/0", R"({"type": "orthographic",
        "orthographic": {"xmag": 2, "ymag": 1, "znear": 1, "zfar": 8}})");
}

Vector applied(const Affine& map, const Vector& v, double w) {
    Vector result = {};
    for (std::size_t i = 0; i < 12; ++i) {
        result[i % 3] += map.columns[i / 3][i % 3] * (i < 9 ? v[i / 3] : w);
    }
    return result;
}

Vector vector_at(const std::vector<float>& values, std::size_t at) {
    return {values[at], values[at + 1], values[at + 2]};
}

/// The first vertex, morphed and then moved by the second joint as the animation poses it.
Vector posed_vertex(const ImportedModel& model) {
    const std::vector<ImportedChannel>& channels = model.animations[0].channels;
    Transform pose;
    std::ranges::copy(channels[0].values, pose.translation.begin());
    std::ranges::copy(channels[1].values, pose.rotation.begin());
    std::ranges::copy(channels[2].values, pose.scale.begin());
    const ImportedSkin& skin = model.skins[0];
    EXPECT_EQ(channels[0].node, skin.joints[1]);
    const Affine map = Affine::from(model.nodes[*model.nodes[skin.joints[1]].parent].local) *
                       Affine::from(pose) * Affine::from(skin.inverse_binds[1]);
    const ImportedPart& part = model.meshes[0].parts[0];
    Vector vertex = vector_at(part.streams[0].values, 0);
    for (std::size_t i = 0; i < 3; ++i) vertex[i] += part.morphs[0].delta(Semantic::position)[i];
    return applied(map, vertex, 1);
}

/// The middle of the top edge of the camera's far plane.
Vector seen_point(const ImportedModel& model) {
    const auto has_camera = [](const ImportedNode& node) { return node.camera.has_value(); };
    const ImportedNode* node = &*std::ranges::find_if(model.nodes, has_camera);
    Vector point = {0, model.cameras[0].height / 2, -*model.cameras[0].far_plane};
    for (; node != nullptr; node = node->parent ? &model.nodes[*node->parent] : nullptr) {
        point = applied(node->to_parent, point, 1);
    }
    return point;
}

Vector bitangent(const ImportedPart& part) {
    const Vector n = vector_at(part.stream(Semantic::normal)->values, 0);
    const Vector t = vector_at(part.stream(Semantic::tangent)->values, 0);
    const double w = part.stream(Semantic::tangent)->values[3];
    return {w * (n[1] * t[2] - n[2] * t[1]), w * (n[2] * t[0] - n[0] * t[2]),
            w * (n[0] * t[1] - n[1] * t[0])};
}

Vector front_of(const ImportedPart& part) {
    const auto corner = [&](std::size_t i) {
        const float* at = &part.streams[0].values[3 * part.indices[i]];
        return Float3{at[0], at[1], at[2]};
    };
    const Float3 normal = face_normal(corner(0), corner(1), corner(2));
    return {normal[0], normal[1], normal[2]};
}

void expect_near(const Vector& a, const Vector& b) {
    for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(a[i], b[i], 1e-4);
}

TEST(SpaceConversion, MovesEverythingAlikeForAllAxes) {
    const ImportedGltf source(lopsided_sample());
    must(source.result);
    std::array<std::size_t, 3> order = {0, 1, 2};
    for (unsigned round = 0; round < 48; ++round) {
        SCOPED_TRACE(round);
        if (round % 8 == 0) std::ranges::next_permutation(order);
        ImportedModel model = source;
        model.space = {0.25, {}};
        Affine turn = {{}};
        Affine change = {{}};
        for (std::size_t i = 0; i < 3; ++i) {
            const float sign = (round >> i & 1U) != 0 ? -1 : 1;
            turn.columns[i][order[i]] = model.space.axes[i][order[i]] = sign;
            change.columns[i][order[i]] = 0.25 * sign;
        }
        must(convert_space(model));
        expect_near(posed_vertex(model), applied(change, posed_vertex(source), 1));
        expect_near(seen_point(model), applied(change, seen_point(source), 1));
        const ImportedPart& part = model.meshes[0].parts[0];
        expect_near(bitangent(part), applied(turn, bitangent(source.part()), 0));
        expect_near(front_of(part), vector_at(part.stream(Semantic::normal)->values, 0));
    }
}

TEST(SpaceConversion, FollowsTheSettings) {
    const Buffer file = GltfSample().set("nodes/0/translation", "[0, 0, 8]").glb();
    const auto bounds = [&](const char* settings) {
        return CookedModel(file, {.settings = {{"model", settings}}}).model().bounds();
    };
    EXPECT_EQ(bounds(R"({"meters_per_unit": 0.5})"), (Bounds{{0, 0, 4}, {0.5F, 0.5F, 4}}));
    EXPECT_EQ(bounds(R"({"up": "z"})"), (Bounds{{0, 8, -1}, {1, 8, 0}}));
    EXPECT_EQ(bounds(R"({"handedness": "left"})"), (Bounds{{0, 0, -8}, {1, 1, -8}}));
    EXPECT_EQ(bounds(R"({"up": "z", "handedness": "left"})"), (Bounds{{0, 8, 0}, {1, 8, 1}}));
}

TEST(SpaceConversion, KeepsWhatTheSettingsDoNotOverride) {
    const SourceSpace left = {0.01, {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}};
    const SourceSpace turned = overridden(left, {.up = UpAxis::z});
    EXPECT_EQ(turned.metres_per_unit, 0.01);
    EXPECT_EQ(turned.axes, (std::array<Float3, 3>{{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}}));
    EXPECT_EQ(overridden(left, {.handedness = Handedness::right}).axes, SourceSpace().axes);
    for (std::size_t i = 0; i < 6; ++i) {
        const SourceSpace space = overridden({}, {.up = static_cast<UpAxis>(i + 1)});
        EXPECT_EQ(space.axes[i % 3], (Float3{0, i < 3 ? 1.0F : -1.0F, 0}));
    }
}

TEST(SpaceConversion, RefusesWhatFloatsCannotHold) {
    const CookedModel cooked(GltfSample().set("nodes/0/translation", "[1e38, 0, 0]").glb(),
                             {.settings = {{"model", R"({"meters_per_unit": 1000})"}}});
    EXPECT_TRUE(fails_with(cooked.result, "model.meters_per_unit"));
}

} // namespace
} // namespace galley

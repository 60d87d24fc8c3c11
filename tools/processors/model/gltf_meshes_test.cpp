#include "support/imported_gltf.h"

#include <cmath>

namespace galley {
namespace {

using Floats = std::vector<float>;
using Indices = std::vector<std::uint32_t>;

TEST(GltfMeshes, IgnoreTangentsWithoutNormals) {
    const ImportedGltf model(GltfSample().attribute("TANGENT", "VEC4", Floats(12, 1)));
    EXPECT_EQ(model.part().streams.size(), 1U);
    EXPECT_EQ(model.warnings, "");
}

TEST(GltfMeshes, WindStripsAndFansOneWay) {
    GltfSample strip, fan;
    strip.attribute<float>("POSITION", "VEC3", {0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 2, 1, 0});
    fan.attribute<float>("POSITION", "VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, -1, 1, 0});
    for (const GltfSample& sample : {strip.primitive("mode", "5"), fan.primitive("mode", "6")}) {
        const Floats at = ImportedGltf(sample).corners(Semantic::position);
        ASSERT_EQ(at.size(), 27U);
        const auto corner = [&](std::size_t i) { return Float3{at[i], at[i + 1], at[i + 2]}; };
        for (std::size_t i = 0; i < at.size(); i += 9) {
            EXPECT_EQ(face_normal(corner(i), corner(i + 3), corner(i + 6)), (Float3{0, 0, 1}));
        }
    }
}

TEST(GltfMeshes, ListPointsAndLines) {
    const std::tuple<const char*, Topology, Indices> cases[] = {
        {"0", Topology::points, {0, 1, 2, 3}},
        {"1", Topology::lines, {0, 1, 2, 3}},
        {"2", Topology::lines, {0, 1, 1, 2, 2, 3, 3, 0}},
        {"3", Topology::lines, {0, 1, 1, 2, 2, 3}}};
    for (const auto& [mode, topology, indices] : cases) {
        const ImportedGltf model(
            GltfSample().attribute("POSITION", "VEC3", Floats(12)).primitive("mode", mode));
        EXPECT_EQ(model.part().topology, topology);
        EXPECT_EQ(model.part().indices, indices);
    }
    EXPECT_TRUE(fails_with(ImportedGltf(GltfSample().primitive("mode", "1")).result, "3 ends"));
}

TEST(GltfMeshes, HaveTheirMorphTargetsInEveryPart) {
    GltfSample sample;
    const std::string moves = sample.accessor<float>("VEC3", {1, 2, 3, 4, 5, 6, 7, 8, 9});
    sample.primitive("targets", concat(R"([{}, {"POSITION": )", moves, R"(, "NORMAL": 0}])"))
        .primitive("indices", sample.accessor<std::uint8_t>("SCALAR", {2, 1, 2}))
        .set("meshes/0/primitives/1/attributes/POSITION", "0")
        .set("meshes/0/weights", "[0, 0.5]")
        .set("meshes/0/extras/targetNames", R"([7, "Smile"])");
    const ImportedGltf model(sample);
    ASSERT_EQ(model.part().morphs.at(1).deltas.size(), 1U); // there are no normals to move
    EXPECT_EQ(model.part().morphs[1].deltas[0].values, (Floats{4, 5, 6, 7, 8, 9}));
    EXPECT_EQ(model.part(1).morphs.size(), 2U);
    EXPECT_EQ(model.meshes[0].targets.at(1).name, "Smile");

    const auto weights = [&] {
        const CookedModel cooked(sample.glb());
        const std::span<const float> found = cooked.model().node(0).morph_weights;
        return Floats(found.begin(), found.end());
    };
    sample.set("meshes/0/extras", R"("anything")");
    EXPECT_EQ(weights(), (Floats{0, 0.5F}));
    sample.set("nodes/0/weights", "[1, 0]");
    EXPECT_EQ(weights(), (Floats{1, 0}));
}

TEST(GltfMeshes, ReadQuantizedAndNormalizedValues) {
    GltfSample sample;
    sample.attribute<std::int16_t>("POSITION", "VEC3", {-300, 0, 0, 7, 0, 0, 0, 9, 0})
        .attribute<std::int8_t>("NORMAL", "VEC3", {0, 0, 127, -128, 0, 0, 0, 120, 0}, true)
        .attribute<std::int16_t>("TANGENT", "VEC4",
                                 {9, 0, 0, -32768, 0, 9, 0, 32767, 0, 0, 9, 32767}, true)
        .attribute<std::uint16_t>("TEXCOORD_1", "VEC2", {0, 65535, 13107, 0, 0, 0}, true)
        .attribute<std::uint8_t>("COLOR_0", "VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0}, true);
    const ImportedGltf model(sample);
    EXPECT_EQ(model.corners(Semantic::position), (Floats{-300, 0, 0, 7, 0, 0, 0, 9, 0}));
    EXPECT_EQ(model.corners(Semantic::normal), (Floats{0, 0, 1, -1, 0, 0, 0, 1, 0}));
    EXPECT_EQ(model.corners(Semantic::tangent), (Floats{1, 0, 0, -1, 0, 1, 0, 1, 0, 0, 1, 1}));
    EXPECT_EQ(model.corners(Semantic::uv, 1), (Floats{0, 1, 0.2F, 0, 0, 0}));
    EXPECT_EQ(model.corners(Semantic::color), (Floats{1, 0.2F, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}));
}

TEST(GltfMeshes, ReadInterleavedAndSparseAccessors) {
    GltfSample sample;
    const auto positions = [&] { return ImportedGltf(sample).corners(Semantic::position); };
    sample.attribute<float>("POSITION", "VEC3", {9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0})
        .set("bufferViews/1/byteStride", "16")
        .set("accessors/1/byteOffset", "4")
        .set("accessors/1/count", "3");
    EXPECT_EQ(positions(), (Floats{0, 0, 0, 1, 0, 0, 0, 1, 0}));

    const std::string indices = sample.view(Buffer{1});
    const std::string values = sample.view(bytes_of(std::span<const float>(Float3{5, 6, 7})));
    sample.set("accessors/1/sparse",
               concat(R"({"count": 1, "values": {"bufferView": )", values,
                      R"(}, "indices": {"componentType": 5121, "bufferView": )", indices, "}}"));
    EXPECT_EQ(positions(), (Floats{0, 0, 0, 5, 6, 7, 0, 1, 0}));
    sample.set("accessors/1/bufferView", "null");
    EXPECT_EQ(positions(), (Floats{0, 0, 0, 5, 6, 7, 0, 0, 0}));
    sample.data[sample.data.size() - 16] = 3;
    EXPECT_TRUE(fails_with(ImportedGltf(sample).result, "[1].sparse.indices: index 0 is 3"));
}

TEST(GltfMeshes, TakeOnlyTheUsedVerticesOfAPool) {
    Floats pool(3000);
    for (std::size_t i = 0; i < pool.size(); ++i) pool[i] = static_cast<float>(i);
    for (const std::uint32_t far : {9U, 999U}) {
        GltfSample sample;
        sample.attribute("POSITION", "VEC3", pool)
            .primitive("indices", sample.accessor<std::uint32_t>("SCALAR", {far, 2, 5, 5, 2, far}));
        const ImportedGltf model(sample);
        EXPECT_EQ(model.part().indices, (Indices{2, 0, 1, 1, 0, 2}));
        EXPECT_EQ(model.part().streams[0].values, (Floats{6, 7, 8, 15, 16, 17, pool[3 * far],
                                                          pool[3 * far + 1], pool[3 * far + 2]}));
    }
}

TEST(GltfMeshes, MendBrokenNormalsAndRefuseBrokenPositions) {
    const Floats broken = {0, 0, 1, 0, NAN, 0, 0, 0, 1};
    const ImportedGltf model(GltfSample().attribute("NORMAL", "VEC3", broken));
    EXPECT_EQ(model.corners(Semantic::normal), (Floats{0, 0, 1, 0, 1, 0, 0, 0, 1}));
    EXPECT_TRUE(mentions(model.warnings, "(meshes[0].primitives[0].attributes.NORMAL)"));
    EXPECT_TRUE(fails_with(ImportedGltf(GltfSample().attribute("POSITION", "VEC3", broken)).result,
                           "attributes.POSITION: vertex 1 is not finite"));
}

} // namespace
} // namespace galley

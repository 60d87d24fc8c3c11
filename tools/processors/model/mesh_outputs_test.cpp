#include "support/cooked_model.h"
#include "support/gltf_sample.h"

namespace galley {
namespace {

TEST(MeshOutputs, NeedTheirMaterials) {
    GltfSample sample;
    sample.set("meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "material": 0})")
        .set("materials/0/name", R"("Tar")");
    const CookedModel cooked(sample.glb());
    EXPECT_EQ(cooked.first_mesh().part(0).material, "");
    EXPECT_EQ(cooked.first_mesh().part(1).material, "assets:/Game/Model#material/Tar");
    EXPECT_EQ(cooked.outputs.at("mesh/0").edges.at("assets:/Game/Model#material/Tar"),
              EdgeKind::hard);
}

TEST(MeshOutputs, MeasureErrorsAtTheSizeThatNodesGive) {
    GltfSample sample;
    sample.attribute<float>("POSITION", "VEC3", {0.1F, 0, 0, 0.7F, 0, 0, 0, 0.3F, 0})
        .set("nodes/0/scale", "[1, 1000, 1]");
    EXPECT_LE(CookedModel(sample.glb()).first_mesh().attribute(0).error, 1e-6);
}

TEST(MeshOutputs, MeasureErrorsByTheJointThatStretchesMost) {
    GltfSample sample;
    sample.attribute<float>("POSITION", "VEC3", {0.1F, 0, 0, 0.7F, 0, 0, 0, 0.3F, 0})
        .skin()
        .set("nodes/2/scale", "[1000, 1000, 1000]");
    EXPECT_LE(CookedModel(sample.glb()).first_mesh().attribute(0).error, 1e-6);
}

// The parent stretches the child's diagonal by 20, and each of the child's axes by 11.6.
TEST(MeshOutputs, MeasureErrorsAlongTheDirectionThatShearStretchesMost) {
    constexpr float off_grid = 0.49F / 16384;
    GltfSample sample;
    sample.attribute<float>("POSITION", "VEC3", {off_grid, off_grid, off_grid, 2, 0, 0, 0, 1, 0})
        .set("nodes/0/rotation", "[0, 0.325058, -0.325058, 0.888074]")
        .set("nodes/1", R"({"scale": [20, 1, 1], "children": [0]})")
        .set("scenes/0/nodes", "[1]");
    EXPECT_LE(20 * CookedModel(sample.glb()).first_mesh().attribute(0).error, 0.001);
}

// As gltfpack writes them: 12 bits in 16, which the material scales back.
TEST(MeshOutputs, MeasureUvErrorsOnTheTexture) {
    GltfSample sample;
    sample.attribute<std::uint16_t>("TEXCOORD_0", "VEC2", {4, 0, 4095, 3, 1001, 4095}, true)
        .image("Planks")
        .primitive("material", "0")
        .set("materials/0/emissiveTexture",
             R"({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [1, -16]}}})");
    const CookedModel cooked(sample.glb());
    const VertexAttribute uv = cooked.first_mesh().find_attribute(Semantic::uv).value();
    EXPECT_EQ(uv.format, VertexFormat::unorm16x2);
    EXPECT_LE(16 * uv.error, 0.0001);
}

TEST(MeshOutputs, LeaveAModelWholeWhoseTrianglesAreAllDegenerate) {
    const CookedModel cooked(GltfSample().attribute("POSITION", "VEC3", std::vector(9, 1.F)).glb());
    EXPECT_EQ(cooked.model().triangle_count(), 0U);
    EXPECT_EQ(cooked.first_mesh().dropped_triangles(), 1U);
}

} // namespace
} // namespace galley

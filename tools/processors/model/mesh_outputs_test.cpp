#include "processors/mesh/direction.h"
#include "processors/mesh/part_edits.h"
#include "processors/mesh/tangents.h"
#include "processors/model/gltf_import.h"

#include "support/cooked_model.h"
#include "support/corpus.h"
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

bool covers_texture(const ImportedPart& part, std::size_t triangle) {
    const std::vector<float>& uvs = part.stream(Semantic::uv)->values;
    const auto at = [&](std::size_t k) {
        const std::size_t vertex = part.indices[3 * triangle + k];
        return Direction{uvs[2 * vertex], uvs[2 * vertex + 1], 0};
    };
    return !(at(1) - at(0)).cross(at(2) - at(0)).is_zero();
}

/// Adds the degrees between the stored and the made tangent of each corner at which UVs define one;
/// 180 for another sign.
void compare_tangents(const ImportedPart& stored, JobSystem& jobs, std::vector<double>& misses) {
    ImportedPart made = stored;
    drop_streams(made, [](const VertexStream& old) { return old.semantic == Semantic::tangent; });
    make_tangents(made, 0, jobs);
    for (std::size_t i = 0; i < made.indices.size(); ++i) {
        if (!covers_texture(stored, i / 3)) continue;
        const auto at = [&](const ImportedPart& part) {
            return std::span(part.stream(Semantic::tangent)->values)
                .subspan(std::size_t{4} * part.indices[i], 4);
        };
        const double angle =
            angle_between(Direction::at(at(made), 0).unit(), Direction::at(at(stored), 0).unit());
        misses.push_back(at(made)[3] == at(stored)[3] ? angle * 180 / std::numbers::pi : 180);
    }
}

TEST(MeshOutputs, TangentsAgreeWithThoseStoredInTheCorpus) {
    SKIP_WITHOUT_CORPUS();
    struct Case {
        std::string file;
        double degrees, share;
    };
    // The last one's are 3ds Max's own, and only resemble MikkTSpace's.
    const Case cases[] = {
        {"features/NormalTangentMirrorTest/glTF/NormalTangentMirrorTest.gltf", 0.01, 1},
        {"pbr/WaterBottle/glTF/WaterBottle.gltf", 0.1, 1},
        {"pbr/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp.gltf", 10, 0.85}};
    for (const Case& known : cases) {
        std::vector<double> misses;
        const auto compare = [&](Context& context) -> Result<void> {
            GALLEY_LET(const ImportedModel model, import_gltf(context));
            for (const ImportedMesh& mesh : model.meshes) {
                for (const ImportedPart& part : mesh.parts) {
                    if (part.stream(Semantic::tangent))
                        compare_tangents(part, context.jobs(), misses);
                }
            }
            return {};
        };
        const std::string path = corpus_path("models/gltf/" + known.file);
        const Buffer source = must(read_file(path));
        must(CookedModel(source, {.folder = path.substr(0, path.rfind('/') + 1)}, compare).result);
        ASSERT_GT(misses.size(), 10000U);
        const auto close =
            std::ranges::count_if(misses, [&](double miss) { return miss <= known.degrees; });
        EXPECT_GE(static_cast<double>(close) / static_cast<double>(misses.size()), known.share)
            << known.file;
    }
}

} // namespace
} // namespace galley

#include "processors/model/draco/process_gltf.h"

#include "processors/model/gltf_import.h"

#include "support/cooked_model.h"
#include "support/gltf_sample.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

namespace galley {
namespace {

/// The triangle of a `GltfSample`, in a half transparent red.
Buffer compressed_triangle() {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int position =
        builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    const float at[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const std::uint8_t red[] = {255, 0, 0, 51};
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), at[0], at[1], at[2]);
    builder.SetPerFaceAttributeValueForFace(color, draco::FaceIndex(0), red);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return to_buffer(bytes_of(std::string_view(buffer.data(), buffer.size())));
}

GltfSample with_draco(Bytes compressed) {
    GltfSample sample;
    sample.attribute("COLOR_0", "VEC4", std::vector<std::uint8_t>(12), true);
    sample.primitive("extensions/KHR_draco_mesh_compression",
                     concat(R"({"attributes": {"POSITION": 0, "COLOR_0": 1}, "bufferView": )",
                            sample.view(compressed), '}'));
    return sample.set("accessors/0/bufferView", "null").set("accessors/1/bufferView", "null");
}

Result<ImportedModel> imported(const GltfSample& sample) {
    Result<ImportedModel> model = Error();
    const CookedModel run(sample.glb(), {}, [&](Context& context) {
        model = import_gltf(context, decode_draco);
        return Result<void>();
    });
    return model;
}

TEST(Draco, GivesTheTriangleWithItsAccessorsMeaning) {
    const ImportedModel model = must(imported(with_draco(compressed_triangle())));
    const ImportedPart& part = model.meshes.at(0).parts.at(0);
    ASSERT_EQ(part.indices.size(), 3U);
    const auto corner = [&](std::size_t i) {
        const float* at = &part.streams[0].values[3 * part.indices[i]];
        return Float3{at[0], at[1], at[2]};
    };
    EXPECT_EQ(std::set({corner(0), corner(1), corner(2)}),
              (std::set<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
    EXPECT_EQ(face_normal(corner(0), corner(1), corner(2)), (Float3{0, 0, 1}));
    EXPECT_EQ(part.stream(Semantic::color)->values[3], 0.2F);
}

TEST(Draco, WaitsForAWorkerUnlessThereIsPlainData) {
    GltfSample sample = with_draco(compressed_triangle());
    EXPECT_EQ(CookedModel(sample.glb()).result.error().code, ErrorCode::pending);
    EXPECT_EQ(CookedModel(sample.glb(), {}, process_gltf_with_draco).model().triangle_count(), 1U);
    sample.set("accessors/0/bufferView", "0");
    EXPECT_EQ(CookedModel(sample.glb()).model().triangle_count(), 1U);
}

TEST(Draco, HasFaultsNamedByTheirPath) {
    const Buffer sound = compressed_triangle();
    for (const std::size_t size : {std::size_t{0}, std::size_t{8}, sound.size() / 2}) {
        EXPECT_TRUE(fails_with(imported(with_draco(Bytes(sound).first(size))),
                               "KHR_draco_mesh_compression: the Draco data is damaged"));
    }
    const auto with_id = [&](const char* id) {
        return imported(with_draco(sound).primitive(
            "extensions/KHR_draco_mesh_compression/attributes/POSITION", id));
    };
    EXPECT_TRUE(fails_with(with_id("7"), "POSITION: the Draco data has no attribute 7"));
    EXPECT_TRUE(fails_with(with_id("1"), "has 4 components and needs 3"));
}

} // namespace
} // namespace galley

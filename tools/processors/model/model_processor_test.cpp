#include "processors/geometry/placement.h"
#include "processors/material/material_summary.h"
#include "processors/mesh/mesh_summary.h"
#include "processors/model/fragment_names.h"
#include "processors/model/model_summary.h"

#include "support/cooked_model.h"
#include "support/gltf_sample.h"

#include <cmath>
#include <random>

namespace galley {
namespace {

using Names = std::vector<std::string>;

CookedModel cook(const GltfSample& sample, Surroundings around = {}) {
    return CookedModel(sample.glb(), std::move(around));
}

Float3 transformed(const Matrix4& matrix, const Float4& v) {
    Float3 result = {};
    for (std::size_t i = 0; i < 12; ++i) result[i % 3] += matrix[i / 3 * 4 + i % 3] * v[i / 3];
    return result;
}

TEST(Nodes, ComeParentsFirstFromTheDefaultScene) {
    GltfSample sample;
    sample.set("scenes", R"([{"nodes": [2]}, {"nodes": [1]}])").set("scene", "1");
    sample.set("meshes/1", R"({"primitives": [{"attributes": {"POSITION": 0}}], "name": "Spare"})");
    sample.set("nodes", R"([{"name": "Oar", "mesh": 0, "translation": [1, 0, 0]},
        {"name": "Boat", "children": [0], "rotation": [0, 0, 3, 3], "scale": [2, 2, 2]},
        {"name": "Elsewhere", "mesh": 1}])");
    const CookedModel cooked = cook(sample);
    const ModelView model = cooked.model();
    ASSERT_EQ(model.node_count(), 2U);
    EXPECT_EQ(model.node(0).name, "Boat");
    EXPECT_EQ(model.node(1).parent, 0U);
    const Bounds expected = {{-2, 2, 0}, {0, 4, 0}};
    for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_NEAR(model.bounds().min[i], expected.min[i], 1e-6);
        EXPECT_NEAR(model.bounds().max[i], expected.max[i], 1e-6);
    }
    EXPECT_EQ(cooked.outputs.at("").edges,
              (std::map<std::string, EdgeKind>{{"assets:/Game/Model#mesh/Oar", EdgeKind::hard},
                                               {"assets:/Game/Model#mesh/Spare", EdgeKind::soft}}));
    ASSERT_EQ(model.total_node_count(), 3U);
    EXPECT_EQ(model.node(2).name, "Elsewhere");
    EXPECT_TRUE(model.scene_has(1, 2) && !model.scene_has(1, 1) && !model.scene_has(0, 2));
    EXPECT_EQ(cooked.warnings, "");
}

TEST(Nodes, CarryCamerasAndLights) {
    GltfSample sample;
    sample.set("cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 9}}])");
    sample.set("extensions/KHR_lights_punctual/lights", R"([{"type": "directional"},
        {"type": "spot", "color": [1, 0, 0], "intensity": 40, "range": 7,
         "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}])");
    sample.set("nodes/0/camera", "1").set("nodes/0/extensions/KHR_lights_punctual/light", "1");
    const CookedModel cooked = cook(sample);
    const ModelView model = cooked.model();
    EXPECT_EQ(model.camera(0), (ModelCamera{.height = 0.5F, .near_plane = 0.1F}));
    EXPECT_EQ(model.camera(model.node(0).camera.value()),
              (ModelCamera{ModelCamera::Projection::orthographic, 4, 1.5F, 0, 9.0F}));
    EXPECT_EQ(model.light(0), ModelLight{ModelLight::Kind::directional});
    EXPECT_EQ(model.light(model.node(0).light.value()),
              (ModelLight{ModelLight::Kind::spot, {1, 0, 0}, 40, 7.0F, 0.25F, 0.5F}));
}

TEST(Nodes, GiveEachInstanceAChild) {
    GltfSample sample;
    const std::string at = "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
    sample.set(at + "TRANSLATION", sample.accessor<float>("VEC3", {0, 0, 0, 5, 0, 0}))
        .set(at + "SCALE", sample.accessor<float>("VEC3", {1, 1, 1, 2, 2, 2}))
        .set("nodes/0/translation", "[0, 1, 0]")
        .set("nodes/0/children", "[1]")
        .set("nodes/1/name", R"("After")");
    const CookedModel cooked = cook(sample);
    const ModelView model = cooked.model();
    ASSERT_EQ(model.node_count(), 4U);
    EXPECT_FALSE(model.node(0).mesh);
    EXPECT_TRUE(model.node(1).mesh && model.node(2).mesh);
    EXPECT_EQ(model.node(3).parent, 0U);
    EXPECT_EQ(model.bounds(), (Bounds{{0, 1, 0}, {7, 3, 0}}));
    EXPECT_TRUE(fails_with(cook(sample.set(at + "SCALE", "0")).result, "differ in their number"));
}

TEST(Nodes, KeepFacesOutwardUnderNegativeScale) {
    GltfSample sample;
    sample.set("nodes", R"([{"mesh": 0, "scale": [-1, 1, 1], "children": [1, 2, 3]}, {"mesh": 0},
        {"mesh": 0, "scale": [1, 1, -1]},
        {"mesh": 0, "matrix": [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}])");
    const CookedModel cooked = cook(sample);
    const MeshView mesh = cooked.first_mesh();
    const VertexAttribute position = mesh.find_attribute(Semantic::position).value();
    for (std::size_t i = 0; i < 4; ++i) {
        const ModelNode node = cooked.model().node(i);
        const auto corner = [&](std::uint32_t k) {
            return transformed(node.to_model, mesh.value(position, mesh.index(k)));
        };
        const Float3 front = node.mirrored ? face_normal(corner(0), corner(2), corner(1))
                                           : face_normal(corner(0), corner(1), corner(2));
        EXPECT_EQ(front, transformed(node.to_model, {0, 0, 1, 0})) << i;
    }
}

TEST(Nodes, DecomposeAnyMatrixWithoutShear) {
    std::mt19937 random(3);
    const auto small = [&] { return static_cast<float>(random() % 7) - 3; }; // often zero
    for (int round = 0; round < 2000; ++round) {
        const Affine map = Affine::from(Transform{{small(), small(), small()},
                                                  {small(), small(), small(), small()},
                                                  {small(), small(), small()}});
        ASSERT_FALSE(map.has_shear());
        const Matrix4 again = Affine::from(map.decomposed()).matrix().value();
        for (std::size_t i = 0; i < 16; ++i) ASSERT_NEAR(again[i], (*map.matrix())[i], 1e-5);
    }
    const CookedModel sheared = cook(
        GltfSample().set("nodes/0/matrix", "[1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]"));
    EXPECT_EQ(sheared.model().node(0).to_model[4], 1);
    EXPECT_TRUE(mentions(sheared.warnings, "shear"));
}

TEST(Nodes, MayFormAVeryLongChain) {
    std::string nodes = "[";
    for (int i = 1; i < 100'000; ++i)
        nodes += concat(R"({"translation":[1,0,0],"children":[)", i, "]},");
    const CookedModel cooked = cook(GltfSample().set("nodes", nodes + R"({"mesh": 0}])"));
    EXPECT_EQ(cooked.model().bounds().max[0], 100'000);
}

GltfSample textured(std::string_view material) {
    GltfSample sample;
    sample.attribute("TEXCOORD_0", "VEC2", std::vector<float>(6)).primitive("material", "0");
    return sample.set("materials/0", material).set("materials/0/name", R"("Hull")");
}

TEST(Materials, CarryFactorsSamplersAndTransforms) {
    GltfSample sample = textured(R"({"alphaMode": "BLEND", "doubleSided": true,
        "emissiveFactor": [1, 0.5, 0], "pbrMetallicRoughness": {"roughnessFactor": 0.25},
        "normalTexture": {"index": 0, "scale": 2, "texCoord": 3, "extensions": {
            "KHR_texture_transform": {"offset": [1, 2], "rotation": 3, "texCoord": 1}}}})");
    sample.set("textures/0", R"({"source": 0, "sampler": 0})")
        .set("samplers/0", R"({"magFilter": 9728, "minFilter": 9985, "wrapT": 33648})")
        .set("images/0/uri", R"("maps/old%20wood.png")");
    const CookedModel cooked = cook(sample, {.files = {{"maps/old wood.png", {}}}});
    const auto material = cooked.view<MaterialInstanceView>("material/Hull");
    EXPECT_EQ(material.alpha_mode(), AlphaMode::blend);
    EXPECT_TRUE(material.double_sided());
    EXPECT_EQ(material.find_parameter("base_color")->value, (Float4{1, 1, 1, 1}));
    EXPECT_EQ(material.find_parameter("emissive")->value, (Float4{1, 0.5F, 0, 0}));
    EXPECT_EQ(material.find_parameter("roughness")->value[0], 0.25F);
    EXPECT_EQ(material.find_parameter("normal_scale")->value[0], 2);

    const std::string wood = "assets:/Game/maps/old wood#role/normal";
    const Sampler sampler = {Filter::nearest, Filter::linear, Filter::nearest, Wrap::repeat,
                             Wrap::mirror};
    ASSERT_EQ(material.slot_count(), 1U);
    EXPECT_EQ(material.slot(0), (TextureSlot{"normal", wood, sampler, 1, {{1, 2}, 3, {1, 1}}}));
    EXPECT_EQ(cooked.outputs.at("material/Hull").edges.at(wood), EdgeKind::client_only);
    EXPECT_EQ(cooked.warnings, "a material needs texture coordinates that its primitive lacks "
                               "(meshes[0].primitives[0])\n");
}

TEST(Materials, ReferToImagesThatAreMisspelt) {
    GltfSample sample = textured(R"({"emissiveTexture": {"index": 0}})");
    sample.set("textures/0/source", "0").set("images/0/uri", R"("GLOW.png")");
    const auto address = [](const CookedModel& cooked) {
        return std::string(cooked.view<MaterialInstanceView>("material/Hull").slot(0).texture);
    };
    const CookedModel mended = cook(sample, {.files = {{"glow.png", {}}}});
    EXPECT_EQ(address(mended), "assets:/Game/glow#role/color");
    EXPECT_EQ(mended.warnings, "images[0].uri: there is no GLOW.png; using glow.png\n");
    EXPECT_EQ(address(cook(
                  sample, {.files = {{"GLOW.png", {}}}, .texture = {.role = TextureRole::sprite}})),
              "assets:/Game/GLOW#role/sprite");
}

/// The first texel of the texture in one of the slots of the material `Hull`.
Buffer first_texel(const CookedModel& cooked, std::string_view slot) {
    const auto material = cooked.view<MaterialInstanceView>("material/Hull");
    return to_buffer(cooked.view<TextureView>(material.find_slot(slot)->texture).mip(0).first(2));
}

TEST(Materials, GetPlaceholdersForImagesThatCannotBeHad) {
    const GltfSample sample = textured(R"({"normalTexture": {"index": 0},
        "occlusionTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    const std::array<const char*, 3> cases[] = {
        {"source", R"("gone.png")", "images[0].uri: there is no gone.png; a placeholder"},
        {"source", R"("https://example.invalid/a.png")", "lies on a network"},
        {"extensions/KHR_texture_basisu/source", R"("a.ktx2")", "KHR_texture_basisu is not"},
    };
    for (const auto& [key, uri, warning] : cases) {
        const CookedModel cooked =
            cook(GltfSample(sample).set(concat("textures/0/", key), "0").set("images/0/uri", uri));
        EXPECT_TRUE(mentions(cooked.warnings, warning));
        EXPECT_EQ(first_texel(cooked, "base_color"), (Buffer{255, 0}));
        EXPECT_EQ(first_texel(cooked, "normal"), (Buffer{128, 128}));
        EXPECT_EQ(first_texel(cooked, "occlusion"), (Buffer{255, 255}));
    }
}

TEST(Materials, TakeThePlainImageBeforeThatOfAnExtension) {
    GltfSample sample = textured(R"({"emissiveTexture": {"index": 0}})");
    sample.image("Plain").image("Other").set("textures/0/extensions/MSFT_texture_dds/source", "1");
    EXPECT_EQ(cook(sample).fragments("texture/"), Names{"texture/Plain"});
    EXPECT_EQ(cook(sample.set("textures/0/source", "null")).fragments("texture/"),
              Names{"texture/Other"});
}

TEST(Materials, CarryTheirExtensions) {
    GltfSample sample = textured(R"({"extensions": {"KHR_materials_unlit": {},
        "KHR_materials_ior": {}, "KHR_materials_volume": {"thicknessFactor": 2},
        "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0.5], "sheenColorTexture": {"index": 0}},
        "KHR_materials_clearcoat": {"clearcoatNormalTexture": {"index": 0, "scale": 3}}}})");
    const CookedModel cooked = cook(sample.image("Map"));
    const auto material = cooked.view<MaterialInstanceView>("material/Hull");
    for (const MaterialParameter& expected : {MaterialParameter{"unlit", {1}},
                                              {"ior", {1.5F}},
                                              {"thickness", {2}},
                                              {"sheen_color", {1, 0, 0.5F}, 3},
                                              {"clearcoat_normal_scale", {3}}}) {
        EXPECT_EQ(material.find_parameter(expected.name), expected) << expected.name;
    }
    EXPECT_FALSE(material.find_parameter("attenuation_distance"));
    EXPECT_FALSE(material.find_parameter("transmission"));
    EXPECT_EQ(material.find_slot("sheen_color")->texture, "assets:/Game/Model#texture/Map");
    EXPECT_TRUE(material.find_slot("clearcoat_normal")->texture.ends_with("Map/normal"));
}

TEST(Materials, ApproximateSpecularGlossiness) {
    const auto values = [](std::string_view extension) {
        const CookedModel cooked = cook(textured(
            concat(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": )", extension, "}}")));
        const auto material = cooked.view<MaterialInstanceView>("material/Hull");
        const auto first = [&](const char* name) {
            return material.find_parameter(name)->value[0];
        };
        return Float4{first("base_color"), first("metallic"), first("roughness"), first("diffuse")};
    };
    EXPECT_EQ(values(R"({"diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04],
                         "glossinessFactor": 0.25})"),
              (Float4{0.5F, 0, 0.75F, 0.5F}));
    EXPECT_EQ(values(R"({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.8, 0.3]})"),
              (Float4{0.96F, 1, 0, 0}));
}

TEST(Materials, CookAnEmbeddedImageOnceForEachUse) {
    GltfSample sample = textured(R"({"emissiveTexture": {"index": 0}, "normalTexture": {"index": 0},
        "occlusionTexture": {"index": 1}, "alphaMode": "MASK", "alphaCutoff": 0.4,
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, 0.5],
                                 "metallicRoughnessTexture": {"index": 1}}})");
    sample.image("Leaf").image("", 1).image("Unused", 2);
    const CookedModel cooked = cook(sample);
    EXPECT_EQ(cooked.fragments("texture/"),
              (Names{"texture/Hull_metallic_roughness", "texture/Leaf", "texture/Leaf/cutout-0.8",
                     "texture/Leaf/normal"}));
    const auto texture = [&](std::string_view slot) {
        return cooked.view<TextureView>(
            cooked.view<MaterialInstanceView>("material/Hull").find_slot(slot)->texture);
    };
    EXPECT_TRUE(texture("base_color").srgb() && texture("emissive").srgb());
    EXPECT_FALSE(texture("normal").srgb() || texture("occlusion").srgb());
    EXPECT_NE(to_buffer(texture("base_color").mip(1)), to_buffer(texture("emissive").mip(1)));

    EXPECT_EQ(cook(sample, {.workers = 3}).outputs, cooked.outputs);
    EXPECT_EQ(cook(sample, {.texture = {.max_size = 8}}).view<TextureView>("texture/Leaf").width(),
              8U);
    EXPECT_TRUE(fails_with(cook(sample.set("images/1/bufferView", "0")).result, "images[1]: "));
}

TEST(Materials, MemoizeAnEmbeddedImageByItsContentAlone) {
    GltfSample sample = textured(R"({"emissiveTexture": {"index": 0}})");
    const CookedModel first = cook(GltfSample(sample).image("Glow"));
    EXPECT_EQ(first.memoized.size(), 1U);
    sample.attribute("POSITION", "VEC3", std::vector<float>(9, 2));
    EXPECT_EQ(cook(GltfSample(sample).image("Renamed")).memoized, first.memoized);
    EXPECT_NE(cook(sample.image("Glow", 1)).memoized, first.memoized);
}

Names names_of(std::vector<PartName> parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].index = i;
    return fragment_names(parts);
}

TEST(FragmentNames, AreValidAndDistinct) {
    EXPECT_EQ(names_of({{"Hull"}, {"", "Hull"}, {"", "Bow"}, {""}, {" a/b#c\n "}, {".."}}),
              (Names{"Hull", "Hull~d79f", "Bow", "3", "a_b_c_", "__"}));
    EXPECT_EQ(names_of({{"Cafe\xCC\x81"}}), Names{"Caf\xC3\xA9"});
    EXPECT_EQ(names_of({{"A"}, {"A"}, {"a~1"}}), (Names{"A~0", "A~1~", "a~1"}));

    std::string long_name = "x";
    for (int i = 0; i < 200; ++i) long_name += "\xC3\xA9";
    const std::string other = long_name + "!";
    const Names cut = names_of({{long_name}, {other}});
    EXPECT_NE(cut[0], cut[1]);
    EXPECT_TRUE(is_utf8(cut[0]) && cut[0].size() < 110);
}

TEST(FragmentNames, DoNotDependOnOrder) {
    std::vector<PartName> parts = {{"Wood"},         {"wood"},    {"Oar", "Left"},
                                   {"Oar", "Right"}, {"", "Bow"}, {"", "bow"}};
    const Names forward = names_of(parts);
    EXPECT_NE(ascii_lower(forward[0]), ascii_lower(forward[1]));
    EXPECT_EQ(forward[2], "Oar~Left");
    EXPECT_EQ(names_of({parts.rbegin(), parts.rend()}), Names(forward.rbegin(), forward.rend()));
}

TEST(FragmentNames, ComeFromTheNodeAboveANamelessOneThatHasNoMeshItself) {
    GltfSample sample;
    sample.set("nodes", R"([{"name": "Mast", "children": [1]}, {"mesh": 0}])");
    EXPECT_EQ(cook(sample).fragments("mesh/"), Names{"mesh/Mast"});
}

TEST(Skipping, WarnsOnceForEachKind) {
    GltfSample sample;
    sample.set("meshes/1/primitives", R"([{"attributes": {}}, {"attributes": {}}])")
        .primitive("attributes/_WIND", "0")
        .set("nodes/0/children", "[1]")
        .set("nodes/1/mesh", "1")
        .set("extensionsRequired", R"(["KHR_materials_unlit"])")
        .set("extensionsUsed", R"(["KHR_materials_unlit", "KHR_materials_fur", "ACME_wind",
                                  "KHR_lights_punctual", "EXT_texture_webp"])");
    const CookedModel cooked = cook(sample);
    EXPECT_EQ(std::ranges::count(cooked.warnings, '\n'), 3) << cooked.warnings;
    for (const char* part : {"(meshes[1].primitives[0] and 1 more)", "custom attributes",
                             "(KHR_materials_fur, ACME_wind)"}) {
        EXPECT_TRUE(mentions(cooked.warnings, part));
    }
    EXPECT_EQ(cooked.model().mesh_count(), 1U);
    EXPECT_FALSE(cooked.model().node(1).mesh);
}

TEST(Summaries, SayWhatWasCooked) {
    GltfSample sample =
        textured(R"({"emissiveTexture": {"index": 0}, "emissiveFactor": [0.1, 0, 1]})");
    sample.image("Glow").set("nodes", R"([{"mesh": 0, "children": [1]}, {"mesh": 0}])");
    const CookedModel cooked = cook(sample);
    const auto summary = [&](auto describe, const char* fragment) {
        return write_json(must(describe(cooked.outputs.at(fragment).payload)));
    };
    EXPECT_TRUE(
        mentions(summary(describe_model, ""),
                 R"("triangles":1,"dropped_triangles":0,"skins":0,"animations":0,"nodes":2)"));
    EXPECT_TRUE(mentions(summary(describe_mesh, "mesh/0"), R"("uv0")"));
    EXPECT_TRUE(mentions(summary(describe_material_instance, "material/Hull"),
                         R"("emissive":[0.1,0.0,1.0])"));
    EXPECT_TRUE(mentions(summary(describe_material_instance, "material/Hull"), "#texture/Glow"));
    EXPECT_FALSE(describe_mesh(cooked.outputs.at("").payload));
}

TEST(Memory, IsEstimatedFromBuffersAndImages) {
    const auto estimate = [](const GltfSample& sample, std::uint64_t size) {
        return model_handler().estimate_memory(sample.glb(), size, {});
    };
    EXPECT_LT(estimate(GltfSample(), 500), 2'000'000U);
    EXPECT_GT(estimate(GltfSample().set("buffers/0/byteLength", "90000000"), 500), 270'000'000U);
    EXPECT_GT(estimate(GltfSample().image("Map"), 9'000'000),
              2 * estimate(GltfSample(), 9'000'000));
}

} // namespace
} // namespace galley

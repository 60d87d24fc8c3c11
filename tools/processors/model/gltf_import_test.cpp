// How files are saved, how they break, and real ones.

#include "processors/model/gltf_container.h"

#include "support/corpus.h"
#include "support/imported_gltf.h"

#include <random>

namespace galley {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char c : text) {
        if (c == separator) parts.emplace_back();
        if (c != separator) parts.back() += c;
    }
    return parts;
}

/// Uses most of what the importer reads.
GltfSample rich_sample() {
    GltfSample sample;
    sample.attribute<std::int8_t>("NORMAL", "VEC3", {0, 0, 127, 0, 0, 127, 0, 0, 127}, true)
        .attribute<float>("TEXCOORD_0", "VEC2", {0, 0, 1, 0, 0, 1})
        .primitive("indices", sample.accessor<std::uint16_t>("SCALAR", {0, 1, 2}));
    const std::string indices = sample.view(Buffer{0, 2});
    sample.set("accessors/2/sparse",
               concat(R"({"count": 2, "values": {"bufferView": 0}, "indices": {
                                            "componentType": 5121, "bufferView": )",
                      indices, "}}"));
    sample.image("Wood").primitive("material", "0").set("bufferViews/0/byteStride", "12");
    sample.set("meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "mode": 5})");
    sample.set("materials/0", R"({"normalTexture": {"index": 0, "texCoord": 0}})");
    sample.set("samplers/0/wrapS", "33071").set("textures/0/sampler", "0");
    return sample.set("nodes", R"([{"children": [1], "scale": [1, 2, 3], "name": "Bo\u00e9"},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1]}])");
}

TEST(Saving, MakesNoDifference) {
    GltfSample sample = rich_sample();
    const CookedModel clean(sample.glb());
    must(clean.result);
    const std::string text = sample.set("buffers/0/uri", R"("100% b%C3%B6at.bin")").text();

    std::string crlf, utf16 = "\xFF\xFE";
    for (const char c : text) crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
    for (std::size_t i = 0; i < text.size(); ++i) {
        utf16 += {text[i] == '\xC3' ? (++i, '\xE9') : text[i], '\0'};
    }
    const std::string edited = concat("// by hand\n", text.substr(0, text.size() - 1), ",}");
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + text, crlf, utf16, edited}) {
        const CookedModel cooked(bytes_of(saved), {.files = {{"100% b\xC3\xB6"
                                                              "at.bin",
                                                              sample.data}}});
        must(cooked.result);
        EXPECT_EQ(cooked.outputs, clean.outputs);
        EXPECT_EQ(cooked.warnings, "");
    }
}

TEST(Saving, MayPutTheBufferInAUri) {
    const CookedModel clean(GltfSample().glb());
    for (const char* data : {"AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA",
                             "AAAAAAAAAAAAAAAAAACAPwAA\\nAAAAAAAAAAAAAAAAgD8AAAAAAA%3D%3D"}) {
        GltfSample sample;
        sample.set("buffers/0/uri", concat("\"data:application/gltf-buffer;base64,", data, '"'));
        EXPECT_EQ(CookedModel(bytes_of(sample.text())).outputs, clean.outputs);
    }
}

TEST(Faults, AreNamedByTheirPath) {
    const std::array<const char*, 3> cases[] = {
        {"asset", "null", "this is not glTF"},
        {"asset/version", R"("1.0")", "asset.version: this is glTF 1.0"},
        {"asset/minVersion", R"("2.1")", "asset.minVersion: this is glTF 2.1"},
        {"extensionsRequired", R"(["KHR_texture_basisu"])", "needs KHR_texture_basisu"},
        {"extensionsRequired", R"(["EXT_texture_avif"])", "needs EXT_texture_avif"},
        {"extensionsRequired", R"(["KHR_materials_fur"])", "needs KHR_materials_fur"},
        {"cameras/0", R"({"type": "fisheye"})", "cameras[0].type: it should be"},
        {"cameras/0", R"({"type": "perspective", "perspective": {"znear": 1}})",
         "yfov: it is missing"},
        {"extensions/KHR_lights_punctual/lights/0/type", R"("area")", "lights[0].type"},
        {"nodes/0/camera", "0", "there is no cameras[0]"},
        {"meshes", "{}", "meshes: it should be an array"},
        {"meshes/0/primitives/1/mode", "7", "meshes[0].primitives[1].mode: glTF has no such"},
        {"meshes/0/primitives/0/material", "1", "material: there is no materials[1]"},
        {"meshes/0/primitives/0/indices", "0", "accessors[0] is not of unsigned scalars"},
        {"meshes/0/primitives/0/attributes/NORMAL", "2", "NORMAL: accessors[2] has 2 components"},
        {"accessors/0/count", "4", "accessors[0]: 4 elements from offset 0 take 48 bytes"},
        {"accessors/0/count", "-1", "accessors[0].count: -1"},
        {"accessors/0/count", "null", "accessors[0].count: it is missing"},
        {"accessors/0/byteOffset", "4294967295", "run past the 36 of bufferViews[0]"},
        {"accessors/0/componentType", "5124", "accessors[0].componentType"},
        {"accessors/0/type", R"("MAT3")", "accessors[0].type"},
        {"accessors/1/count", "2", "has 2 elements, and POSITION has 3"},
        {"accessors/2/sparse/count", "3", "accessors[2].sparse.indices: 3 elements"},
        {"accessors/3/count", "2", "primitives[0]: it has 2 corners"},
        {"accessors/3/bufferView", "1", "indices: index 1 is 127, and the number of vertices is 3"},
        {"accessors/3", R"({"count": 3000000000, "type": "SCALAR", "componentType": 5125})",
         "the limit is 256 times the source"},
        {"bufferViews/0/byteStride", "8", "byteStride is only 8"},
        {"bufferViews/0/byteLength", "99999", "bufferViews[0]: its 99999 bytes"},
        {"buffers/0/byteLength", "99999", "buffers[0]: its data is cut short"},
        {"buffers/0/uri", R"("gone.bin")", "buffers[0].uri: there is no gone.bin"},
        {"buffers/0/uri", R"("https://example.invalid/a.bin")", "lies on a network"},
        {"buffers/0/uri", R"("data:;base64,AA*A")", "character 3 of the data is not base64"},
        {"images/0", "{}", "images[0]: it has neither"},
        {"samplers/0/wrapS", "1", "samplers[0].wrapS"},
        {"materials/0/alphaMode", R"("CLEAR")", "materials[0].alphaMode"},
        {"materials/0/normalTexture/index", "9", "there is no textures[9]"},
        {"nodes/0/scale", "[1, 2]", "nodes[0].scale: it has 2 numbers and needs 3"},
        {"nodes/0/scale/1", "1e99", "nodes[0].scale[1]: "},
        {"nodes/0/scale/1", "3e38", "too far out"},
        {"nodes/1/children", "[0]", "nodes[0]: the nodes form a cycle"},
        {"nodes/2/children", "[2]", "nodes[2]: the nodes form a cycle"},
        {"nodes/2/children", "[1]", "nodes[1] is already a child of nodes[0]"},
        {"scenes/0/nodes", "[1]", "scenes[0].nodes[0]: nodes[1] is no root"},
        {"scene", "1", "scene: there is no scenes[1]"},
    };
    const GltfSample sound = rich_sample();
    for (const auto& [path, value, message] : cases) {
        const CookedModel cooked(GltfSample(sound).set(path, value).glb());
        EXPECT_TRUE(fails_with(cooked.result, message)) << path << " = " << value;
    }
}

TEST(Faults, HaveALineInATextFile) {
    const auto position = [](Bytes file) { return CookedModel(file).result.error().position; };
    const std::string text = R"({"asset": {"version": "2.0"},
"nodes": [{},
  {"name": "Oar", "mesh": 3}]})";
    EXPECT_EQ(position(bytes_of(text)), (Position{3, 27}));
    EXPECT_EQ(position(bytes_of("\xEF\xBB\xBF// by hand\r\n" + text)), (Position{4, 27}));
    EXPECT_EQ(position(bytes_of("{\n\"asset\": {}}")), (Position{2, 10})); // lacks its version
    EXPECT_EQ(position(GltfSample().set("nodes/0/mesh", "3").glb()), Position());
}

TEST(Faults, OfTheFileAsAWholeSayWhatItIs) {
    const auto result = [](std::string_view file) { return CookedModel(bytes_of(file)).result; };
    EXPECT_TRUE(fails_with(result(""), "empty"));
    EXPECT_TRUE(fails_with(result("[]"), "it should be an object"));
    EXPECT_TRUE(fails_with(result("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
    EXPECT_TRUE(fails_with(result("{\n<<<<<<< HEAD\n}"), "conflict"));
    EXPECT_TRUE(fails_with(result(std::string(5000, '[')), "document_nesting"));
    EXPECT_EQ(result("{\n  \"asset\": ?}").error().position, (Position{2, 12}));

    const Buffer glb = GltfSample().glb();
    for (std::size_t size = 4; size < glb.size(); size += 7) {
        EXPECT_TRUE(fails_with(result(text_of(glb).substr(0, size)), "cut short"));
    }
}

void expect_sound_or_refused(const CookedModel& cooked, int& sound) {
    if (!cooked.result) {
        EXPECT_FALSE(cooked.result.error().message.empty());
        return;
    }
    ++sound;
    for (std::size_t i = 0; i < cooked.model().mesh_count(); ++i) {
        const ModelMesh mesh = cooked.model().mesh(i);
        EXPECT_EQ(cooked.view<MeshView>(mesh.address).triangle_count(), mesh.triangle_count);
    }
    for (const std::string& name : cooked.fragments("material/")) {
        EXPECT_EQ(cooked.view<MaterialInstanceView>(name).parameter_count(), 7U);
    }
}

TEST(Mutations, OfBytesNeverCrash) {
    const Buffer original = rich_sample().glb();
    std::mt19937 random(1);
    int sound = 0;
    for (int round = 0; round < 3000; ++round) {
        Buffer file = original;
        for (auto changes = 1 + random() % 3; changes > 0; --changes) {
            file[random() % file.size()] = static_cast<std::uint8_t>(random());
        }
        expect_sound_or_refused(CookedModel(file), sound);
    }
    EXPECT_GT(sound, 30);
}

/// Stray bytes seldom get past the parser, so these change values and keep the syntax.
TEST(Mutations, OfValuesNeverCrash) {
    std::vector<std::string> paths, of_numbers;
    const auto list = [&](const auto& self, const DataNode& node, const std::string& path) -> void {
        if (!path.empty()) paths.push_back(path.substr(0, path.size() - 1));
        if (node.as_number()) of_numbers.push_back(paths.back());
        for (const auto& member : node.members()) self(self, member.value, path + member.key + '/');
        for (std::size_t i = 0; i < node.items().size(); ++i) {
            self(self, node.items()[i], concat(path, i, '/'));
        }
    };
    GltfSample original = rich_sample();
    original.skin().set("nodes/0", R"({"mesh": 0, "skin": 0, "camera": 0, "weights": [1]})");
    original.primitive("targets", R"([{"POSITION": 0, "NORMAL": 1}])")
        .animate(2, "rotation", {0, 1}, {0, 0, 0, 1, 0, 1, 0, 0})
        .animate(0, "weights", {0, 1}, {0, 1})
        .set("nodes/3", R"({"mesh": 0, "extensions": {
            "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}})")
        .set("cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
    must(CookedModel(original.glb()).result);
    list(list, original.json, "");
    const auto values = split(R"(0 1 2 3 4 5 6 12 -1 0.5 1e30 4294967295 5120 5125 5126 null true )"
                              R"([] [0] [null] {} "" "VEC2" "VEC4" "SCALAR")",
                              ' ');
    std::mt19937 random(2);
    int sound = 0;
    for (int round = 0; round < 3000; ++round) {
        GltfSample sample = original;
        for (auto changes = 1 + random() % 3; changes > 0; --changes) {
            const bool keeps_kind = round % 2 == 0; // which gets furthest
            const std::vector<std::string>& among = keeps_kind ? of_numbers : paths;
            const std::string& path = among[random() % among.size()];
            sample.set(path, values[random() % (keeps_kind ? 5 : values.size())]);
        }
        expect_sound_or_refused(CookedModel(sample.glb()), sound);
    }
    EXPECT_GT(sound, 100);
}

/// The exporter has written the limits of each primitive's positions into the JSON, which the
/// importer never looks at.
void expect_declared_bounds(const ImportedPart& part, const DataNode& accessor) {
    if (accessor.find("normalized")) return; // its limits are in the stored integers
    const auto low = must(from_node<Float3>(*accessor.find("min")));
    const auto high = must(from_node<Float3>(*accessor.find("max")));
    const std::vector<float>& values = part.streams[0].values;
    Bounds box = {{values[0], values[1], values[2]}, {values[0], values[1], values[2]}};
    for (std::size_t i = 0; i < values.size(); ++i) {
        box.min[i % 3] = std::min(box.min[i % 3], values[i]);
        box.max[i % 3] = std::max(box.max[i % 3], values[i]);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const float slack = 1e-4F * (1 + high[axis] - low[axis]);
        EXPECT_NEAR(box.min[axis], low[axis], slack);
        EXPECT_NEAR(box.max[axis], high[axis], slack);
    }
}

TEST(Corpus, GivesTheCountsOfItsTableAndTheBoundsOfItsExporters) {
    SKIP_WITHOUT_CORPUS();
    int imported = 0;
    for (const auto& line : split(text_of(must(read_file(corpus_path("models.tsv")))), '\n')) {
        const std::vector<std::string> row = split(line, '\t');
        if (row.size() < 11 || !row[1].starts_with("gl")) continue;
        SCOPED_TRACE(row[0]);
        const std::string path = corpus_path(row[0]);
        const Buffer file = must(read_file(path));
        const ImportedGltf model(file, {.folder = path.substr(0, path.rfind('/') + 1)});
        if (row[10] == "KHR_draco_mesh_compression") {
            EXPECT_EQ(model.result.error().code, ErrorCode::pending);
            continue;
        }
        must(model.result);
        ++imported;
        const DataNode root = must(read_json(must(open_gltf_container(file)).json));
        std::size_t parts = 0;
        std::size_t targets = 0;
        for (std::size_t i = 0; i < model.meshes.size(); ++i) {
            const auto primitives = root.find("meshes")->items()[i].find("primitives")->items();
            for (std::size_t k = 0; k < model.meshes[i].parts.size(); ++k, ++parts) {
                const DataNode* index = primitives[k].find("attributes")->find("POSITION");
                expect_declared_bounds(model.meshes[i].parts[k],
                                       root.find("accessors")->items()[*index->as_unsigned()]);
            }
            targets += model.meshes[i].targets.size();
        }
        EXPECT_EQ(concat(parts, ' ', targets), concat(row[3], ' ', row[9]));
    }
    EXPECT_GT(imported, 50);
}

} // namespace
} // namespace galley

#include "processors/model/gltf_meshopt.h"

#include "support/imported_gltf.h"

#include <meshoptimizer.h>

#include <random>

namespace galley {
namespace {

Buffer encoded(Bytes elements, std::size_t stride) {
    const std::size_t count = elements.size() / stride;
    Buffer bytes(meshopt_encodeVertexBufferBound(count, stride));
    bytes.resize(
        meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), elements.data(), count, stride));
    return bytes;
}

/// The first view holds no data but what its extension has.
GltfSample compressed_sample(const std::string& extension) {
    GltfSample sample;
    const Buffer positions = encoded(sample.data, 12);
    const std::size_t offset = sample.data.size();
    sample.view(positions);
    return sample.set("buffers/1/byteLength", "36")
        .set("bufferViews/0/buffer", "1")
        .set("extensionsRequired/0", concat('"', extension, '"'))
        .set("bufferViews/0/extensions/" + extension,
             concat(R"({"buffer": 0, "byteOffset": )", offset, R"(, "byteLength": )",
                    positions.size(), R"(, "count": 3, "byteStride": 12, "mode": "ATTRIBUTES"})"));
}

TEST(GltfMeshopt, GivesWhatThePlainFileDoes) {
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        EXPECT_EQ(CookedModel(compressed_sample(name).glb()).outputs,
                  CookedModel(GltfSample().glb()).outputs);
    }
}

TEST(GltfMeshopt, HasFaultsNamedByTheirPath) {
    const std::array<const char*, 3> cases[] = {
        {"byteLength", "20", "compression: the compressed data is damaged"},
        {"byteLength", "9999", "its 9999 bytes from offset 36 run past"},
        {"byteStride", "6", "byteStride: ATTRIBUTES cannot have 6 bytes each"},
        {"byteStride", "4000000000", "cannot have 4000000000 bytes each"},
        {"count", "4000000000", "the limit is 256 times the source"},
        {"mode", R"("TRIANGLES")", "TRIANGLES cannot have 12 bytes each"},
        {"mode", R"("QUADS")", "mode: it should be"},
        {"filter", R"("QUATERNION")", "no filter QUATERNION for elements of 12 bytes"},
    };
    for (const auto& [key, value, message] : cases) {
        GltfSample sample = compressed_sample("EXT_meshopt_compression");
        sample.set(concat("bufferViews/0/extensions/EXT_meshopt_compression/", key), value);
        EXPECT_TRUE(fails_with(ImportedGltf(sample).result, message));
    }
}

using Encode = void (*)(void*, std::size_t, std::size_t, int, const float*);
using Decode = void (*)(void*, std::size_t, std::size_t);

/// The specification allows a difference of one.
template <class T>
void expect_as_in_library(std::string_view filter, int bits, Encode encode, Decode decode) {
    constexpr std::size_t count = 500;
    constexpr std::size_t stride = 4 * sizeof(T);
    std::mt19937 random(4);
    std::vector<float> values(4 * count);
    for (float& value : values) {
        value = static_cast<float>(random() % 1001) / 1000;
        if (std::is_signed_v<T>) value = 2 * value - 1;
    }
    std::vector<T> expected(4 * count);
    encode(expected.data(), count, stride, bits, values.data());
    const Buffer compressed = encoded(bytes_of(std::span(expected)), stride);
    decode(expected.data(), count, stride);

    const std::string json =
        concat(R"({"mode": "ATTRIBUTES", "count": )", count, R"(, "byteStride": )", stride,
               R"(, "filter": ")", filter, "\"}");
    const auto document = must(JsonDocument::parse(bytes_of(json), 8));
    const Buffer ours = decode_meshopt(document->root(), compressed).value();
    for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_NEAR(load<T>(&ours[i * sizeof(T)]), expected[i], 1) << filter << bits << ' ' << i;
    }
}

TEST(GltfMeshopt, UndoesFiltersAsTheLibraryDoes) {
    for (const int bits : {6, 8}) {
        expect_as_in_library<std::int8_t>("OCTAHEDRAL", bits, meshopt_encodeFilterOct,
                                          meshopt_decodeFilterOct);
        expect_as_in_library<std::int16_t>("OCTAHEDRAL", 2 * bits, meshopt_encodeFilterOct,
                                           meshopt_decodeFilterOct);
        expect_as_in_library<std::uint8_t>("COLOR", bits, meshopt_encodeFilterColor,
                                           meshopt_decodeFilterColor);
        expect_as_in_library<std::uint16_t>("COLOR", 2 * bits, meshopt_encodeFilterColor,
                                            meshopt_decodeFilterColor);
    }
}

} // namespace
} // namespace galley

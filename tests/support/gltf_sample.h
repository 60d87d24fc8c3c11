// For tests: a glTF file that is put together, or spoilt, piece by piece.

#pragma once

#include "documents/json.h"
#include "processors/geometry/placement.h"
#include "processors/texture/images/png_file.h"

#include "support/results.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

namespace galley {

/// The unit normal of the side from which the corners run counter-clockwise.
inline Float3 face_normal(const Float3& a, const Float3& b, const Float3& c) {
    Float3 normal = {};
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t u = (i + 1) % 3;
        const std::size_t v = (i + 2) % 3;
        normal[i] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    }
    return normalized(normal).value();
}

/// Starts as one triangle in the plane z = 0 that faces +z, without normals or indices.
class GltfSample {
public:
    GltfSample() {
        set("", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                    "meshes": [{"primitives": [{"attributes": {}}]}]})");
        attribute<float>("POSITION", "VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    }

    /// Puts `value`, which is JSON, at a path such as `nodes/0/name`.
    GltfSample& set(std::string_view path, std::string_view value) {
        put(json, path, must(read_json(bytes_of(value))));
        return *this;
    }

    /// The same, within the first primitive.
    GltfSample& primitive(std::string_view path, std::string_view value) {
        return set(concat("meshes/0/primitives/0/", path), value);
    }

    /// The index of a new buffer view.
    std::string view(Bytes bytes) {
        const std::string index = concat(views_++);
        set("bufferViews/" + index, concat(R"({"buffer": 0, "byteOffset": )", data.size(),
                                           R"(, "byteLength": )", bytes.size(), '}'));
        ByteWriter(data).raw(bytes);
        ByteWriter(data).align(4);
        set("buffers/0/byteLength", concat(data.size()));
        return index;
    }

    /// The index of a new accessor.
    template <class T>
    std::string accessor(std::string_view type, const std::vector<T>& values) {
        constexpr int code = std::is_same_v<T, float> ? 5126
                             : sizeof(T) == 4 ? 5125
                                              : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        const auto width = static_cast<std::size_t>(type == "SCALAR" ? 1
                                                    : type == "MAT4" ? 16
                                                                     : type.back() - '0');
        const std::string index = concat(accessors_++);
        set("accessors/" + index,
            concat(R"({"bufferView": )", view(bytes_of(std::span(values))), R"(, "type": ")", type,
                   R"(", "componentType": )", code, R"(, "count": )", values.size() / width, '}'));
        return index;
    }

    template <class T>
    GltfSample& attribute(std::string_view name, std::string_view type,
                          const std::vector<T>& values, bool normalized = false) {
        const std::string index = accessor(type, values);
        if (normalized) set(concat("accessors/", index, "/normalized"), "true");
        return primitive(concat("attributes/", name), index);
    }

    /// Adds an embedded image, and a texture of the same index.
    GltfSample& image(std::string_view name, std::uint8_t seed = 0) {
        Buffer pixels(16 * 16 * 4);
        for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = std::uint8_t(i * i / 7 + seed);
        const std::string index = concat(images_++);
        const Buffer png = write_png(pixels, 16, 16, PngColor::rgba, Depth{1});
        set("images/" + index, concat(R"({"mimeType": "image/png", "name": ")", name,
                                      R"(", "bufferView": )", view(png), '}'));
        return set(concat("textures/", index, "/source"), index);
    }

    /// Binds the first three vertices to a skin of two joints, which are the new nodes 1 and 2.
    GltfSample& skin() {
        attribute<std::uint8_t>("JOINTS_0", "VEC4", {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0});
        attribute<float>("WEIGHTS_0", "VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0});
        set("nodes/0/skin", "0").set("skins/0/joints", "[1, 2]").set("scenes/0/nodes/1", "1");
        set("nodes/1", R"({"name": "Hip", "children": [2]})");
        set("nodes/2", R"({"name": "Knee", "translation": [0, 2, 0]})");
        return set("skins/0/inverseBindMatrices",
                   accessor<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1}));
    }

    /// Adds a channel, and a sampler of the same index, to the first animation.
    GltfSample& animate(int node, std::string_view path, const std::vector<float>& times,
                        const std::vector<float>& values) {
        const char* type = path == "rotation" ? "VEC4" : path == "weights" ? "SCALAR" : "VEC3";
        const int index = channels_++;
        set(concat("animations/0/samplers/", index, "/input"), accessor("SCALAR", times));
        set(concat("animations/0/samplers/", index, "/output"), accessor(type, values));
        return set(concat("animations/0/channels/", index),
                   concat(R"({"sampler": )", index, R"(, "target": {"node": )", node,
                          R"(, "path": ")", path, R"("}})"));
    }

    [[nodiscard]] std::string text() const { return write_json(json, JsonStyle::indented); }

    [[nodiscard]] Buffer glb() const {
        std::string chunk = write_json(json);
        chunk.resize((chunk.size() + 3) / 4 * 4, ' ');
        Buffer file;
        ByteWriter out(file);
        out.raw(bytes_of("glTF"));
        out.value(std::uint32_t{2});
        out.value(static_cast<std::uint32_t>(28 + chunk.size() + data.size()));
        out.value(static_cast<std::uint32_t>(chunk.size()));
        out.raw(bytes_of("JSON" + chunk));
        out.value(static_cast<std::uint32_t>(data.size()));
        out.raw(bytes_of(std::string_view("BIN\0", 4)));
        out.raw(data);
        return file;
    }

    DataNode json;
    Buffer data;

private:
    static void put(DataNode& node, std::string_view path, DataNode value) {
        if (path.empty()) {
            node = std::move(value);
            return;
        }
        const std::string step(path.substr(0, path.find('/')));
        const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
        if (step[0] > '9') {
            put(node.find(step) ? *node.find(step) : node.set(step, {}), rest, std::move(value));
            return;
        }
        std::vector<DataNode> items(node.items().begin(), node.items().end());
        items.resize(std::max<std::size_t>(items.size(), std::stoul(step) + 1));
        put(items[std::stoul(step)], rest, std::move(value));
        node = DataNode::array(std::move(items));
    }

    int views_ = 0;
    int accessors_ = 0;
    int images_ = 0;
    int channels_ = 0;
};

} // namespace galley

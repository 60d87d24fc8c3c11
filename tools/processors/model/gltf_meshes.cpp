#include "processors/model/gltf_accessor.h"
#include "processors/model/gltf_import.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace galley {
namespace {

/// A primitive's `mode`. Those below are points and lines.
enum class Topology : std::uint32_t { triangles = 4, strip = 5, fan = 6 };

using Indices = std::vector<std::uint32_t>;

/// An attribute that is cooked, and where the primitive has it.
struct Source {
    Semantic semantic;
    std::uint16_t set;
    JsonValue reference;
    const Accessor* accessor = nullptr;
};

std::optional<Source> source_named(std::string_view name, JsonValue reference) {
    if (name == "POSITION") return Source{Semantic::position, 0, reference};
    if (name == "NORMAL") return Source{Semantic::normal, 0, reference};
    if (name == "TANGENT") return Source{Semantic::tangent, 0, reference};
    if (name.empty() || name.back() < '0' || name.back() > '7') return std::nullopt;
    const auto set = static_cast<std::uint16_t>(name.back() - '0');
    name.remove_suffix(1);
    if (name == "TEXCOORD_") return Source{Semantic::uv, set, reference};
    if (name == "COLOR_") return Source{Semantic::color, set, reference};
    return std::nullopt;
}

/// Strips and fans as a list of triangles that all wind the way of the first.
Indices triangle_list(Indices corners, Topology topology) {
    if (topology == Topology::triangles) return corners;
    Indices list;
    list.reserve(corners.size() * 3);
    for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
        if (topology == Topology::fan) {
            list.insert(list.end(), {corners[i + 1], corners[i + 2], corners[0]});
        } else {
            list.insert(list.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
        }
    }
    return list;
}

/// The vertices that `indices` use, in ascending order. The indices then count among those.
Indices keep_used_vertices(Indices& indices) {
    const auto [lowest, highest] = std::ranges::minmax(indices);
    const std::size_t range = std::size_t{highest} - lowest + 1;
    Indices used;
    if (range / 16 > indices.size()) { // a table would cost more than the primitive is worth
        used = indices;
        std::ranges::sort(used);
        used.erase(std::unique(used.begin(), used.end()), used.end());
        for (std::uint32_t& index : indices) {
            index =
                static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
        }
        return used;
    }
    Indices rank(range);
    for (const std::uint32_t index : indices) rank[index - lowest] = 1;
    for (std::uint32_t i = 0; i < range; ++i) {
        if (rank[i] == 0) continue;
        rank[i] = static_cast<std::uint32_t>(used.size());
        used.push_back(lowest + i);
    }
    for (std::uint32_t& index : indices) index = rank[index - lowest];
    return used;
}

/// Brings the first three of every `width` values to unit length. False if any had no length.
bool normalize(std::vector<float>& values, std::size_t width) {
    bool all_sound = true;
    for (std::size_t i = 0; i < values.size(); i += width) {
        const Float3 given = {values[i], values[i + 1], values[i + 2]};
        const float square = given[0] * given[0] + given[1] * given[1] + given[2] * given[2];
        if (std::abs(square - 1) < 1e-4F) continue;
        const std::optional<Float3> unit = normalized(given);
        all_sound = all_sound && unit;
        std::ranges::copy(unit.value_or(Float3{0, 1, 0}), &values[i]);
    }
    return all_sound;
}

class MeshReader {
public:
    MeshReader(GltfFile& file, const ImportedModel& model)
        : file_(&file), model_(&model), accessors_(file.accessors.size()) {}

    /// Nothing for a primitive that has no triangles, or is at fault.
    std::optional<ImportedPart> read(JsonValue primitive);

private:
    const Accessor* accessor(JsonValue reference);
    std::vector<Source> sources_of(JsonValue attributes);
    Indices triangles_of(JsonValue primitive, Topology topology, std::uint32_t vertex_count);
    VertexStream read_stream(const Source& source, const Indices& vertices);
    void check_uv_sets(const ImportedPart& part, JsonValue primitive);

    GltfFile* file_;
    const ImportedModel* model_;
    std::vector<std::optional<Accessor>> accessors_; ///< opened on first use
};

const Accessor* MeshReader::accessor(JsonValue reference) {
    const auto index = file_->accessors.index(reference.required());
    if (!index) return nullptr;
    std::optional<Accessor>& opened = accessors_[*index];
    if (!opened) opened = Accessor::open(*file_, file_->accessors[*index]);
    return opened ? &*opened : nullptr;
}

/// In the order of `Semantic`, however the file lists them; so positions, which it has, come first.
std::vector<Source> MeshReader::sources_of(JsonValue attributes) {
    std::vector<Source> sources;
    for (const std::string_view name : attributes.keys()) {
        if (name == "TANGENT" && !attributes["NORMAL"]) continue; // the specification says so
        if (const auto source = source_named(name, attributes[name])) {
            sources.push_back(*source);
        } else if (!name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_")) {
            file_->warn("custom attributes, and sets past the eighth, are skipped", attributes);
        }
    }
    const auto order = [](const Source& source) { return std::pair(source.semantic, source.set); };
    std::ranges::sort(sources, {}, order);
    if (std::ranges::adjacent_find(sources, {}, order) != sources.end()) {
        attributes.fail("it names an attribute twice");
    }

    for (Source& source : sources) {
        source.accessor = accessor(source.reference);
        if (!file_->ok()) break;
        const std::uint32_t width = width_of(source.semantic);
        const std::uint32_t components = source.accessor->components();
        if (components != width && !(source.semantic == Semantic::color && components == 3)) {
            source.reference.fail(concat("accessors[", source.reference.whole(), "] has ",
                                         counted(components, "component"), " and needs ", width));
        } else if (source.accessor->count() != sources[0].accessor->count()) {
            source.reference.fail(concat("accessors[", source.reference.whole(), "] has ",
                                         counted(source.accessor->count(), "element"),
                                         ", and POSITION has ", sources[0].accessor->count()));
        }
    }
    return sources;
}

Indices MeshReader::triangles_of(JsonValue primitive, Topology topology,
                                 std::uint32_t vertex_count) {
    const JsonValue reference = primitive["indices"];
    const Accessor* indexed = reference ? accessor(reference) : nullptr;
    if (indexed && !indexed->holds_indices()) {
        reference.fail(concat("accessors[", reference.whole(), "] is not of unsigned scalars"));
    }
    const std::uint64_t count = indexed ? indexed->count() : vertex_count;
    if (topology == Topology::triangles && count % 3 != 0) {
        primitive.fail(concat("it has ", counted(count, "corner"), ", and triangles take 3 each"));
    }
    const std::uint64_t listed = topology == Topology::triangles ? count : count * 3;
    if (!file_->afford(listed * sizeof(std::uint32_t), primitive)) return {};

    Indices corners = indexed ? indexed->indices() : Indices(count);
    if (!indexed) std::iota(corners.begin(), corners.end(), 0U);
    const auto beyond = std::ranges::find_if(corners, [=](auto i) { return i >= vertex_count; });
    if (beyond != corners.end()) {
        reference.fail(concat("index ", beyond - corners.begin(), " is ", *beyond,
                              ", and the number of vertices is ", vertex_count));
        return {};
    }
    return triangle_list(std::move(corners), topology);
}

VertexStream MeshReader::read_stream(const Source& source, const Indices& vertices) {
    const std::uint32_t width = width_of(source.semantic);
    std::vector<float> values = source.accessor->floats(vertices, width);
    bool sound = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isfinite(values[i])) continue;
        if (source.semantic == Semantic::position) {
            source.reference.fail(concat("vertex ", vertices[i / width], " is not finite"));
            break;
        }
        values[i] = 0;
        sound = false;
    }
    if (!sound) file_->warn("vertex values that are not finite are set to 0", source.reference);

    const bool is_direction =
        source.semantic == Semantic::normal || source.semantic == Semantic::tangent;
    if (is_direction && !normalize(values, width)) {
        file_->warn("normals and tangents of no length are set to point up", source.reference);
    }
    return {source.semantic, source.set, std::move(values)};
}

void MeshReader::check_uv_sets(const ImportedPart& part, JsonValue primitive) {
    if (!part.material) return;
    const auto is_lacking = [&](const ImportedSlot& used) {
        return part.stream(Semantic::uv, used.slot.uv_set) == nullptr;
    };
    if (std::ranges::any_of(model_->materials[*part.material].slots, is_lacking)) {
        file_->warn("a material needs texture coordinates that its primitive lacks", primitive);
    }
}

std::optional<ImportedPart> MeshReader::read(JsonValue primitive) {
    const auto topology = Topology{primitive["mode"].whole(std::uint32_t(Topology::triangles))};
    const JsonValue attributes = primitive["attributes"].required();
    if (topology > Topology::fan) return primitive["mode"].fail("glTF has no such mode");
    if (topology < Topology::triangles) {
        file_->warn("points and lines are skipped: only triangles are cooked", primitive);
        return std::nullopt;
    }
    if (!attributes["POSITION"]) {
        file_->warn("primitives without positions are skipped", primitive);
        return std::nullopt;
    }
    if (!primitive["targets"].items().empty()) {
        file_->warn("morph targets are skipped: the base shape is cooked", primitive);
    }

    ImportedPart part;
    part.material = file_->materials.index(primitive["material"]);
    const std::vector<Source> sources = sources_of(attributes);
    if (!file_->ok()) return std::nullopt;
    part.indices = triangles_of(primitive, topology, sources[0].accessor->count());
    if (part.indices.empty()) return std::nullopt;

    const Indices vertices = keep_used_vertices(part.indices);
    // Without normals, each corner will become a vertex of its own.
    const std::size_t cooked = attributes["NORMAL"] ? vertices.size() : part.indices.size();
    for (const Source& source : sources) {
        const std::size_t size = cooked * width_of(source.semantic) * sizeof(float);
        if (!file_->afford(size, primitive)) return std::nullopt;
        part.streams.push_back(read_stream(source, vertices));
    }
    check_uv_sets(part, primitive);
    return part;
}

} // namespace

void import_meshes(GltfFile& file, ImportedModel& model) {
    MeshReader reader(file, model);
    for (std::size_t i = 0; i < file.meshes.size(); ++i) {
        ImportedMesh& mesh = model.meshes.emplace_back();
        mesh.name = file.meshes[i]["name"].text();
        for (const JsonValue primitive : file.meshes[i]["primitives"].required().items()) {
            if (auto part = reader.read(primitive)) mesh.parts.push_back(*std::move(part));
            if (!file.ok()) return;
        }
    }
}

} // namespace galley

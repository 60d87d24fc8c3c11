// Geometry between an importer and its cooked forms. Every index is in range and every number
// finite. Vertices need not be welded, and triangles may be degenerate.

#pragma once

#include <galley/formats/mesh.h>

#include <string>
#include <vector>

namespace galley {

/// How many floats a vertex has for `semantic`.
[[nodiscard]] constexpr std::uint32_t width_of(Semantic semantic) {
    if (semantic == Semantic::uv) return 2;
    return semantic == Semantic::position || semantic == Semantic::normal ? 3 : 4;
}

/// How many floats a morph target adds to a vertex's `semantic`. It leaves a tangent's sign alone.
[[nodiscard]] constexpr std::uint32_t delta_width_of(Semantic semantic) {
    return semantic == Semantic::tangent ? 3 : width_of(semantic);
}

/// One attribute of every vertex of a part. Joints are whole numbers below 65,536.
struct VertexStream {
    Semantic semantic = Semantic::position;
    std::uint16_t set = 0;
    std::vector<float> values;
};

/// The one of `streams` with this meaning, or null.
[[nodiscard]] inline const VertexStream* find_stream(std::span<const VertexStream> streams,
                                                     Semantic semantic, std::uint16_t set) {
    for (const VertexStream& stream : streams) {
        if (stream.semantic == semantic && stream.set == set) return &stream;
    }
    return nullptr;
}

/// What a morph target adds to a part at full weight.
struct PartMorph {
    std::vector<VertexStream> deltas; ///< for some of the part's streams, joints and weights aside

    /// Empty if it leaves that stream alone.
    [[nodiscard]] std::span<const float> delta(Semantic semantic, std::uint16_t set = 0) const {
        const VertexStream* stream = find_stream(deltas, semantic, set);
        return stream ? std::span(stream->values) : std::span<const float>();
    }
};

/// The material that a part has in one of its model's variants.
struct VariantMaterial {
    std::uint32_t variant = 0;
    std::uint32_t material = 0;
};

/// At least one triangle, line or point, and no vertex that none uses.
struct ImportedPart {
    std::vector<VertexStream> streams; ///< positions first
    std::vector<std::uint32_t> indices;
    std::optional<std::uint32_t> material;
    Topology topology = Topology::triangles;
    std::vector<PartMorph> morphs = {};         ///< one for each of the mesh's targets
    std::vector<VariantMaterial> variants = {}; ///< no variant twice

    [[nodiscard]] std::size_t vertex_count() const { return streams[0].values.size() / 3; }

    [[nodiscard]] const VertexStream* stream(Semantic semantic, std::uint16_t set = 0) const {
        return find_stream(streams, semantic, set);
    }

    /// Every material that it may be drawn with, its own first.
    [[nodiscard]] std::vector<std::uint32_t> materials() const {
        std::vector<std::uint32_t> all;
        if (material) all.push_back(*material);
        for (const VariantMaterial& other : variants) all.push_back(other.material);
        return all;
    }
};

struct ImportedTarget {
    std::string name; ///< may be empty
    float weight = 0; ///< at rest
};

struct ImportedMesh {
    std::string name;
    std::vector<ImportedPart> parts; ///< empty if the source's mesh draws nothing
    std::vector<ImportedTarget> targets = {};
};

} // namespace galley

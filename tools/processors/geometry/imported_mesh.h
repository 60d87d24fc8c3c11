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

/// One attribute of every vertex of a part. Joints are whole numbers below 65,536.
struct VertexStream {
    Semantic semantic = Semantic::position;
    std::uint16_t set = 0;
    std::vector<float> values;
};

/// What a morph target adds to a part at full weight: three floats a vertex, or none at all.
struct PartMorph {
    std::vector<float> positions, normals, tangents;
};

/// At least one triangle, line or point, and no vertex that none uses.
struct ImportedPart {
    std::vector<VertexStream> streams; ///< positions first
    std::vector<std::uint32_t> indices;
    std::optional<std::uint32_t> material;
    Topology topology = Topology::triangles;
    std::vector<PartMorph> morphs = {}; ///< one for each of the mesh's targets

    [[nodiscard]] std::size_t vertex_count() const { return streams[0].values.size() / 3; }

    [[nodiscard]] const VertexStream* stream(Semantic semantic, std::uint16_t set = 0) const {
        for (const VertexStream& stream : streams) {
            if (stream.semantic == semantic && stream.set == set) return &stream;
        }
        return nullptr;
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

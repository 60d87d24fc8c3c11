#pragma once

#include "processors/mesh/indexing.h"

#include <galley/formats/mesh.h>

#include <string>

namespace galley {

/// What the material of a part asks of its geometry.
struct PartUse {
    std::vector<std::uint16_t> uv_sets = {};          ///< those that its textures read
    std::optional<std::uint16_t> normal_map_set = {}; ///< that of its normal map, if it has one
    bool keeps_order = false;                         ///< of its triangles, since it is blended
    bool double_sided = false;
};

/// A mesh in its cooked layout, but for the addresses of its materials.
struct BuiltMesh {
    std::uint32_t vertex_count = 0;
    std::vector<VertexAttribute> attributes;
    Buffer vertices;
    Indices first_vertices; ///< of each part, since no two share one
    Indices indices;
    std::vector<MeshPart> parts; ///< all of one level, then all of the next
    Bounds bounds;
    std::vector<MeshLod> lods;
    std::vector<MorphTarget> targets; ///< their names are the imported mesh's
    std::vector<VertexAttribute> deltas;
    std::vector<Meshlet> meshlets;
    Indices meshlet_vertices;
    Buffer meshlet_corners;
    std::uint32_t dropped_triangles = 0;
    std::vector<std::string> warnings;

    [[nodiscard]] MeshContent content() const {
        return {vertex_count,
                attributes,
                vertices,
                indices,
                parts,
                bounds,
                lods,
                targets,
                deltas,
                meshlets,
                meshlet_vertices,
                meshlet_corners,
                dropped_triangles};
    }

    [[nodiscard]] std::span<const std::uint32_t> indices_of(const MeshPart& part) const {
        return std::span(indices).subspan(part.first_index, part.index_count);
    }

    [[nodiscard]] std::span<const VertexAttribute> deltas_of(const MorphTarget& target) const {
        return std::span(deltas).subspan(target.first_delta, target.delta_count);
    }

    [[nodiscard]] Float4 value(const VertexAttribute& attribute, std::size_t vertex) const {
        return attribute.decode(&vertices[attribute.offset + vertex * attribute.stride]);
    }

    /// Whether a skin or a morph target moves it.
    [[nodiscard]] bool deforms() const {
        return !targets.empty() || attributes.back().semantic == Semantic::weights;
    }
};

} // namespace galley

#pragma once

#include "processors/geometry/imported_mesh.h"

namespace galley {

/// A mesh in its cooked layout, but for the addresses of its materials.
struct BuiltMesh {
    std::uint32_t vertex_count = 0;
    std::vector<VertexAttribute> attributes;
    Buffer vertices;
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;
    Bounds bounds;

    [[nodiscard]] MeshContent content() const {
        return {vertex_count, attributes, vertices, indices, parts, bounds};
    }
};

/// Interleaves the parts of `mesh` in one layout, which has every attribute that any of them has.
/// A part without normals is shaded flat. Uses up the parts' geometry, to keep the peak low.
[[nodiscard]] Result<BuiltMesh> build_mesh(ImportedMesh& mesh);

} // namespace galley

#pragma once

#include "processors/geometry/imported_mesh.h"

#include <galley/formats/clusters.h>

namespace galley {

/// The triangles of all parts of a mesh over one set of vertices, as clusters are cut from them.
/// The vectors but `indices` have an entry for each vertex.
struct ClusterMesh {
    std::vector<ClusterVertex> vertices;
    std::vector<std::uint32_t> parts;  ///< no vertex serves two parts
    std::vector<std::uint32_t> places; ///< one vertex stands for all that have its position
    std::vector<std::uint32_t> indices;
};

/// Welds `mesh`, and drops each triangle with two corners in one place. A part without normals gets
/// smooth ones, since facets have no meaning once they are simplified.
[[nodiscard]] ClusterMesh cluster_mesh_of(const ImportedMesh& mesh);

} // namespace galley

// Builds the hierarchy that `formats/clusters.h` describes, after Cignoni and others (2005) and
// Karis and others (2021). Each round gathers neighbouring clusters into groups, halves each
// group's triangles while the vertices that it shares with another stay put, and cuts what is left
// into new clusters. The next round groups those across the old borders, so that no border stays
// for good.

#pragma once

#include "processors/derived/cluster_mesh.h"

#include <galley/jobs/job_system.h>

namespace galley {

/// A cluster before it has a place in a page.
struct LooseCluster {
    Cluster record;                      ///< its bounds, source and material
    std::vector<std::uint32_t> vertices; ///< of the `ClusterMesh`
    std::vector<std::uint8_t> corners;   ///< three indices into those for each triangle
};

/// A group, with its clusters.
struct LooseGroup {
    ClusterSphere sphere;
    float error = 0;
    std::vector<LooseCluster> clusters;
};

/// The groups by falling error. A cluster's material is the index of its part. `mesh` must have a
/// triangle.
[[nodiscard]] std::vector<LooseGroup> build_cluster_hierarchy(const ClusterMesh& mesh,
                                                              JobSystem& jobs);

} // namespace galley

#pragma once

#include "processors/geometry/imported_mesh.h"

#include <galley/jobs/job_system.h>

namespace galley {

/// The two fragments that `formats/clusters.h` describes.
struct ClusterPayloads {
    Buffer clusters; ///< up to the materials' addresses, of which it wants one for each part
    Buffer pages;
};

/// `mesh` must have a triangle with an area, and `page_size` must hold the largest cluster. The
/// error is for a mesh whose distances overflow floats.
[[nodiscard]] Result<ClusterPayloads> build_clusters(const ImportedMesh& mesh,
                                                     std::uint32_t page_size, JobSystem& jobs);

} // namespace galley

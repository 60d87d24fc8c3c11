#pragma once

#include "processors/mesh/built_mesh.h"
#include "processors/mesh/vertex_layout.h"

namespace galley {

/// Cooks `mesh`, which has a `PartUse` for each part. The parts get one layout, with every
/// attribute that any of them has. Uses up their geometry, to keep the peak low.
[[nodiscard]] Result<BuiltMesh> build_mesh(ImportedMesh& mesh, std::span<const PartUse> uses,
                                           const MeshPlacement& placement,
                                           const MeshSettings& settings, JobSystem& jobs);

/// The library that shapes what `build_mesh` gives, with its version.
[[nodiscard]] std::string mesh_libraries();

} // namespace galley

#pragma once

#include "processors/mesh/built_mesh.h"
#include "processors/mesh/mesh_settings.h"

namespace galley {

/// Adds meshlets for the triangles of each part and level. `positions` are the mesh's own, decoded.
void add_meshlets(BuiltMesh& mesh, std::span<const float> positions, std::span<const PartUse> uses,
                  const MeshSettings& settings, JobSystem& jobs);

} // namespace galley

#pragma once

#include "processors/mesh/built_mesh.h"
#include "processors/mesh/mesh_settings.h"

namespace galley {

/// False if `add_lods` has nothing to try.
[[nodiscard]] bool may_have_lods(const BuiltMesh& mesh, const MeshSettings& settings);

/// Adds coarser levels to a mesh that has only its full one. `positions` are its own, decoded.
void add_lods(BuiltMesh& mesh, std::span<const float> positions, std::span<const PartUse> uses,
              const MeshSettings& settings, JobSystem& jobs);

} // namespace galley

#pragma once

#include "processors/model/mesh_outputs.h"

namespace galley {

/// Emits the default fragment, which lists what the other outputs have emitted.
[[nodiscard]] Result<void> emit_hierarchy(Context& context, const ImportedModel& model,
                                          const Fragments& fragments,
                                          const std::map<std::uint32_t, EmittedMesh>& meshes);

} // namespace galley

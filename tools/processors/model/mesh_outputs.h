#pragma once

#include "cook/interface/handler.h"
#include "processors/model/model_fragments.h"
#include <map>

namespace galley {

/// What the hierarchy needs of a mesh that was emitted.
struct EmittedMesh {
    Bounds bounds;
    std::uint32_t triangle_count = 0;    ///< at full detail
    std::uint32_t dropped_triangles = 0; ///< the degenerate ones that the source has besides
};

/// Adds the settings, types and libraries of `emit_meshes`.
void declare_meshes(Handler& handler);

/// Emits each mesh that has a fragment, and uses up its geometry. The keys index `model.meshes`.
[[nodiscard]] Result<std::map<std::uint32_t, EmittedMesh>>
emit_meshes(Context& context, ImportedModel& model, const Fragments& fragments);

} // namespace galley

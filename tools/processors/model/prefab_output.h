#pragma once

#include "cook/interface/handler.h"
#include "processors/model/model_fragments.h"

namespace galley {

/// Adds the settings, types and libraries of `emit_prefab`.
void declare_prefab(Handler& handler);

/// Emits `#prefab`, the default scene's nodes as entities, which is what a level places.
[[nodiscard]] Result<void> emit_prefab(Context& context, const ImportedModel& model,
                                       const Fragments& fragments);

} // namespace galley

#pragma once

#include "cook/interface/handler.h"
#include "processors/model/model_fragments.h"

namespace galley {

/// Adds the settings and types of `emit_derived`. Its one library is that of `declare_meshes`.
void declare_derived(Handler& handler);

/// Emits the collision meshes, distance fields and cluster hierarchies that the settings ask for.
[[nodiscard]] Result<void> emit_derived(Context& context, const ImportedModel& model,
                                        const Fragments& fragments);

} // namespace galley

#pragma once

#include "cook/interface/handler.h"
#include "processors/model/model_fragments.h"

namespace galley {

/// Adds the settings, types and libraries of `emit_materials`.
void declare_materials(Handler& handler);

/// Emits each material, the embedded images that they use, and placeholders for missing ones.
[[nodiscard]] Result<void> emit_materials(Context& context, const ImportedModel& model,
                                          const Fragments& fragments);

} // namespace galley

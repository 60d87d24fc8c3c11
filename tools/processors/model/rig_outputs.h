#pragma once

#include "cook/interface/handler.h"
#include "processors/model/model_fragments.h"

namespace galley {

/// Adds the settings, types and libraries of `emit_rig`.
void declare_rig(Handler& handler);

/// Emits a `SKL` for each skin and an `ANM` for each animation.
[[nodiscard]] Result<void> emit_rig(Context& context, const ImportedModel& model,
                                    const Fragments& fragments);

} // namespace galley

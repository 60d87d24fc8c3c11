// The way from any importer to the cooked fragments.

#pragma once

#include "cook/interface/handler.h"
#include "processors/model/imported_model.h"

namespace galley {

/// Adds the code hash, settings, types and libraries of `emit_model` to an importer's handler.
void declare_model(Handler& handler);

/// Brings `model` into metres with Y up, cooks it into all its fragments, and uses it up. The nodes
/// of its default scene must come first.
[[nodiscard]] Result<void> emit_model(Context& context, ImportedModel& model);

} // namespace galley

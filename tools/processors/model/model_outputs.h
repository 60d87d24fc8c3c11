#pragma once

#include "cook/interface/context.h"
#include "processors/model/imported_model.h"

namespace galley {

/// Cooks `model` into all its fragments, and uses it up.
[[nodiscard]] Result<void> emit_model(Context& context, ImportedModel& model);

} // namespace galley

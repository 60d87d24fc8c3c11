#pragma once

#include "cook/interface/context.h"

namespace galley {

/// Reports a cooked texture's diagnostics, and emits it as the default output, with any shape.
[[nodiscard]] Result<void> emit_texture(Context& context, StepOutput cooked);

} // namespace galley

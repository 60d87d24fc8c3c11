#pragma once

#include "cook/interface/context.h"

namespace galley {

/// The processor of `shader_handler`.
[[nodiscard]] Result<void> process_shader(Context& context);

} // namespace galley

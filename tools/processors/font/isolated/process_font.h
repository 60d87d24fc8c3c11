#pragma once

#include "cook/interface/context.h"

namespace galley {

/// The processor of `font_handler`.
[[nodiscard]] Result<void> process_font(Context& context);

} // namespace galley

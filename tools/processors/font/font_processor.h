#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// For fonts. It is isolated, and only the worker has its processor.
[[nodiscard]] Handler font_handler();

} // namespace galley

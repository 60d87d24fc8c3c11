#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Passes a file through as `RAW`. It claims the common data files; a rule gives it any other.
[[nodiscard]] Handler raw_handler();

} // namespace galley

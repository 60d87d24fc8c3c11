#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Runs a program that a rule names, and gives what it writes as `RAW`.
[[nodiscard]] Handler command_handler();

} // namespace galley

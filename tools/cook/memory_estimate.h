#pragma once

#include "cook/cook_state.h"

namespace galley {

/// What the handler of `action` expects it to need. `scratch` is overwritten.
[[nodiscard]] std::uint64_t memory_for(CookState& cook, Action& action, Buffer& scratch);

} // namespace galley

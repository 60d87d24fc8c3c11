#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Reports what the processor of `action` said, with its files as the project names them. A message
/// about a missing input gains what may have been meant, or where the file has moved.
void show_diagnostics(CookState& cook, Action& action, const Derivation& derivation);

} // namespace galley

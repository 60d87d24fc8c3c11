#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Restores a stale action from the cache, or runs its processor, and puts the outputs into the
/// cooked tree. Afterwards it is done, or still stale because it awaits another or the cook has
/// been aborted.
void perform(CookState& cook, Action& action, Scratch& scratch);

} // namespace galley

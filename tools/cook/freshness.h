#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Compares an unchecked action with its receipt. Afterwards it is done, or stale with its causes
/// and its memory known, or still unchecked because it awaits another.
void check_freshness(CookState& cook, Action& action, Scratch& scratch);

/// Nothing if each file that `last` describes is still as it was written.
[[nodiscard]] std::optional<Cause> change_in_files(const Receipt& last, CookedTree& tree);

} // namespace galley

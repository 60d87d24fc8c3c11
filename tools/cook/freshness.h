#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Compares an unchecked action with its receipt. Afterwards it is done, or stale with its causes
/// and its memory known, or still unchecked because it awaits another.
void check_freshness(CookState& cook, Action& action, Scratch& scratch);

/// Nothing if each file that `last` describes is still as it was written.
[[nodiscard]] std::optional<Cause> change_in_files(const Receipt& last, CookedTree& tree);

/// What progress is measured in. Memory stands in for time, since both follow the pixels and the
/// vertices, and a file costs something however small it is.
[[nodiscard]] inline std::uint64_t work_of(const Action& action) {
    return action.memory + (std::uint64_t{16} << 10);
}

} // namespace galley

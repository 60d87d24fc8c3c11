// A cook of some assets leaves the others what they have, current or not. But it may not leave the
// tree worse than it found it, so one that cannot keep what it has is cooked along.

#pragma once

#include "cook/cook_state.h"

namespace galley {

/// The actions of the selection, and of the assets that cannot be left alone, in the plan's order.
[[nodiscard]] Result<std::vector<Action*>> selected_actions(CookState& cook);

/// Ends every action that those did not need.
void leave_the_rest_alone(CookState& cook);

} // namespace galley

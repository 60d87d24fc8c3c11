#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Removes the files that Galley wrote into the tree and no action has any more, and erases the
/// receipts of actions that are gone. Gives the number of files.
[[nodiscard]] Result<std::size_t> sweep(CookState& cook, std::span<Action* const> actions);

/// The same, where only the actions with `keys` have changed or gone since the last sweep.
[[nodiscard]] Result<std::size_t> sweep_part(CookState& cook, const std::set<std::string>& keys);

} // namespace galley

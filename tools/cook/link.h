#pragma once

#include "cook/cook_state.h"

namespace galley {

/// The end of a cook whose actions are all done: checks the references, removes stale files, writes
/// the catalog and seals the ledger. Gives the number of files removed.
///
/// Most cooks change no address, type or reference. The seal's shape shows that, and then at most
/// some hashes in the catalog need mending.
[[nodiscard]] Result<std::size_t> link(CookState& cook);

} // namespace galley

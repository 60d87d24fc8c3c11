#pragma once

#include "cook/cook_state.h"

namespace galley {

/// The end of a cook whose actions are all done: checks the references, removes stale files, writes
/// the catalog and seals the ledger. Gives the number of files removed.
///
/// Most cooks change no address, type or reference. The seal's shape shows that, and then at most
/// some hashes in the catalog need mending.
[[nodiscard]] Result<std::size_t> link(CookState& cook);

/// What a seal says of a tree that has the outputs of `actions`. Unless it `is_clean`, some
/// reference has given cause for a diagnostic, and the next cook checks them all again.
[[nodiscard]] std::uint64_t sealed_shape(const Project& project, std::span<Action* const> actions,
                                         bool is_clean);

/// Drops the ledger's dead records, if there are enough of them. The hashes of files that are gone
/// stay if the cook `has_diagnostics`, which may need them to say where a file has moved.
Result<void> compact_ledger(CookState& cook, bool has_diagnostics);

} // namespace galley

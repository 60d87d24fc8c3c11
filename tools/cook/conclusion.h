#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Ends an action with `receipt`, which the ledger holds as `stored`: shows its diagnostics, and
/// adds the actions that it refers to to `scratch.needed`. An action without a receipt passes an
/// empty one.
void conclude(CookState& cook, Action& action, Outcome outcome, const Receipt& receipt,
              Bytes stored, Scratch& scratch);

/// Adds the actions that `derivation` of `action` refers to or requires, or that its source depends
/// on: those that are on demand at least, and all if the cook `follows_all_references`.
void note_needs(CookState& cook, Action& action, const Derivation& derivation,
                std::vector<Action*>& needed);

/// What `dependency` of `source` means, as a pattern for URIs.
[[nodiscard]] Result<Glob> glob_of(const Source& source, const Dependency& dependency);

/// The assets that `dependency` of `source` matches, which may include `source`. They are the same
/// for every source in its folder.
[[nodiscard]] Result<std::vector<const Source*>>
assets_matching(const Plan& plan, const Source& source, const Dependency& dependency);

} // namespace galley

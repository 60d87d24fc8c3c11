#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Ends an action with `receipt`, which the ledger holds as `stored`: shows its diagnostics, and
/// adds the actions that it refers to to `scratch.needed`. An action without a receipt passes an
/// empty one.
void conclude(CookState& cook, Action& action, Outcome outcome, const Receipt& receipt,
              Bytes stored, Scratch& scratch);

/// The assets that `dependency` of `source` matches, which may include `source`. They are the same
/// for every source in its folder.
[[nodiscard]] Result<std::vector<const Source*>>
assets_matching(const Plan& plan, const Source& source, const Dependency& dependency);

/// If the missing file at `uri` seems to have moved, says where to, and how to mend references.
void suggest_move(CookState& cook, std::string_view uri, Diagnostic& diagnostic);

} // namespace galley

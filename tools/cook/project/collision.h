#pragma once

#include "cook/project/plan.h"

namespace galley {

/// Whether `keep_extension = true` in a rule would change the source's address.
[[nodiscard]] bool can_keep_extension(const Source& source);

/// `rivals` for one address, starting with the one that should keep it. The others give way.
[[nodiscard]] std::vector<const Source*> by_claim(std::vector<const Source*> rivals);

/// The error for `source`, which is one of the rivals that `by_claim` has `ranked`. It prints a
/// setting for one that gives way, so that two rivals' errors ask for the same change.
[[nodiscard]] Diagnostic describe_collision(const Source& source,
                                            std::span<const Source* const> ranked);

} // namespace galley

#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// A warning for each pattern of a rule that matches nothing, but would in another letter case or
/// with `/**` after it. One for art that does not exist yet is fine.
[[nodiscard]] std::vector<Diagnostic> near_misses(std::span<const Rule> rules,
                                                  const SourceTree& tree);

} // namespace galley

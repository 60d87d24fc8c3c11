#pragma once

#include "cook/project/plan.h"

namespace galley {

/// The assets that `words` name, in the plan's order. A word is an address, or a URI of a file, of
/// a folder or with wildcards. An error says which one names none, and why.
[[nodiscard]] Result<std::vector<const Source*>> select_assets(const Plan& plan,
                                                               std::span<const std::string> words);

} // namespace galley

#pragma once

#include "cook/project/plan.h"

namespace galley {

/// The assets that `words` name, in the plan's order. A word is an address, or a URI of a file, of
/// a folder or with wildcards. An error says which one names none, and why.
[[nodiscard]] Result<std::vector<const Source*>> select_assets(const Plan& plan,
                                                               std::span<const std::string> words);

/// "; did you mean …?" with the one of `known` that `name` may be a slip for, or else empty. All
/// are URIs or addresses.
[[nodiscard]] std::string suggest_name(std::string_view name,
                                       std::span<const std::string_view> known);

} // namespace galley

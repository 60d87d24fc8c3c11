// The ends of messages that say what a mistaken word may have been meant as.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace galley {

/// "; did you mean 'x'?" if one of `candidates` is near `word`, and otherwise nothing.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> candidates);

/// The same for the name of a type. If none of `names` is near, it lists the first few.
[[nodiscard]] std::string type_suggestion(std::string_view name,
                                          std::span<const std::string> names);

} // namespace galley

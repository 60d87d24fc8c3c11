#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace galley {

/// The candidate that `word` is most likely a misspelling of, or nothing if none is close. Letter
/// case counts for nothing and a swap of neighbours for one slip. Of equals, the first wins.
[[nodiscard]] std::optional<std::string_view> nearest(std::string_view word,
                                                      std::span<const std::string_view> candidates);

} // namespace galley

// Between text and the words of a command.

#pragma once

#include <galley/core/result.h>

#include <string_view>
#include <vector>

namespace galley::farm {

/// The words of `text`, which white space parts unless it is between single or double quotes. No
/// other character means anything.
[[nodiscard]] Result<std::vector<std::string>> split_words(std::string_view text);

/// The lines of `text` that are not empty.
[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);

/// Takes what comes before the first `separator` off `text`, with that; or all, if it has none.
[[nodiscard]] std::string_view take_field(std::string_view& text, char separator);

/// Nothing unless `text` is all decimal digits.
[[nodiscard]] std::optional<std::uint32_t> number_in(std::string_view text);

/// Adds `item` to a list that has `separator` between its items.
void add_to_list(std::string& list, std::string_view separator, std::string_view item);

} // namespace galley::farm

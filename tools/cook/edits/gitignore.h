#pragma once

#include <galley/core/result.h>

#include <span>
#include <vector>

namespace galley {

/// Appends a line to the `.gitignore` in `root` for each of `folders` that it does not mention, and
/// gives those lines. What the file holds stays, and new lines end as its first one does.
[[nodiscard]] Result<std::vector<std::string>>
add_to_gitignore(const std::string& root, std::span<const std::string_view> folders);

} // namespace galley

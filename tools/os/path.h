// Paths are UTF-8 text with `/` between their parts. Nothing here touches the disk.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace galley {

/// `a/b` of `a/b/c.png`; empty if there is no `/`.
[[nodiscard]] std::string_view folder_of(std::string_view path);

/// `c.png` of `a/b/c.png`.
[[nodiscard]] std::string_view name_of_file(std::string_view path);

/// `png` of `a/b/c.png`; empty for `Makefile` and `.hidden`.
[[nodiscard]] std::string_view extension_of(std::string_view path);

/// `folder/name`; `name` alone if it is absolute or `folder` is empty.
[[nodiscard]] std::string join_path(std::string_view folder, std::string_view name);

/// `path` without `.`, `..` and doubled or final `/`. A relative path may keep `..` at its start.
[[nodiscard]] std::string normal_path(std::string_view path);

/// The path that leads from `folder` to `path`. Both are normal, and start from the same place.
[[nodiscard]] std::string relative_path(std::string_view folder, std::string_view path);

/// What follows `folder/` in `path`: empty if they are the same, nothing if it lies elsewhere.
[[nodiscard]] std::optional<std::string_view> path_below(std::string_view folder,
                                                         std::string_view path);

} // namespace galley

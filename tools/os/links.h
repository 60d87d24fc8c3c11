// Symbolic links, for those who walk folders.

#pragma once

#include <optional>
#include <string>
#include <vector>

namespace galley {

/// Where the link at the absolute `path` leads, in one step; nothing if it is no link.
[[nodiscard]] std::optional<std::string> link_target(const std::string& path);

/// Whether `path` is a link to a folder that holds one of those on the way to it, so that a walk
/// through it would never end.
[[nodiscard]] bool is_link_loop(const std::string& path);

/// The paths of the folders and links in `folder`, found without asking about each of its files.
[[nodiscard]] std::vector<std::string> folders_and_links_in(const std::string& folder);

} // namespace galley

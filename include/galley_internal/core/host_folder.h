// The folders of the operating system, with one behaviour on all of them. Paths are UTF-8, and
// every error names its path.

#pragma once

#include <galley/core/result.h>

#include <string>
#include <vector>

namespace galley::host {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

/// Makes the folder, and those on the way to it, if they are not there.
[[nodiscard]] Result<void> make_folders(const std::string& path);

/// Puts the file `from` in the place of `to` in one step; whoever has the old one open keeps its
/// content. On Windows that takes two steps if the old one stays open or mapped for half a second,
/// and `to` is absent between them.
[[nodiscard]] Result<void> rename_file(const std::string& from, const std::string& to);

/// Frees the name at once, even if the file is open or mapped. Succeeds if there is none, too.
[[nodiscard]] Result<void> remove_file(const std::string& path);

/// The names of the files right in `folder`, in any order. None if there is no such folder.
[[nodiscard]] Result<std::vector<std::string>> list_files(const std::string& folder);

} // namespace galley::host

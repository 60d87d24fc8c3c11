// Perforce and its like keep a file read-only until it is checked out, and miss a change to one
// that is not. `replace_file` needs only the folder to be writable, so whatever rewrites a person's
// file asks here first.

#pragma once

#include <galley/core/result.h>

#include <string>

namespace galley {

/// By the file's own flag, whoever asks. False if there is no such file.
[[nodiscard]] bool is_read_only(const std::string& path);

/// An error if it is, which says what to do.
[[nodiscard]] Result<void> check_not_read_only(const std::string& path);

[[nodiscard]] Result<void> make_writable(const std::string& path);

} // namespace galley

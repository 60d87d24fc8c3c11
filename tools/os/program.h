// Other people's programs.

#pragma once

#include <galley/core/result.h>

#include <optional>
#include <string>
#include <vector>

namespace galley {

/// The path of the first program called `name` in the folders of `PATH`. Relative folders do not
/// count, so the current folder never decides what is run.
[[nodiscard]] std::optional<std::string> find_program(std::string_view name);

/// Runs the program at `path` to its end, or for `seconds` at most. Unless it exits with 0, the
/// error says how it ended, and the last of what it printed follows on further lines.
Result<void> run_program(const std::string& path, std::vector<std::string> arguments,
                         double seconds);

/// The paths of the shared libraries that the program at `path` would load, and whose names start
/// with `prefix`. The program itself is not run.
[[nodiscard]] Result<std::vector<std::string>> libraries_of(const std::string& path,
                                                            std::string_view prefix);

/// Makes a new folder among the system's temporary files, for this user alone, and gives its path.
[[nodiscard]] Result<std::string> create_temporary_folder();

} // namespace galley

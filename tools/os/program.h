// Other people's programs.

#pragma once

#include "os/child_process.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace galley {

/// The path of the first program called `name` in the folders of `PATH`. Relative folders do not
/// count, so the current folder never decides what is run.
[[nodiscard]] std::optional<std::string> find_program(std::string_view name);

/// How a run of a program went.
struct ProgramRun {
    std::string failure = {}; ///< such as "was ended by SIGSEGV"; empty if it exited with 0
    bool timed_out = false;
    std::string printed = {}; ///< the last 64 KiB

    /// As much of that as a message should show.
    [[nodiscard]] std::string_view last_lines() const;
};

/// Is shown a running program ten times a second. To end it, it gives a `ProgramRun::failure`.
using ProgramWatch = std::function<std::string(const ChildProcess&)>;

/// Runs the program at `path` to its end, or for `seconds` at most. The only error is that it could
/// not be started.
[[nodiscard]] Result<ProgramRun> run_program(const std::string& path,
                                             std::vector<std::string> arguments, double seconds,
                                             ProcessSetup setup, const ProgramWatch& watch = {});

/// The same for a program that must exit with 0. Otherwise the error says how it ended, and the
/// last of what it printed follows on further lines.
Result<void> run_program(const std::string& path, std::vector<std::string> arguments,
                         double seconds);

/// The paths of the shared libraries that the program at `path` would load, and whose names start
/// with `prefix`. The program itself is not run.
[[nodiscard]] Result<std::vector<std::string>> libraries_of(const std::string& path,
                                                            std::string_view prefix);

/// Makes a new folder among the system's temporary files, for this user alone, and gives its path.
[[nodiscard]] Result<std::string> create_temporary_folder();

} // namespace galley

// What `diff` and `patch` share.

#pragma once

#include "cli/invocation.h"
#include "pack/patch/opened_build.h"

namespace galley {

/// The two packed folders that a command compares.
struct BuildPair {
    OpenedBuild from, to;

    [[nodiscard]] static Result<BuildPair> open(const Invocation& invocation,
                                                const std::string& from, const std::string& to);
};

/// Prints an error that damaged or unfitting files have caused, which ends a command in `failure`.
/// One that a missing path has caused is passed on, as a wrong call.
[[nodiscard]] Result<ExitStatus> blame_content(const Invocation& invocation,
                                               Result<ExitStatus> outcome);

} // namespace galley

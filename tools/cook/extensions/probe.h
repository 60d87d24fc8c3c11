// Learns what a library offers, by having a worker process load it. A crash or a hang while it
// loads then harms nobody.
//
// A cook keeps the answers in `.galley/libraries`, so one with nothing to do starts no process. A
// failure is never kept: its cause may lie anywhere.

#pragma once

#include "cook/extensions/manifest.h"

#include <map>

namespace galley {

struct Probe {
    std::string worker_program;
    std::string state_folder; ///< the project's
    double seconds = 0;       ///< `limits.action_seconds`; loading gets 30 at most

    /// Answers that were not known yet, by the files that they belong in.
    std::map<std::string, Buffer> news = {};

    /// The library at the absolute `path`. The error says why it cannot be used, in a phrase that
    /// starts with "it"; further lines are its last output.
    [[nodiscard]] Result<Library> look_into(const std::string& path);
};

} // namespace galley

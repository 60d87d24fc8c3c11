// The two processors that the engine knows by name. It does without them if a toolset lacks them.

#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Gives a source as it is. It also takes the files of a plugin that cannot be loaded.
inline constexpr std::string_view raw_processor_name = "raw";

/// Runs a project's own program. A rule that sets its `program` has chosen it.
inline constexpr std::string_view command_processor_name = "command";

/// Whether the result of `handler` is its source, which every checkout has. Nobody gains from
/// sharing that, or from having another machine make it.
[[nodiscard]] inline bool only_copies(const Handler& handler) {
    return handler.name == raw_processor_name;
}

} // namespace galley

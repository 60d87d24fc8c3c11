#pragma once

#include "cook/project/project.h"
#include "os/open_file.h"

#include <functional>

namespace galley {

/// Keeps other processes from changing the project's cooked trees and ledgers, and from moving its
/// sources. If one is at it, calls `on_wait` with its description and waits. `purpose` describes
/// this one: "a cook". The error is `pending` if the project file changed during the wait: load it,
/// and start again.
[[nodiscard]] Result<FileLock>
lock_project(const Project& project, std::string_view purpose,
             const std::function<void(std::string_view holder)>& on_wait);

} // namespace galley

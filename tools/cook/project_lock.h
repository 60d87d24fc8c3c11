#pragma once

#include "cook/project/project.h"
#include "os/open_file.h"

#include <atomic>
#include <functional>

namespace galley {

/// How the purpose of a cook starts, which is the only holder that changes nothing but its own
/// tree.
inline constexpr std::string_view purpose_of_cook = "a cook for ";

/// The description of whoever holds the project's lock, or held it last; empty if nobody has.
[[nodiscard]] std::string last_holder(const Project& project);

/// Keeps other processes from changing the project's cooked trees and ledgers, and from moving its
/// sources. If one is at it, calls `on_wait` with its description and waits. `purpose` describes
/// this one: "a cook". The error is `pending` if the project file changed during the wait: load it,
/// and start again. It is `cancelled` if another thread sets `stopped` during the wait.
[[nodiscard]] Result<FileLock>
lock_project(const Project& project, std::string_view purpose,
             const std::function<void(std::string_view holder)>& on_wait,
             const std::atomic<bool>* stopped = nullptr);

} // namespace galley

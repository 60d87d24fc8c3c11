#include "cook/project_lock.h"

#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <thread>

namespace galley {
namespace {

std::string lock_file(const Project& project) {
    return join_path(project.state_folder(), "lock");
}

/// Nothing but a signal ends the system's own wait, so this tries again and again.
Result<void> lock_unless(const std::atomic<bool>& stopped, FileLock& lock) {
    constexpr std::chrono::milliseconds pause(5);
    for (; !stopped; std::this_thread::sleep_for(pause)) {
        GALLEY_LET(const bool was_free, lock.try_lock());
        if (was_free) return {};
    }
    return Error{ErrorCode::cancelled, "the wait for the project was stopped"};
}

} // namespace

std::string last_holder(const Project& project) {
    const Result<Buffer> holder = read_file(lock_file(project));
    return holder ? std::string(text_of(*holder)) : "";
}

Result<FileLock> lock_project(const Project& project, std::string_view purpose,
                              const std::function<void(std::string_view)>& on_wait,
                              const std::atomic<bool>* stopped) {
    GALLEY_TRY(create_folders(project.state_folder()));
    GALLEY_LET(FileLock lock, FileLock::open(lock_file(project)));
    GALLEY_LET(const bool was_free, lock.try_lock());
    if (!was_free) {
        const std::string holder = last_holder(project);
        if (on_wait) on_wait(holder.empty() ? "another process" : holder);
        GALLEY_TRY(stopped != nullptr ? lock_unless(*stopped, lock) : lock.lock());
        if (project.is_outdated())
            return Error{ErrorCode::pending, concat(project_file_name, " has changed")};
    }
    lock.describe_holder(concat(purpose, " (process ", process_id(), ')'));
    remove_unfinished_files(project.state_folder()); // of a holder that was killed
    return lock;
}

} // namespace galley

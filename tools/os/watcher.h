// Notices changes below some folders. The system tells of them where it can. Where it cannot (a
// network share, a Windows drive under WSL, more folders than it will watch), the folders are
// compared with how they last looked, now and then.

#pragma once

#include <galley/core/result.h>

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

namespace galley {

/// What happened to a file, or to a folder and all in it.
enum class Touch : std::uint8_t {
    writing, ///< made or written to, and more may follow; or nothing, if it is a hard link
    saved,   ///< its writer has closed it, or it has arrived whole
    removed,
};

struct FileEvent {
    std::string path; ///< as it is reached from a root, through any symbolic links
    Touch touch = Touch::saved;

    friend bool operator==(const FileEvent&, const FileEvent&) = default;
};

struct FileEvents {
    std::vector<FileEvent> events; ///< in the order in which they happened

    /// Whether some are missing, so that anything may have changed.
    bool lost = false;
};

struct WatchOptions {
    /// Absolute paths of folders, which are watched with all below them, and of single files.
    std::vector<std::string> roots;

    /// Whether what is at a path, and all below it, is of no interest.
    std::function<bool(std::string_view path)> ignores = {};

    /// Poll even where the system would tell.
    bool always_poll = false;

    /// The least time between two polls. It grows so that polling takes a tenth of a core at most.
    std::chrono::milliseconds poll_interval{250};
};

/// For one thread, but for `wake`.
class Watcher {
public:
    /// Every change after this returns will be told of.
    [[nodiscard]] static Result<Watcher> start(WatchOptions options);

    Watcher(Watcher&&) noexcept;
    Watcher& operator=(Watcher&&) noexcept;
    ~Watcher();

    /// Returns as soon as something has happened or `wake` is called, and after `patience` at the
    /// latest. It may also return early with nothing.
    [[nodiscard]] FileEvents wait(std::chrono::milliseconds patience);

    /// All that happened before this call and has not been told. What is polled is polled now.
    [[nodiscard]] FileEvents catch_up();

    /// Ends the `wait` that is under way, or else the next one. Any thread may call.
    void wake();

    /// Why something is polled, as a phrase for the user; empty if nothing is.
    [[nodiscard]] const std::string& polling_reason() const;

private:
    class State;

    explicit Watcher(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace galley

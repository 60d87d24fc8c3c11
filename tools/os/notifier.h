// The system's own news of folders, one level each. `Watcher` makes whole trees of it.

#pragma once

#include "os/descriptor.h"

#include <chrono>
#include <vector>

namespace galley {

/// One folder, however many paths lead to it.
enum class WatchId : int {};

struct Notice {
    enum class Kind : std::uint8_t {
        created,
        written,
        closed,    ///< by one who could have written
        described, ///< its times or permissions were set
        moved_in,
        gone,
        left,     ///< the folder itself was moved or removed; this one has no name
        overflow, ///< notices were dropped; this one has no folder
    };

    Kind kind = Kind::overflow;
    WatchId folder = {};
    std::string name = {};
};

/// For one thread, but for `wake`.
class Notifier {
public:
    [[nodiscard]] static Result<Notifier> open();

    /// Follows symbolic links. The error's code is `unsupported` if the folder may change without
    /// the system knowing, and `limit` if the system watches no more; its message then says why.
    [[nodiscard]] Result<WatchId> watch(const std::string& folder);

    void forget(WatchId folder);

    /// All that is queued. If that is nothing, waits for `patience` at most, or for `wake`.
    [[nodiscard]] std::vector<Notice> take(std::chrono::milliseconds patience);

    /// All that is queued. A `wake` stays for the next `take`.
    [[nodiscard]] std::vector<Notice> take_queued();

    void wake();

private:
    Notifier(Descriptor queue, Descriptor bell)
        : queue_(std::move(queue)), bell_(std::move(bell)) {}

    Descriptor queue_; ///< none if the system had none to give
    Descriptor bell_;
};

} // namespace galley

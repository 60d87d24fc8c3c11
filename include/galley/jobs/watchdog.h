#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace galley {

/// A stage that has made no progress for longer than it may.
struct Stall {
    std::string stage; ///< with the stages around it on its thread: "frame > physics"
    std::chrono::milliseconds duration;
};

/// When a watchdog looks, by which clock, and whom it tells.
struct WatchdogOptions {
    /// How long a stage may go without progress.
    std::chrono::milliseconds limit{2000};

    /// Called once for each stall, on a thread of the watchdog's own. Without it there is no such
    /// thread, and stalls are found by calling `new_stalls`.
    void (*on_stall)(const Stall& stall, void* user) = nullptr;

    /// How often that thread looks, in real time.
    std::chrono::milliseconds period{100};

    /// The time since any fixed moment. By default the steady clock's.
    std::chrono::milliseconds (*clock)(void* user) = nullptr;

    /// Passed to both functions.
    void* user = nullptr;
};

/// Says where a program hangs. Code marks what it is doing with a `Stage`, on any thread, and the
/// watchdog names each stage that outlasts the limit. It needs no worker, so it still reports when
/// all of them are stuck.
///
///     const Watchdog::Stage stage(watchdog, "physics");
///     jobs.wait(physics);
class Watchdog {
public:
    /// Watched for as long as it lives. The stages of one thread nest: only the innermost is
    /// watched, and its end counts as progress of the one around it.
    class Stage {
    public:
        /// `name` must outlive the stage.
        Stage(Watchdog& watchdog, std::string_view name);
        Stage(const Stage&) = delete;
        Stage& operator=(const Stage&) = delete;
        ~Stage();

    private:
        friend class Watchdog;

        [[nodiscard]] std::string path() const;

        Watchdog& watchdog_;
        std::string_view name_;
        std::thread::id thread_ = std::this_thread::get_id();
        Stage* outer_ = nullptr;
        std::chrono::milliseconds last_progress_;
        bool reported_ = false;
    };

    /// Starts watching.
    explicit Watchdog(const WatchdogOptions& options = {});

    /// No stage may be left.
    ~Watchdog();

    /// The stalls that no earlier call has returned, from any thread.
    [[nodiscard]] std::vector<Stall> new_stalls();

private:
    [[nodiscard]] std::chrono::milliseconds now() const;
    [[nodiscard]] bool rest();

    const WatchdogOptions options_;
    std::mutex mutex_;
    std::vector<Stage*> innermost_; ///< one for each thread that is in a stage
    bool stopping_ = false;
    std::condition_variable stop_;
    std::thread thread_;
};

} // namespace galley

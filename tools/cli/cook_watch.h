#pragma once

#include "cook/cook.h"
#include "os/interrupt.h"

#include <condition_variable>
#include <thread>

namespace galley {

/// How much is said of each action that ends.
enum class Detail : std::uint8_t { none, outcome, causes };

struct WatchOptions {
    Detail detail = Detail::none;
    bool dry_run = false;
    const char* after_interrupt = "the next cook goes on from here";
};

/// Stays with a cook while it runs: shows its progress, saves it every second, and on Ctrl-C saves
/// it and ends the process. Nothing waits for a processor, so that takes no time to speak of.
class CookWatch {
public:
    /// `cook` must outlive the watch. There is a progress bar if standard error is a terminal.
    CookWatch(Cook& cook, WatchOptions options);
    ~CookWatch();

    /// Stops watching, and shows those of the ended cook's actions that have not been shown.
    void finish(const CookReport& report);

private:
    void watch();
    void stop();
    void show(std::span<const ActionReport> actions);
    void draw_bar(std::size_t columns);
    void erase_bar();

    Cook& cook_;
    WatchOptions options_;
    InterruptWatch interrupts_;
    std::size_t shown_ = 0;
    bool has_bar_ = false;
    std::optional<std::int64_t> first_work_; ///< when there was first something to do

    std::mutex mutex_;
    std::condition_variable stopping_;
    bool stopped_ = false;
    std::thread thread_;
};

/// The progress bar's line, narrower than `columns`. `elapsed` is in nanoseconds.
[[nodiscard]] std::string progress_line(const Progress& progress, std::int64_t elapsed,
                                        std::size_t columns);

} // namespace galley

#include <galley/jobs/watchdog.h>

#include <galley/core/text.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace galley {

using std::chrono::milliseconds;

Watchdog::Stage::Stage(Watchdog& watchdog, std::string_view name)
    : watchdog_(watchdog), name_(name), last_progress_(watchdog.now()) {
    const std::lock_guard lock(watchdog_.mutex_);
    for (Stage*& stage : watchdog_.innermost_) {
        if (stage->thread_ != thread_) continue;
        outer_ = std::exchange(stage, this);
        return;
    }
    watchdog_.innermost_.push_back(this);
}

Watchdog::Stage::~Stage() {
    const milliseconds now = watchdog_.now();
    const std::lock_guard lock(watchdog_.mutex_);
    std::vector<Stage*>& innermost = watchdog_.innermost_;
    if (outer_) {
        outer_->last_progress_ = now;
        outer_->reported_ = false;
        std::replace(innermost.begin(), innermost.end(), this, outer_);
    } else {
        std::erase(innermost, this);
    }
}

std::string Watchdog::Stage::path() const {
    return outer_ ? concat(outer_->path(), " > ", name_) : std::string(name_);
}

Watchdog::Watchdog(const WatchdogOptions& options) : options_(options) {
    if (!options_.on_stall) return;
    thread_ = std::thread([this] {
        while (rest()) {
            for (const Stall& stall : new_stalls()) options_.on_stall(stall, options_.user);
        }
    });
}

Watchdog::~Watchdog() {
    {
        const std::lock_guard lock(mutex_);
        assert(innermost_.empty());
        stopping_ = true;
    }
    stop_.notify_one();
    if (thread_.joinable()) thread_.join();
}

std::vector<Stall> Watchdog::new_stalls() {
    const milliseconds time = now();
    std::vector<Stall> stalls;
    const std::lock_guard lock(mutex_);
    for (Stage* stage : innermost_) {
        const milliseconds duration = time - stage->last_progress_;
        if (stage->reported_ || duration <= options_.limit) continue;
        stage->reported_ = true;
        stalls.push_back({stage->path(), duration});
    }
    return stalls;
}

milliseconds Watchdog::now() const {
    if (options_.clock) return options_.clock(options_.user);
    const auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<milliseconds>(time);
}

/// Sleeps for one period; false if the watchdog is stopping.
bool Watchdog::rest() {
    std::unique_lock lock(mutex_);
    return !stop_.wait_for(lock, options_.period, [this] { return stopping_; });
}

} // namespace galley

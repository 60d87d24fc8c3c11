#pragma once

// Threads with nothing to do, and what each would get up for.
//
// A sleeper enlists, looks once more for a reason to stay up, and only then blocks. A waker first
// publishes the reason and then looks for sleepers. When both sides use sequentially consistent
// accesses, one must see the other. A push onto a deque does not, because a full barrier would
// stall every submit; so for the few nanoseconds that its store is in flight, both can miss. A
// sleeper therefore looks a last time after a short nap, before it sleeps for good.

#include <galley/core/function_ref.h>
#include <galley/jobs/job.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace galley::detail {

/// A set of affinities: the jobs that a thread would run.
class Appetite {
public:
    constexpr Appetite() = default;
    constexpr Appetite(Affinity affinity) : bits_(1U << static_cast<unsigned>(affinity)) {}
    constexpr Appetite(Affinity a, Affinity b) : bits_(Appetite(a).bits_ | Appetite(b).bits_) {}

    [[nodiscard]] constexpr bool has(Affinity affinity) const {
        return (bits_ & Appetite(affinity).bits_) != 0;
    }

private:
    unsigned bits_ = 0;
};

class Sleepers {
public:
    /// What a thread blocks on; several may share one. It must outlive every waker, who rings it
    /// after letting go of the lock so that the sleeper does not wake only to block on that.
    using Alarm = std::condition_variable;

    /// Blocks until woken for a job of `appetite` or for `group` (may be null), unless `stay_up`
    /// says otherwise.
    void sleep(Alarm& alarm, Appetite appetite, const JobGroup* group, FunctionRef<bool()> stay_up);

    /// Whether a sleeper would run such a job.
    [[nodiscard]] bool anyone_for(Affinity affinity) const {
        return hungry_[static_cast<unsigned>(affinity)].load() != 0;
    }

    /// Wakes one thread that would run such a job, if there is one. Cheap if there is none.
    void wake_one_for(Affinity affinity) {
        if (anyone_for(affinity)) wake_for_job(affinity);
    }

    /// Wakes all who wait for `group`, which is only compared: it may be gone already. Null wakes
    /// those who wait for no group.
    void wake_all_for(const JobGroup* group);

private:
    struct Sleeper;

    void wake_for_job(Affinity affinity);
    void enlist(Sleeper& sleeper);
    void strike_off(Sleeper& sleeper);
    void tally(Appetite appetite, int change);

    alignas(64) std::atomic<int> hungry_[3] = {}; ///< how many would run a job, by affinity
    alignas(64) std::mutex mutex_;
    Sleeper* newest_ = nullptr;
};

} // namespace galley::detail

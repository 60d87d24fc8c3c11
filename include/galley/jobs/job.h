#pragma once

#include <atomic>
#include <cassert>
#include <cstddef>
#include <cstdint>

namespace galley {

/// Where a job may run.
enum class Affinity : std::uint8_t {
    any,          ///< short, and never blocks: any worker, even one that is waiting for other jobs
    long_running, ///< may take long or block: only a worker that is inside no other job
    main_thread,  ///< only the thread that made the job system
};

/// The most that a job's callable may hold, in bytes. Capture a pointer to anything larger.
inline constexpr std::size_t max_job_size = 64;

namespace detail {
class Scheduler;
} // namespace detail

/// Jobs that are waited for together. It must outlive them, and may be used again after a wait.
class JobGroup {
public:
    JobGroup() = default;
    JobGroup(const JobGroup&) = delete;
    JobGroup& operator=(const JobGroup&) = delete;
    ~JobGroup() { assert(done()); }

    /// Whether every job of the group has ended. If so, the caller sees all that they wrote.
    [[nodiscard]] bool done() const { return unfinished() == 0; }

private:
    friend class detail::Scheduler;

    /// Set in `state_` for good by the first waiter that sleeps; the other bits count jobs.
    static constexpr std::uint32_t has_sleeper = 1U << 31;

    [[nodiscard]] std::uint32_t unfinished() const {
        return state_.load(std::memory_order_acquire) & ~has_sleeper;
    }

    std::atomic<std::uint32_t> state_ = 0;
};

namespace detail {

/// A callable and its bookkeeping, in two cache lines. Most jobs touch only the first.
struct alignas(64) Job {
    void (*run)(Job&); ///< calls the callable and destroys it
    JobGroup* group;
    /// Submitting adds `predecessors`, and each of them takes one away as it ends. Whichever step
    /// comes last makes it zero, and starts the job.
    std::atomic<std::int32_t> blockers;
    std::int32_t predecessors;
    std::uint8_t successor_count;
    Affinity affinity;
    bool pooled; ///< otherwise it lies on the stack of a thread that waits for `group`
    alignas(16) std::byte callable[max_job_size];
    Job* next; ///< in a queue
    Job* successors[3];
};

} // namespace detail

/// A job that was prepared and is not yet submitted. Submitting it ends the handle's validity.
class PreparedJob {
public:
    /// No job: a place to assign one to.
    PreparedJob() = default;

private:
    friend class JobSystem;

    explicit PreparedJob(detail::Job& job) : job_(&job) {}

    detail::Job* job_ = nullptr;
};

} // namespace galley

#pragma once

#include <galley/jobs/job.h>

#include <atomic>
#include <mutex>

namespace galley::detail {

/// Jobs in order of arrival, for any number of producers and consumers. It links the jobs
/// themselves, so it never allocates.
class alignas(64) JobQueue {
public:
    void push(Job& job) {
        job.next = nullptr;
        const std::lock_guard lock(mutex_);
        if (head_.load(std::memory_order_relaxed)) {
            tail_->next = &job;
        } else {
            head_.store(&job);
        }
        tail_ = &job;
    }

    /// Null if there is none.
    [[nodiscard]] Job* pop() {
        if (empty()) return nullptr;
        const std::lock_guard lock(mutex_);
        Job* job = head_.load(std::memory_order_relaxed);
        if (job) head_.store(job->next, std::memory_order_relaxed);
        return job;
    }

    [[nodiscard]] bool empty() const { return head_.load() == nullptr; }

private:
    std::mutex mutex_;
    std::atomic<Job*> head_ = nullptr;
    Job* tail_ = nullptr;
};

} // namespace galley::detail

#pragma once

// Memory for jobs. A job is often made by one thread and ended by another, so each worker keeps a
// private cache and trades whole batches with the shared pool: one lock for `batch_size` jobs, and
// a thread that only consumes cannot hoard what a producer needs.

#include <galley/jobs/job.h>

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace galley::detail {

/// Free jobs that all threads share. It grows to the most that were ever in use.
class JobPool {
public:
    static constexpr std::size_t batch_size = 128;

    /// Writes `batch_size` free jobs to `batch`.
    void take_batch(Job** batch);

    /// Takes `batch_size` jobs back.
    void give_batch(Job* const* batch);

private:
    void add_slab();

    std::mutex mutex_;
    std::vector<Job*> free_;
    std::vector<std::unique_ptr<Job[]>> slabs_;
};

/// Free jobs of one thread.
class JobCache {
public:
    explicit JobCache(JobPool& pool) : pool_(pool) {}

    [[nodiscard]] Job& take() {
        if (count_ == 0) {
            pool_.take_batch(jobs_.data());
            count_ = JobPool::batch_size;
        }
        return *jobs_[--count_];
    }

    void give(Job& job) {
        if (count_ == jobs_.size()) {
            count_ -= JobPool::batch_size;
            pool_.give_batch(&jobs_[count_]);
        }
        jobs_[count_++] = &job;
    }

private:
    JobPool& pool_;
    std::size_t count_ = 0;
    std::array<Job*, 2 * JobPool::batch_size> jobs_;
};

} // namespace galley::detail

#include "jobs/job_pool.h"

#include <algorithm>
#include <span>

namespace galley::detail {

void JobPool::take_batch(Job** batch) {
    std::unique_lock lock(mutex_);
    if (free_.empty()) add_slab();
    const std::size_t left = free_.size() - batch_size;
    std::copy_n(&free_[left], batch_size, batch);
    free_.resize(left);
    lock.unlock();

    // These jobs lie in another core's cache. Written to in one sweep, their lines travel together;
    // otherwise each submit would stall for its own.
    for (Job* job : std::span(batch, batch_size)) {
        job->group = nullptr;
        job->next = nullptr;
    }
}

void JobPool::give_batch(Job* const* batch) {
    const std::lock_guard lock(mutex_);
    free_.insert(free_.end(), batch, batch + batch_size);
}

void JobPool::add_slab() {
    Job* slab = slabs_.emplace_back(std::make_unique<Job[]>(batch_size)).get();
    for (Job& job : std::span(slab, batch_size)) free_.push_back(&job);
}

} // namespace galley::detail

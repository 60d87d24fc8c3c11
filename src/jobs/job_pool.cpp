#include "jobs/job_pool.h"

#include <algorithm>

namespace galley::detail {

void JobPool::take_batch(Job** batch) {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) {
        Job* slab = slabs_.emplace_back(std::make_unique<Job[]>(batch_size)).get();
        for (std::size_t i = 0; i < batch_size; ++i) batch[i] = &slab[i];
        return;
    }
    const std::size_t left = free_.size() - batch_size;
    std::copy_n(&free_[left], batch_size, batch);
    free_.resize(left);
}

void JobPool::give_batch(Job* const* batch) {
    const std::lock_guard lock(mutex_);
    free_.insert(free_.end(), batch, batch + batch_size);
}

} // namespace galley::detail

#pragma once

#include "processors/texture/blocks/bc7_stages.h"

#include <algorithm>
#include <utility>

namespace galley::bc7 {

/// Jobs that wait for the same kernel: as many as a tile has blocks.
class JobQueue {
public:
    /// Has no branch to mispredict.
    void push_if(bool wanted, Job job) {
        jobs_[size_] = job;
        size_ += wanted ? 1 : 0;
    }

    /// Empties the queue. The jobs stay valid until the next push.
    Jobs take() {
        if (size_ != 0) std::fill_n(&jobs_[size_], max_lanes - 1, jobs_[size_ - 1]);
        return {jobs_.data(), std::exchange(size_, 0)};
    }

private:
    std::array<Job, Tile::capacity + max_lanes> jobs_;
    std::size_t size_ = 0;
};

} // namespace galley::bc7

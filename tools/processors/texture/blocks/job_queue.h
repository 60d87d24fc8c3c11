// How blocks are regrouped, so that all lanes of a kernel want the same work.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace galley::block_lanes {

/// The widest vector holds this many blocks.
inline constexpr std::size_t max_lanes = 16;

/// An error beyond any that a block can have.
inline constexpr float never = 1e30f;

/// The number of a block in its tile, above some bits that say how to encode it.
using Job = std::int32_t;

/// Jobs for one kernel. The memory behind them repeats the last up to a multiple of `max_lanes`.
using Jobs = std::span<const Job>;

/// Up to `Capacity` jobs that wait for the same kernel.
template <std::size_t Capacity>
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
    std::array<Job, Capacity + max_lanes> jobs_;
    std::size_t size_ = 0;
};

} // namespace galley::block_lanes

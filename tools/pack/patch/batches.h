// Payloads differ in size by a factor of a billion. They are cut into pieces and gathered into
// batches, so that each job has about the same work and the same need of memory.

#pragma once

#include <galley/jobs/job_system.h>
#include <galley_internal/formats/patch.h>

#include <algorithm>

namespace galley {

/// Parts of payloads, none empty or larger than a segment, in batches of about that size.
using Batches = std::vector<std::vector<PatchRange>>;

/// Makes batches that depend only on what is added, and keep its order.
class Batcher {
public:
    /// Adds all of the payload of `entry`.
    void add(std::size_t entry, std::uint64_t size) {
        constexpr std::uint64_t overhead = 128; // more than a segment takes besides its delta
        for (std::uint64_t offset = 0; offset < size; offset += patch_segment_limit) {
            const std::uint64_t part = std::min<std::uint64_t>(size - offset, patch_segment_limit);
            if (batches_.empty() || filled_ + part > patch_segment_limit) {
                batches_.emplace_back();
                filled_ = 0;
            }
            batches_.back().push_back({entry, offset, part});
            filled_ += part + overhead;
        }
    }

    [[nodiscard]] const Batches& batches() const { return batches_; }

private:
    Batches batches_;
    std::uint64_t filled_ = 0;
};

/// Calls `make(index)`, which gives a `Result`, for each index below `count` on all workers, and
/// `take(index, value)` in order on this thread. Only a few values exist at once. It stops at the
/// error with the lowest index.
template <class Make, class Take>
Result<void> make_in_order(JobSystem& jobs, std::size_t count, const Make& make, const Take& take) {
    const std::size_t wave = std::size_t{4} * jobs.worker_count();
    for (std::size_t first = 0; first < count; first += wave) {
        std::vector<std::optional<decltype(make(first))>> made(std::min(wave, count - first));
        jobs.parallel_for(made.size(), 1,
                          [&](std::size_t i, std::size_t) { made[i].emplace(make(first + i)); });
        for (std::size_t i = 0; i < made.size(); ++i) {
            GALLEY_LET(const auto value, *std::move(made[i]));
            GALLEY_TRY(take(first + i, value));
        }
    }
    return {};
}

} // namespace galley

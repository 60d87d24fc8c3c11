#pragma once

#include <galley/core/function_ref.h>
#include <galley/core/result.h>
#include <galley/jobs/job_system.h>

#include <vector>

namespace galley {

/// `work(i)` for each `i` below `count`, on all workers.
template <class T>
std::vector<Result<T>> in_parallel(JobSystem& jobs, std::size_t count,
                                   FunctionRef<Result<T>(std::size_t)> work) {
    std::vector<Result<T>> results(count, T());
    jobs.parallel_for(count, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) results[i] = work(i);
    });
    return results;
}

} // namespace galley

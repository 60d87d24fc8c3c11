// A step that several assets ask for at one moment runs once: the first claims it, and the others
// wait and then recall its result.
//
// Waiting is safe only if whoever holds a claim needs nothing from a waiter. On the cook's own job
// system that would not hold. A thread that waits there for its jobs runs other jobs meanwhile, so
// a waiter may come to lie on one stack above the step that it waits for, or above a job of that
// step. So steps get a job system of their own. A step has no context and cannot memoize, so no
// thread of that system ever waits for a claim; and the claim's holder, being no worker there,
// sleeps until its jobs are done and takes on nothing else.
//
// A waiter asks again and again, and is never blocked within a call. A worker process has one link
// to the cook, which its other threads need in order to give up their own claims.

#pragma once

#include "cook/interface/handler.h"

#include <galley/core/function_ref.h>

#include <memory>
#include <mutex>
#include <set>

namespace galley {

/// Where the results of memoized steps are kept: the cache, or the way to it from a worker process.
/// For any number of threads.
class StepStore {
public:
    virtual ~StepStore() = default;

    [[nodiscard]] virtual std::optional<StepOutput> recall(const Digest& key) = 0;
    virtual void remember(const Digest& key, const StepOutput& output) = 0;

    /// False, at once, while anyone holds a claim on `key`. After true, `release` must follow.
    [[nodiscard]] virtual bool claim(const Digest& key) = 0;
    virtual void release(const Digest& key) = 0;
};

/// What the actions of one cook share of the steps that are running. For any number of threads.
class RunningSteps {
public:
    RunningSteps();
    ~RunningSteps();

    /// As for a `StepStore`.
    [[nodiscard]] bool claim(const Digest& key);
    void release(const Digest& key);

    /// For `memoize_in`, and for nothing else. The first call starts as many workers as `model`
    /// has.
    [[nodiscard]] JobSystem& jobs_like(const JobSystem& model);

private:
    std::mutex mutex_;
    std::set<Digest> claimed_;
    std::unique_ptr<JobSystem> jobs_;
};

/// What `store` has for `key`, or else what `run` gives, which is remembered unless it fails. Of
/// those who ask at one moment one runs, and after a failure the next. `run` may wait for no job of
/// a system on which this is called.
[[nodiscard]] Result<StepOutput> recall_or_run(StepStore& store, const Digest& key,
                                               FunctionRef<Result<StepOutput>()> run);

/// `Context::memoize`, for a processor of `handler`. `step_jobs` must not be the system that
/// processors get.
[[nodiscard]] Result<StepOutput> memoize_in(StepStore& store, const Handler& handler,
                                            const Step& step, std::span<const Bytes> inputs,
                                            JobSystem& step_jobs);

} // namespace galley

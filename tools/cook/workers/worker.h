// The cook's hold on one worker process.
//
// The thread that serves a worker also watches it: whenever it has to wait, it takes the worker's
// output, runs the clock, and every few milliseconds looks at the worker's memory. So the limits
// need no thread, and the clock stands while the cook is busy with an answer.
//
// Memory is measured, and not capped by RLIMIT_AS or RLIMIT_DATA. Those count what is reserved and
// never touched, which rules out the sanitizers; and a library that is refused memory reports a bad
// file, or crashes, where we want to name the limit.

#pragma once

#include "cook/workers/calls.h"
#include "cook/workers/worker_pool.h"
#include "os/child_process.h"

#include <galley/core/function_ref.h>

namespace galley::workers {

/// For one thread at a time, but for `kill`.
class Worker final : private Link {
public:
    /// `options` must outlive the worker.
    Worker(std::unique_ptr<ChildProcess> child, const WorkerOptions& options)
        : child_(std::move(child)), options_(&options) {}

    /// See `WorkerPool::process`.
    Result<void> process(Served action);

    /// Whether it may be given another action.
    [[nodiscard]] bool is_fit() const;

    void kill() const { child_->kill(); }

private:
    Result<void> send_bytes(Bytes bytes) override;
    Result<void> receive_bytes(std::span<std::uint8_t> into) override;
    Result<void> admit(std::uint64_t size) override;

    Result<void> greet();

    /// Gives the processor's own error, if any. An error of this function's is the worker's.
    Result<std::optional<Error>> converse(Served& action);

    /// Moves `size` bytes by calling `move_some` with how many are done, and keeps watch meanwhile.
    Result<void> transfer(ChildProcess::Event event, std::size_t size,
                          FunctionRef<std::size_t(std::size_t)> move_some);
    Result<void> check_limits();
    void keep_output();
    [[nodiscard]] Error too_much_memory() const;
    [[nodiscard]] Error with_last_output(Error error);

    std::unique_ptr<ChildProcess> child_;
    const WorkerOptions* options_;
    bool greeted_ = false;
    bool failed_ = false;
    std::optional<ProcessEnd> end_;

    // Of the current action.
    std::string output_;
    std::chrono::steady_clock::duration waited_ = {};
    std::chrono::steady_clock::time_point last_look_;
    std::uint64_t memory_at_start_ = 0;
    std::uint64_t handed_over_ = 0; ///< outputs and diagnostics, which the cook now holds
};

} // namespace galley::workers

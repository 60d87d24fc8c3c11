#pragma once

#include "cook/interface/step_store.h"

#include <memory>
#include <mutex>

namespace galley {

namespace workers {
class Worker;
}

/// Which program the workers are, and what one action may cost in it.
struct WorkerOptions {
    std::string program;      ///< the path of a program whose main() is `run_worker`
    double seconds = 0;       ///< `limits.action_seconds`; 0 for no limit
    std::uint64_t memory = 0; ///< `limits.action_memory`, in bytes; 0 for no limit
    Buffer extensions = {};   ///< `Extensions::description`; empty if the project has none
};

/// Long-lived worker processes, in which a processor can fail without harm to the cook. None is
/// started until it is needed, and none outlives the pool or this process.
class WorkerPool {
public:
    explicit WorkerPool(WorkerOptions options);

    /// No call of `process` may be under way.
    ~WorkerPool();

    /// Stands in for `handler.process(context)`. The worker's calls are made on `context` and
    /// `steps` from the calling thread; `context.memoize` is never called, and no claim outlasts
    /// the call. The processor's error comes back as it is. A worker that crashes, exits or passes
    /// a limit gives an error that says so, with its last output, on one line. For any number of
    /// threads, each of which takes a worker of its own. The processor's jobs get `cores` threads.
    Result<void> process(const Handler& handler, Context& context, StepStore& steps,
                         std::uint32_t cores = 1);

    /// Ends every worker, from any thread. Calls of `process`, under way or later, give
    /// `cancelled`.
    void kill_all();

private:
    [[nodiscard]] Result<workers::Worker*> take();

    /// False after `kill_all`.
    bool give_back(workers::Worker& worker);

    WorkerOptions options_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<workers::Worker>> workers_;
    std::vector<workers::Worker*> idle_;
    bool cancelled_ = false;
};

} // namespace galley

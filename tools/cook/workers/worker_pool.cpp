#include "cook/workers/worker_pool.h"

#include "cook/workers/worker.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using workers::Worker;

Error cancellation() {
    return {ErrorCode::cancelled, "the cook was stopped"};
}

} // namespace

WorkerPool::WorkerPool(WorkerOptions options) : options_(std::move(options)) {}

WorkerPool::~WorkerPool() {
    kill_all(); // so that they end side by side, and not each as it is waited for
}

Result<void> WorkerPool::process(const Handler& handler, Context& context, StepStore& steps,
                                 std::uint32_t cores) {
    GALLEY_LET(Worker* const worker, take());
    Result<void> result = worker->process({handler, context, steps, cores});
    const bool carry_on = give_back(*worker);
    if (!result && !carry_on) return cancellation();
    return result;
}

void WorkerPool::kill_all() {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    for (const std::unique_ptr<Worker>& worker : workers_) worker->kill();
}

Result<Worker*> WorkerPool::take() {
    std::unique_lock lock(mutex_);
    while (!cancelled_ && !idle_.empty()) {
        Worker* const worker = idle_.back();
        idle_.pop_back();
        if (worker->is_fit()) return worker;
        // It died while it was idle, which is no fault of the next action's.
        std::erase_if(workers_, [&](const auto& owned) { return owned.get() == worker; });
    }
    if (cancelled_) return cancellation();

    lock.unlock();
    Result<std::unique_ptr<ChildProcess>> child =
        ChildProcess::start(options_.program, {std::string(workers::worker_argument)});
    if (!child) {
        return Error{ErrorCode::io,
                     concat("this processor runs in a worker process: ", child.error().message)};
    }
    auto worker = std::make_unique<Worker>(*std::move(child), options_);
    lock.lock();
    if (cancelled_) return cancellation();
    return workers_.emplace_back(std::move(worker)).get();
}

bool WorkerPool::give_back(Worker& worker) {
    std::unique_ptr<Worker> unfit; // outlives the lock, since a large process is slow to end
    const bool is_fit = worker.is_fit();
    const std::scoped_lock lock(mutex_);
    if (is_fit) {
        idle_.push_back(&worker);
    } else {
        const auto place = std::ranges::find(workers_, &worker, &std::unique_ptr<Worker>::get);
        unfit = std::move(*place);
        workers_.erase(place);
    }
    return !cancelled_;
}

} // namespace galley

#include "jobs/scheduler.h"

#include <algorithm>

namespace galley::detail {
namespace {

// Which worker this thread is. It is the thread's identity rather than shared state: any number of
// job systems can live side by side.
thread_local Worker* current_worker = nullptr;

bool unblock(Job& job) {
    return job.blockers.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

} // namespace

Scheduler::Scheduler(const JobSystemOptions& options) {
    const unsigned wanted = options.workers ? options.workers : std::thread::hardware_concurrency();
    const unsigned count = std::max(wanted, options.reserved_workers + 1);
    for (unsigned i = 0; i < count; ++i) workers_.push_back(std::make_unique<Worker>(*this, pool_));
    for (unsigned i = 0; i < count; ++i) {
        const Appetite appetite = i < options.reserved_workers
                                      ? Appetite(Affinity::any)
                                      : Appetite(Affinity::any, Affinity::long_running);
        Worker& worker = *workers_[i];
        worker.victim = (i + 1) % count;
        worker.thread = std::thread([this, &worker, appetite] {
            current_worker = &worker;
            work(worker, appetite, nullptr);
        });
    }
}

Scheduler::~Scheduler() {
    stopping_ = true;
    sleepers_.wake_all_for(nullptr);
    for (const auto& worker : workers_) worker->thread.join();
}

Worker* Scheduler::this_worker() const {
    return current_worker && &current_worker->scheduler == this ? current_worker : nullptr;
}

Job& Scheduler::new_job(JobGroup& group, Affinity affinity) {
    Job* job = nullptr;
    if (Worker* worker = this_worker()) {
        job = &worker->cache.take();
    } else {
        const std::lock_guard lock(outside_cache_mutex_);
        job = &outside_cache_.take();
    }
    group.state_.fetch_add(1, std::memory_order_relaxed);
    job->group = &group;
    job->successors[0] = job->successors[1] = nullptr;
    job->blockers.store(1, std::memory_order_relaxed);
    job->affinity = affinity;
    job->pooled = true;
    return *job;
}

void Scheduler::order(Job& earlier, Job& later) {
    later.blockers.fetch_add(1, std::memory_order_relaxed);
    auto& [first, second] = earlier.successors;
    if (second) {
        Job& relay = new_job(*earlier.group, Affinity::any);
        relay.run = [](Job&) {};
        relay.successors[0] = std::exchange(first, &relay);
        relay.successors[1] = second;
    }
    (first ? second : first) = &later;
}

void Scheduler::submit(Job& job) {
    if (unblock(job)) start(job);
}

void Scheduler::start(Job& job) {
    enqueue(this_worker(), job);
}

void Scheduler::enqueue(Worker* worker, Job& job) {
    const Affinity affinity = job.affinity; // once queued, the job may be gone
    if (worker && affinity == Affinity::any) {
        worker->deque.push(job);
    } else {
        queue(affinity).push(job);
    }
    sleepers_.wake_one_for(affinity);
}

void Scheduler::wait(JobGroup& group) {
    if (Worker* worker = this_worker()) {
        work(*worker, Affinity::any, &group);
    } else {
        wait_outside(group);
    }
}

void Scheduler::wait_outside(JobGroup& group) {
    const bool is_main = std::this_thread::get_id() == main_thread_;
    while (!group.done()) {
        if (Job* job = is_main ? queue(Affinity::main_thread).pop() : nullptr) {
            execute(nullptr, *job);
        } else {
            idle(is_main ? Affinity::main_thread : Appetite(), &group);
        }
    }
}

void Scheduler::run_main_thread_jobs() {
    assert(std::this_thread::get_id() == main_thread_);
    while (Job* job = queue(Affinity::main_thread).pop()) execute(nullptr, *job);
}

void Scheduler::work(Worker& worker, Appetite appetite, JobGroup* awaited) {
    const JobGroup* outer = std::exchange(worker.awaited, awaited);
    while (awaited ? !awaited->done() : !stopping_.load()) {
        if (Job* job = find_job(worker, appetite)) {
            execute(&worker, *job);
        } else {
            idle(appetite, awaited);
        }
    }
    worker.awaited = outer;
}

Job* Scheduler::find_job(Worker& worker, Appetite appetite) {
    if (Job* job = worker.deque.pop()) return job;
    Job* job = queue(Affinity::any).pop();
    if (!job && appetite.has(Affinity::long_running)) job = queue(Affinity::long_running).pop();
    if (!job) job = steal(worker);
    if (job) {
        for (Affinity affinity : {Affinity::any, Affinity::long_running}) {
            if (has_job(affinity)) sleepers_.wake_one_for(affinity);
        }
    }
    return job;
}

Job* Scheduler::steal(Worker& thief) {
    for (std::size_t tries = workers_.size(); tries > 0; --tries) {
        if (Job* job = workers_[thief.victim]->deque.steal()) return job;
        if (++thief.victim == workers_.size()) thief.victim = 0;
    }
    return nullptr;
}

bool Scheduler::has_job(Appetite appetite) {
    for (Affinity affinity : {Affinity::any, Affinity::long_running, Affinity::main_thread}) {
        if (appetite.has(affinity) && !queue(affinity).empty()) return true;
    }
    return appetite.has(Affinity::any) &&
           std::any_of(workers_.begin(), workers_.end(),
                       [](const auto& worker) { return !worker->deque.empty(); });
}

void Scheduler::idle(Appetite appetite, JobGroup* awaited) {
    const bool woken_for_job = sleepers_.sleep(appetite, awaited, [&] {
        if (has_job(appetite)) return true;
        if (!awaited) return stopping_.load();
        return (awaited->state_.fetch_or(JobGroup::has_sleeper) & ~JobGroup::has_sleeper) == 0;
    });
    if (woken_for_job && awaited && awaited->done()) sleepers_.wake_one_for(Affinity::any);
}

void Scheduler::execute(Worker* worker, Job& job) {
    job.run(job);
    JobGroup& group = *job.group;
    for (Job* successor : job.successors) {
        if (successor && unblock(*successor)) enqueue(worker, *successor);
    }
    if (job.pooled && worker) {
        worker->cache.give(job);
    } else if (job.pooled) {
        const std::lock_guard lock(outside_cache_mutex_);
        outside_cache_.give(job);
    }
    count_finished(group, 1);
}

void Scheduler::count_finished(JobGroup& group, std::uint32_t jobs) {
    if (group.state_.fetch_sub(jobs) == (JobGroup::has_sleeper | jobs)) {
        sleepers_.wake_all_for(&group);
    }
}

FrameArena& Scheduler::frame_arena() {
    Worker* worker = this_worker();
    assert(worker || std::this_thread::get_id() == main_thread_);
    return worker ? worker->arena : main_arena_;
}

void Scheduler::end_frame() {
    for (const auto& worker : workers_) worker->arena.reset();
    main_arena_.reset();
}

} // namespace galley::detail

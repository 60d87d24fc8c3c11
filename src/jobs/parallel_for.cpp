// A loop is one record on the stack of the worker that leads it, with a cursor from which anyone
// may claim ranges. The leader invites the others by pushing one and the same job, also on its
// stack, once for each; whoever steals it joins in. So nothing is allocated, and a loop that nobody
// has time to join costs a few pushes and pops.
//
// Splitting the range in halves would be the textbook way. But a worker that stole half of a large
// texture while waiting for something small would be gone for seconds. A guest here holds only the
// ranges in hand, leaves as soon as it is needed elsewhere, and the leader invites again.

#include "jobs/scheduler.h"

#include <algorithm>
#include <cstring>

namespace galley::detail {

class Scheduler::Loop {
public:
    using Body = FunctionRef<void(std::size_t, std::size_t)>;

    Loop(Scheduler& scheduler, std::size_t count, std::size_t grain, Body body)
        : scheduler_(scheduler), count_(count), grain_(grain), ranges_((count - 1) / grain + 1),
          body_(body) {}

    /// Has a worker lead the loop, and sleeps until it is over.
    void hand_over() {
        JobGroup group;
        Job job;
        bind<&Loop::lead>(job, group);
        group.state_.store(1, std::memory_order_relaxed);
        scheduler_.start(job);
        scheduler_.wait(group);
    }

    void lead(Worker& leader) {
        Job invitation;
        bind<&Loop::join>(invitation, guests_);
        for (Claim claim = next_claim(); claim.size > 0; claim = next_claim()) {
            invite(leader, invitation, ranges_ - claim.first - claim.size);
            for (std::size_t i = 0; i < claim.size; ++i) run_range(claim.first + i);
        }
        scheduler_.wait(guests_);
    }

private:
    /// Consecutive ranges that one thread has taken on.
    struct Claim {
        std::size_t first;
        std::size_t size;
    };

    template <void (Loop::*part)(Worker&)>
    void bind(Job& job, JobGroup& group) {
        ::new (static_cast<void*>(job.callable)) Loop*(this);
        job.run = [](Job& self) {
            Loop& loop = **std::launder(reinterpret_cast<Loop**>(self.callable));
            (loop.*part)(*loop.scheduler_.this_worker());
        };
        job.group = &group;
        job.successors[0] = job.successors[1] = nullptr;
        job.affinity = Affinity::any;
        job.pooled = false;
    }

    void invite(Worker& leader, Job& invitation, std::size_t unclaimed) {
        const std::size_t wanted = std::min(scheduler_.worker_count() - 1, unclaimed);
        for (std::size_t n = guests_.unfinished(); n < wanted && !leader.deque.full(); ++n) {
            guests_.state_.fetch_add(1, std::memory_order_relaxed);
            scheduler_.enqueue(&leader, invitation);
        }
    }

    void join(Worker& guest) {
        for (Claim claim = next_claim(); claim.size > 0; claim = next_claim()) {
            for (std::size_t i = 0; i < claim.size; ++i) run_range(claim.first + i);
            if (guest.awaited && guest.awaited->done()) return;
            if (!scheduler_.queue(Affinity::any).empty()) return;
        }
    }

    /// A small share of what is left: few claims in all, and single ranges towards the end.
    Claim next_claim() {
        const std::size_t shares = 8 * scheduler_.worker_count();
        std::size_t first = cursor_.load(std::memory_order_relaxed);
        while (first < ranges_) {
            const std::size_t size = std::max<std::size_t>(1, (ranges_ - first) / shares);
            if (cursor_.compare_exchange_weak(first, first + size, std::memory_order_relaxed)) {
                return {first, size};
            }
        }
        return {first, 0};
    }

    void run_range(std::size_t index) const {
        const std::size_t begin = index * grain_;
        body_(begin, begin + std::min(grain_, count_ - begin));
    }

    Scheduler& scheduler_;
    const std::size_t count_;
    const std::size_t grain_;
    const std::size_t ranges_;
    const Body body_;
    JobGroup guests_; ///< invited or at work
    alignas(64) std::atomic<std::size_t> cursor_ = 0;
};

void Scheduler::parallel_for(std::size_t count, std::size_t grain, Loop::Body body) {
    if (count == 0) return;
    Loop loop(*this, count, std::max<std::size_t>(grain, 1), body);
    if (Worker* worker = this_worker()) {
        loop.lead(*worker);
    } else {
        loop.hand_over();
    }
}

} // namespace galley::detail

// A loop is one record on the stack of the worker that leads it. The leader invites the others by
// pushing one and the same job, also on its stack, once for each; whoever steals it joins in as a
// guest. So nothing is allocated, and a loop that nobody has time to join costs a few pushes and
// pops.
//
// The ranges are dealt into lanes, one for each worker, and each lane has a cursor from which
// anyone may claim. A worker empties its own lane first and then helps in the others. It therefore
// walks through memory in order, meets nobody until near the end, and tends to get the same part of
// an array in every frame.
//
// Splitting the range in halves would be the textbook way. But a worker that stole half of a large
// texture while waiting for something small would be gone for seconds. A guest here holds only its
// current claim and leaves as soon as it is needed elsewhere, and the leader invites another.

#include "jobs/scheduler.h"

#include <algorithm>

namespace galley::detail {

class Scheduler::Loop {
public:
    using Body = FunctionRef<void(std::size_t, std::size_t)>;

    Loop(Scheduler& scheduler, std::size_t count, std::size_t grain, Body body)
        : scheduler_(scheduler), count_(count), grain_(grain), body_(body) {
        const std::size_t ranges = (count - 1) / grain + 1;
        seats_ = std::min(scheduler.worker_count(), ranges);
        lane_count_ = std::min(seats_, std::size(lanes_));
        std::size_t dealt = 0;
        for (std::size_t i = 0; i < lane_count_; ++i) {
            lanes_[i].cursor.store(dealt, std::memory_order_relaxed);
            dealt += (ranges - dealt) / (lane_count_ - i);
            lanes_[i].end = dealt;
        }
    }

    /// Has a worker lead the loop, and waits until it is over.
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
        invite(leader, invitation, seats_ - 1);
        take_part(leader, Claims::large, [&] {
            if (vacancies_.load(std::memory_order_relaxed) > 0) {
                invite(leader, invitation, vacancies_.exchange(0, std::memory_order_relaxed));
            }
            return true;
        });
        scheduler_.wait(guests_);
    }

private:
    enum class Claims {
        large,  ///< a share of what is left in the lane: few in all, and small towards the end
        single, ///< one range, for a guest that may have to leave at short notice
    };

    struct alignas(64) Lane {
        std::atomic<std::size_t> cursor; ///< the first range that is not claimed
        std::size_t end;
    };

    template <void (Loop::*Part)(Worker&)>
    void bind(Job& job, JobGroup& group) {
        ::new (static_cast<void*>(job.callable)) Loop*(this);
        job.run = [](Job& self) {
            Loop& loop = **std::launder(reinterpret_cast<Loop**>(self.callable));
            (loop.*Part)(*loop.scheduler_.this_worker());
        };
        job.group = &group;
        job.successor_count = 0;
        job.affinity = Affinity::any;
        job.pooled = false;
    }

    void invite(Worker& leader, Job& invitation, std::size_t guests) {
        // A full deque would have to grow, and has enough for thieves to do.
        for (; guests > 0 && !leader.deque.full(); --guests) {
            guests_.state_.fetch_add(1, std::memory_order_relaxed);
            scheduler_.enqueue(&leader, invitation);
        }
    }

    void join(Worker& guest) {
        const bool on_call = guest.awaited || guest.reserved;
        take_part(guest, on_call ? Claims::single : Claims::large, [&] {
            if (!needed_elsewhere(guest)) return true;
            vacancies_.fetch_add(1, std::memory_order_relaxed);
            return false;
        });
    }

    /// Whether the guest has something to do that it would have preferred to stealing.
    [[nodiscard]] bool needed_elsewhere(const Worker& guest) const {
        if (!scheduler_.queue(Affinity::any).empty()) return true;
        if (guest.awaited) return guest.awaited->done();
        return !guest.reserved && !scheduler_.queue(Affinity::long_running).empty();
    }

    /// Runs claims until none is left, or until `carry_on` says no after one.
    void take_part(const Worker& worker, Claims claims, auto carry_on) {
        for (std::size_t i = 0; i < lane_count_; ++i) {
            Lane& lane = lanes_[(worker.index + i) % lane_count_];
            while (run_claim(lane, claims)) {
                if (!carry_on()) return;
            }
        }
    }

    /// False if the lane is empty.
    bool run_claim(Lane& lane, Claims claims) {
        std::size_t first = lane.cursor.load(std::memory_order_relaxed);
        std::size_t end = 0;
        do {
            if (first == lane.end) return false;
            const std::size_t share = claims == Claims::large ? (lane.end - first) / 8 : 0;
            end = first + std::max<std::size_t>(1, share);
        } while (!lane.cursor.compare_exchange_weak(first, end, std::memory_order_relaxed));

        for (std::size_t range = first; range < end; ++range) {
            const std::size_t begin = range * grain_;
            body_(begin, begin + std::min(grain_, count_ - begin));
        }
        return true;
    }

    Scheduler& scheduler_;
    const std::size_t count_;
    const std::size_t grain_;
    const Body body_;
    std::size_t seats_; ///< how many workers the loop can keep busy
    std::size_t lane_count_;
    std::atomic<std::size_t> vacancies_ = 0; ///< guests that left early and are not yet replaced
    alignas(64) JobGroup guests_;            ///< invited or at work
    Lane lanes_[16];                         ///< more workers than that share lanes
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

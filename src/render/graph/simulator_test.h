// A GPU that keeps only the order that it is told to, and shares no code with the planner. It lists
// every single thing that a plan makes happen, works out which of them are ordered, and looks at
// every pair.
#pragma once

#include <galley/core/text.h>
#include <galley/render/graph/graph.h>
#include <galley/render/graph/heap_layout.h>

#include <bitset>

namespace galley::render {

/// A step, with barriers that a test may tamper with.
struct Commands {
    Queue queue = Queue::graphics;
    std::uint32_t waits_for = no_step;
    std::vector<Barrier> before, after;
    std::vector<Use> uses;
};

class Simulator {
public:
    /// `roles` are those that the resources have at the start.
    Simulator(const std::vector<Commands>& steps, std::vector<Role> roles)
        : steps_(steps), roles_(std::move(roles)) {
        for (std::uint32_t i = 0; i < steps.size(); ++i) {
            for (const Barrier& barrier : steps[i].before) add_barrier(i, barrier);
            for (const Use& use : steps[i].uses) add_use(i, use);
            for (const Barrier& barrier : steps[i].after) add_barrier(i, barrier);
        }
    }

    /// The first thing that may go wrong, or nothing. `overlap` says which share memory.
    template <class Overlap>
    [[nodiscard]] std::string fault(Overlap overlap) const {
        if (!fault_.empty()) return fault_;
        for (std::size_t b = 0; b < events_.size(); ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                const Event& first = events_[a];
                const Event& second = events_[b];
                const bool is_one = first.resource == second.resource;
                if (is_one ? cannot_clash(first, second)
                           : !overlap(first.resource, second.resource))
                    continue;
                if (!second.follows[a])
                    return concat("steps ", first.step, " and ", second.step, " race");
                if (!is_one && is_used_after(first.resource, b))
                    return concat("step ", second.step, " takes memory that is still needed");
            }
        }
        return {};
    }

private:
    /// One stage of one use, or a barrier.
    struct Event {
        std::uint32_t step = 0;
        std::uint32_t resource = 0;
        bool is_barrier = false;
        bool writes = false;
        Stages waits_at = Stages::none; ///< the stages that come before it
        Stages holds_up = Stages::none; ///< and after it; a use has its own in both
        std::bitset<1024> follows = {};
    };

    static bool cannot_clash(const Event& a, const Event& b) {
        const bool is_one_use = a.step == b.step && !a.is_barrier && !b.is_barrier;
        return is_one_use || (!a.writes && !b.writes);
    }

    [[nodiscard]] bool is_used_after(std::uint32_t resource, std::size_t event) const {
        for (std::size_t i = event; i < events_.size(); ++i) {
            if (events_[i].resource == resource) return true;
        }
        return false;
    }

    /// A barrier orders only what concerns its own resource, unless it has none to go by.
    [[nodiscard]] bool directly_follows(const Event& later, const Event& earlier) const {
        const Queue queue = steps_[later.step].queue;
        if (steps_[earlier.step].queue != queue) {
            for (std::uint32_t i = 0; i <= later.step; ++i) {
                const std::uint32_t awaited = steps_[i].waits_for;
                if (steps_[i].queue == queue && awaited != no_step && awaited >= earlier.step)
                    return true;
            }
            return false;
        }
        const bool is_aliasing = later.is_barrier && !is_known(later.resource);
        return (earlier.is_barrier || later.is_barrier) &&
               (earlier.resource == later.resource || is_aliasing) &&
               (earlier.holds_up & later.waits_at) != Stages::none;
    }

    [[nodiscard]] bool is_known(std::uint32_t resource) const { return is_used_after(resource, 0); }

    void add(Event event) {
        for (std::size_t i = 0; i < events_.size(); ++i) {
            if (directly_follows(event, events_[i])) (event.follows |= events_[i].follows).set(i);
        }
        events_.push_back(event);
    }

    void add_barrier(std::uint32_t step, const Barrier& barrier) {
        Role& role = roles_[barrier.resource.index];
        if (role != barrier.before.role) fault_ = concat("step ", step, " mistakes a role");
        const Stages stages = barrier.before.stages | barrier.after.stages;
        const Stages on_compute = Stages::indirect | Stages::compute | Stages::copy;
        if (steps_[step].queue == Queue::compute && (stages & on_compute) != stages)
            fault_ = concat("step ", step, " names a stage that its queue lacks");
        const bool writes = role != barrier.after.role || barrier.discards;
        role = barrier.after.role;
        add({step, barrier.resource.index, true, writes, barrier.before.stages,
             barrier.after.stages});
    }

    void add_use(std::uint32_t step, const Use& use) {
        if (roles_[use.resource.index] != use.role) fault_ = concat("step ", step, " lacks a role");
        for (unsigned bit = 0; bit < 8; ++bit) {
            const Stages stage = use.stages & static_cast<Stages>(1U << bit);
            if (stage != Stages::none)
                add({step, use.resource.index, false, use.access != Access::read, stage, stage});
        }
    }

    const std::vector<Commands>& steps_;
    std::vector<Role> roles_;
    std::vector<Event> events_;
    std::string fault_;
};

} // namespace galley::render

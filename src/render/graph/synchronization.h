// Turns an order of passes into steps with barriers and waits.
//
// A resource's uses fall into *phases*: one use that writes, or a run of reads in one role. Uses
// within a phase need no order, and one barrier stands between two phases. It is the only place
// where the role changes, so it counts as a write itself: all of the old phase comes before it, and
// all of the new one after it, by a wait where the queues differ.
//
// The barrier stands before the first use of the new phase. But if the old phase lay on one queue
// and the new one reaches the other, it stands after the last use of the old. Otherwise, of two
// queues that both read, one would wait for the other's whole pass.
#pragma once

#include "render/graph/ordering.h"

namespace galley::render {

class Synchronization {
public:
    void run(const Declarations& graph, const Ordering& ordering, CompileOptions options);

    [[nodiscard]] std::span<const Step> steps() const { return steps_; }
    [[nodiscard]] std::span<const ResourcePlan> resources() const { return resources_; }

private:
    template <class T>
    using ByQueue = std::array<T, queue_count>;

    static constexpr std::uint32_t no_phase = UINT32_MAX;

    struct Phase {
        Resource resource;
        std::uint32_t previous = no_phase;
        Role role = Role::none;
        Access access = Access::read;
        ByQueue<Stages> stages = {};
        ByQueue<std::uint32_t> first = {no_step, no_step};
        ByQueue<std::uint32_t> last = {no_step, no_step};

        /// Of its barrier: twice the step, and one more if it stands after the pass.
        std::uint32_t slot = 0;

        [[nodiscard]] bool is_on(std::size_t queue) const { return first[queue] != no_step; }
    };

    void make_steps(const Declarations& graph, const Ordering& ordering, CompileOptions options);
    void follow_orders(const Ordering& ordering, std::uint32_t pass, Queue queue);
    void note(const Use& use);
    void choose_slot(const Declarations& graph, Phase& phase);
    void make_barriers(const Declarations& graph);
    [[nodiscard]] Barrier barrier_for(const Declarations& graph, const Phase& phase) const;
    void wait(std::uint32_t step, std::uint32_t awaited);
    void drop_needless_waits();
    void close_lifetimes(const Declarations& graph);

    std::vector<Step> steps_;
    std::vector<Barrier> barriers_;
    std::vector<ResourcePlan> resources_;

    std::vector<Phase> phases_;
    std::vector<std::uint32_t> latest_phase_; ///< of each resource
    std::vector<std::uint32_t> slot_ends_;    ///< in `barriers_`

    /// Of each pass: the steps that `Graph::order` leads from to it, its own included, plus one.
    std::vector<ByQueue<std::uint32_t>> ordered_after_;

    /// Of each step: the first of the other queue that is sure to come after it.
    std::vector<std::uint32_t> follower_;
};

} // namespace galley::render

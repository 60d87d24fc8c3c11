#include "render/graph/simulator_test.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

namespace galley::render {
namespace {

constexpr std::uint32_t from_outside = UINT32_MAX;

/// A frame of up to 24 passes, which is valid but for cycles.
class RandomFrame {
public:
    explicit RandomFrame(unsigned seed) : random_(seed) {
        for (std::size_t left = 1 + below(10); left > 0; --left) add_resource();
        for (std::size_t left = below(25); left > 0; --left) add_pass();
        for (std::size_t left = passes.empty() ? 0 : below(3); left > 0; --left) {
            orders.emplace_back(below(passes.size()), below(passes.size()));
            graph.order(passes[orders.back().first], passes[orders.back().second]);
        }
        for (const Resource resource : resources) {
            if (!has_content_[resource.index] || below(4) != 0) continue;
            exports.push_back({resource, Access::read, Role::sampled, Stages::fragment});
            graph.export_as(resource, {Role::sampled, Stages::fragment});
        }
    }

    std::size_t below(std::size_t count) { return random_() % count; }

    /// The uses of a pass, or the exports for the one past the last.
    [[nodiscard]] std::span<const Use> uses(std::size_t pass) const {
        return pass < passes.size() ? graph.uses(passes[pass]) : exports;
    }

    /// The pass whose content `pass` would find in `resource`, if all ran one by one.
    [[nodiscard]] std::uint32_t writer_before(std::size_t pass, Resource resource) const {
        while (pass-- > 0) {
            for (const Use& use : uses(pass)) {
                if (use.resource == resource && use.access != Access::read)
                    return static_cast<std::uint32_t>(pass);
            }
        }
        return from_outside;
    }

    /// Whether one must come before the other by a rule of its own.
    [[nodiscard]] bool must_precede(std::size_t a, std::size_t b) const {
        if (std::count(orders.begin(), orders.end(), std::pair(a, b)) != 0) return true;
        for (const Use& first : uses(a)) {
            for (const Use& second : uses(b)) {
                const bool clash = first.access != Access::read || second.access != Access::read;
                if (a < b && first.resource == second.resource && clash) return true;
            }
        }
        return false;
    }

    Graph graph;
    std::vector<Resource> resources;
    std::vector<Role> first_roles;
    std::vector<Pass> passes;
    std::vector<PassOptions> options;
    std::vector<std::pair<std::size_t, std::size_t>> orders;
    std::vector<Use> exports;

private:
    void add_resource() {
        const bool is_imported = below(4) == 0;
        const State state = {below(2) == 0 ? Role::sampled : Role::storage, Stages::fragment};
        resources.push_back(is_imported ? graph.import("import", state)
                                        : graph.create("transient"));
        first_roles.push_back(is_imported ? state.role : Role::none);
        has_content_.push_back(is_imported);
    }

    Use random_use(Resource resource, Queue queue) {
        constexpr Stages shaders[] = {Stages::compute, Stages::fragment, Stages::vertex,
                                      Stages::vertex | Stages::fragment};
        const bool draws = queue == Queue::graphics;
        const Stages shader = shaders[draws ? below(4) : 0];
        if (has_content_[resource.index] && below(5) < 3) {
            if (below(6) == 0) return {resource, Access::read, Role::copy_source};
            return {resource, Access::read, below(4) == 0 ? Role::storage : Role::sampled, shader};
        }
        const Access access =
            has_content_[resource.index] && below(2) == 0 ? Access::modify : Access::write;
        if (draws && below(2) == 0) return {resource, access, Role::color_target};
        if (below(4) == 0) return {resource, access, Role::copy_target};
        return {resource, access, Role::storage, shader};
    }

    /// Resources come into use and go out of it, as in a real frame.
    void add_pass() {
        options.push_back({below(3) == 0 ? Queue::compute : Queue::graphics, below(5) == 0});
        std::set<std::size_t> chosen;
        for (std::size_t left = below(4); left > 0; --left)
            chosen.insert((passes.size() / 3 + below(3)) % resources.size());
        std::vector<Use> all;
        all.reserve(chosen.size());
        for (const std::size_t i : chosen)
            all.push_back(random_use(resources[i], options.back().queue));
        for (const std::size_t i : chosen) has_content_[i] = true;
        passes.push_back(graph.add_pass("pass", all, options.back()));
    }

    std::mt19937 random_;
    std::vector<bool> has_content_;
};

/// By the definition, until nothing changes.
std::set<std::uint32_t> passes_to_keep(const RandomFrame& frame) {
    const auto count = static_cast<std::uint32_t>(frame.passes.size());
    std::set<std::uint32_t> kept = {count};
    for (std::uint32_t pass = 0; pass < count; ++pass) {
        const auto reads = [](const Use& use) { return use.access == Access::read; };
        if (frame.options[pass].has_side_effects || std::ranges::all_of(frame.uses(pass), reads))
            kept.insert(pass);
    }
    for (std::size_t known = 0; std::exchange(known, kept.size()) != kept.size();) {
        for (const std::uint32_t pass : std::set(kept)) {
            for (const Use& use : frame.uses(pass)) {
                if (use.access != Access::write)
                    kept.insert(frame.writer_before(pass, use.resource));
            }
        }
        kept.erase(from_outside);
    }
    kept.erase(count);
    return kept;
}

void check_order(const RandomFrame& frame, const Plan& plan) {
    const std::span steps = plan.steps.first(plan.steps.size() - 1);
    std::set<std::uint32_t> kept;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        kept.insert(steps[i].pass.index);
        for (std::size_t j = 0; j < i; ++j)
            EXPECT_FALSE(frame.must_precede(steps[i].pass.index, steps[j].pass.index));
        if (steps[i].waits_for == no_step) continue;
        ASSERT_LT(steps[i].waits_for, i);
        EXPECT_NE(steps[steps[i].waits_for].queue, steps[i].queue);
        EXPECT_TRUE(steps[steps[i].waits_for].is_awaited);
    }
    EXPECT_EQ(kept, passes_to_keep(frame));
    EXPECT_EQ(kept.size(), steps.size());
}

/// A frame with its memory, as an executor would put it together.
struct Execution {
    Execution(RandomFrame& frame, const Plan& plan) : roles(frame.first_roles) {
        for (const ResourcePlan& resource : plan.resources) {
            requests.push_back({std::uint64_t{100} << frame.below(3), 64, 0,
                                resource.is_transient ? resource.lifetime : Lifetime()});
        }
        layout.pack(requests);
        std::map<std::uint32_t, AliasingBarrier> aliasing;
        for (const AliasingBarrier& barrier : layout.barriers())
            aliasing[barrier.request] = barrier;
        for (const Step& step : plan.steps) {
            const auto uses = step.pass == Pass() ? frame.exports : frame.graph.uses(step.pass);
            steps.push_back({step.queue,
                             step.waits_for,
                             {step.before.begin(), step.before.end()},
                             {step.after.begin(), step.after.end()},
                             {uses.begin(), uses.end()}});
            for (Barrier& barrier : steps.back().before) {
                if (const auto taken = aliasing.extract(barrier.resource.index))
                    barrier.before.stages |= taken.mapped().stages[std::size_t(step.queue)];
            }
        }
    }

    [[nodiscard]] std::string fault() const {
        return Simulator(steps, roles).fault([&](std::uint32_t a, std::uint32_t b) {
            const Placement one = layout.placements()[a];
            const Placement two = layout.placements()[b];
            return one.heap != Placement::no_heap && one.heap == two.heap &&
                   one.offset < two.offset + requests[b].size &&
                   two.offset < one.offset + requests[a].size;
        });
    }

    std::vector<Role> roles;
    std::vector<MemoryRequest> requests;
    HeapLayout layout;
    std::vector<Commands> steps;
};

TEST(RandomGraph, HasNoHazardAndSharesNoLiveMemory) {
    std::size_t cycles = 0, waits = 0, aliases = 0, aliases_across_queues = 0;
    for (unsigned seed = 0; seed < 1500; ++seed) {
        SCOPED_TRACE(seed);
        RandomFrame frame(seed);
        const Plan& plan = frame.graph.compile({.has_compute_queue = seed % 8 != 0});
        if (plan.error) {
            ASSERT_FALSE(plan.cycle.empty()) << plan.error->message;
            EXPECT_TRUE(plan.steps.empty());
            for (std::size_t i = 0; i < plan.cycle.size(); ++i) {
                EXPECT_TRUE(frame.must_precede(plan.cycle[i].index,
                                               plan.cycle[(i + 1) % plan.cycle.size()].index));
            }
            ++cycles;
            continue;
        }
        check_order(frame, plan);
        const Execution execution(frame, plan);
        ASSERT_EQ(execution.fault(), "");
        for (const Step& step : plan.steps) waits += step.is_awaited ? 1 : 0;
        for (const AliasingBarrier& barrier : execution.layout.barriers())
            ++(barrier.stages[1] != Stages::none ? aliases_across_queues : aliases);
    }
    EXPECT_GT(std::min({cycles, waits, aliases, aliases_across_queues}), 100U);
}

/// This also shows that the simulator can fail.
TEST(RandomGraph, NeedsEachOfItsBarriersAndWaits) {
    std::size_t removed = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        RandomFrame frame(seed);
        const Plan& plan = frame.graph.compile();
        if (!frame.orders.empty()) continue; // they make waits that no resource needs
        Execution execution(frame, plan);
        for (Commands& step : execution.steps) {
            const Commands whole = step;
            if (std::exchange(step.waits_for, no_step) != no_step &&
                &step != &execution.steps.back()) {
                EXPECT_NE(execution.fault(), "");
                ++removed;
            }
            for (std::size_t i = 0; i < whole.before.size(); ++i) {
                const Barrier& barrier = whole.before[i];
                // Without a change of role, a wait or the start of the frame may order it too.
                if (barrier.before.role == barrier.after.role) continue;
                step = whole;
                step.before.erase(step.before.begin() + static_cast<std::ptrdiff_t>(i));
                EXPECT_NE(execution.fault(), "");
                ++removed;
            }
            step = whole;
        }
    }
    EXPECT_GT(removed, 300U);
}

} // namespace
} // namespace galley::render

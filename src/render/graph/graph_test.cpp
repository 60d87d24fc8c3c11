#include <galley/render/graph/graph.h>

#include "support/allocations.h"

#include <galley/core/text.h>
#include <galley/render/graph/heap_layout.h>

#include <gtest/gtest.h>

namespace galley::render {
namespace {

Use draws(Resource resource, Access access = Access::write) {
    return {resource, access, Role::color_target};
}

Use samples(Resource resource, Stages stages = Stages::fragment) {
    return {resource, Access::read, Role::sampled, stages};
}

Use computes(Resource resource) {
    return {resource, Access::write, Role::storage, Stages::compute};
}

constexpr PassOptions on_compute = {.queue = Queue::compute};

/// The names of the passes of its plan, or its error.
std::string planned(Graph& graph) {
    const Plan& plan = graph.compile();
    std::string names;
    for (const Step& step : plan.steps) names += concat(graph.name(step.pass), ' ');
    return plan.error ? plan.error->message : names.substr(0, names.find_last_not_of(' ') + 1);
}

TEST(RenderGraph, KeepsOnlyWhatIsNeeded) {
    Graph graph;
    const Resource screen = graph.import("screen", {});
    const Resource history = graph.import("history", {Role::sampled, Stages::fragment});
    const Resource scene = graph.create("scene");
    const Resource blur = graph.create("blur");
    graph.add_pass("overdrawn", {draws(scene)});
    graph.add_pass("opaque", {draws(scene)});
    graph.add_pass("blended", {draws(scene, Access::modify)});
    graph.add_pass("blur", {samples(scene), draws(blur)});
    graph.add_pass("remember", {samples(blur), draws(history)});
    graph.add_pass("marker", {});
    graph.add_pass("logged", {computes(graph.create("log"))}, {.has_side_effects = true});
    graph.add_pass("show", {samples(scene), draws(screen)});
    EXPECT_EQ(planned(graph), "marker logged");
    graph.export_as(screen, {Role::present});
    EXPECT_EQ(planned(graph), "opaque blended marker logged show");
    EXPECT_FALSE(graph.compile().resources[blur.index].lifetime.is_used());
    graph.export_as(history, {Role::sampled, Stages::fragment});
    EXPECT_EQ(planned(graph), "opaque blended blur remember marker logged show");
}

TEST(RenderGraph, HasOneBarrierForAllWhoReadInOneRole) {
    Graph graph;
    const Resource map = graph.create("map");
    graph.add_pass("draw", {draws(map)});
    graph.add_pass("one", {samples(map)});
    graph.add_pass("two", {samples(map, Stages::vertex)});
    graph.export_as(map, {Role::copy_source});
    const Plan& plan = graph.compile();
    ASSERT_EQ(plan.steps.size(), 4U);
    EXPECT_TRUE(plan.steps[0].before[0].discards);
    ASSERT_EQ(plan.steps[1].before.size(), 1U);
    const State both = {Role::sampled, Stages::vertex | Stages::fragment};
    EXPECT_EQ(plan.steps[1].before[0].before, (State{Role::color_target, Stages::color_output}));
    EXPECT_EQ(plan.steps[1].before[0].after, both);
    EXPECT_FALSE(plan.steps[1].before[0].discards);
    EXPECT_TRUE(plan.steps[2].before.empty());
    EXPECT_EQ(plan.steps[3].before[0].before, both);
    EXPECT_EQ(plan.resources[0].last, (State{Role::copy_source, Stages::copy}));
}

TEST(RenderGraph, LetsTheComputeQueueOverlapAndKeepsItsMemory) {
    Graph graph;
    const Resource depth = graph.create("depth");
    const Resource scratch = graph.create("scratch");
    const Resource occlusion = graph.create("occlusion");
    const Resource shadows = graph.create("shadows");
    const Resource lit = graph.create("lit");
    graph.add_pass("depth", {draws(depth)});
    graph.add_pass("occlude",
                   {samples(depth, Stages::compute), computes(scratch), computes(occlusion)},
                   on_compute);
    graph.add_pass("shadows", {samples(depth), draws(shadows)});
    graph.add_pass("light", {samples(shadows), samples(occlusion), draws(lit)});
    graph.export_as(lit, {Role::present});

    const Plan& plan = graph.compile();
    EXPECT_EQ(plan.steps[0].after.size(), 1U);
    EXPECT_EQ(plan.steps[1].waits_for, 0U);
    EXPECT_EQ(plan.steps[2].waits_for, no_step);
    EXPECT_EQ(plan.steps[3].waits_for, 1U);
    EXPECT_EQ(plan.steps[4].waits_for, no_step);
    const auto precedes = [&](Resource a, Resource b) {
        return plan.resources[a.index].lifetime.precedes(plan.resources[b.index].lifetime);
    };
    EXPECT_FALSE(precedes(scratch, shadows));
    EXPECT_TRUE(precedes(scratch, lit));

    for (const Step& step : graph.compile({.has_compute_queue = false}).steps)
        EXPECT_TRUE(step.queue == Queue::graphics && step.waits_for == no_step);
    EXPECT_TRUE(precedes(scratch, shadows));
}

TEST(RenderGraph, AnOrderHoldsThroughACulledPassAndAcrossQueues) {
    Graph graph;
    const Pass last = graph.add_pass("last", {});
    const Pass culled = graph.add_pass("culled", {draws(graph.create("unread"))});
    const Pass first = graph.add_pass("first", {}, on_compute);
    graph.order(first, culled);
    graph.order(culled, last);
    EXPECT_EQ(planned(graph), "first last");
    EXPECT_EQ(graph.compile().steps[1].waits_for, 0U);
}

TEST(RenderGraph, ACycleGivesItsChainAndNoPlan) {
    Graph graph;
    const Resource map = graph.create("map");
    const Pass draw = graph.add_pass("draw", {draws(map)});
    graph.add_pass("read", {samples(map)});
    graph.order(graph.add_pass("redraw", {draws(map)}), draw);
    graph.add_pass("bystander", {});
    const Plan& plan = graph.compile();
    EXPECT_TRUE(plan.steps.empty());
    EXPECT_EQ(plan.cycle.size(), 2U);
    EXPECT_EQ(plan.error->message,
              "each of these passes must come before the next: 'draw' -> 'redraw' -> 'draw'");
}

TEST(RenderGraph, ALongChainInReverseNeedsNoStack) {
    Graph graph;
    Pass later = graph.add_pass("", {});
    for (int i = 0; i < 200'000; ++i) {
        const Pass earlier = graph.add_pass("", {});
        graph.order(earlier, std::exchange(later, earlier));
    }
    EXPECT_EQ(graph.compile().steps[0].pass, later);
}

TEST(RenderGraph, NamesEachMistake) {
    const auto mistake = [](std::initializer_list<Use> uses, PassOptions options = {}) {
        Graph graph;
        static_cast<void>(graph.create("map"));
        options.has_side_effects = true;
        graph.add_pass("p", uses, options);
        return planned(graph);
    };
    const Resource map = {0, 1};
    EXPECT_EQ(mistake({samples(map)}),
              "the pass 'p' needs 'map', which no earlier pass has written");
    EXPECT_EQ(mistake({draws(map), samples(map)}),
              "the pass 'p' uses 'map' as sampled, and also as color_target");
    EXPECT_EQ(mistake({samples(map, Stages::none)}),
              "the pass 'p' uses 'map' as sampled, and does not say in which shaders");
    EXPECT_EQ(mistake({samples(map, Stages::copy)}),
              "the pass 'p' uses 'map' as sampled, at a stage that lacks this role");
    EXPECT_EQ(mistake({{map, Access::write, Role::sampled, Stages::compute}}),
              "the pass 'p' uses 'map' as sampled, in which it cannot be written");
    EXPECT_EQ(mistake({{map, Access::write, Role::present}}),
              "the pass 'p' uses 'map' as present, which no pass can");
    EXPECT_EQ(mistake({draws(map)}, on_compute),
              "the pass 'p' uses 'map' as color_target, at a stage that the compute queue lacks");
    EXPECT_EQ(mistake({draws({})}), "the pass 'p' uses a stale handle");

    Graph graph;
    graph.export_as(graph.import("screen", {}), {Role::present});
    EXPECT_EQ(planned(graph), "the frame exports 'screen', which no earlier pass has written");
}

TEST(RenderGraph, AResetMakesHandlesStaleAndForgetsMistakes) {
    Graph graph;
    const Resource old = graph.create("old");
    const Pass old_pass = graph.add_pass("old", {draws({})});
    graph.reset();
    const Resource fresh = graph.create("fresh");
    const Pass pass = graph.add_pass("fresh", {});
    EXPECT_EQ(planned(graph), "fresh");
    EXPECT_TRUE(fresh.index == old.index && graph.contains(fresh) && graph.contains(pass));
    EXPECT_FALSE(graph.contains(old) || graph.contains(old_pass));
    EXPECT_EQ(graph.name(old), "");
    graph.order(old_pass, pass);
    EXPECT_EQ(planned(graph), "a stale handle is ordered");
}

TEST(RenderGraph, AllocatesNothingAfterTheFirstFrame) {
    Graph graph;
    HeapLayout layout;
    std::vector<MemoryRequest> requests(101);
    const auto frame = [&] {
        graph.reset();
        Resource last = graph.import("a name that is too long for a small string", {Role::sampled});
        for (int i = 0; i < 100; ++i) {
            const Resource next = graph.create("image");
            graph.add_pass("pass", {samples(last, Stages::compute), computes(next)},
                           {.queue = i % 3 == 0 ? Queue::compute : Queue::graphics});
            last = next;
        }
        const Pass marker = graph.add_pass("marker", {});
        graph.order(graph.add_pass("earlier", {}), marker);
        graph.export_as(last, {Role::present});
        const Plan& plan = graph.compile();
        for (std::size_t i = 0; i < plan.resources.size(); ++i)
            requests[i] = {.size = 100, .lifetime = plan.resources[i].lifetime};
        layout.pack(requests);
        return plan.steps.size();
    };
    const std::size_t at_start = allocations;
    frame();
    const std::size_t after_one = allocations;
    EXPECT_EQ(frame(), 103U);
    EXPECT_EQ(allocations, after_one);
    EXPECT_GT(after_one, at_start);
}

TEST(RenderGraph, DrawsItselfWithNamesAsText) {
    Graph graph;
    const Resource map = graph.create("a \"map\"\\N &lt;\n");
    graph.add_pass("compute", {computes(map)}, on_compute);
    graph.add_pass("read", {samples(map)});
    graph.add_pass("culled", {draws(map)});
    static_cast<void>(graph.compile());
    const std::string text = graph.to_graphviz();
    for (const char* part : {R"(r0_1 [label="a \"map\"\\N &amp;lt;\\x0a"])",
                             R"(p0 [shape=box, label="compute", style=filled, fillcolor=khaki])",
                             R"(label="culled", style=dashed)", "p0 -> p1 [color=red",
                             R"(r0_1 -> p1 [label="sampled"])", "p2 -> r0_2"}) {
        EXPECT_NE(text.find(part), text.npos) << part << " is not in\n" << text;
    }
}

} // namespace
} // namespace galley::render

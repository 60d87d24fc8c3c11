// Two worker processes that want one step at one moment.

#include "cook/workers/fixtures_test.h"
#include "cook/workers/worker_pool.h"
#include "os/system.h"
#include "support/results.h"

#include <algorithm>
#include <atomic>

namespace galley {
namespace {

struct Outcome {
    Result<void> result;
    std::string output;
    bool has_run_step = false;
};

/// The first worker is told of its claim only once the second has been refused.
std::array<Outcome, 2> race(std::string_view source_of_first) {
    WorkerPool pool({must(program_path()), 120});
    RunningSteps running;
    std::atomic<bool> is_claimed = false, is_refused = false;
    std::map<Digest, StepOutput> kept; // by whoever holds the claim

    const auto serve = [&](std::string_view source) {
        NotingContext context;
        context.source_text = source;
        context.on_claim = [&](const Digest& key) {
            if (!running.claim(key)) {
                is_refused = true;
                return false;
            }
            is_claimed = true;
            while (!is_refused) std::this_thread::yield();
            context.steps = kept;
            return true;
        };
        context.on_release = [&](const Digest& key) {
            kept = context.steps;
            running.release(key);
        };
        Result<void> result = pool.process(*test_toolset().handler_named("step"), context, context);
        const auto remembers = [](const std::string& call) { return call.starts_with("remember"); };
        return Outcome{std::move(result), context.outputs[""],
                       std::ranges::any_of(context.calls, remembers)};
    };
    std::array<Outcome, 2> outcomes;
    std::thread first([&] { outcomes[0] = serve(source_of_first); });
    while (!is_claimed) std::this_thread::yield();
    outcomes[1] = serve("live");
    first.join();
    return outcomes;
}

TEST(WorkerSteps, RunInOneWorkerForBoth) {
    const auto [first, second] = race("live");
    EXPECT_TRUE(first.result && second.result);
    EXPECT_TRUE(first.has_run_step);
    EXPECT_FALSE(second.has_run_step);
    EXPECT_EQ(second.output, first.output);
}

TEST(WorkerSteps, PassToTheNextWhenAWorkerDiesInOne) {
    const auto [first, second] = race("die");
    EXPECT_TRUE(fails_with(first.result, "exited with status 3"));
    EXPECT_TRUE(second.result);
    EXPECT_TRUE(second.has_run_step);
}

} // namespace
} // namespace galley

#include "cook/interface/step_store.h"

#include "support/results.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <atomic>
#include <map>
#include <thread>

namespace galley {
namespace {

class MemoryStore final : public StepStore {
public:
    RunningSteps running;
    std::atomic<int> refusals = 0;

    std::optional<StepOutput> recall(const Digest& key) override {
        const std::scoped_lock lock(mutex_);
        return outputs_.contains(key) ? std::optional(outputs_.at(key)) : std::nullopt;
    }
    void remember(const Digest& key, const StepOutput& output) override {
        const std::scoped_lock lock(mutex_);
        outputs_[key] = output;
    }
    bool claim(const Digest& key) override {
        const bool is_granted = running.claim(key);
        refusals += is_granted ? 0 : 1;
        return is_granted;
    }
    void release(const Digest& key) override { running.release(key); }

private:
    std::mutex mutex_;
    std::map<Digest, StepOutput> outputs_;
};

/// Two threads ask for one key. The first run lasts until the other has been refused, and gives
/// `first`; a later one gives "later". The result is what both got, sorted, and the number of runs.
std::string race(const Result<StepOutput>& first) {
    MemoryStore store;
    std::atomic<int> runs = 0;
    const auto run = [&]() -> Result<StepOutput> {
        if (++runs > 1) return StepOutput{to_buffer(bytes_of("later"))};
        while (store.refusals == 0 && runs == 1) std::this_thread::yield();
        return first;
    };
    const auto ask = [&] {
        const Result<StepOutput> output = recall_or_run(store, {}, run);
        return output ? std::string(text_of(output->bytes)) : output.error().message;
    };
    std::string theirs;
    std::thread other([&] { theirs = ask(); });
    const std::string ours = ask();
    other.join();
    return concat(std::min(ours, theirs), ' ', std::max(ours, theirs), ' ', runs.load());
}

TEST(Steps, RunOnceForThoseWhoAskAtOneMoment) {
    EXPECT_EQ(race(StepOutput{to_buffer(bytes_of("first"))}), "first first 1");
}

TEST(Steps, PassToTheNextAfterAFailure) {
    EXPECT_EQ(race(Error{ErrorCode::io, "failed"}), "failed later 2");
}

std::atomic<int> nested_runs = 0;

Result<StepOutput> run_nested_loops(std::span<const Bytes> inputs, JobSystem& jobs) {
    ++nested_runs;
    jobs.parallel_for(4, 1, [&](std::size_t, std::size_t) {
        jobs.parallel_for(4, 1, [](std::size_t, std::size_t) {
            std::this_thread::sleep_for(std::chrono::microseconds(50));
        });
    });
    return StepOutput{to_buffer(inputs[0])};
}

// With the steps on `jobs` as well, a waiter soon lies above what it waits for, and this hangs.
TEST(Steps, RunOnceWhenJobsNestOnBothSides) {
    constexpr std::size_t steps = 100, askers = 8;
    MemoryStore store;
    JobSystem jobs({.workers = 4});
    nested_runs = 0;
    for (std::size_t step = 0; step < steps; ++step) {
        jobs.parallel_for(askers, 1, [&](std::size_t, std::size_t) {
            jobs.parallel_for(2, 1, [&](std::size_t half, std::size_t) {
                const std::string text = concat(step, '/', half);
                const Bytes input = bytes_of(text);
                const StepOutput output =
                    must(memoize_in(store, {}, {"loops", run_nested_loops}, {&input, 1},
                                    store.running.jobs_like(jobs)));
                EXPECT_EQ(text_of(output.bytes), text);
            });
        });
    }
    EXPECT_EQ(nested_runs, 2 * steps);
}

} // namespace
} // namespace galley

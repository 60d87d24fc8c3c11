// No test here has a deadline. Where the scheduler must do something, a job blocks until it has,
// so a fault shows as a hang. Plain variables carry the results, so that ThreadSanitizer checks
// each promised ordering.

#include <galley/jobs/frame_arena.h>
#include <galley/jobs/job_system.h>

#include "support/allocations.h"

#include "support/latch.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#ifdef _WIN32
#include "core/system_windows.h"
#endif

namespace galley {
namespace {

using std::size_t;

bool all_are(const std::vector<int>& values, int expected) {
    return std::count(values.begin(), values.end(), expected) == std::ssize(values);
}

/// Runs each test with several numbers of workers.
struct Jobs : testing::TestWithParam<unsigned> {
    JobSystem jobs{{.workers = GetParam()}};
    JobGroup group;

    void run(Affinity affinity, FunctionRef<void()> work) {
        JobGroup alone;
        jobs.submit(alone, work, affinity);
        jobs.wait(alone);
    }

    int fibonacci(int n) {
        if (n < 2) return n;
        int first = 0;
        JobGroup child;
        jobs.submit(child, [&] { first = fibonacci(n - 1); });
        const int second = fibonacci(n - 2);
        jobs.wait(child);
        return first + second;
    }
};

INSTANTIATE_TEST_SUITE_P(Workers, Jobs, testing::Values(1U, 2U, 5U, 19U),
                         testing::PrintToStringParamName());

TEST_P(Jobs, EachRunsOnceWhoeverSubmitsIt) {
    std::vector<int> runs(5000);
    const auto submit_all = [&] {
        for (size_t i = 0; i < runs.size(); ++i) {
            jobs.submit(
                group, [&, i] { ++runs[i]; }, i % 3 ? Affinity::any : Affinity::long_running);
        }
    };
    submit_all();
    jobs.wait(group);
    run(Affinity::any, submit_all);
    jobs.wait(group);
    std::thread([&] {
        submit_all();
        jobs.wait(group);
    }).join();
    EXPECT_TRUE(all_are(runs, 3));
}

TEST_P(Jobs, WaitForTheirChildren) {
    run(Affinity::any, [&] { EXPECT_EQ(fibonacci(20), 6765); });
}

TEST_P(Jobs, AreDestroyedBeforeTheWaitReturns) {
    const auto shared = std::make_shared<int>(0);
    jobs.submit(group, [shared, step = std::make_unique<int>(7)]() mutable { *shared = ++*step; });
    jobs.wait(group);
    EXPECT_EQ(*shared, 8);
    EXPECT_EQ(shared.use_count(), 1);
}

TEST_P(Jobs, WakeEveryThreadThatWaitsForThem) {
    for (int round = 0; round < 200; ++round) {
        int value = 0;
        const PreparedJob job = jobs.prepare(group, [&] { value = 1; });
        const auto await = [&] {
            jobs.wait(group);
            EXPECT_EQ(value, 1);
        };
        std::thread first(await);
        std::thread second(await);
        jobs.submit(job);
        first.join();
        second.join();
    }
}

TEST_P(Jobs, FollowTheOrderOfARandomGraph) {
    constexpr size_t count = 2000;
    std::mt19937 random(GetParam());
    std::vector<std::vector<size_t>> inputs(count);
    std::vector<size_t> values(count);
    const auto compute = [&](size_t node) {
        values[node] = node + 1;
        for (const size_t input : inputs[node]) values[node] = values[node] * 31 + values[input];
    };
    for (size_t node = 0; node < count; ++node) {
        for (size_t edges = node ? random() % 6 : 0; edges > 0; --edges) {
            inputs[node].push_back(random() % node);
        }
        compute(node);
    }
    const std::vector<size_t> serial = std::exchange(values, std::vector<size_t>(count));

    JobGroup other;
    std::vector<PreparedJob> prepared;
    for (size_t node = 0; node < count; ++node) {
        const auto affinity = static_cast<Affinity>(random() % 3);
        prepared.push_back(
            jobs.prepare(node % 2 ? group : other, [&, node] { compute(node); }, affinity));
        for (const size_t input : inputs[node]) jobs.order(prepared[input], prepared[node]);
    }
    std::shuffle(prepared.begin(), prepared.end(), random);
    for (const PreparedJob job : prepared) jobs.submit(job);
    jobs.wait(group);
    jobs.wait(other);
    EXPECT_EQ(values, serial);
}

TEST_P(Jobs, RunOnTheMainThreadOnlyIfTheyAskTo) {
    const std::thread::id main = std::this_thread::get_id();
    std::thread::id ran_on;
    const auto submit = [&] {
        EXPECT_NE(std::this_thread::get_id(), main);
        jobs.submit(group, [&] { ran_on = std::this_thread::get_id(); }, Affinity::main_thread);
    };
    std::thread([&] { run(Affinity::any, submit); }).join();
    EXPECT_FALSE(group.done());
    jobs.run_main_thread_jobs();
    EXPECT_TRUE(group.done());
    EXPECT_EQ(std::exchange(ran_on, {}), main);

    run(Affinity::long_running, [&] {
        submit();
        jobs.wait(group);
    });
    EXPECT_EQ(ran_on, main);
}

TEST_P(Jobs, LongRunningOnesMayFillThePool) {
    Latch all_inside(GetParam());
    for (unsigned i = 0; i < GetParam(); ++i) {
        jobs.submit(group, [&] { all_inside.arrive_and_wait(); }, Affinity::long_running);
    }
    jobs.wait(group);
    EXPECT_TRUE(all_inside.is_open());
}

TEST_P(Jobs, AWaiterNeverStartsALongRunningOne) {
    thread_local int depth = 0;
    const auto action = [&] {
        EXPECT_EQ(++depth, 1);
        JobGroup errand;
        jobs.submit(errand, [] {}, Affinity::main_thread);
        jobs.parallel_for(8, 1, [&](size_t, size_t) { EXPECT_EQ(fibonacci(5), 5); });
        jobs.wait(errand);
        --depth;
    };
    for (int i = 0; i < 300; ++i) jobs.submit(group, action, Affinity::long_running);
    jobs.wait(group);
}

TEST_P(Jobs, LoopMatchesTheSerialResultAndAllocatesNothing) {
    constexpr size_t count = 1 << 20;
    std::vector<size_t> serial(count);
    for (size_t i = 0; i < count; ++i) serial[i] = 2 * i * i;
    const size_t before_vector = allocations;
    std::vector<size_t> values(count);
    ASSERT_EQ(allocations, before_vector + 1);

    size_t allocated = 0;
    const auto loop = [&] {
        const size_t before = allocations;
        jobs.parallel_for(count, 1000, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) values[i] += i * i;
        });
        allocated += allocations - before;
    };
    loop();
    run(Affinity::long_running, loop);
    EXPECT_EQ(allocated, 0U);
    EXPECT_TRUE(values == serial);
}

TEST_P(Jobs, LoopRangesDependOnlyOnCountAndGrain) {
    constexpr size_t most = ~size_t{0};
    const std::pair<size_t, size_t> cases[] = {{0, 4},  {1, 4},    {8, 4},    {9, 4},
                                               {17, 0}, {1000, 7}, {5, most}, {most, most / 2}};
    for (const auto& shape : cases) {
        const size_t count = shape.first;
        const size_t grain = std::max<size_t>(shape.second, 1);
        std::vector<int> calls(count / grain + (count % grain != 0));
        jobs.parallel_for(count, shape.second, [&](size_t begin, size_t end) {
            EXPECT_EQ(begin % grain, 0U);
            EXPECT_EQ(end, begin / grain + 1 == calls.size() ? count : begin + grain);
            ++calls.at(begin / grain);
        });
        EXPECT_TRUE(all_are(calls, 1)) << count << " by " << grain;
    }
}

TEST_P(Jobs, LoopsNestAndComeFromSeveralThreads) {
    std::vector<int> cells(3 * 40 * 50);
    const auto fill = [&](size_t plane) {
        jobs.parallel_for(40, 1, [&](size_t row, size_t) {
            jobs.parallel_for(50, 1,
                              [&](size_t x, size_t) { ++cells[(plane * 40 + row) * 50 + x]; });
        });
    };
    for (int round = 0; round < 20; ++round) {
        std::thread outsider(fill, 0U);
        jobs.submit(group, [&] { fill(1); }, Affinity::long_running);
        fill(2);
        jobs.wait(group);
        outsider.join();
    }
    EXPECT_TRUE(all_are(cells, 20));
}

TEST_P(Jobs, OneLongRunningLoopGetsEveryWorker) {
    for (int round = 0; round < 20; ++round) {
        Latch all_inside(GetParam());
        run(Affinity::long_running, [&] {
            jobs.parallel_for(GetParam(), 1, [&](size_t, size_t) { all_inside.arrive_and_wait(); });
        });
        EXPECT_TRUE(all_inside.is_open());
    }
}

// The cooker's use: every worker draws actions in one long-running job, while the main thread has
// loops of its own.
TEST_P(Jobs, NeverKeepMoreThreadsBusyThanThereAreWorkers) {
    constexpr size_t actions = 100;
    constexpr size_t side = 8;
    std::vector<int> cells((actions + 1) * side * side);
    std::vector<std::thread::id> threads(cells.size());
    const auto act = [&](size_t action) {
        jobs.parallel_for(side, 1, [&](size_t row, size_t) {
            jobs.parallel_for(side, 1, [&](size_t x, size_t) {
                const size_t cell = (action * side + row) * side + x;
                ++cells[cell];
                threads[cell] = std::this_thread::get_id();
            });
        });
    };
    std::atomic<size_t> next = 0;
    const auto draw = [&] {
        for (size_t action = next++; action < actions; action = next++) act(action);
    };
    for (unsigned i = 0; i < GetParam(); ++i) jobs.submit(group, draw, Affinity::long_running);
    act(actions);
    jobs.wait(group);

    EXPECT_TRUE(all_are(cells, 1));
    const std::set<std::thread::id> busy(threads.begin(), threads.end());
    EXPECT_LE(busy.size(), GetParam());
    EXPECT_FALSE(busy.contains(std::this_thread::get_id()));
}

TEST_P(Jobs, AWaitingWorkerHelpsWithAnotherGroup) {
    Latch all_inside(GetParam());
    const PreparedJob last = jobs.prepare(group, [] {});
    JobGroup waiters;
    const auto waiter = [&] {
        all_inside.count_down();
        jobs.wait(group);
    };
    for (unsigned i = 0; i < GetParam(); ++i) jobs.submit(waiters, waiter, Affinity::long_running);
    all_inside.wait();
    int result = 0;
    run(Affinity::any, [&] { result = fibonacci(10); });
    EXPECT_EQ(result, 55);
    jobs.submit(last);
    jobs.wait(waiters);
}

/// That of all threads. On Windows, `clock` gives the time that has passed instead.
std::chrono::microseconds processor_time() {
#ifdef _WIN32
    FILETIME started, ended, in_kernel, in_user;
    GetProcessTimes(GetCurrentProcess(), &started, &ended, &in_kernel, &in_user);
    const auto ticks = [](FILETIME time) { return std::bit_cast<std::int64_t>(time); };
    return std::chrono::microseconds((ticks(in_kernel) + ticks(in_user)) / 10);
#else
    return std::chrono::microseconds(std::int64_t{std::clock()} * 1'000'000 / CLOCKS_PER_SEC);
#endif
}

TEST_P(Jobs, IdleWorkersSleepAndWakeAgain) {
    const auto uses_the_processor = [] {
        const std::chrono::microseconds before = processor_time();
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        return processor_time() - before > std::chrono::milliseconds(1);
    };
    for (int round = 0; round < 2; ++round) {
        Latch all_inside(GetParam());
        jobs.parallel_for(GetParam(), 1, [&](size_t, size_t) { all_inside.arrive_and_wait(); });
        int tries = 100;
        while (tries > 0 && uses_the_processor()) --tries;
        EXPECT_GT(tries, 0);
    }
}

TEST_P(Jobs, EachThreadHasItsOwnFrameArena) {
    std::vector<std::span<size_t>> arrays(500);
    for (int frame = 0; frame < 3; ++frame) {
        const std::span<size_t> first = jobs.frame_arena().make_array<size_t>(10);
        jobs.parallel_for(arrays.size(), 1, [&](size_t i, size_t) {
            arrays[i] = jobs.frame_arena().make_array<size_t>(i);
            for (size_t& value : arrays[i]) value += i;
        });
        for (size_t i = 0; i < arrays.size(); ++i) {
            ASSERT_EQ(std::accumulate(arrays[i].begin(), arrays[i].end(), size_t{0}), i * i);
        }
        jobs.end_frame();
        EXPECT_EQ(jobs.frame_arena().make_array<size_t>(1).data(), first.data());
        jobs.end_frame();
    }
}

TEST(JobSystem, CountsItsWorkers) {
    EXPECT_EQ(JobSystem().worker_count(), std::max(1U, std::thread::hardware_concurrency()));
    EXPECT_EQ(JobSystem({.workers = 3, .reserved_workers = 2}).worker_count(), 3U);
    EXPECT_EQ(JobSystem({.workers = 1, .reserved_workers = 1}).worker_count(), 2U);
}

TEST(JobSystem, StopsWhateverItsWorkersAreDoing) {
    unsigned runs = 0;
    for (unsigned round = 0; round < 200; ++round) {
        JobSystem jobs({.workers = 1 + round % 5});
        if (round % 2) jobs.parallel_for(1, 1, [&](size_t, size_t) { ++runs; });
    }
    EXPECT_EQ(runs, 100U);
}

TEST(JobSystem, StartsLongRunningJobsInOrder) {
    JobSystem jobs({.workers = 1});
    JobGroup group;
    std::vector<int> order;
    for (int i = 0; i < 5; ++i) {
        jobs.submit(group, [&, i] { order.push_back(i); }, Affinity::long_running);
    }
    jobs.wait(group);
    EXPECT_EQ(order, (std::vector{0, 1, 2, 3, 4}));
}

TEST(JobSystem, RunsFramesWhileLongRunningJobsAreStuck) {
    JobSystem jobs({.workers = 3, .reserved_workers = 1});
    JobGroup loading;
    Latch frames_over(1);
    for (int i = 0; i < 8; ++i) {
        jobs.submit(loading, [&] { frames_over.wait(); }, Affinity::long_running);
    }
    std::vector<int> ticks(64);
    for (int frame = 0; frame < 100; ++frame) {
        jobs.parallel_for(ticks.size(), 1, [&](size_t i, size_t) { ++ticks[i]; });
    }
    EXPECT_TRUE(all_are(ticks, 100));
    frames_over.count_down();
    jobs.wait(loading);
}

/// Submits a job while a second worker is in its first range of a loop that the leader is stuck in.
/// Returns how many ranges that guest had run by the time it ran the job.
int ranges_before_guest_leaves(JobSystem& jobs, Affinity affinity) {
    Latch guest_inside(1);
    Latch submitted(1);
    Latch served(1);
    std::atomic<int> guest_ranges = 0;
    const auto action = [&] {
        const std::thread::id leader = std::this_thread::get_id();
        jobs.parallel_for(1000, 1, [&](size_t, size_t) {
            if (std::this_thread::get_id() == leader) {
                served.wait();
            } else if (++guest_ranges == 1) {
                guest_inside.count_down();
                submitted.wait();
            }
        });
    };
    JobGroup loading;
    jobs.submit(loading, action, Affinity::long_running);
    guest_inside.wait();

    int ranges = 0;
    JobGroup urgent;
    jobs.submit(urgent, [&] { ranges = guest_ranges; }, affinity);
    submitted.count_down();
    jobs.wait(urgent);
    served.count_down();
    jobs.wait(loading);
    return ranges;
}

TEST(JobSystem, AReservedWorkerLeavesALoopForAFrameAtOnce) {
    JobSystem jobs({.workers = 2, .reserved_workers = 1});
    EXPECT_EQ(ranges_before_guest_leaves(jobs, Affinity::any), 1);
}

TEST(JobSystem, AFreeWorkerLeavesALoopForALongRunningJob) {
    JobSystem jobs({.workers = 2});
    EXPECT_LT(ranges_before_guest_leaves(jobs, Affinity::long_running), 100);
}

TEST(JobSystem, TreatsAnotherPoolsWorkerAsAnOutsider) {
    JobSystem outer({.workers = 1});
    JobSystem inner({.workers = 1});
    outer.parallel_for(1, 1, [&](size_t, size_t) {
        const std::thread::id caller = std::this_thread::get_id();
        inner.parallel_for(4, 1,
                           [&](size_t, size_t) { EXPECT_NE(std::this_thread::get_id(), caller); });
    });
}

TEST(FrameArena, AlignsAndReusesItsMemory) {
    FrameArena arena;
    const auto frame = [&] {
        for (size_t i = 0; i < 300; ++i) {
            const size_t alignment = size_t{1} << i % 13;
            const size_t size = i == 100 ? 1'000'000 : i * 7;
            auto* bytes = static_cast<char*>(arena.allocate(size, alignment));
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes) % alignment, 0U);
            std::fill_n(bytes, size, 'x');
        }
        arena.reset();
    };
    frame();
    const size_t before = allocations;
    frame();
    EXPECT_EQ(allocations, before);
}

} // namespace
} // namespace galley

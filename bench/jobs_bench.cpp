// The job system against oneTBB, on the same number of working threads: all of ours are workers,
// and oneTBB counts the thread that calls it. Both sides call the same compiled work, and their
// results are checked. Unless a row says otherwise, the work starts on a thread of the pool.

#include "measure.h"

#include <galley/jobs/job_system.h>

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/version.h>

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <latch>

namespace galley::bench {
namespace {

/// Level, less the noise between two runs of the same code.
constexpr double level = 0.95;

void require(bool correct) {
    if (correct) return;
    std::fputs("error: a result is wrong\n", stderr);
    std::exit(1);
}

void repeat(int times, FunctionRef<void()> work) {
    for (int i = 0; i < times; ++i) work();
}

/// Many rounds, because a shared machine changes speed from one moment to the next.
constexpr RaceOptions race_options = {.rounds = 61, .rest = std::chrono::milliseconds(3)};

Race race_here(int times, FunctionRef<void()> ours, FunctionRef<void()> peer) {
    return race([&] { repeat(times, ours); }, [&] { repeat(times, peer); }, race_options);
}

/// Both sides start on the same worker of ours, so each has one thread running and the rest asleep.
Race race_in_pool(JobSystem& jobs, int times, FunctionRef<void()> ours, FunctionRef<void()> peer) {
    Race result;
    JobGroup root;
    jobs.submit(root, [&] { result = race_here(times, ours, peer); }, Affinity::long_running);
    jobs.wait(root);
    return result;
}

[[gnu::noinline]] std::uint32_t scramble(std::uint32_t value, int steps) {
    for (int i = 0; i < steps; ++i) value = (value ^ (value >> 15)) * 0x2C1B3C6DU + 1;
    return value;
}

Race race_spawns(JobSystem& jobs, int steps, int times) {
    struct alignas(64) Sum {
        std::uint32_t value = 0;
    };
    std::vector<Sum> sums(1000);
    const auto ours = [&] {
        JobGroup group;
        for (Sum& sum : sums) {
            jobs.submit(group, [&sum, steps] { sum.value += scramble(1, steps); });
        }
        jobs.wait(group);
    };
    const auto peer = [&] {
        tbb::task_group group;
        for (Sum& sum : sums) group.run([&sum, steps] { sum.value -= scramble(1, steps); });
        group.wait();
    };
    const Race result = race_in_pool(jobs, times, ours, peer);
    for (const Sum& sum : sums) require(sum.value == 0);
    return {result.ours / times, result.peer / times};
}

void spawn_flat(Table& table, JobSystem& jobs) {
    table.add("spawn and wait: 1,000 empty jobs, per job", race_spawns(jobs, 0, 100), 1000, level);
    table.add("spawn and wait: 1,000 tiny jobs, per job", race_spawns(jobs, 60, 50), 1000, level);
    table.add("spawn and wait: 1,000 small jobs, per job", race_spawns(jobs, 500, 20), 1000, level);
}

/// As the cooker does it. oneTBB has no long-running jobs, so this is against its ordinary ones.
void spawn_long_running(Table& table, JobSystem& jobs) {
    constexpr std::size_t count = 20'000;
    std::vector<int> runs(count);
    const auto ours = [&] {
        JobGroup group;
        for (int& run : runs) jobs.submit(group, [&run] { ++run; }, Affinity::long_running);
        jobs.wait(group);
    };
    const auto peer = [&] {
        tbb::task_group group;
        for (int& run : runs) group.run([&run] { --run; });
        group.wait();
    };
    const Race result = race(ours, peer, race_options);
    for (const int run : runs) require(run == 0);
    table.add("long-running, from outside the pool, per job", result, count, std::nullopt);
}

int fibonacci(JobSystem& jobs, int n) {
    if (n < 2) return n;
    int first = 0;
    JobGroup group;
    jobs.submit(group, [&jobs, &first, n] { first = fibonacci(jobs, n - 1); });
    const int second = fibonacci(jobs, n - 2);
    jobs.wait(group);
    return first + second;
}

int peer_fibonacci(int n) {
    if (n < 2) return n;
    int first = 0;
    tbb::task_group group;
    group.run([&first, n] { first = peer_fibonacci(n - 1); });
    const int second = peer_fibonacci(n - 2);
    group.wait();
    return first + second;
}

void spawn_nested(Table& table, JobSystem& jobs) {
    constexpr int spawns = 196'417; // fibonacci(27) - 1
    const Race result = race_in_pool(
        jobs, 1, [&] { require(fibonacci(jobs, 26) == 121'393); },
        [] { require(peer_fibonacci(26) == 121'393); });
    table.add("spawn and wait: recursive, per job", result, spawns, level);
}

/// Layers of nodes, each of which needs three nodes of the layer before.
class Graph {
public:
    static constexpr std::size_t width = 64;
    static constexpr std::size_t size = 64 * width;

    Graph() {
        for (std::size_t node = 0; node < size; ++node) compute(node);
        expected_ = values_;
        check_and_clear();
    }

    static void for_each_input(std::size_t node, auto visit) {
        if (node < width) return;
        const std::size_t layer_before = node / width * width - width;
        for (const std::size_t step : {0U, 1U, 17U}) visit(layer_before + (node + step) % width);
    }

    [[gnu::noinline]] void compute(std::size_t node) {
        auto sum = static_cast<std::uint32_t>(node);
        for_each_input(node, [&](std::size_t input) { sum += values_[input]; });
        values_[node] = scramble(sum, 100);
    }

    void check_and_clear() {
        require(values_ == expected_);
        values_.assign(size, 0);
    }

private:
    std::vector<std::uint32_t> values_ = std::vector<std::uint32_t>(size);
    std::vector<std::uint32_t> expected_;
};

/// A flow graph can run again, so oneTBB's is built before the clock starts. Ours is built anew for
/// every run, on the clock.
void dependency_graph(Table& table, JobSystem& jobs) {
    constexpr int times = 20;
    Graph graph;

    std::vector<PreparedJob> prepared(Graph::size);
    const auto ours = [&] {
        JobGroup group;
        for (std::size_t node = 0; node < Graph::size; ++node) {
            prepared[node] = jobs.prepare(group, [&graph, node] { graph.compute(node); });
            Graph::for_each_input(
                node, [&](std::size_t input) { jobs.order(prepared[input], prepared[node]); });
        }
        for (const PreparedJob job : prepared) jobs.submit(job);
        jobs.wait(group);
        graph.check_and_clear();
    };

    using Signal = tbb::flow::continue_msg;
    tbb::flow::graph flow;
    std::deque<tbb::flow::continue_node<Signal>> nodes;
    for (std::size_t node = 0; node < Graph::size; ++node) {
        nodes.emplace_back(flow, [&graph, node](Signal) { graph.compute(node); });
        Graph::for_each_input(
            node, [&](std::size_t input) { tbb::flow::make_edge(nodes[input], nodes[node]); });
    }
    const auto peer = [&] {
        for (std::size_t node = 0; node < Graph::width; ++node) nodes[node].try_put({});
        flow.wait_for_all();
        graph.check_and_clear();
    };
    table.add("dependency graph: 4,096 nodes, per node", race_in_pool(jobs, times, ours, peer),
              times * Graph::size, level);
}

/// One array for a loop to change. Our side adds what the peer's takes away.
struct Sums {
    std::vector<std::uint32_t> values;

    [[gnu::noinline]] void add(std::size_t begin, std::size_t end, std::uint32_t sign) {
        for (std::size_t i = begin; i < end; ++i) {
            values[i] += sign * scramble(static_cast<std::uint32_t>(i), 2);
        }
    }
};

enum class Caller { worker, outside };

Race race_loops(JobSystem& jobs, std::size_t count, std::size_t grain, int times, Caller caller) {
    Sums sums{std::vector<std::uint32_t>(count)};
    const auto ours = [&] {
        jobs.parallel_for(count, grain,
                          [&](std::size_t begin, std::size_t end) { sums.add(begin, end, 1); });
    };
    const auto peer = [&] {
        using Range = tbb::blocked_range<std::size_t>;
        tbb::parallel_for(Range(0, count, grain),
                          [&](const Range& range) { sums.add(range.begin(), range.end(), ~0U); });
    };
    const Race result = caller == Caller::worker ? race_in_pool(jobs, times, ours, peer)
                                                 : race_here(times, ours, peer);
    for (const std::uint32_t value : sums.values) require(value == 0);
    return {result.ours / times, result.peer / times};
}

void loops(Table& table, JobSystem& jobs) {
    table.add("parallel_for: 2^20 elements", race_loops(jobs, 1 << 20, 4096, 5, Caller::worker), 1,
              level);
    table.add("parallel_for: 2^13 elements", race_loops(jobs, 1 << 13, 256, 1000, Caller::worker),
              1, level);
    // A caller outside our pool sleeps and must be woken, while oneTBB's joins in. This row shows
    // the price, and has no floor.
    table.add("parallel_for: 2^13, from outside the pool",
              race_loops(jobs, 1 << 13, 256, 100, Caller::outside), 1, std::nullopt);
}

/// Each worker runs a job in between, so that none is stopped before it has started.
void start_and_stop(unsigned workers) {
    std::vector<double> times(101);
    for (double& time : times) {
        time = seconds([&] {
            JobSystem jobs({.workers = workers});
            std::latch all_inside(workers);
            jobs.parallel_for(workers, 1,
                              [&](std::size_t, std::size_t) { all_inside.arrive_and_wait(); });
        });
    }
    std::printf("start and stop %u workers: %.0f us each\n", workers,
                median(times) * 1e6 / workers);
}

int run() {
    const auto threads = static_cast<unsigned>(tbb::info::default_concurrency());
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    JobSystem jobs({.workers = threads});
    std::printf("%u threads on each side, oneTBB %s\n", threads, TBB_runtime_version());

    Table table("oneTBB");
    spawn_flat(table, jobs);
    spawn_nested(table, jobs);
    dependency_graph(table, jobs);
    loops(table, jobs);
    spawn_long_running(table, jobs);
    start_and_stop(threads);
    start_and_stop(64);
    return table.exit_status();
}

} // namespace
} // namespace galley::bench

int main() {
    return galley::bench::run();
}

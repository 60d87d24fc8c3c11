#pragma once

// Races our code against a peer's. The two take turns, and who goes first alternates, so that a
// machine that speeds up or slows down treats both alike. Medians keep one disturbed run out of the
// result.

#include "figures.h"

#include <galley/core/function_ref.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace galley::bench {

/// The wall-clock time of one call.
inline double seconds(FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The middle value; of an even number, the upper of the two. `values` is not empty.
inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

/// Median seconds for the same work.
struct Race {
    double ours = 0;
    double peer = 0;

    /// How many times as fast we are.
    [[nodiscard]] double ratio() const { return peer / ours; }
};

struct RaceOptions {
    int rounds = 15;
    /// A pause before each run, in which the other side's threads stop spinning.
    std::chrono::milliseconds rest{0};
};

/// Times both sides, after one run of each to warm up.
inline Race race(FunctionRef<void()> ours, FunctionRef<void()> peer, RaceOptions options = {}) {
    const FunctionRef<void()> sides[2] = {ours, peer};
    std::vector<double> times[2];
    ours();
    peer();
    for (int round = 0; round < options.rounds; ++round) {
        for (const int side : {round % 2, 1 - round % 2}) {
            std::this_thread::sleep_for(options.rest);
            times[side].push_back(seconds(sides[side]));
        }
    }
    return {median(times[0]), median(times[1])};
}

/// Records our time and our speed as a multiple of `peer`'s.
inline void record_race(const std::string& name, const std::string& peer, Race result) {
    record_seconds(name + ", beside " + peer, result.ours);
    record(name + ", against " + peer, result.ratio(), "x", FigureKind::ratio, Better::higher);
}

/// Prints and records races as they come, and remembers whether one missed its floor.
class Table {
public:
    explicit Table(const char* peer) : peer_(peer) {
        std::printf("%-44s %12s %12s %8s %7s\n", "", "Galley", peer, "ratio", "floor");
    }

    /// Shows the time for one of `items`. The ratio must reach `floor`, if there is one.
    void add(const char* name, Race result, double items, std::optional<double> floor) {
        record_race(name, peer_, {result.ours / items, result.peer / items});
        std::printf("%-44s", name);
        print_time(result.ours / items);
        print_time(result.peer / items);
        std::printf(" %7.2fx", result.ratio());
        const bool missed = floor && result.ratio() < *floor;
        if (floor) std::printf(" %6.2fx%s", *floor, missed ? "  MISSED" : "");
        std::printf("\n");
        std::fflush(stdout);
        missed_ = missed_ || missed;
    }

    /// What `main` returns.
    [[nodiscard]] int exit_status() const { return missed_ ? 1 : 0; }

private:
    static void print_time(double time) {
        for (const char* unit : {"s ", "ms", "us"}) {
            if (time >= 1) {
                std::printf(" %9.1f %s", time, unit);
                return;
            }
            time *= 1000;
        }
        std::printf(" %9.1f ns", time);
    }

    std::string peer_;
    bool missed_ = false;
};

} // namespace galley::bench

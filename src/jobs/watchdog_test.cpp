#include <galley/jobs/job_system.h>
#include <galley/jobs/watchdog.h>

#include "support/latch.h"

#include <gtest/gtest.h>

namespace galley {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

struct World {
    std::atomic<milliseconds> time = 0ms;
    Stall stall = {};
    Latch reported{1};

    static milliseconds clock(void* user) { return static_cast<World*>(user)->time; }
};

TEST(Watchdog, NamesTheInnermostStageOnceItIsPastTheLimit) {
    World world;
    Watchdog watchdog({.limit = 100ms, .clock = World::clock, .user = &world});
    const auto stalls_at = [&](milliseconds time) {
        world.time = time;
        std::string names;
        for (const Stall& stall : watchdog.new_stalls()) names += stall.stage;
        return names;
    };
    {
        const Watchdog::Stage frame(watchdog, "frame");
        EXPECT_EQ(stalls_at(90ms), "");
        {
            const Watchdog::Stage physics(watchdog, "physics");
            EXPECT_EQ(stalls_at(190ms), "");
            EXPECT_EQ(stalls_at(191ms), "frame > physics");
            EXPECT_EQ(stalls_at(500ms), "");
        }
        EXPECT_EQ(stalls_at(600ms), "");
        EXPECT_EQ(stalls_at(601ms), "frame");
        const Watchdog::Stage audio(watchdog, "audio");
    }
    EXPECT_EQ(stalls_at(9000ms), "");
}

TEST(Watchdog, ReportsWhileEveryWorkerIsStuck) {
    World world;
    const auto on_stall = [](const Stall& stall, void* user) {
        static_cast<World*>(user)->stall = stall;
        static_cast<World*>(user)->reported.count_down();
    };
    Watchdog watchdog(
        {.limit = 1s, .on_stall = on_stall, .period = 1ms, .clock = World::clock, .user = &world});
    JobSystem jobs({.workers = 1});
    JobGroup group;
    jobs.submit(group, [&] {
        const Watchdog::Stage stage(watchdog, "pathfinding");
        world.time = 3s;
        world.reported.wait();
    });
    jobs.wait(group);
    EXPECT_EQ(world.stall.stage, "pathfinding");
    EXPECT_EQ(world.stall.duration.count(), 3000);
}

} // namespace
} // namespace galley

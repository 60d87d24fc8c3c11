#include "serve/saves.h"

#include <galley/core/text.h>

#include <gtest/gtest.h>

#include <algorithm>

namespace galley::serve {
namespace {

using enum Touch;
using std::chrono::milliseconds;

struct Happening {
    int time; ///< milliseconds
    Touch touch;
    std::string path;
};

/// A line for each turn that these cause: its time, and its paths.
std::string turns_for(const std::vector<Happening>& happenings) {
    constexpr Time start = std::chrono::hours(1);
    Saves saves;
    std::string turns;
    auto next = happenings.begin();
    for (int time = 0; next != happenings.end() || saves.next_due(); ++time) {
        const Time now = start + milliseconds(time);
        for (; next != happenings.end() && next->time == time; ++next)
            saves.note({next->path, next->touch}, now);
        const std::vector<std::string> paths = saves.take_due(now);
        if (paths.empty()) continue;
        turns += concat(time, ':');
        for (const std::string& path : paths) turns += concat(' ', path);
        turns += '\n';
    }
    return turns;
}

TEST(Saves, AFileIsCookedTheMomentThatItIsClosed) {
    EXPECT_EQ(turns_for({{0, writing, "a"}, {700, writing, "a"}, {1500, saved, "a"}}), "1500: a\n");
    EXPECT_EQ(turns_for({{0, removed, "a"}, {300, writing, "a"}, {301, saved, "a"}}), "301: a\n");
}

TEST(Saves, ARenameWaitsForNothing) {
    EXPECT_EQ(turns_for({{0, removed, "a"}, {0, saved, "b"}}), "0: a b\n");
    EXPECT_EQ(turns_for({{0, saved, "a.tmp"}, {5, removed, "a.tmp"}, {5, saved, "a"}}),
              "5: a a.tmp\n");
}

TEST(Saves, ABackupIsNoDeletion) {
    for (const std::string backup : {"a~", ".a.old", "a___jb_old___"}) {
        EXPECT_EQ(
            turns_for(
                {{0, removed, "a"}, {0, saved, backup}, {200, saved, "a"}, {200, removed, backup}}),
            concat("200: a\n700: ", backup, '\n'));
    }
}

TEST(Saves, WhatIsNeverFinishedIsCookedInTheEnd) {
    EXPECT_EQ(turns_for({{0, removed, "a"}}), "500: a\n");
    EXPECT_EQ(turns_for({{0, writing, "a"}}), "1000: a\n");
}

TEST(Saves, AnOpenFileHoldsUpOthersOnlyAtFirst) {
    EXPECT_EQ(turns_for({{0, saved, "a"}, {0, writing, "b"}, {9, saved, "b"}}), "9: a b\n");
    EXPECT_EQ(turns_for({{0, writing, "log"}, {400, writing, "log"}, {401, saved, "a"}}),
              "401: a\n1400: log\n");
}

TEST(Saves, ACheckoutTakesFewTurns) {
    std::vector<Happening> checkout;
    for (int file = 0; file < 2000; ++file) {
        for (const Touch touch : {removed, writing, saved})
            checkout.push_back({file * 2, touch, concat(file)});
    }
    const std::string turns = turns_for(checkout);
    EXPECT_EQ(std::ranges::count(turns, ' '), 2000);
    EXPECT_EQ(std::ranges::count(turns, '\n'), Saves::least_burst + 1);
}

} // namespace
} // namespace galley::serve

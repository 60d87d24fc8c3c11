#include "os/watcher.h"

#include "os/path.h"
#include "support/results.h"
#include "support/scratch_folder.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

namespace galley {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Events = std::vector<FileEvent>;

class Watched {
protected:
    Watched() { folder.write("art/a.png", "a"); }

    Watcher start(bool polls) {
        return must(Watcher::start(
            {.roots = {folder.path("art"), folder.path("galley.toml")},
             .ignores = [](std::string_view path) { return name_of_file(path) == "cooked"; },
             .always_poll = polls,
             .poll_interval = 1ms}));
    }

    /// Whether one of `found` is about `relative`, or a folder that holds it.
    [[nodiscard]] bool covers(const FileEvents& found, std::string_view relative) const {
        return std::ranges::any_of(found.events, [&](const FileEvent& event) {
            return path_below(event.path, folder.path(relative)).has_value();
        });
    }

    ScratchFolder folder;
};

/// With the system's help, and by polling.
class Watching : public testing::TestWithParam<bool>, protected Watched {};

INSTANTIATE_TEST_SUITE_P(Polling, Watching, testing::Bool());

TEST_P(Watching, TellsOfFilesInNewAndRenamedFolders) {
    Watcher watcher = start(GetParam());
    EXPECT_EQ(watcher.polling_reason().empty(), !GetParam());
    folder.write("art/new/deep/b.png", "b");
    EXPECT_TRUE(covers(watcher.catch_up(), "art/new/deep/b.png"));
    folder.move("art/new", "art/old");
    const FileEvents moved = watcher.catch_up();
    EXPECT_TRUE(covers(moved, "art/new/deep/b.png") && covers(moved, "art/old/deep/b.png"));
    folder.write("art/old/deep/b.png", "c");
    const FileEvents written = watcher.catch_up();
    EXPECT_TRUE(covers(written, "art/old/deep/b.png") && !covers(written, "art/new/deep/b.png"));
}

TEST_P(Watching, IgnoresWhatItIsToldToAndWhatIsNoRoot) {
    Watcher watcher = start(GetParam());
    for (const char* path : {"art/cooked/x", "beside.txt", "galley.toml"}) folder.write(path, "x");
    const FileEvents found = watcher.catch_up();
    EXPECT_TRUE(covers(found, "galley.toml"));
    EXPECT_FALSE(covers(found, "art/cooked/x") || covers(found, "beside.txt"));
}

TEST_P(Watching, OutlastsTheReplacementOfARoot) {
    Watcher watcher = start(GetParam());
    fs::remove_all(folder.path("art"));
    EXPECT_TRUE(covers(watcher.catch_up(), "art/a.png"));
    for (const char* content : {"b", "c"}) {
        folder.write("art/a.png", content);
        EXPECT_TRUE(covers(watcher.catch_up(), "art/a.png"));
    }
}

TEST_P(Watching, FollowsLinksButNoLoops) {
    folder.write("elsewhere/tree/b.png", "b");
    folder.write("elsewhere/c.png", "c");
    fs::create_symlink("../elsewhere/tree", folder.path("art/one"));
    fs::create_symlink("../elsewhere/c.png", folder.path("art/c.png"));
    fs::create_symlink("../nowhere/d.png", folder.path("art/d.png"));
    fs::create_symlink("../../art", folder.path("elsewhere/tree/back"));
    fs::create_symlink("..", folder.path("art/up"));
    Watcher watcher = start(GetParam());
    fs::create_symlink("../elsewhere/tree", folder.path("art/two"));
    EXPECT_TRUE(covers(watcher.catch_up(), "art/two/b.png"));

    for (const char* content : {"first", "second"}) {
        folder.write("elsewhere/tree/b.png", content);
        folder.write("elsewhere/c.tmp", content);
        folder.move("elsewhere/c.tmp", "elsewhere/c.png");
        folder.write("nowhere/d.png", content);
        const FileEvents found = watcher.catch_up();
        for (const char* path : {"art/one/b.png", "art/two/b.png", "art/c.png", "art/d.png"})
            EXPECT_TRUE(covers(found, path)) << path;
        EXPECT_FALSE(covers(found, "art/up/elsewhere/c.png"));
    }
}

TEST_P(Watching, FollowsALinkIntoAFolderThatIsReplaced) {
    folder.write("elsewhere/c.png", "c");
    fs::create_symlink("../elsewhere/c.png", folder.path("art/c.png"));
    Watcher watcher = start(GetParam());
    folder.move("elsewhere", "old");
    for (const char* content : {"first", "second"}) {
        folder.write("elsewhere/c.png", content);
        EXPECT_TRUE(covers(watcher.catch_up(), "art/c.png")) << content;
    }
}

TEST_P(Watching, WaitingEndsWithASaveOrAWake) {
    Watcher watcher = start(GetParam());
    folder.write("art/b.png", "b");
    const FileEvent saved = {folder.path("art/b.png"), Touch::saved};
    for (Events events; std::ranges::find(events, saved) == events.end();)
        events = watcher.wait(24h).events;
    const std::jthread other([&] { watcher.wake(); });
    EXPECT_FALSE(watcher.wait(24h).lost);
}

TEST_P(Watching, CoversEveryDifferenceOfARandomHistory) {
    std::mt19937 random(7);
    const auto any_path = [&] {
        std::string path = "art";
        for (auto depth = random() % 3 + 1; depth > 0; --depth)
            path += "/" + std::to_string(random() % 3);
        return folder.path(path);
    };
    Watcher watcher = start(GetParam());
    std::size_t differences = 0;
    for (int round = 0; round < 300; ++round) {
        auto before = folder.tree("art");
        for (auto steps = random() % 6; steps > 0; --steps) {
            const fs::path path = any_path();
            std::error_code impossible;
            const auto choice = random() % 6;
            if (choice == 0) fs::remove_all(path, impossible);
            if (choice == 1 || choice == 2) fs::rename(any_path(), path, impossible);
            if (choice < 3) continue;
            fs::create_directories(path.parent_path(), impossible);
            std::ofstream(path) << random() % 10;
        }
        const FileEvents found = watcher.catch_up();
        auto after = folder.tree("art");
        for (const auto& side : {before, after}) {
            for (const auto& [path, content] : side) {
                if (before[path] == after[path]) continue;
                ++differences;
                ASSERT_TRUE(covers(found, "art/" + path)) << path << " in round " << round;
            }
        }
    }
    EXPECT_GT(differences, 200U);
}

class Notified : public testing::Test, protected Watched {};

TEST_F(Notified, AFileIsSavedOnlyOnceItsWriterHasClosedIt) {
    Watcher watcher = start(false);
    const std::string path = folder.path("art/b.png");
    std::ofstream file(path);
    file << "half" << std::flush;
    fs::permissions(path, fs::perms::owner_all);
    EXPECT_EQ(watcher.catch_up().events, (Events{{path, Touch::writing}}));
    file.close();
    fs::remove(path);
    EXPECT_EQ(watcher.catch_up().events, (Events{{path, Touch::saved}, {path, Touch::removed}}));
}

TEST_F(Notified, SaysWhenTheQueueHasOverflowedAndWatchesWhatCameMeanwhile) {
    std::size_t capacity = 0;
    std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> capacity;
    if (capacity == 0 || capacity > 200'000)
        GTEST_SKIP() << "the system's queue is too long to fill";
    Watcher watcher = start(false);
    std::ofstream files[] = {std::ofstream(folder.path("art/x")),
                             std::ofstream(folder.path("art/y"))};
    for (std::size_t i = 0; i <= capacity; ++i) files[i % 2] << 'x' << std::flush;
    folder.write("art/unseen/b.png", "b");
    EXPECT_TRUE(watcher.catch_up().lost);
    folder.write("art/unseen/b.png", "c");
    const FileEvents found = watcher.catch_up();
    EXPECT_TRUE(!found.lost && covers(found, "art/unseen/b.png"));
}

} // namespace
} // namespace galley

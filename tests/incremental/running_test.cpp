// Promises about a running cook that can only be seen from inside the process.

#include "cook/cook.h"
#include "support/sample_project.h"
#include "testbed/testbed.h"

#include <condition_variable>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace galley {
namespace {

using namespace std::chrono_literals;

/// Changes a file and not its stamp, as a second write within one tick of the clock does. Only the
/// first write to a mapped page moves the file's times.
class UnstampedWriter {
public:
    explicit UnstampedWriter(const std::string& path) : file_(::open(path.c_str(), O_RDWR)) {
        page_ = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0);
        write('0');
    }
    UnstampedWriter(const UnstampedWriter&) = delete;
    ~UnstampedWriter() {
        ::munmap(page_, size);
        ::close(file_);
    }

    /// Replaces the file's first character.
    void write(char character) { *static_cast<volatile char*>(page_) = character; }

private:
    static constexpr std::size_t size = 1;
    int file_;
    void* page_ = nullptr;
};

class RacyTimes : public testing::Test {
protected:
    /// Cooks `delay` after the file's last change, changes it unseen, and cooks an hour later.
    /// Gives the payload; nothing if the system did move the stamp.
    std::optional<std::string> payload_after_unseen_write(std::chrono::nanoseconds delay) {
        project_.write("a.txt", "?");
        UnstampedWriter writer(project_.path("a.txt"));
        const FileStamp before = stamp();
        cook_at(before.changed + delay.count());
        writer.write('1');
        if (stamp() != before) return std::nullopt;
        cook_at(before.changed + std::chrono::nanoseconds(1h).count());
        return project_.read("cooked/desktop/Game/a.txt.cooked").substr(payload_offset);
    }

private:
    [[nodiscard]] FileStamp stamp() const {
        return must(file_status(project_.path("a.txt"))).stamp;
    }

    void cook_at(std::int64_t time) {
        static std::int64_t now = 0;
        now = time;
        must(Cook(project_.load(), {.clock = [] { return now; }}, project_.jobs).run());
    }

    SampleProject project_{testbed::make_toolset()};
};

TEST_F(RacyTimes, AFileThatWasReadWithinATickOfItsChangeIsReadAgain) {
    for (const auto delay : {0ms, 10ms, -60'000ms}) { // the last for a file server's clock
        const std::optional<std::string> payload = payload_after_unseen_write(delay);
        if (!payload) GTEST_SKIP() << "this file system stamps every write";
        EXPECT_EQ(payload, "1") << delay.count() << " ms";
    }
}

TEST_F(RacyTimes, AnOlderOneIsNotRead) {
    const std::optional<std::string> payload = payload_after_unseen_write(3s);
    if (!payload) GTEST_SKIP() << "this file system stamps every write";
    EXPECT_EQ(payload, "0");
}

/// Adds up the estimates of the scripts that run at once. Each begins with its `memory` line.
class MemoryBudget : public testing::Test {
protected:
    static constexpr std::size_t budget = 80; // MiB
    static constexpr std::size_t usable = budget - budget / 8;

    MemoryBudget() {
        project_.write("galley.toml", concat("limits.memory = \"", budget, " MiB\""));
        testbed::observe({[this](const Handler& handler, Context& context) {
            const std::string script(text_of(context.source()));
            const std::size_t size = std::stoul(script.substr(script.find(' ')));
            enter(size);
            Result<void> result = handler.process(context);
            leave(size);
            return result;
        }});
    }
    ~MemoryBudget() override { testbed::observe({}); }

    void add(std::size_t size, std::string_view lines = "sleep 2") {
        project_.write(concat(scripts_, ".bed"),
                       concat("memory ", size, "\ntext ", scripts_, '\n', lines));
        ++scripts_;
    }

    void cook_all() {
        JobSystem jobs({.workers = 8});
        EXPECT_EQ(must(Cook(project_.load(), {}, jobs).run()).cooked, scripts_);
    }

    std::size_t quorum = 1; ///< scripts wait until so many have run at once
    std::size_t most_at_once = 0;
    std::size_t most_shared = 0; ///< the largest sum of two or more

private:
    void enter(std::size_t size) {
        std::unique_lock lock(mutex_);
        sum_ += size;
        most_at_once = std::max(most_at_once, ++running_);
        if (running_ > 1) most_shared = std::max(most_shared, sum_);
        entered_.notify_all();
        entered_.wait_for(lock, 20s, [&] { return most_at_once >= quorum; });
    }

    void leave(std::size_t size) {
        const std::scoped_lock lock(mutex_);
        sum_ -= size;
        --running_;
    }

    SampleProject project_{testbed::make_toolset()};
    std::size_t scripts_ = 0;
    std::mutex mutex_;
    std::condition_variable entered_;
    std::size_t running_ = 0;
    std::size_t sum_ = 0;
};

TEST_F(MemoryBudget, AsManyRunAsFit) {
    for (int i = 0; i < 12; ++i) add(20);
    quorum = usable / 20;
    cook_all();
    EXPECT_EQ(most_at_once, quorum);
}

TEST_F(MemoryBudget, MixedSizesStayWithinItAndAnOversizedOneRunsAlone) {
    for (std::size_t i = 0; i < 60; ++i) add(i % 10 == 0 ? 3 * budget : 1 + i * i % 47);
    cook_all();
    EXPECT_LE(most_shared, usable);
}

TEST_F(MemoryBudget, AParkedActionGivesItsShareBack) {
    for (std::size_t i = 0; i < 6; ++i) add(2 * budget - i, concat("require ", i + 1, ".bed"));
    add(1);
    cook_all();
    EXPECT_EQ(most_at_once, 1U);
}

} // namespace
} // namespace galley

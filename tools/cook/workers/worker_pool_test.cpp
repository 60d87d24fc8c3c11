// This program is its own worker, and for some tests its own cook: see main().

#include "cook/workers/worker_pool.h"

#include "cook/workers/fixtures_test.h"
#include "cook/workers/messages.h"
#include "cook/workers/remote_context.h"
#include "cook/workers/worker_main.h"
#include "os/child_process.h"
#include "os/open_file.h"
#include "os/system.h"
#include "support/results.h"
#include "support/scratch_folder.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace galley {
namespace {

using namespace std::chrono_literals;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

WorkerOptions limited(double seconds = 120, std::uint64_t memory = 0) {
    return {must(program_path()), seconds, memory};
}

Result<void> run(WorkerPool& pool, std::string_view name, NotingContext& context) {
    return pool.process(*test_toolset().handler_named(name), context, context);
}

/// The default output.
Result<std::string> run(WorkerPool& pool, std::string_view name,
                        std::string source = "the source") {
    NotingContext context;
    context.source_text = std::move(source);
    GALLEY_TRY(run(pool, name, context));
    return std::move(context.outputs.at(""));
}

bool is_alive(const std::string& id) {
    std::ifstream file(concat("/proc/", id, "/stat"));
    std::string line;
    return std::getline(file, line) && line[line.rfind(')') + 2] != 'Z';
}

bool dies(const std::string& id) {
    for (int tries = 0; tries < 3000 && is_alive(id); ++tries) std::this_thread::sleep_for(10ms);
    return !is_alive(id);
}

/// Prints its own id, its hung worker's and that of the worker's child.
int be_a_cook() {
    WorkerPool pool(limited());
    NotingContext context;
    context.on_read = [&] {
        std::printf("%d %s\n", ::getpid(), context.outputs.at("").c_str());
        std::fflush(stdout);
    };
    return run(pool, "hang with a child", context) ? 0 : 1;
}

int be_another_build() {
    workers::Cook(*ParentProcess::connect())
        .tell(workers::MessageKind::hello, workers::pack("old"));
    return 0;
}

std::string write_script(const ScratchFolder& folder, std::string_view commands) {
    folder.write("script", concat("#!/bin/sh\n", commands, '\n'));
    std::filesystem::permissions(folder.path("script"), std::filesystem::perms::owner_all);
    return folder.path("script");
}

/// What `child` prints up to the end of a line, or up to its own end.
std::string next_output(ChildProcess& child) {
    std::string output;
    for (bool ended = false; !ended && !output.ends_with('\n');) {
        ended = child.end().has_value();
        child.wait(ChildProcess::Event::can_receive, 10ms);
        output += child.take_output();
    }
    return output;
}

TEST(WorkerPool, AProcessorSeesAndDoesTheSameAsInThisProcess) {
    NotingContext here;
    here.handler = test_toolset().handler_named("everything");
    must(here.handler->process(here));
    ASSERT_TRUE(mentions(here.outputs[""], "a.buoy9same64012content"));

    WorkerPool pool(limited());
    NotingContext there;
    must(run(pool, "everything", there));
    EXPECT_EQ(there.calls, here.calls);
    EXPECT_EQ(there.outputs, here.outputs);
    EXPECT_EQ(there.diagnostics, here.diagnostics);
}

TEST(WorkerPool, AnErrorComesBackUnchangedAndTheWorkerStays) {
    WorkerPool pool(limited());
    const std::string id = must(run(pool, "id"));
    const Error error = run(pool, "wait").error();
    EXPECT_EQ(error.code, ErrorCode::pending);
    EXPECT_EQ(error.message, "not yet");
    EXPECT_EQ(error.position, (Position{8, 2}));
    EXPECT_EQ(must(run(pool, "id")), id);
    EXPECT_NE(id, concat(::getpid()));
}

TEST(WorkerPool, AProcessorsJobsMayMemoize) {
    WorkerPool pool(limited());
    NotingContext context;
    must(run(pool, "jobs", context));
    EXPECT_EQ(context.outputs[""], "400");
    EXPECT_EQ(context.steps.size(), 100U);
}

TEST(WorkerPool, EachActionGetsTheCoresThatItIsLent) {
    WorkerPool pool(limited());
    for (const std::uint32_t cores : {1U, 4U, 2U}) {
        NotingContext context;
        must(pool.process(*test_toolset().handler_named("cores"), context, context, cores));
        EXPECT_EQ(context.outputs[""], concat(cores));
        must(pool.process(*test_toolset().handler_named("jobs"), context, context, cores));
        EXPECT_EQ(context.outputs[""], "400");
    }
}

TEST(WorkerPool, CarriesPayloadsOfAnySize) {
    WorkerPool pool(limited());
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, 20 * mib + 3}) {
        std::string source = "x";
        while (source.size() < size) source += concat(source.size(), source);
        source.resize(size);
        EXPECT_TRUE(must(run(pool, "copy", source)) == source) << size;
    }
}

TEST(WorkerPool, ThreadsTakeAWorkerEachWhichOutlivesThem) {
    WorkerPool pool(limited());
    std::array<std::set<std::string>, 3> seen;
    {
        std::vector<std::jthread> threads;
        threads.reserve(seen.size());
        for (std::set<std::string>& ids : seen) {
            threads.emplace_back([&] {
                for (int i = 0; i < 50; ++i) ids.insert(must(run(pool, "id")));
            });
        }
    }
    std::set<std::string> all;
    for (std::set<std::string>& ids : seen) all.merge(ids);
    EXPECT_LE(all.size(), seen.size());
    EXPECT_TRUE(all.contains(must(run(pool, "id"))));
}

TEST(WorkerPool, ACrashGivesTheSignalAndTheLastOutput) {
    WorkerPool pool(limited());
    const std::string id = must(run(pool, "id"));
    EXPECT_EQ(run(pool, "crash").error().message,
              "the worker process crashed with SIGSEGV; its last output: "
              "first | buffered, \\x1b[2Jlast\\xff");
    EXPECT_NE(must(run(pool, "id")), id);

    const Result<std::string> thrown = run(pool, "throw");
    EXPECT_TRUE(fails_with(thrown, "SIGABRT"));
    EXPECT_TRUE(fails_with(thrown, "bad chunk"));
}

TEST(WorkerPool, AnExitIsAFailureAndOnlyTheEndOfTheOutputIsKept) {
    WorkerPool pool(limited());
    const std::string message = run(pool, "chatter").error().message;
    EXPECT_TRUE(mentions(message, "exited with status 0; its last output: ..."));
    EXPECT_TRUE(message.ends_with("line 49999 | line 50000"));
    EXPECT_LT(message.size(), 1500U);
}

TEST(WorkerPool, AHangEndsAtTheTimeLimit) {
    WorkerPool pool(limited(0.3));
    const Error error = run(pool, "hang").error();
    EXPECT_EQ(error.code, ErrorCode::limit);
    EXPECT_EQ(error.message, "the processor was stopped after 0.3 s (limits.action_seconds); "
                             "its last output: entering the loop");
    EXPECT_TRUE(fails_with(run(pool, "ask for ever"), "limits.action_seconds"));
}

TEST(WorkerPool, TheCooksOwnTimeDoesNotCount) {
    WorkerPool pool(limited(1));
    NotingContext context;
    context.on_read = [] { std::this_thread::sleep_for(400ms); };
    EXPECT_TRUE(run(pool, "everything", context)); // reads three files
}

TEST(WorkerPool, RunawayAllocationEndsAtTheMemoryLimit) {
    WorkerPool pool(limited(120, 32 * mib));
    const Error error = run(pool, "leak", "1000").error();
    EXPECT_EQ(error.code, ErrorCode::limit);
    EXPECT_TRUE(mentions(error.message, concat(size_text(32 * mib), " (limits.action_memory)")));
    EXPECT_TRUE(fails_with(run(pool, "emit for ever"), "limits.action_memory"));
    EXPECT_TRUE(run(pool, "leak", "1"));
}

TEST(WorkerPool, AnAllocationThatTheSystemRefusesIsNamedAsOne) {
    if (is_sanitized) GTEST_SKIP() << "a sanitizer reports it in its own words";
    WorkerPool pool(limited());
    EXPECT_TRUE(fails_with(run(pool, "petabyte"), "more memory than the system would give"));
}

TEST(WorkerPool, AnEarlierActionsLeakIsNotCountedAndDoesNotGrowForEver) {
    if (is_sanitized) GTEST_SKIP() << "a sanitizer's own memory would be counted";
    WorkerPool pool(limited(120, 150 * mib));
    const std::string id = must(run(pool, "leak", "100"));
    EXPECT_EQ(must(run(pool, "leak", "100")), id);
    EXPECT_EQ(must(run(pool, "leak", "100")), id);
    EXPECT_NE(must(run(pool, "id")), id);
}

TEST(WorkerPool, AWorkerThatDiedWhileIdleCostsNoAction) {
    WorkerPool pool(limited());
    const std::string id = must(run(pool, "id"));
    ::kill(std::stoi(id), SIGKILL);
    siginfo_t news;
    ::waitid(P_PID, static_cast<id_t>(std::stoi(id)), &news, WEXITED | WNOWAIT);
    EXPECT_NE(must(run(pool, "id")), id);
}

TEST(WorkerPool, JunkInTheStreamIsAnError) {
    WorkerPool pool(limited());
    for (const std::string& junk :
         {std::string("x"), std::string(32, '\0'), std::string(99, '\xff')}) {
        EXPECT_TRUE(fails_with(run(pool, "scribble", junk), "garbled"));
    }
    EXPECT_TRUE(fails_with(run(pool, "undeclared"), "`boat`, which it does not declare"));
    EXPECT_EQ(must(run(pool, "read")), "content");
}

TEST(WorkerPool, AProgramThatIsNoWorkerIsNamed) {
    const ScratchFolder folder;
    WorkerPool missing({folder.path("gone"), 60, 0});
    EXPECT_TRUE(fails_with(run(missing, "id"), concat("cannot start ", folder.path("gone"))));

    WorkerPool other({write_script(folder, "echo no such library >&2; exit 127"), 60, 0});
    EXPECT_EQ(run(other, "id").error().message,
              concat(folder.path("script"),
                     " did not start as a worker: the worker process exited ",
                     "with status 127; its last output: no such library"));
}

TEST(WorkerPool, AWorkerOfAnotherBuildIsRefused) {
    WorkerPool pool(limited());
    std::vector<Handler> others(4, *test_toolset().handler_named("id"));
    others[0].name = "new";
    others[1].version = 2;
    others[2].code_hash = "abd";
    others[3].libraries = "zlib 2";
    NotingContext context;
    for (const Handler& handler : others) {
        EXPECT_TRUE(fails_with(pool.process(handler, context, context), "of another build"));
    }
    EXPECT_TRUE(context.outputs.empty());

    context.buoy = &type_of<int>();
    EXPECT_TRUE(fails_with(run(pool, "everything", context), "its type `Buoy` differs"));

    const ScratchFolder folder;
    const std::string command = concat("exec '", must(program_path()), "' --be-another-build");
    WorkerPool old({write_script(folder, command), 60, 0});
    EXPECT_TRUE(fails_with(run(old, "id"), "script is of another build"));
}

TEST(WorkerPool, AWorkerInheritsNoFileOfOurs) {
    const ScratchFolder folder;
    FileLock lock = must(FileLock::open(folder.path("lock")));
    must(lock.lock());
    const Descriptor opened(::open(folder.path("lock").c_str(), O_RDONLY));
    const Descriptor careless(::fcntl(opened.get(), F_DUPFD, 40));
    ASSERT_TRUE(careless);

    WorkerPool pool(limited());
    const std::string targets = must(run(pool, "descriptors"));
    EXPECT_TRUE(mentions(targets, "/dev/null"));
    EXPECT_FALSE(mentions(targets, "/lock"));
}

TEST(WorkerPool, KillAllCancelsWhatRunsAndWhatFollows) {
    WorkerPool pool(limited());
    NotingContext context;
    std::jthread interrupter;
    context.on_read = [&] { interrupter = std::jthread([&] { pool.kill_all(); }); };
    EXPECT_EQ(run(pool, "hang", context).error().code, ErrorCode::cancelled);
    EXPECT_EQ(run(pool, "id").error().code, ErrorCode::cancelled);
}

TEST(WorkerPool, WorkersEndWithThePool) {
    std::optional<WorkerPool> pool(limited());
    const std::string id = must(run(*pool, "id"));
    EXPECT_TRUE(is_alive(id));
    pool.reset();
    EXPECT_FALSE(is_alive(id));
}

TEST(WorkerPool, AHungWorkerAndItsChildDieWithTheCookInSilence) {
    for (const int signal : {SIGKILL, SIGINT}) {
        const auto cook = must(ChildProcess::start(must(program_path()), {"--be-a-cook"}));
        std::istringstream ids(next_output(*cook));
        int cook_id = 0;
        std::string worker;
        std::string child;
        ASSERT_TRUE(ids >> cook_id >> worker >> child) << ids.str();
        ASSERT_TRUE(is_alive(worker) && is_alive(child));
        ASSERT_NE(::getpgid(std::stoi(worker)), cook_id) << "Ctrl-C would reach the worker";

        ::kill(-cook_id, signal); // the whole group, as a terminal does
        EXPECT_TRUE(dies(worker));
        EXPECT_TRUE(dies(child));
        EXPECT_EQ(next_output(*cook), "");
    }
}

TEST(WorkerMain, RunByHandItSaysWhatItIsFor) {
    std::string program = "galley-worker";
    char* arguments[] = {program.data(), nullptr};
    testing::internal::CaptureStderr();
    EXPECT_EQ(run_worker(test_toolset(), 1, arguments), 2);
    EXPECT_TRUE(mentions(testing::internal::GetCapturedStderr(), "galley cook"));
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    using namespace galley;
    const std::string_view mode = argc == 2 ? argv[1] : "";
    if (mode == workers::worker_argument) return run_worker(test_toolset(), argc, argv);
    if (mode == "--be-a-cook") return be_a_cook();
    if (mode == "--be-another-build") return be_another_build();
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

#include "cook/workers/fixtures_test.h"

#include "support/results.h"

#include <atomic>
#include <csignal>
#include <filesystem>

#include <unistd.h>

namespace galley {
namespace {

using namespace std::chrono_literals;

constexpr int stream_descriptor = 3;

Result<void> say(Context& context, std::string_view text, std::string_view fragment = {}) {
    context.emit(fragment, "RAW", to_buffer(bytes_of(text)));
    return {};
}

std::string shown(const Result<Bytes>& bytes) {
    if (bytes) return std::string(text_of(*bytes));
    return concat(static_cast<int>(bytes.error().code), bytes.error().message);
}

constexpr Step doubling = {"doubling", [](std::span<const Bytes> inputs, JobSystem&) {
                               const std::string text =
                                   concat(text_of(inputs[0]), text_of(inputs[0]));
                               return Result<StepOutput>(StepOutput{
                                   to_buffer(bytes_of(text)), {{.file = "step", .message = text}}});
                           }};

Result<void> ask_everything(Context& context) {
    const Bytes source = context.source();
    const DataNode& settings = context.section("buoy");
    std::string seen = concat(context.source_name(), settings.find("mass")->position().column,
                              settings == all_kinds_of_setting() ? "same" : "changed",
                              context.limits().image_side, context.limits().document_nesting);
    for (const char* path : {"b", "absent", "empty"}) seen += shown(context.read(path));
    for (const char* part : {"", "hull"}) seen += shown(context.require({"b", part, {1, 2}}));

    const std::string folders[] = {"x", "y"};
    const Found found = context.find("C", folders).value();
    seen += concat(found.path, found.exact ? "exact" : "mended", context.find("D") ? "D" : "-");
    const Listing listing = must(context.list("icons/", "**"));
    seen += concat(listing.folder.path, listing.folder.exact ? "exact" : "mended",
                   listing.names.at(1), context.list("", "[").error().message);
    seen += concat(context.type("Buoy")->name, context.type("Boat") ? "Boat" : "-");
    seen += context.refer({"Game/e", "", {4, 5}}, "T2D", EdgeKind::soft)->text();
    seen += context.refer({"../e"}, any_type, EdgeKind::hard).error().message;

    for (int round = 0; round < 2; ++round) {
        GALLEY_LET(const StepOutput step, context.memoize(doubling, {&source, 1}));
        seen += text_of(step.bytes);
        context.report(step.diagnostics.at(0));
    }
    context.report({Severity::warning, "b", {6, 7}, "odd", {"one", "two"}, "mend it"});
    context.emit("nothing", "MSH", {});
    return say(context, concat(seen, text_of(source)));
}

Result<void> memoize_in_jobs(Context& context) {
    std::atomic<int> right = 0;
    const auto memoize_all = [&] {
        for (int i = 0; i < 100; ++i) {
            const std::string text = concat(i);
            const Bytes input = bytes_of(text);
            right += text_of(context.memoize(doubling, {&input, 1})->bytes) == text + text;
        }
    };
    JobGroup group;
    for (int job = 0; job < 3; ++job) context.jobs().submit(group, memoize_all);
    memoize_all();
    context.jobs().wait(group);
    return say(context, concat(right.load()));
}

/// Gives the id of the process that ran the step. If the source says so, the step ends that one.
Result<void> run_one_step(Context& context) {
    static bool is_fatal = false;
    is_fatal = text_of(context.source()) == "die";
    constexpr Step step = {"id", [](std::span<const Bytes>, JobSystem&) -> Result<StepOutput> {
                               if (is_fatal) std::_Exit(3);
                               return StepOutput{to_buffer(bytes_of(concat(::getpid())))};
                           }};
    GALLEY_LET(const StepOutput output, context.memoize(step, {}));
    return say(context, text_of(output.bytes));
}

Result<void> hang(Context& context) {
    std::printf("entering the loop\n");
    (void)context.read("hanging");
    while (true) ::pause();
}

Result<void> hang_with_a_child(Context& context) {
    std::signal(SIGHUP, SIG_IGN);
    std::signal(SIGTERM, SIG_IGN);
    const pid_t child = ::fork();
    if (child == 0) {
        while (true) ::pause();
    }
    GALLEY_TRY(say(context, concat(::getpid(), ' ', child)));
    return hang(context);
}

Result<void> crash(Context&) {
    std::printf("first\r\n\nbuffered, ");
    std::fputs("\x1b[2Jlast\xff", stderr);
    std::signal(SIGSEGV, SIG_DFL); // a sanitizer would turn it into an exit
    std::raise(SIGSEGV);
    return {};
}

Result<void> chatter_and_exit(Context&) {
    for (int line = 0; line <= 50'000; ++line) std::printf("line %d\n", line);
    std::_Exit(0);
}

/// Stays, to be seen holding as many MiB as the source says, and never frees them.
Result<void> leak(Context& context) {
    static auto& blocks = *new std::vector<Buffer>;
    const int count = std::stoi(std::string(text_of(context.source())));
    for (int i = 0; i < count; ++i) blocks.emplace_back(mib, 1);
    std::this_thread::sleep_for(50ms);
    return say(context, concat(::getpid()));
}

Result<void> list_descriptors(Context& context) {
    std::string targets;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code ignored;
        targets += std::filesystem::read_symlink(entry, ignored).string() + '\n';
    }
    return say(context, targets);
}

Result<void> scribble(Context& context) {
    const Bytes junk = context.source();
    if (::write(stream_descriptor, junk.data(), junk.size()) < 0) return {};
    return say(context, "a sound message");
}

Toolset make_toolset() {
    Toolset toolset;
    const auto add = [&](std::string_view name, Result<void> (*process)(Context&)) {
        toolset.handlers.push_back({.name = name,
                                    .code_hash = "abc",
                                    .settings = {{"buoy", &type_of<Buoy>()}},
                                    .process = process});
    };
    add("everything", ask_everything);
    add("jobs", memoize_in_jobs);
    add("step", run_one_step);
    add("hang", hang);
    add("hang with a child", hang_with_a_child);
    add("crash", crash);
    add("chatter", chatter_and_exit);
    add("leak", leak);
    add("descriptors", list_descriptors);
    add("scribble", scribble);
    add("id", [](Context& context) { return say(context, concat(::getpid())); });
    add("cores",
        [](Context& context) { return say(context, concat(context.jobs().worker_count())); });
    add("copy", [](Context& context) { return say(context, text_of(context.source())); });
    add("read", [](Context& context) { return say(context, shown(context.read("b"))); });
    add("throw", [](Context&) -> Result<void> { throw std::runtime_error("bad chunk"); });
    add("wait", [](Context& context) -> Result<void> {
        return context.require({"later", "", {8, 2}}).error();
    });
    add("undeclared",
        [](Context& context) { return say(context, name_of(context.section("boat").kind())); });
    add("ask for ever", [](Context& context) -> Result<void> {
        while (true) (void)context.find("x");
    });
    add("emit for ever", [](Context& context) -> Result<void> {
        while (true) context.emit("", "RAW", Buffer(mib));
    });
    add("petabyte", [](Context& context) {
        return say(context, text_of(Buffer(context.source().size() << 47)));
    });
    must(toolset.types.add(type_of<Buoy>()));
    return toolset;
}

} // namespace

const Toolset& test_toolset() {
    static const Toolset made = make_toolset();
    return made;
}

} // namespace galley

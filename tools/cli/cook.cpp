#include "cli/command.h"
#include "cli/cook_watch.h"
#include "cli/output_file.h"
#include "cli/printing.h"
#include "cook/queries/trace.h"
#include "os/disk.h"

#include <galley/core/file.h>
#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

/// The few that took longest, if they took long enough to matter.
std::vector<const ActionReport*> slowest_in(const CookReport& report) {
    constexpr std::size_t most = 3;
    constexpr std::int64_t least_time = 10'000'000;
    std::vector<const ActionReport*> actions;
    for (const ActionReport& action : report.actions) {
        if (action.time.duration >= least_time) actions.push_back(&action);
    }
    std::ranges::sort(actions, std::greater(), [](const auto* a) { return a->time.duration; });
    actions.resize(std::min(actions.size(), most));
    return actions;
}

DataNode to_json(const ActionReport& action) {
    DataNode causes = DataNode::array();
    for (const Cause& cause : action.causes) causes.push_back(cause.text);
    return DataNode::object({{"source", action.name},
                             {"address", action.address},
                             {"outcome", name_of(action.outcome)},
                             {"seconds", static_cast<double>(action.time.duration) / 1e9},
                             {"causes", std::move(causes)}});
}

/// Whoever takes `--trace` for a flag names a source after it.
Result<void> check_trace_file(const Project& project, const std::string& path) {
    if (!uri_of_output(project, path)) return {};
    const Result<Buffer> old = read_file(path);
    if (old && (old->empty() || is_trace(*old))) return {};
    return Error{ErrorCode::invalid, concat("--trace would replace ", path,
                                            ", which is no timeline; name another file")};
}

class CookCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command(
            "cook", "Cook what has changed",
            "  galley cook\n"
            "  galley cook Boats game:/UI/anchor.png     only these, and what they need\n"
            "  galley cook --target mobile -j 4\n"
            "  galley cook --dry-run                     what would cook, and why");
        syntax.arguments("SOURCES", sources_, "Files, folders, URIs or addresses; all by default");
        syntax.takes_flavor();
        syntax.takes_jobs();
        syntax.flag("--strict", strict_, "Exit with 1 after a warning, too");
        syntax.flag("--explain", explain_, "Say why each asset was not up to date");
        syntax.flag("-n,--dry-run", dry_run_, "Say what would cook, and change nothing");
        syntax.flag("--isolate", isolate_, "Run every processor in a worker process");
        syntax.option("--trace", "FILE", trace_, "Write a timeline that Perfetto opens");
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        const std::int64_t start = steady_clock();
        GALLEY_LET(CookOptions options, options_for(invocation));
        if (trace_) GALLEY_TRY(check_trace_file(*invocation.project, *trace_));
        JobSystem jobs({.workers = invocation.workers});
        Cook cook(*invocation.project, std::move(options), jobs);
        CookWatch watch(cook, {detail_for(invocation), dry_run_});
        GALLEY_LET(CookReport report, cook.run());
        watch.finish(report);
        const std::int64_t time = steady_clock() - start;
        if (trace_) {
            const Result<void> written = replace_file(*trace_, bytes_of(write_trace(report)));
            if (!written) report.diagnostics.push_back(to_diagnostic(written.error(), ""));
            note_if_source(invocation, *trace_, jobs);
        }

        print_diagnostics(report.diagnostics);
        if (invocation.json) {
            print_json(document(report, time));
        } else {
            print_summary(report, time);
        }
        const bool is_clean =
            strict_ ? report.diagnostics.empty() : report.count(Severity::error) == 0;
        return is_clean ? ExitStatus::done : ExitStatus::failure;
    }

private:
    [[nodiscard]] Result<CookOptions> options_for(const Invocation& invocation) const {
        CookOptions options = {.flavor = invocation.flavor,
                               .dry_run = dry_run_,
                               .isolate = isolate_,
                               .worker_program = invocation.worker_program(),
                               .on_wait = print_waiting_for};
        for (const std::string& source : sources_) {
            GALLEY_LET(options.selection.emplace_back(), invocation.uri_for(source));
        }
        return options;
    }

    [[nodiscard]] Detail detail_for(const Invocation& invocation) const {
        if (invocation.json) return Detail::none;
        if (explain_ || dry_run_) return Detail::causes;
        return terminal_columns() ? Detail::none : Detail::outcome;
    }

    [[nodiscard]] DataNode document(const CookReport& report, std::int64_t time) const {
        DataNode result = DataNode::object({{"cooked", report.cooked},
                                            {"restored", report.restored},
                                            {"up_to_date", report.up_to_date},
                                            {"failed", report.failed},
                                            {"removed", report.removed},
                                            {"seconds", static_cast<double>(time) / 1e9},
                                            {"diagnostics", to_json(report.diagnostics)}});
        DataNode& skipped = result.set("skipped", DataNode::object());
        for (const auto& [extension, count] : report.unclaimed) skipped.set(extension, count);
        DataNode& slowest = result.set("slowest", DataNode::array());
        for (const ActionReport* action : slowest_in(report)) slowest.push_back(to_json(*action));
        if (explain_ || dry_run_) {
            DataNode& actions = result.set("actions", DataNode::array());
            for (const ActionReport& action : report.actions) actions.push_back(to_json(action));
        }
        return result;
    }

    void print_summary(const CookReport& report, std::int64_t time) const {
        std::string line =
            concat(report.cooked, dry_run_ ? " to cook, " : " cooked, ", report.restored,
                   dry_run_ ? " to restore, " : " restored, ", report.up_to_date, " up to date, ",
                   report.failed, " failed in ", duration_text(time));
        for (const Severity severity : {Severity::error, Severity::warning}) {
            if (const std::size_t count = report.count(severity); count > 0)
                line += concat("; ", counted(count, name_of(severity)));
        }
        if (strict_ && report.count(Severity::warning) > 0) line += " (an error under --strict)";
        if (report.removed > 0)
            line += concat("; ", counted(report.removed, "stale file"), " removed");
        print_line(line);

        line.clear();
        for (const ActionReport* action : slowest_in(report)) {
            line += concat(line.empty() ? "  slowest: " : ", ", action->name, " (",
                           duration_text(action->time.duration), ')');
        }
        if (!line.empty() && !dry_run_) print_line(line);

        line.clear();
        for (const auto& [extension, count] : report.unclaimed) {
            line += concat(line.empty() ? "  no processor takes: " : ", ", count,
                           extension.empty() ? " without extension" : " .", extension);
        }
        if (!line.empty()) print_line(concat(line, " (see 'galley ls --ignored')"));
    }

    std::vector<std::string> sources_;
    bool strict_ = false;
    bool explain_ = false;
    bool dry_run_ = false;
    bool isolate_ = false;
    std::optional<std::string> trace_;
};

} // namespace

std::unique_ptr<Command> cook_command() {
    return std::make_unique<CookCommand>();
}

} // namespace galley

#include "cli/command.h"
#include "cli/cook_farm.h"
#include "cli/cook_report.h"
#include "cli/cook_watch.h"
#include "cli/output_file.h"
#include "cli/printing.h"
#include "cli/sharing_choice.h"
#include "cook/external_tools.h"
#include "cook/queries/trace.h"
#include "os/disk.h"
#include "serve/client.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

/// The few that took longest, if they took long enough to matter.
std::vector<const ActionReport*> slowest_in(const CookReport& report) {
    constexpr std::size_t most = 3;
    constexpr std::int64_t least_time = 10'000'000;
    std::vector<const ActionReport*> actions;
    for (const ActionReport& action : report.actions) {
        if (action.time.duration >= least_time && !action.is_no_asset) actions.push_back(&action);
    }
    std::ranges::sort(actions, std::greater(), [](const auto* a) { return a->time.duration; });
    actions.resize(std::min(actions.size(), most));
    return actions;
}

/// Whoever takes `--trace` for a flag names a source after it.
Result<void> check_trace_file(const Project& project, const std::string& path) {
    if (!uri_of_output(project, path)) return {};
    const Result<Buffer> old = read_file(path);
    if (old && (old->empty() || is_trace(*old))) return {};
    return Error{ErrorCode::invalid, concat("--trace would replace ", path,
                                            ", which is no timeline; name another file")};
}

/// As opposed to a server that has declined, is stopping or has died.
bool is_wrong_call(const Error& error) {
    return error.code == ErrorCode::invalid || error.code == ErrorCode::not_found;
}

bool is_ours_too(const serve::ToolPlace& tool) {
    return ExternalTools::place_of(tool.name) == tool.path;
}

class CookCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command(
            "cook", "Cook what has changed",
            "  galley cook\n"
            "  galley cook Boats game:/UI/anchor.png     only these, and what they need\n"
            "  galley cook --target mobile -j 4\n"
            "  galley cook --cache s3://art/cache        take what others have cooked\n"
            "  galley cook --farm slurm                  cook on a cluster\n"
            "  galley cook --dry-run                     what would cook, and why");
        syntax.arguments("SOURCES", sources_, "Files, folders, URIs or addresses; all by default");
        syntax.takes_flavor();
        syntax.takes_jobs();
        syntax.flag("--strict", strict_, "Exit with 1 after a warning, too");
        syntax.flag("--need-modules", needs_modules_,
                    "Exit with 1 if a module is missing or broken");
        syntax.flag("--explain", explain_, "Say why each asset was not up to date");
        syntax.flag("-n,--dry-run", dry_run_, "Say what would cook, and change nothing");
        syntax.flag("--isolate", isolate_, "Run every processor in a worker process");
        syntax.flag("--no-server", no_server_, "Cook in this process, even if a server runs");
        syntax.option("--trace", "FILE", trace_, "Write a timeline that Perfetto opens");
        sharing_.declare(syntax);
        farm_.declare(syntax);
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        const std::int64_t start = steady_clock();
        GALLEY_LET(CookOptions options, options_for(invocation));
        GALLEY_TRY(sharing_.apply(options));
        if (trace_) GALLEY_TRY(check_trace_file(*invocation.project, *trace_));
        GALLEY_LET(CookReport report, cook_somewhere(invocation, std::move(options)));
        const std::int64_t time = steady_clock() - start;
        if (needs_modules_) require_modules(*invocation.project, "this cook", report);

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
    [[nodiscard]] Result<CookReport> cook_somewhere(const Invocation& invocation,
                                                    CookOptions options) {
        GALLEY_LET(const bool wants_farm, farm_.is_wanted(options));
        if (wants_farm) return cook_on_farm(invocation, std::move(options));
        std::optional<Result<CookReport>> served;
        if (!needs_own_cook(invocation)) served = cook_by_server(invocation, options);
        if (served) return *std::move(served);
        return cook_here(invocation, std::move(options), detail_for(invocation));
    }

    /// Actions are listed at the end, when it is known which of them the farm has cooked.
    [[nodiscard]] Result<CookReport> cook_on_farm(const Invocation& invocation,
                                                  CookOptions options) {
        const auto gather = [&](CookOptions gathering) {
            return cook_here(invocation, std::move(gathering), Detail::none);
        };
        GALLEY_LET(CookReport report, farm_.cook(invocation, std::move(options), gather));
        CookDisplay({detail_for(invocation)}).finish(report);
        return report;
    }

    [[nodiscard]] bool needs_own_cook(const Invocation& invocation) const {
        return no_server_ || dry_run_ || isolate_ || trace_ || invocation.workers != 0 ||
               sharing_.is_given();
    }

    /// Nothing if there is no server, or its answer may not be what this process would find.
    [[nodiscard]] std::optional<Result<CookReport>>
    cook_by_server(const Invocation& invocation, const CookOptions& options) const {
        const Project& project = *invocation.project;
        Result<serve::Client> server =
            serve::Client::connect(project.cooked_folder(options.flavor));
        if (!server) return std::nullopt;
        const InterruptWatch interrupts;
        CookDisplay display({detail_for(invocation), false, "the server goes on"});
        std::string waiting_for;
        Result<serve::CookAnswer> answer = server->cook(
            {serve::cook_identity(project, options.worker_program), options.selection},
            [&](const serve::CookProgress& news) {
                if (interrupts.interrupted()) display.end_interrupted(interrupts);
                if (std::exchange(waiting_for, news.waiting_for).empty() && !waiting_for.empty())
                    print_waiting_for(waiting_for);
                display.show(news.ended);
                display.draw_bar(news.progress);
            });
        if (interrupts.interrupted()) display.end_interrupted(interrupts);
        display.erase_bar();
        if (!answer && is_wrong_call(answer.error())) return answer.error();
        if (!answer || !std::ranges::all_of(answer->tools, is_ours_too)) return std::nullopt;
        display.finish(answer->report);
        return std::move(answer->report);
    }

    [[nodiscard]] Result<CookReport> cook_here(const Invocation& invocation, CookOptions options,
                                               Detail detail) const {
        JobSystem jobs({.workers = invocation.workers});
        DisplayOptions display = {detail, dry_run_};
        if (options.shard) {
            display.after_interrupt = "the shared cache keeps what it has been given";
            display.scratch_folder = options.aside;
        }
        Cook cook(*invocation.project, std::move(options), jobs);
        CookWatch watch(cook, std::move(display));
        GALLEY_LET(CookReport report, cook.run());
        watch.finish(report);
        if (trace_) {
            const Result<void> written = replace_file(*trace_, bytes_of(write_trace(report)));
            if (!written) report.diagnostics.push_back(to_diagnostic(written.error(), ""));
            note_if_source(invocation, *trace_, jobs);
        }
        return report;
    }

    [[nodiscard]] Result<CookOptions> options_for(const Invocation& invocation) const {
        CookOptions options = {.flavor = invocation.flavor,
                               .dry_run = dry_run_,
                               .isolate = isolate_,
                               .worker_program = installed_worker_program(),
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
        DataNode result = to_json(report, time);
        farm_.describe(result);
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
        std::string line = counts_text(report, time, dry_run_);
        if (strict_ && report.count(Severity::warning) > 0) line += " (an error under --strict)";
        if (report.removed > 0)
            line += concat("; ", counted(report.removed, "stale file"), " removed");
        print_line(line);
        farm_.print_summary();
        const auto& shared = report.shared_cache;
        if (shared && shared->hits + shared->misses + shared->uploaded > 0)
            print_line(concat("  shared cache: ", to_text(*shared)));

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
    bool needs_modules_ = false;
    bool explain_ = false;
    bool dry_run_ = false;
    bool isolate_ = false;
    bool no_server_ = false;
    std::optional<std::string> trace_;
    SharingChoice sharing_;
    CookFarm farm_;
};

} // namespace

std::unique_ptr<Command> cook_command() {
    return std::make_unique<CookCommand>();
}

} // namespace galley

#include "cli/cook_farm.h"

#include "cli/cook_watch.h"
#include "cli/printing.h"
#include "cook/interface/known_processors.h"
#include "cook/project/plan.h"
#include "cook/project/values.h"
#include "farm/gathering.h"
#include "farm/words.h"
#include "os/hangup.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::uint32_t most_shards = 10'000;

/// Each shard waits in the queue and walks the whole project, so it should have enough to do.
std::uint32_t shards_for(std::size_t actions, std::optional<std::uint32_t> chosen) {
    constexpr std::size_t actions_for_a_shard = 32, most_unasked = 100;
    const std::size_t usual = std::min(actions / actions_for_a_shard + 1, most_unasked);
    return static_cast<std::uint32_t>(std::min(chosen ? *chosen : usual, actions));
}

/// In nanoseconds. A backup controller takes over after 120 s, unless it is told otherwise.
Result<std::int64_t> farm_patience() {
    const std::string text = environment_variable("GALLEY_FARM_PATIENCE");
    const std::optional<std::uint32_t> seconds = text.empty() ? 300 : farm::number_in(text);
    if (seconds) return std::int64_t{*seconds} * 1'000'000'000;
    return Error{ErrorCode::invalid,
                 concat("GALLEY_FARM_PATIENCE takes a whole number of seconds, not '", text, '\'')};
}

std::string url_of_folder(std::string_view path) {
    std::string url = "file://";
    for (const char& character : path)
        url += character == '%' ? "%25" : std::string_view(&character, 1);
    return url;
}

/// A raw file is only copied, and never goes through a shared cache.
void drop_raw_files(std::vector<std::string>& names, const Plan& plan) {
    std::erase_if(names, [&](const std::string& name) {
        const Source* source = plan.asset_at(name);
        return source != nullptr && source->recipe != nullptr &&
               only_copies(*source->recipe->handler);
    });
}

/// The sorted names of the actions that need a processor, since no cache has their result.
Result<std::vector<std::string>> stale_actions(const Invocation& invocation, CookOptions options) {
    options.dry_run = true;
    options.writes_shared_cache = false;
    JobSystem jobs({.workers = invocation.workers});
    Cook cook(*invocation.project, std::move(options), jobs);
    const CookWatch watch(cook, {Detail::none, true, "nothing was submitted"});
    GALLEY_LET(CookReport report, cook.run());
    std::vector<std::string> names;
    for (ActionReport& action : report.actions) {
        if (action.outcome == Outcome::cooked) names.push_back(std::move(action.name));
    }
    if (!names.empty()) drop_raw_files(names, Plan(*invocation.project, invocation.flavor, jobs));
    std::ranges::sort(names);
    return names;
}

/// What a task runs. The cache's URL may hold a password, and goes by the environment.
Result<std::vector<std::string>> task_command(const Invocation& invocation,
                                              const CookOptions& options) {
    GALLEY_LET(const std::string program, program_path());
    std::vector<std::string> words = {program, "-C", invocation.project->root, "cook"};
    words.push_back("--target=" + options.flavor.target);
    words.push_back(concat("--variant=", name_of(options.flavor.variant)));
    for (const std::string& module : invocation.toolset->modules)
        words.insert(words.end(), {"--module", module});
    if (options.isolate) words.emplace_back("--isolate");
    return words;
}

Result<farm::Harvest> watch_dispatch(farm::Slurm& slurm, const farm::JobFolder& folder,
                                     std::uint32_t shards, std::int64_t patience) {
    const InterruptWatch interrupts;
    const HangupWatch hangups;
    CookDisplay display({.after_interrupt = "the next cook on the farm goes on from here"});
    const auto draw = [&](const farm::ShardCounts& counts) {
        display.draw_bar(
            {counts.ended, shards, counts.ended, shards,
             concat("shards: ", counts.running, " running, ", counts.waiting, " waiting")});
    };
    const auto print = [&](std::string_view line) {
        display.erase_bar();
        print_notice(line);
    };
    const auto is_interrupted = [&] { return interrupts.interrupted() || hangups.hung_up(); };
    Result<farm::Harvest> harvest =
        farm::dispatch(slurm, folder, shards, patience, {draw, print, is_interrupted});
    if (interrupts.interrupted()) display.end_interrupted(interrupts);
    display.erase_bar();
    return harvest;
}

/// As opposed to one that a full disk has stopped, say.
bool ran_to_its_end(const CookReport& report) {
    return std::ranges::none_of(report.diagnostics, [](const Diagnostic& diagnostic) {
        return diagnostic.severity == Severity::error && diagnostic.file.empty();
    });
}

/// Keeps the tasks' logs only if there is something to look up in them.
void add_warnings(const farm::Harvest& harvest, const farm::JobFolder& folder, CookReport& report) {
    std::vector<Diagnostic> warnings = farm::farm_warnings(harvest, report);
    if (warnings.empty()) {
        (void)remove_tree(folder.path());
        return;
    }
    warnings.back().notes.push_back("the tasks' logs are in " + folder.path());
    report.diagnostics.insert(report.diagnostics.end(), warnings.begin(), warnings.end());
    std::ranges::sort(report.diagnostics, {}, order_of);
}

} // namespace

void CookFarm::declare(Syntax& syntax) {
    syntax.option("--farm", "SCHEDULER", scheduler_, "Cook on a cluster: slurm");
    syntax.option("--farm-shards", "N", shards_, "Split the farm's work into N tasks");
    syntax.option("--sbatch", "OPTIONS", sbatch_arguments_,
                  "More for sbatch, such as '-p cook -c 16'");
}

Result<bool> CookFarm::is_wanted(const CookOptions& options) const {
    if (!scheduler_) {
        if (!shards_ && !sbatch_arguments_) return false;
        return Error{.message = concat(shards_ ? "--farm-shards" : "--sbatch", " needs --farm")};
    }
    constexpr std::string_view schedulers[] = {"slurm"};
    if (*scheduler_ != schedulers[0]) return unknown_word("scheduler", *scheduler_, schedulers, {});
    if (options.shard) return Error{.message = "--farm makes its own shards; leave out --shard"};
    if (shards_ && (*shards_ == 0 || *shards_ > most_shards))
        return Error{.message = concat("--farm-shards takes 1 to ", most_shards)};
    return !options.dry_run;
}

Result<CookReport> CookFarm::cook(const Invocation& invocation, CookOptions options,
                                  const Gather& gather) {
    const Project& project = *invocation.project;
    const bool has_own_cache = options.shared_cache.value_or(project.shared_cache).empty();
    if (!has_own_cache && !options.writes_shared_cache) {
        return Error{.message = "the farm's results come back through the shared cache; add "
                                "--cache-write, or --cache '' for a folder in the project"};
    }
    GALLEY_LET(const std::int64_t patience, farm_patience());
    const auto arguments = farm::split_words(sbatch_arguments_.value_or(""));
    if (!arguments) return Error{.message = "in --sbatch, " + arguments.error().message};

    GALLEY_LET(auto folder, farm::JobFolder::create(project, options.flavor, options.on_wait));
    if (has_own_cache) {
        GALLEY_TRY(create_folders(folder.cache_folder()));
        options.shared_cache = url_of_folder(folder.cache_folder());
        options.writes_shared_cache = false;
    }
    GALLEY_LET(auto slurm,
               farm::Slurm::open({folder.name(), folder.path(), *arguments,
                                  options.shared_cache.value_or(project.shared_cache)}));

    GALLEY_LET(const std::vector<std::string> stale, stale_actions(invocation, options));
    farm::Harvest harvest;
    if (const std::uint32_t shards = shards_for(stale.size(), shards_); shards > 0) {
        GALLEY_LET(const std::vector<std::string> command, task_command(invocation, options));
        GALLEY_TRY(folder.set_work(stale, shards, command));
        GALLEY_LET(harvest, watch_dispatch(slurm, folder, shards, patience));
    }

    GALLEY_LET(CookReport report, gather(std::move(options)));
    summary_ = {farm::credit_farm(harvest, stale, report), harvest.shards, harvest.resubmitted,
                harvest.abandoned.size()};
    add_warnings(harvest, folder, report);
    // The local cache has it all now, and unlike this one has a limit.
    if (has_own_cache && ran_to_its_end(report)) (void)remove_tree(folder.cache_folder());
    return report;
}

void CookFarm::describe(DataNode& document) const {
    if (!summary_) return;
    document.set("farm", DataNode::object({{"cooked", summary_->cooked},
                                           {"shards", summary_->shards},
                                           {"resubmitted", summary_->resubmitted},
                                           {"abandoned", summary_->abandoned}}));
}

void CookFarm::print_summary() const {
    if (!summary_ || summary_->shards == 0) return;
    std::string line =
        concat("  farm: ", summary_->cooked, " cooked in ", counted(summary_->shards, "shard"));
    if (summary_->resubmitted > 0) line += concat(", ", summary_->resubmitted, " submitted again");
    if (summary_->abandoned > 0) line += concat(", ", summary_->abandoned, " given up");
    print_line(line);
}

} // namespace galley

// The model test. Each step changes a random project at random and cooks it. The result must be
// that of a clean cook, and nothing may have run that need not. GALLEY_MODEL_STEPS and
// GALLEY_MODEL_SEED choose another history. In a second one, most cooks are turns of a resident
// cook, which must also bear the other cooks and the damage between them.

#include "cook/cook.h"
#include "incremental/damage.h"
#include "incremental/listener.h"
#include "incremental/oracle.h"
#include "incremental/workspace.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace galley {
namespace {

constexpr std::size_t usual_steps = 500;

/// A cook, as seen from outside.
struct Cooked {
    CookReport report;
    std::vector<Sighting> runs;
    TreeSnapshot tree;
    bool is_quick = false; ///< a turn whose report has only what it touched
};

/// What is known of one flavor's tree.
struct Target {
    Flavor flavor;
    TreeSnapshot last_cook = {};
    TreeSnapshot long_ago = {};
    bool is_current = false; ///< nothing has happened to it since a whole cook
    bool is_damaged = false; ///< in a way that only a look at each file would show
};

struct Resident {
    Resident(const Project& project, Target& its_target, JobSystem& its_jobs, std::size_t builds)
        : target(its_target), jobs(its_jobs), build(builds),
          cook(project, {.flavor = target.flavor}, jobs),
          listener(cook, project.cooked_folder(target.flavor)) {}

    Target& target;
    JobSystem& jobs;
    std::size_t build; ///< of the tools
    ResidentCook cook;
    Listener listener;
};

std::string as_text(std::span<const Diagnostic> diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += to_text(diagnostic);
    return text;
}

/// But for the hint at a moved file, which a clean cook has no past to give, and the help that it
/// replaces.
void expect_same_diagnostics(std::vector<Diagnostic> ours, std::span<const Diagnostic> clean) {
    for (std::size_t i = 0; i < std::min(ours.size(), clean.size()); ++i) {
        if (!ours[i].help.starts_with("galley mv ")) continue;
        ours[i].notes.pop_back();
        ours[i].help = clean[i].help;
    }
    EXPECT_EQ(as_text(ours), as_text(clean));
}

bool is_finished_action(const Sighting& run) {
    return run.end == Sighting::End::succeeded && !run.is_step;
}

bool is_on_demand(const ActionReport& action) {
    return action.name.find('#') != action.name.npos || is_builtin(action.name);
}

class History {
public:
    History(std::uint64_t seed, std::size_t percent_resident)
        : dice_(seed), percent_resident_(percent_resident) {}

    void step();

    /// The last things that were done.
    [[nodiscard]] std::string story() const;

    /// How often each thing of interest has happened.
    std::map<std::string, std::size_t, std::less<>> tally;

private:
    void change_sources();
    [[nodiscard]] bool damage(const Project& project, Target& target);
    [[nodiscard]] Result<Cooked> cook(const Project& project, CookOptions options, JobSystem& jobs);
    [[nodiscard]] Target& random_target();
    void keep_resident(const Project& project);
    [[nodiscard]] Result<Cooked> take_turn(const Project& project, const CookOptions& options);
    void judge_turn(const Project& project, const Cooked& ours, const Cooked& clean);
    [[nodiscard]] Cooked cook_clean(const Project& project, const Target& target);
    [[nodiscard]] std::set<std::string> foretell(const Project& project, const Target& target);
    void judge_runs(const Project& project, const Cooked& ours, const Cooked& clean, bool serial,
                    bool is_partial);
    void judge_whole(const Target& target, const Cooked& ours, const Cooked& clean);
    void count(const Cooked& ours);

    Dice dice_;
    std::size_t percent_resident_;
    Workspace workspace_{dice_};
    Witness witness_{workspace_.toolset()};
    Oracle oracle_;
    JobSystem one_worker_{{.workers = 1}};
    JobSystem three_workers_{{.workers = 3}};
    std::array<Target, 3> targets_ = {
        {{{"desktop"}}, {{"mobile"}}, {{"desktop", BuildVariant::server}}}};
    std::optional<Resident> resident_;
    std::vector<Diagnostic> complaints_; ///< of the last clean cook
    std::vector<std::string> journal_;
};

void History::step() {
    if (dice_.percent(92)) change_sources();
    const Project project = workspace_.load();
    if (percent_resident_ > 0) keep_resident(project);
    const bool is_turn = dice_.percent(percent_resident_);
    Target& target = is_turn ? resident_->target : random_target();
    if (resident_ && !is_turn) must(resident_->cook.settle());
    const bool has_ledger = !dice_.percent(is_turn ? 8 : 20) || damage(project, target);
    const TreeSnapshot before = snapshot_of(project.cooked_folder(target.flavor));
    const auto foretold =
        dice_.percent(15) ? std::optional(foretell(project, target)) : std::nullopt;

    CookOptions options = {.flavor = target.flavor};
    if (dice_.percent(is_turn ? 3 : 15))
        options.selection = {"game:/" + workspace_.random_source()};
    const bool serial = is_turn ? &resident_->jobs == &one_worker_ : dice_.percent(50);
    JobSystem& jobs = serial ? one_worker_ : three_workers_;
    const auto run = [&] {
        return is_turn ? take_turn(project, options) : cook(project, options, jobs);
    };
    Result<Cooked> ours = run();
    if (!ours) { // the selection is no asset
        options.selection.clear();
        ours = must(run());
    }
    const Cooked clean = cook_clean(project, target);

    judge_runs(project, *ours, clean, serial, !options.selection.empty());
    expect_true_catalog(ours->tree);
    if (has_ledger) expect_no_needless_write(target.last_cook, before, ours->tree);
    for (const ActionReport& action : ours->report.actions) {
        // Nobody can know which roles and built-in assets one will ask for before it has cooked.
        if (!foretold || is_on_demand(action)) continue;
        EXPECT_TRUE(foretold->contains(action.name)) << "the dry run left out " << action.name;
    }
    if (options.selection.empty()) {
        judge_whole(target, *ours, clean);
        if (is_turn) judge_turn(project, *ours, clean);
    } else {
        const bool is_sound = ours->report.count(Severity::error) == 0;
        expect_same_assets(ours->tree, clean.tree, options.selection[0], is_sound);
        expect_no_source_lost(target.last_cook, ours->tree, clean.tree);
        ++tally["partial cooks"];
    }
    count(*ours);
    target.is_current |= options.selection.empty();
    target.is_damaged &= !options.selection.empty();
    if (dice_.percent(10)) target.long_ago = ours->tree;
    target.last_cook = std::move(ours->tree);
}

/// Errors are mostly undone or mended, since they hide faults: what fails is always run again, and
/// a broken reference has the whole catalog made anew.
void History::change_sources() {
    if (complaints_.empty()) {
        workspace_.bookmark();
        journal_.push_back(workspace_.change());
    } else if (dice_.percent(50)) {
        journal_.push_back(workspace_.revert_to_bookmark());
    } else if (dice_.percent(60)) {
        for (const Diagnostic& complaint : complaints_)
            journal_.push_back(workspace_.mend(complaint.file));
    } else {
        journal_.push_back(workspace_.change());
    }
    while (dice_.percent(25)) journal_.push_back(workspace_.change());
    for (Target& target : targets_) target.is_current = false;
}

Target& History::random_target() {
    return targets_[dice_.percent(percent_resident_ > 0 ? 50 : 85) ? 0 : 1 + dice_.below(2)];
}

/// A server is started again when its tools are rebuilt, and now and then besides.
void History::keep_resident(const Project& project) {
    if (!resident_ || resident_->build != workspace_.builds() || dice_.percent(1)) {
        resident_.reset();
        resident_.emplace(must(load_project(project.root, workspace_.toolset())), random_target(),
                          dice_.percent(50) ? one_worker_ : three_workers_, workspace_.builds());
        journal_.push_back("serve " + resident_->target.flavor.name());
    }
    const bool are_lost = dice_.percent(2);
    if (are_lost) resident_->cook.note_unknown_changes();
    for (std::string& path : workspace_.take_touched()) {
        if (!are_lost) resident_->cook.note_changed(std::move(path));
    }
}

/// Unless it settles, the catalog that it would write stands in for the one on the disk.
Result<Cooked> History::take_turn(const Project& project, const CookOptions& options) {
    Turn turn = {.selection = options.selection,
                 .whole_report = resident_->target.is_damaged || dice_.percent(5)};
    if (const std::size_t share = dice_.below(6); share > 1) {
        turn.is_wanted = [share](std::string_view address) {
            return checksum(bytes_of(address)) % share == 0;
        };
    }
    const bool races = dice_.percent(20);
    const bool settles = races || dice_.percent(40);
    journal_.push_back(concat("  turn ", turn.whole_report ? "whole " : "", races ? "racing " : "",
                              turn.is_wanted ? "wanting " : "", settles ? "settling " : "",
                              options.selection.empty() ? "" : options.selection[0]));
    if (races) resident_->cook.settle_in_background();
    Result<CookReport> report = resident_->listener.hear(turn);
    if (settles) must(resident_->cook.settle());
    if (!report) return report.error();

    Cooked cooked = {*std::move(report), witness_.take(),
                     snapshot_of(project.cooked_folder(options.flavor)), !turn.whole_report};
    if (!settles)
        cooked.tree[std::string(catalog_file_name)].bytes = must(resident_->cook.catalog());
    const bool has_planned =
        std::ranges::count(cooked.report.phases, "check", &PhaseReport::name) != 0;
    ++tally[has_planned ? "turns from the start" : "quick turns"];
    tally["turns with two changes"] += resident_->listener.changes().size() > 1 ? 1U : 0U;
    return cooked;
}

/// What it suggests may be out of date, until a whole report is asked for.
void History::judge_turn(const Project& project, const Cooked& ours, const Cooked& clean) {
    std::set<std::string> standing, due;
    for (const AssetDiagnostic& said : resident_->cook.diagnostics())
        standing.insert(place_of(said.diagnostic));
    for (const Diagnostic& diagnostic : clean.report.diagnostics) {
        due.insert(place_of(diagnostic));
        EXPECT_TRUE(resident_->listener.has_heard_of(diagnostic)) << to_text(diagnostic);
    }
    EXPECT_EQ(standing, due);
    if (!dice_.percent(30)) return;

    journal_.emplace_back("  two idle turns");
    EXPECT_TRUE(must(resident_->listener.hear()).actions.empty());
    EXPECT_TRUE(resident_->listener.changes().empty());
    Cooked again = {must(resident_->listener.hear({.whole_report = true})), witness_.take()};
    must(resident_->cook.settle());
    again.tree = snapshot_of(project.cooked_folder(resident_->target.flavor));
    judge_whole({.is_current = true}, again, clean);
    expect_no_needless_write(ours.tree, ours.tree, again.tree);
}

/// Says whether the ledger was spared. It is never hit together with the catalog, since nothing
/// would then tell which files Galley wrote.
bool History::damage(const Project& project, Target& target) {
    if (dice_.percent(15)) {
        must(remove_tree(project.cache_folder));
        oracle_.forget();
        journal_.emplace_back("delete the cache");
        if (dice_.percent(50)) return true;
    }
    const bool hit_tree = dice_.percent(75);
    journal_.push_back(
        hit_tree ? damage_tree(dice_, project.cooked_folder(target.flavor), target.long_ago)
                 : damage_file(dice_, project.ledger_file(target.flavor)));
    target.is_current = false;
    target.is_damaged |= hit_tree;
    return hit_tree;
}

Result<Cooked> History::cook(const Project& project, CookOptions options, JobSystem& jobs) {
    const std::string folder =
        options.aside ? *options.aside + "/cooked" : project.cooked_folder(options.flavor);
    if (!options.aside) {
        journal_.push_back(concat("  cook ", options.flavor.name(), " -j ", jobs.worker_count(),
                                  options.dry_run ? " --dry-run " : " ",
                                  options.selection.empty() ? "" : options.selection[0]));
    }
    GALLEY_LET(CookReport report, Cook(project, std::move(options), jobs).run());
    return Cooked{std::move(report), witness_.take(), snapshot_of(folder)};
}

/// With no ledger and no cache, not even for twins.
Cooked History::cook_clean(const Project& project, const Target& target) {
    const ScratchFolder aside;
    Cooked clean =
        must(cook(project, {.flavor = target.flavor, .aside = aside.path()}, one_worker_));
    complaints_ = clean.report.diagnostics;
    std::erase_if(complaints_, [](const Diagnostic& diagnostic) {
        return diagnostic.severity == Severity::warning && diagnostic.help.empty() &&
               diagnostic.notes.empty(); // a processor's, which hides nothing
    });
    return clean;
}

/// The actions that a dry run names.
std::set<std::string> History::foretell(const Project& project, const Target& target) {
    const TreeSnapshot before = snapshot_of(project.cooked_folder(target.flavor));
    const Cooked dry = must(cook(project, {.flavor = target.flavor, .dry_run = true}, one_worker_));
    EXPECT_TRUE(dry.runs.empty()) << "a dry run ran a processor";
    expect_same_bytes(dry.tree, before);
    std::set<std::string> names;
    for (const ActionReport& action : dry.report.actions) names.insert(action.name);
    return names;
}

void History::judge_runs(const Project& project, const Cooked& ours, const Cooked& clean,
                         bool serial, bool is_partial) {
    const bool evicts = project.cache_size < Project().cache_size;
    if (!evicts) oracle_.expect_no_waste(ours.runs, serial);
    oracle_.remember(ours.runs);
    if (evicts) oracle_.forget();
    // What a partial cook leaves alone may still use one of those that its source no longer names.
    const bool may_serve_the_past =
        is_partial && std::ranges::any_of(ours.report.actions, is_on_demand);
    if (!may_serve_the_past) Oracle::expect_all_wanted(ours.runs, clean.runs);
    EXPECT_TRUE(ours.report.cooked == 0 || std::ranges::any_of(ours.runs, is_finished_action))
        << "it claims to have cooked something";
}

void History::judge_whole(const Target& target, const Cooked& ours, const Cooked& clean) {
    expect_same_bytes(ours.tree, clean.tree);
    oracle_.expect_none_missed(clean.runs);
    if (ours.is_quick) return;
    expect_same_diagnostics(ours.report.diagnostics, clean.report.diagnostics);
    const CookReport& report = ours.report;
    EXPECT_EQ(report.unclaimed, clean.report.unclaimed);
    EXPECT_EQ(report.failed, clean.report.failed);
    EXPECT_EQ(report.cooked + report.restored + report.up_to_date, clean.report.cooked);
    if (!target.is_current) return;
    EXPECT_EQ(report.cooked + report.restored + report.removed, 0U) << "with nothing to do";
    ++tally["idle cooks"];
}

void History::count(const Cooked& ours) {
    tally["assets cooked"] += ours.report.cooked;
    tally["assets restored"] += ours.report.restored;
    tally["assets up to date"] += ours.report.up_to_date;
    tally["assets failed"] += ours.report.failed;
    tally["files removed"] += ours.report.removed;
    for (const Handler& handler : workspace_.toolset().handlers) {
        std::size_t& runs = tally[concat("runs of ", handler.name)];
        for (const Sighting& run : ours.runs)
            runs += run.processor == handler.name && is_finished_action(run) ? 1U : 0U;
    }
    const auto note = [&](const char* what, bool happened) { tally[what] += happened ? 1U : 0U; };
    const std::string said = as_text(ours.report.diagnostics);
    note("cooks with a cycle", bool(mentions(said, "require each other")));
    note("cooks with a collision", bool(mentions(said, "both have the address")));
    note("cooks without an error", ours.report.count(Severity::error) == 0);
    note("cooks with a step", std::ranges::any_of(ours.runs, &Sighting::is_step));
    note("cooks with a role", std::ranges::any_of(ours.tree, [](const auto& file) {
             return bool(mentions(file.first, "#role/"));
         }));
}

std::string History::story() const {
    std::string text = "The last things done:\n";
    for (const std::string& line :
         std::span(journal_).last(std::min<std::size_t>(journal_.size(), 16)))
        text += concat("  ", line, '\n');
    text += "The project now:\n";
    for (const auto& [file, content] : workspace_.files())
        text += concat("  ", file, ": ", printable(content.substr(0, 160)), '\n');
    return text;
}

std::size_t number_from(const char* variable, std::size_t otherwise) {
    const char* text = std::getenv(variable);
    return text != nullptr ? std::stoul(text) : otherwise;
}

void run_history(std::size_t percent_resident) {
    const std::size_t seed = number_from("GALLEY_MODEL_SEED", 1);
    const std::size_t steps = number_from("GALLEY_MODEL_STEPS", usual_steps);
    // A disk would take most of the time. TMPDIR, if it is set, still decides.
    if (file_status("/dev/shm")) ::setenv("TMPDIR", "/dev/shm", 0);
    ::unsetenv("GALLEY_CACHE_DIR");
    History history(seed, percent_resident);
    for (std::size_t step = 1; step <= steps; ++step) {
        EXPECT_NO_THROW(history.step());
        ASSERT_FALSE(testing::Test::HasFailure())
            << "Seed " << seed << ", step " << step << ". " << history.story();
    }
    for (const auto& [what, count] : history.tally) {
        std::cout << count << ' ' << what << '\n';
        EXPECT_TRUE(count > 0 || steps < usual_steps)
            << "no " << what << "; a new processor needs its row in source_kinds.cpp";
    }
}

TEST(RandomHistory, EachCookEqualsACleanOneAndWastesNothing) {
    run_history(0);
}

TEST(RandomHistory, SoDoesEachTurnOfAResidentCook) {
    run_history(88);
}

} // namespace
} // namespace galley

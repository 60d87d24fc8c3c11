#include "cook/cook.h"

#include "cook/cache_place.h"
#include "cook/freshness.h"
#include "cook/link.h"
#include "cook/partial_cook.h"
#include "cook/project/near_misses.h"
#include "cook/project_lock.h"
#include "cook/scheduler.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// Times the phases of a cook, each from the end of the one before.
class Phases {
public:
    Phases(std::int64_t start, std::vector<PhaseReport>& phases) : start_(start), phases_(phases) {}

    void end(std::string_view name) {
        const std::int64_t now = steady_clock() - start_;
        phases_.push_back({name, {last_, now - last_}});
        last_ = now;
    }

private:
    std::int64_t start_;
    std::int64_t last_ = 0;
    std::vector<PhaseReport>& phases_;
};

void count_outcomes(CookState& cook, CookReport& report) {
    std::vector<std::optional<Outcome>> by_file(cook.plan.sources().size());
    for (const Action* action : cook.actions.all()) {
        if (!action->is_done() || action->left_alone || action->is_no_asset) continue;
        auto& outcome = by_file[static_cast<std::size_t>(action->source - &cook.plan.sources()[0])];
        outcome = std::max(outcome, std::optional(action->outcome));
    }
    const auto count = [&](Outcome outcome) {
        return static_cast<std::size_t>(std::ranges::count(by_file, outcome));
    };
    report.up_to_date = count(Outcome::up_to_date);
    report.restored = count(Outcome::restored);
    report.cooked = count(Outcome::cooked);
    report.failed = count(Outcome::failed);
    if (!cook.options.selection.empty()) return;
    for (const Source& source : cook.plan.sources()) {
        if (source.skip == Skip::unclaimed && !source.is_builtin())
            ++report.unclaimed[ascii_lower(extension_of(source.file->uri))];
    }
}

/// Who names a file expects an asset of it, and that there is none shows only once it is cooked.
void report_named_non_assets(CookState& cook) {
    for (const std::string& word : cook.options.selection) {
        const Source* source = cook.plan.asset_at(to_nfc(word));
        if (source == nullptr || !cook.actions.of(*source).is_no_asset) continue;
        cook.reporter.report({.severity = Severity::warning,
                              .file = source->file->shown(),
                              .message = concat("this is not an asset: ",
                                                source->recipe->handler->no_output_means)});
    }
}

void report_mishaps(CookState& cook) {
    for (const SourceFile* file : cook.hashes.changed_meanwhile()) {
        cook.reporter.report({.severity = Severity::warning,
                              .file = file->shown(),
                              .message = "this file changed during the cook",
                              .help = "cook again, so that every asset sees the change"});
    }
    if (cook.cache.was_rebuilt()) {
        cook.reporter.report(
            {.severity = Severity::warning,
             .message = concat("the index of the cache in ", cook.project.cache_folder,
                               " was damaged, and has been started afresh")});
    }
    if (const std::optional<Error> failure = cook.cache.failure()) cook.reporter.abort(*failure);
}

/// The hashes of files that are gone stay while there are diagnostics, which may need them to say
/// where a file has moved.
Result<void> compact_ledger(CookState& cook, bool has_diagnostics) {
    std::set<Digest> recipes;
    Receipt receipt;
    for (const Action* action : cook.actions.all()) {
        if (decode_record(action->receipt, receipt)) recipes.insert(receipt.recipe);
    }
    return cook.ledger.compact([&](Ledger::Table table, std::string_view key) {
        if (table == Ledger::Table::files)
            return has_diagnostics || cook.plan.tree().find(key) != nullptr;
        return table != Ledger::Table::recipes ||
               recipes.contains(ByteReader(bytes_of(key)).value<Digest>());
    });
}

} // namespace

Cook::Cook(const Project& project, CookOptions options, JobSystem& jobs)
    : project_(&project), options_(std::move(options)), jobs_(&jobs) {}

Cook::~Cook() = default;

Result<CookReport> Cook::run() {
    std::optional<FileLock> lock;
    if (options_.aside) {
        if (const Result<void> made = create_folders(*options_.aside); !made)
            reporter_.abort(made.error());
    } else if (!options_.dry_run && !options_.is_locked) {
        Result<FileLock> locked = lock_project(
            *project_, concat("a cook for ", options_.flavor.name()), options_.on_wait);
        if (locked) {
            lock = *std::move(locked);
        } else if (locked.error().code == ErrorCode::pending) {
            return locked.error();
        } else {
            reporter_.abort(locked.error());
        }
    }
    CookReport report;
    if (!reporter_.aborted()) GALLEY_TRY(cook(report));
    reporter_.hand_over(report);
    return report;
}

Result<void> Cook::cook(CookReport& report) {
    state_ = std::make_unique<CookState>(*project_, options_, *jobs_, reporter_);
    CookState& cook = *state_;
    GALLEY_TRY(check_cache_place(*project_, cook.plan.tree()));
    Phases phases(cook.start, report.phases);
    const bool is_partial = !options_.selection.empty();
    const std::span<Action* const> own = cook.actions.own();
    GALLEY_LET(const std::vector<Action*> wanted,
               is_partial ? selected_actions(cook) : std::vector(own.begin(), own.end()));
    for (const Diagnostic& diagnostic : project_->warnings) reporter_.report(diagnostic);
    for (const Diagnostic& diagnostic : cook.plan.diagnostics()) reporter_.report(diagnostic);
    for (Diagnostic& warning : near_misses(project_->rules, cook.plan.tree()))
        reporter_.report(std::move(warning));
    if (!options_.dry_run && !options_.aside) {
        if (const Result<void> saved = cook.plan.claims().save(); !saved)
            reporter_.abort(saved.error());
    }
    phases.end("plan");

    set_under_way(!options_.dry_run);
    Scheduler scheduler(cook, check_freshness);
    scheduler.check_all(wanted);
    phases.end("check");
    scheduler.finish();
    if (is_partial && !reporter_.aborted()) leave_the_rest_alone(cook);
    save_progress();
    set_under_way(false);
    phases.end("perform");

    if (!options_.dry_run && !reporter_.aborted()) {
        const Result<std::size_t> removed = link(cook);
        report.removed = removed ? *removed : 0;
        if (!removed) reporter_.abort(removed.error());
        if (removed && cook.ledger.is_bloated()) {
            const Result<void> compacted = compact_ledger(cook, reporter_.has_diagnostics());
            if (!compacted) reporter_.abort(compacted.error());
        }
        phases.end("link");
    }
    report_named_non_assets(cook);
    report_mishaps(cook);
    count_outcomes(cook, report);
    return {};
}

void Cook::set_under_way(bool under_way) {
    const std::scoped_lock lock(saving_);
    under_way_ = under_way;
}

void Cook::save_progress() {
    const std::scoped_lock lock(saving_);
    if (!under_way_) return;
    state_->cache.flush();
    if (const Result<void> flushed = state_->ledger.flush(); !flushed)
        reporter_.abort(flushed.error());
}

} // namespace galley

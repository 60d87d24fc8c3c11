#include "cook/resident_cook.h"

#include "cook/course.h"
#include "cook/extensions/loading.h"
#include "cook/project/values.h"
#include "cook/project/walk.h"
#include "cook/resident/preview.h"
#include "cook/resident/tenancy.h"
#include "cook/resident/update.h"
#include "cook/resident/wanted.h"
#include "os/path.h"

#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

using Absence = Tenancy::Absence;

Result<Buffer> read_catalog(const Project& project, const Flavor& flavor) {
    return read_file(join_path(project.cooked_folder(flavor), catalog_file_name));
}

Buffer first_catalog(const Project& project, const Flavor& flavor) {
    Result<Buffer> file = read_catalog(project, flavor);
    return file ? *std::move(file) : Buffer();
}

/// A library that could not be loaded may be mended by a file that nothing knows of.
Buffer add_ons_of(const Project& project) {
    return project.extensions ? project.extensions->description() : Buffer();
}

Error cancellation() {
    return {ErrorCode::cancelled, "the cook was stopped"};
}

} // namespace

class ResidentCook::State {
public:
    State(Project first_project, CookOptions the_options, JobSystem& the_jobs)
        : project(std::move(first_project)), options(std::move(the_options)), jobs(the_jobs),
          publisher(first_catalog(project, options.flavor), reporter), tenancy(publisher) {}

    Result<CookReport> cook(const Turn& turn);

    std::mutex project_mutex; ///< against `is_ignored`
    Project project;
    CookOptions options;
    JobSystem& jobs;
    Reporter reporter;
    CookHandle handle;
    std::atomic<bool> stopped = false;

    std::set<std::string> changed;
    bool anything_changed = false;

    Publisher publisher;
    std::unique_ptr<Residence> residence; ///< good for quick turns while the tenancy has it
    Tenancy tenancy;

private:
    Result<void> reload_project(bool looks_everywhere, Tenancy::Guard& guard);
    Result<Absence> begin(const Turn& turn, Tenancy::Guard& guard);
    [[nodiscard]] bool update(const Turn& turn, Absence absence, CookReport& report,
                              Tenancy::Guard& guard);
    Result<void> start_over(const Turn& turn, CookReport& report, Tenancy::Guard& guard);
    void put_first(const Result<std::vector<std::string>>& addresses, const Turn& turn);
    Result<void> publish_and_stay(const Turn& turn);
    void open_report();

    std::optional<Diagnostic> broken_project_;
};

Result<CookReport> ResidentCook::State::cook(const Turn& turn) {
    Tenancy::Guard guard = tenancy.guard();
    CookReport report;
    GALLEY_LET(const Absence absence, begin(turn, guard));
    if (!reporter.aborted() && !update(turn, absence, report, guard))
        GALLEY_TRY(start_over(turn, report, guard));
    if (stopped) return cancellation();

    publisher.publish_diagnostics(turn);
    if (tenancy.has_residence()) {
        publisher.forget_retracted();
        for (const SourceFile* file : residence->cook.hashes.changed_meanwhile())
            changed.insert(file->path());
    }
    reporter.hand_over(report);
    return report;
}

/// Loads the project file if need be, and takes the lock. A failure of that aborts the turn.
Result<Absence> ResidentCook::State::begin(const Turn& turn, Tenancy::Guard& guard) {
    for (;;) {
        const Result<void> loaded = reload_project(turn.whole_report, guard);
        broken_project_.reset();
        if (!loaded)
            broken_project_ = to_diagnostic(loaded.error(), std::string(project_file_name));
        open_report();
        if (stopped) return cancellation();
        if (!loaded && (turn.whole_report || !turn.selection.empty())) {
            publisher.publish_diagnostics(turn);
            return loaded.error();
        }
        const Result<Absence> absence = tenancy.begin_turn(project, options, stopped, guard);
        if (!absence && absence.error().code == ErrorCode::pending) continue;
        if (!absence) reporter.abort(absence.error());
        if (const Result<void> settled = tenancy.take_failure(); !settled)
            reporter.report(to_diagnostic(settled.error(), ""));
        return absence ? *absence : Absence::tree_differs;
    }
}

void ResidentCook::State::open_report() {
    reporter.reset();
    if (stopped) reporter.stop();
    publisher.retract({Origin::Step::cook});
    publisher.retract({Origin::Step::project_file});
    if (broken_project_) reporter.report(*broken_project_, Origin::Step::project_file);
}

/// The same file gives other mounts once a symbolic link on the way to one leads elsewhere.
Result<void> ResidentCook::State::reload_project(bool looks_everywhere, Tenancy::Guard& guard) {
    if (!project.file_hash || (!looks_everywhere && !project.is_outdated())) return {};
    GALLEY_LET(Project loaded, load_project(project.root, *project.toolset));
    if (loaded.file_hash == project.file_hash && !extensions_have_changed(project) &&
        add_ons_of(loaded) == add_ons_of(project) &&
        std::ranges::equal(loaded.mounts, project.mounts, {}, &Mount::folder, &Mount::folder)) {
        return {};
    }
    const std::vector<std::string_view> targets = loaded.targets();
    if (std::ranges::count(targets, options.flavor.target) == 0)
        return unknown_word("target", options.flavor.target, targets, {});
    tenancy.move_out(false, guard);
    residence.reset();
    const std::scoped_lock lock(project_mutex);
    project = std::move(loaded);
    return {};
}

/// False if the turn must start over.
bool ResidentCook::State::update(const Turn& turn, Absence absence, CookReport& report,
                                 Tenancy::Guard& guard) {
    if (absence == Absence::tree_differs || anything_changed || !turn.selection.empty())
        return false;
    Update update(*residence, publisher, turn);
    const bool looks_everywhere = turn.whole_report || absence == Absence::sources_may_differ;
    if (!update.prepare(std::exchange(changed, {}), looks_everywhere)) return false;
    if (update.run(handle, report)) {
        tenancy.end_turn(update.was_busy());
        return true;
    }
    tenancy.move_out(true, guard);
    if (reporter.aborted()) return true;
    report = {};
    open_report();
    return false;
}

Result<void> ResidentCook::State::start_over(const Turn& turn, CookReport& report,
                                             Tenancy::Guard& guard) {
    tenancy.move_out(false, guard);
    residence.reset();
    changed.clear();
    anything_changed = false;
    options.selection = turn.selection;
    residence = std::make_unique<Residence>(project, options, jobs, reporter);
    CookState& cook = residence->cook;
    const bool has_precedence = turn.is_wanted && turn.selection.empty();
    Precedence precedence = {[&] {
        publisher.retract_all();
        if (has_precedence) put_first(wanted_addresses(cook.plan, publisher.catalog(), turn), turn);
    }};
    if (has_precedence) precedence.on_request = [&] { put_first(cook.requests.take(), turn); };
    GALLEY_TRY(cook_from_start(cook, handle, report, precedence));
    if (reporter.aborted()) return {};
    if (const Result<void> sent = publish_and_stay(turn); !sent) reporter.abort(sent.error());
    return {};
}

void ResidentCook::State::put_first(const Result<std::vector<std::string>>& addresses,
                                    const Turn& turn) {
    if (!addresses) return reporter.abort(addresses.error());
    const std::vector<Action*> done = cook_with_needs(residence->cook, *addresses);
    if (addresses->empty() || reporter.aborted()) return;
    residence->index(done);
    CatalogMirror::Assets assets;
    for (const std::string& address : *addresses) assets.emplace(asset_of(address));
    for (const Action* action : done) assets.insert(action->source->address);
    publisher.publish_early(*residence, assets, turn);
}

Result<void> ResidentCook::State::publish_and_stay(const Turn& turn) {
    GALLEY_LET(Buffer catalog, read_catalog(project, options.flavor));
    GALLEY_TRY(publisher.publish_all(std::move(catalog), turn));
    if (!turn.selection.empty()) return {};

    std::vector<Action*> actions = residence->cook.actions.all();
    std::erase_if(actions, [](const Action* action) { return !action->is_done(); });
    GALLEY_TRY(residence->come_to_rest(actions));
    residence->index(actions);
    residence->plan_diagnostics = plan_diagnostics(residence->cook.plan);
    tenancy.move_in(*residence);
    return {};
}

ResidentCook::ResidentCook(Project project, CookOptions options, JobSystem& jobs)
    : state_(std::make_unique<State>(std::move(project), std::move(options), jobs)) {}

ResidentCook::~ResidentCook() = default;

void ResidentCook::note_changed(std::string path) {
    state_->changed.insert(std::move(path));
}

void ResidentCook::note_unknown_changes() {
    state_->anything_changed = true;
}

Result<CookReport> ResidentCook::cook(const Turn& turn) {
    return state_->cook(turn);
}

Result<void> ResidentCook::settle() {
    Tenancy::Guard guard = state_->tenancy.guard();
    return state_->tenancy.settle(guard);
}

void ResidentCook::settle_in_background() {
    const Tenancy::Guard guard = state_->tenancy.guard();
    state_->tenancy.settle_in_background();
}

Result<Buffer> ResidentCook::catalog() {
    const Tenancy::Guard guard = state_->tenancy.guard();
    GALLEY_LET(const Bytes file, state_->publisher.catalog().file());
    return to_buffer(file);
}

std::vector<AssetDiagnostic> ResidentCook::diagnostics() const {
    const Tenancy::Guard guard = state_->tenancy.guard();
    return state_->publisher.diagnostics();
}

std::vector<std::string> ResidentCook::tools_in_use() const {
    return state_->residence ? state_->residence->cook.tools.names() : std::vector<std::string>();
}

Result<Preview> ResidentCook::preview(const PreviewRequest& request) {
    const Tenancy::Guard guard = state_->tenancy.guard();
    state_->reporter.reset();
    if (state_->stopped) return cancellation();
    if (!state_->residence)
        return Error{ErrorCode::pending, "a preview needs the project to have been cooked"};
    return cook_preview(state_->residence->cook, state_->handle, request);
}

const Project& ResidentCook::project() const {
    return state_->project;
}

bool ResidentCook::is_ignored(std::string_view path) const {
    const std::scoped_lock lock(state_->project_mutex);
    return is_never_walked(state_->project, path);
}

const Reporter& ResidentCook::reporter() const {
    return state_->reporter;
}

void ResidentCook::note_request(std::string address) {
    state_->handle.request(std::move(address));
}

void ResidentCook::save_progress() {
    state_->handle.save_progress();
}

void ResidentCook::stop() {
    state_->stopped = true;
    state_->reporter.stop();
    state_->handle.end_workers();
}

} // namespace galley

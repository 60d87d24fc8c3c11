#include "cook/resident_cook.h"

#include "cook/resident/catalog_mirror.h"
#include "os/path.h"

#include <galley/core/file.h>

#include <algorithm>

namespace galley {
namespace {

Buffer catalog_on_disk(const Project& project, const Flavor& flavor) {
    Result<Buffer> file = read_file(join_path(project.cooked_folder(flavor), catalog_file_name));
    return file ? *std::move(file) : Buffer();
}

} // namespace

class ResidentCook::State {
public:
    Project project;
    CookOptions options;
    JobSystem& jobs;
    CatalogMirror catalog = CatalogMirror(catalog_on_disk(project, options.flavor));
    const std::string state_folder = project.state_folder();
    const std::string cooked_folder = join_path(project.root, "cooked");
    std::vector<AssetDiagnostic> diagnostics = {};
    Reporter reporter = {};
    std::atomic<bool> stopped = false;
};

ResidentCook::ResidentCook(Project project, CookOptions options, JobSystem& jobs)
    : state_(new State{std::move(project), std::move(options), jobs}) {}

ResidentCook::~ResidentCook() = default;

// Each turn is a whole cook, which finds the changes by itself and leaves nothing to settle.
void ResidentCook::note_changed(std::string) {}
void ResidentCook::note_unknown_changes() {}
void ResidentCook::settle_in_background() {}
void ResidentCook::save_progress() {}

Result<void> ResidentCook::settle() {
    return {};
}

Result<CookReport> ResidentCook::cook(const Turn& turn) {
    State& state = *state_;
    if (state.stopped) return Error{ErrorCode::cancelled, "the cook was stopped"};
    std::vector<AssetDiagnostic> diagnostics;
    if (state.project.is_outdated()) {
        Result<Project> project = load_project(state.project.root, *state.project.toolset);
        if (project) {
            state.project = *std::move(project);
        } else if (turn.whole_report || !turn.selection.empty()) {
            return project.error();
        } else {
            diagnostics.push_back(
                {"", to_diagnostic(project.error(), std::string(project_file_name))});
        }
    }
    CookOptions options = state.options;
    options.selection = turn.selection;
    Result<CookReport> report = Cook(state.project, options, state.jobs).run();
    if (!report) return report.error().code == ErrorCode::pending ? cook(turn) : report;

    for (const Diagnostic& diagnostic : report->diagnostics) {
        const auto uri = state.project.uri_of(join_path(state.project.root, diagnostic.file));
        const auto action = std::ranges::find(report->actions, uri, &ActionReport::name);
        diagnostics.push_back({action != report->actions.end() ? action->address : "", diagnostic});
    }
    CookedChange change;
    for (const AssetDiagnostic& diagnostic : diagnostics) {
        if (std::ranges::count(state.diagnostics, diagnostic) == 0)
            change.diagnostics.push_back(diagnostic);
    }
    state.diagnostics = std::move(diagnostics);
    GALLEY_TRY(state.catalog.replace_all(catalog_on_disk(state.project, options.flavor), change));
    if (turn.publish && !change.empty()) turn.publish(std::move(change));
    return report;
}

Result<Buffer> ResidentCook::catalog() {
    GALLEY_LET(const Bytes file, state_->catalog.file());
    return to_buffer(file);
}

std::vector<AssetDiagnostic> ResidentCook::diagnostics() const {
    return state_->diagnostics;
}

std::vector<std::string> ResidentCook::tools_in_use() const {
    return {};
}

Result<Preview> ResidentCook::preview(const PreviewRequest&) {
    return Error{ErrorCode::unsupported, "this build cannot make previews"};
}

const Project& ResidentCook::project() const {
    return state_->project;
}

bool ResidentCook::is_ignored(std::string_view path) const {
    return path_below(state_->state_folder, path) || path_below(state_->cooked_folder, path);
}

const Reporter& ResidentCook::reporter() const {
    return state_->reporter;
}

void ResidentCook::stop() {
    state_->stopped = true;
}

} // namespace galley

#include "editor/app/desk.h"

#include "cook/project/project.h"
#include "editor/app/features.h"
#include "editor/app/panels/panels.h"
#include "editor/ui/gui.h"
#include "editor/ui/probe.h"
#include "view/game_code.h"
#include "view/own_content.h"
#include "view/profiling.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::editor {

Desk::Desk(const Services& services, Dialogs& dialogs, std::unique_ptr<Workspace> workspace,
           Layout layout)
    : services_(services), dialogs_(dialogs), workspace_(std::move(workspace)),
      dock_(std::move(layout)) {}

Desk::~Desk() {
    dialogs_.clear();
    waiting_.clear();
    dock_.clear();
    while (!features_.empty()) features_.pop_back();
}

Result<std::unique_ptr<Desk>> Desk::open_project(const std::string& folder,
                                                 const Services& services, Dialogs& dialogs,
                                                 Layout layout) {
    GALLEY_LET(std::unique_ptr<Workspace> workspace,
               Workspace::open(folder, {.jobs = &services.jobs, .wake = services.wake}));
    std::unique_ptr<Desk> desk(
        new Desk(services, dialogs, std::move(workspace), std::move(layout)));
    GALLEY_TRY(view::mount_own_content(desk->workspace_->assets()));
    if (!desk->open_renderer()) {
        desk->workspace_->settle(); // the project may have a frame that an older Galley has cooked
        GALLEY_TRY(desk->open_renderer());
    }
    desk->features_ = make_features(*desk->workspace_, *desk, *desk->renderer_);
    desk->add(make_console_panel(*desk->workspace_));
    desk->add(make_profiler_panel(services.profiling.timeline(), *desk->workspace_));
    desk->add(make_render_graph_panel(desk->graphs_));
    return desk;
}

Result<void> Desk::open_renderer() {
    view::GameCode game = view::load_game_code(workspace_->project(), *this);
    GALLEY_LET(renderer_,
               render::Renderer::open(
                   services_.device, workspace_->assets(), std::move(game.passes),
                   {.jobs = &services_.jobs, .logger = this, .profiler = &services_.profiling}));
    return {};
}

void Desk::begin_frame() {
    const Zone zone(&services_.profiling, "update");
    dock_.begin_frame();
    workspace_->update();
    if (renderer_->update()) ++render_revision_;
    for (const auto& feature : features_) feature->update(*this);
}

std::vector<std::string> Desk::draw(Box room) {
    const Zone zone(&services_.profiling, "panels");
    return dock_.draw(*this, room);
}

void Desk::end_frame() {
    if (!waiting_.empty()) redraw();
    for (const auto& work : std::exchange(waiting_, {})) work();

    // The renderer's jobs wake nobody.
    if (renderer_->is_loading()) redraw_in(0.03);
    tell_state("renderer/faults", concat(faults_));
}

bool Desk::open_now(const std::string& source) {
    return std::ranges::any_of(features_,
                               [&](auto& feature) { return feature->open(*this, source); });
}

void Desk::take_files(std::span<const std::string> paths) {
    for (const auto& feature : features_) feature->take_files(*this, paths);
}

void Desk::extend_file_menu() {
    for (const auto& feature : features_) feature->extend_file_menu(*this);
}

std::vector<std::string> Desk::open_sources() const {
    std::vector<std::string> sources;
    for (const Panel* panel : dock_.panels()) {
        const std::string& source = panel->traits().source;
        if (!source.empty() && std::ranges::count(sources, source) == 0) sources.push_back(source);
    }
    return sources;
}

Document* Desk::focused_document() const {
    Panel* panel = dock_.latest([](Panel& each) { return each.document() != nullptr; });
    return panel ? panel->document() : nullptr;
}

Document* Desk::document_to_save() const {
    Panel* panel = dock_.latest([](Panel& each) {
        const Document* document = each.document();
        return document && (document->is_dirty() || !document->uri().ends_with(sidecar_suffix));
    });
    return panel ? panel->document() : nullptr;
}

void Desk::redraw() {
    redraw_in(0);
}

void Desk::redraw_in(double seconds) {
    Gui::current().want_frame_in(seconds);
}

float Desk::scale() const {
    return ImGui::GetIO().DisplayFramebufferScale.x;
}

void Desk::note_graph(std::string_view name, const render::FrameGraph& graph) {
    graphs_.note(name, graph);
}

std::string Desk::file_of(const std::string& name) const {
    const Inventory& inventory = workspace_->inventory();
    if (inventory.file(name)) return name;
    const ListedFile* file = inventory.source_of(name);
    return file ? file->uri : name.substr(0, name.find('#'));
}

void Desk::open(std::string source) {
    afterwards([this, source = std::move(source)] {
        if (!open_now(source)) reveal(source);
    });
}

void Desk::reveal(std::string source) {
    afterwards([this, source = std::move(source)] {
        for (const auto& feature : features_) feature->reveal(*this, file_of(source));
    });
}

std::vector<AssetItem> Desk::find_assets(TypeCode type, std::string_view part) {
    std::vector<AssetItem> items;
    for (const CookedAsset* asset : workspace_->inventory().assets_matching(type, part)) {
        const std::size_t fragment = std::min(asset->address.find('#'), asset->address.size());
        items.push_back(
            {asset->source + asset->address.substr(fragment), asset->address, asset->type.code});
    }
    return items;
}

void Desk::say(std::string news) {
    notice_ = {news};
    workspace_->note(std::move(news));
}

void Desk::report(Diagnostic problem) {
    notice_ = {problem.file.empty() ? problem.message : concat(problem.file, ": ", problem.message),
               problem.severity == Severity::error ? LogEntry::Level::error
                                                   : LogEntry::Level::warning};
    add_to_log(problem);
}

void Desk::log(const Diagnostic& diagnostic) {
    ++faults_;
    add_to_log(diagnostic);
}

void Desk::add_to_log(const Diagnostic& diagnostic) {
    const std::string source = file_of(diagnostic.file);
    workspace_->report(diagnostic, workspace_->inventory().file(source) ? source : "");
}

} // namespace galley::editor

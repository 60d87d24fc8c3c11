// An open project with its renderer, features and panels: the `Ui` that those are given.

#pragma once

#include "editor/app/panels/graph_notes.h"
#include "editor/app/services.h"
#include "editor/core/workspace.h"
#include "editor/ui/dialogs.h"
#include "editor/ui/dock.h"

#include <galley/render/passes/renderer.h>
#include <galley/runtime/hooks.h>

namespace galley::editor {

class Desk final : public Ui, private Logger {
public:
    /// The last thing that was said or reported.
    struct Notice {
        std::string text;
        LogEntry::Level level = LogEntry::Level::note;
    };

    /// Opens the project in or above `folder`. `services` and `dialogs` must outlive the desk.
    [[nodiscard]] static Result<std::unique_ptr<Desk>> open_project(const std::string& folder,
                                                                    const Services& services,
                                                                    Dialogs& dialogs,
                                                                    Layout layout);

    ~Desk() override;

    /// A frame is these three, in this order. `draw` gives the panels that the user asks to close.
    void begin_frame();
    [[nodiscard]] std::vector<std::string> draw(Box room);
    void end_frame();

    /// Has `work` done after the panels of this frame.
    void afterwards(std::function<void()> work) { waiting_.push_back(std::move(work)); }

    /// Offers `source` to each feature now, and says whether one has opened it.
    bool open_now(const std::string& source);

    void take_files(std::span<const std::string> paths);
    void extend_file_menu();

    /// The sources that have a tab.
    [[nodiscard]] std::vector<std::string> open_sources() const;

    /// What Undo and Redo act on, or null.
    [[nodiscard]] Document* focused_document() const;

    /// The same for Save. It passes over a sidecar, which saves itself, unless that has failed.
    [[nodiscard]] Document* document_to_save() const;

    [[nodiscard]] Workspace& workspace() const { return *workspace_; }
    [[nodiscard]] Dock& dock() { return dock_; }
    [[nodiscard]] const Notice& notice() const { return notice_; }

    void redraw() override;
    void redraw_in(double seconds) override;
    [[nodiscard]] float scale() const override;
    [[nodiscard]] rhi::Device& device() override { return services_.device; }
    [[nodiscard]] std::uint64_t render_revision() const override { return render_revision_; }
    void note_graph(std::string_view name, const render::FrameGraph& graph) override;
    Panel& add(std::unique_ptr<Panel> panel) override { return dock_.add(std::move(panel)); }
    [[nodiscard]] Panel* find(std::string_view id) override { return dock_.find(id); }
    bool show(std::string_view id, bool takes_focus) override {
        return dock_.show(id, takes_focus);
    }
    void remove(std::string_view id) override { dock_.remove(id); }
    void open(std::string source) override;
    void reveal(std::string source) override;
    [[nodiscard]] std::vector<AssetItem> find_assets(TypeCode type, std::string_view part) override;
    void ask(Question question) override { dialogs_.ask(std::move(question)); }
    void ask(Prompt prompt) override { dialogs_.ask(std::move(prompt)); }
    void say(std::string news) override;
    void report(Diagnostic problem) override;

private:
    Desk(const Services& services, Dialogs& dialogs, std::unique_ptr<Workspace> workspace,
         Layout layout);

    [[nodiscard]] Result<void> open_renderer();
    void log(const Diagnostic& diagnostic) override;
    void add_to_log(const Diagnostic& diagnostic);

    /// The URI of the file that an address or a fragment comes from.
    [[nodiscard]] std::string file_of(const std::string& name) const;

    // Each needs those above it for as long as it lives.
    const Services& services_;
    Dialogs& dialogs_;
    Notice notice_;
    std::size_t faults_ = 0; ///< that the renderer has logged
    std::vector<std::function<void()>> waiting_;
    std::unique_ptr<Workspace> workspace_;
    std::optional<render::Renderer> renderer_;
    std::uint64_t render_revision_ = 0;
    GraphNotes graphs_;
    std::vector<std::unique_ptr<Feature>> features_;
    Dock dock_;
};

} // namespace galley::editor

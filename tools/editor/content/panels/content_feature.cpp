#include "editor/content/panels/content_feature.h"

#include "cook/project/project.h"
#include "editor/content/panels/file_actions.h"
#include "os/path.h"

#include <galley/core/text.h>

namespace galley::editor {
namespace {

class ContentFeature final : public Feature {
public:
    ContentFeature(Workspace& workspace, Ui& ui, render::Renderer& renderer)
        : shelf_(workspace, renderer) {
        ui.add(make_browser_panel(shelf_));
        ui.add(make_properties_panel(shelf_));
    }

    void update(Ui& ui) override { shelf_.update(ui); }

    bool open(Ui& ui, const std::string& source) override {
        if (source.ends_with(sidecar_suffix)) {
            const std::string owner = source.substr(0, source.size() - sidecar_suffix.size());
            reveal(ui, owner);
            return shelf_.settings_of(owner) != nullptr;
        }
        // Those are opened for editing. The browser's menu has their preview.
        const std::string extension = ascii_lower(extension_of(source));
        return extension != "level" && extension != "prefab" && shelf_.open_window(ui, source);
    }

    void reveal(Ui& ui, const std::string& source) override {
        shelf_.browsing.reveal(source);
        shelf_.inspect(source);
        ui.show(browser_id, false);
        ui.show(properties_id, false);
    }

    void take_files(Ui& ui, std::span<const std::string> paths) override {
        import_into(ui, shelf_, paths, shelf_.browsing.query.folder);
    }

    void extend_file_menu(Ui& ui) override { new_file_menu(ui, shelf_); }

private:
    Shelf shelf_;
};

} // namespace

std::unique_ptr<Feature> make_content_feature(Workspace& workspace, Ui& ui,
                                              render::Renderer& renderer) {
    return std::make_unique<ContentFeature>(workspace, ui, renderer);
}

} // namespace galley::editor

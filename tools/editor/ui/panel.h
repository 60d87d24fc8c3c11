// The two things that a part of the editor is made of: panels, and the feature that owns their
// state.

#pragma once

#include "editor/ui/icons.h"

#include <span>
#include <string>

namespace galley::editor {

class Document;
class Ui;

/// Where a panel's tab is until the user moves it.
enum class Place : std::uint8_t { left, center, right, bottom };

/// What a panel's tab shows.
struct Tab {
    std::string title;
    Icon icon = Icon::none;
    bool is_changed = false;
    std::string tip = {};
};

/// What the Edit menu and its shortcuts ask of the focused panel.
enum class EditVerb : std::uint8_t { cut, copy, paste, duplicate, remove, rename, select_all };

/// What never changes about a panel.
struct PanelTraits {
    std::string id; ///< by which the layout remembers it: "browser", "texture game:/a.png"
    Place place = Place::center;

    /// The source that it shows, as `game:/a.png`. Such a panel ends when its tab is closed, and is
    /// opened again with the project. One without is only hidden, and is in the Window menu.
    std::string source = {};

    bool has_margin = true; ///< a viewport has none, and does not scroll either
};

class Panel {
public:
    explicit Panel(PanelTraits traits) : traits_(std::move(traits)) {}
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    virtual ~Panel() = default;

    [[nodiscard]] const PanelTraits& traits() const { return traits_; }

    [[nodiscard]] virtual Tab tab() const = 0;

    /// Fills the current ImGui window. Only panels whose tab is in front are drawn.
    virtual void draw(Ui& ui) = 0;

    /// What Save, Undo and Redo act on from when this panel gets the focus. Closing the last panel
    /// with a source that has a document closes that, after asking about its changes.
    [[nodiscard]] virtual Document* document() { return nullptr; }

    [[nodiscard]] virtual bool can(EditVerb /*verb*/) const { return false; }
    virtual void perform(EditVerb /*verb*/, Ui& /*ui*/) {}

private:
    PanelTraits traits_;
};

/// A part of the editor for as long as a project is open. It gives its panels to `Ui::add`, and
/// outlives them.
class Feature {
public:
    Feature() = default;
    Feature(const Feature&) = delete;
    Feature& operator=(const Feature&) = delete;
    virtual ~Feature() = default;

    /// Once in each frame, before any panel is drawn. Global shortcuts go here.
    virtual void update(Ui& /*ui*/) {}

    /// Opens `source`, as `game:/a.level`, if it is of this feature's kind, and says whether.
    virtual bool open(Ui& /*ui*/, const std::string& /*source*/) { return false; }

    /// Shows where `source` is, without opening it.
    virtual void reveal(Ui& /*ui*/, const std::string& /*source*/) {}

    /// Files and folders that were dropped on the window.
    virtual void take_files(Ui& /*ui*/, std::span<const std::string> /*paths*/) {}

    /// Adds `menu_item`s to the File menu, which is open.
    virtual void extend_file_menu(Ui& /*ui*/) {}
};

} // namespace galley::editor

// The panels, drawn where a layout has them, with tabs that can be dragged and dividers between.

#pragma once

#include "editor/ui/layout.h"

#include <memory>

namespace galley::editor {

class Dock {
public:
    explicit Dock(Layout layout) : layout_(std::move(layout)) {}
    Dock(const Dock&) = delete;
    Dock& operator=(const Dock&) = delete;
    ~Dock() { clear(); }

    // As the functions of `Ui`.
    Panel& add(std::unique_ptr<Panel> panel);
    [[nodiscard]] Panel* find(std::string_view id) const;
    bool show(std::string_view id, bool takes_focus);
    void remove(std::string_view id);

    /// Ends all panels now, the latest first. The layout keeps their places.
    void clear();

    /// In the order in which they were added.
    [[nodiscard]] std::vector<Panel*> panels() const;

    /// The panel with the focus, or else the one that had it last.
    [[nodiscard]] Panel* focused() const;

    /// The one that last had the focus, of those that count.
    [[nodiscard]] Panel* latest(FunctionRef<bool(Panel&)> counts) const;

    /// The same, of those that have a source.
    [[nodiscard]] Panel* focused_with_source() const;

    /// Brings the tab that is `steps` further on in the focused group to the front.
    void cycle(int steps);

    /// Whether the focused group has all the room.
    [[nodiscard]] bool is_maximized() const { return is_maximized_; }
    void set_maximized(bool is_maximized) { is_maximized_ = is_maximized; }

    [[nodiscard]] Layout& layout() { return layout_; }
    void reset_layout();

    /// Ends the panels that were removed in the last frame, whose images that frame still needed.
    void begin_frame();

    /// Draws into the current window. Gives the ids of the panels that the user asks to close.
    [[nodiscard]] std::vector<std::string> draw(Ui& ui, Box room);

private:
    struct Frame;

    [[nodiscard]] Layout::Arrangement arrange(Box room);
    void draw_tabs(const Layout::Group& group, Frame& frame);
    void draw_tab(Panel& panel, const Tab& tab, Box box, bool is_front, Frame& frame);
    void draw_body(Ui& ui, const Layout::Group& group, bool takes_focus);
    void follow_dragged_tab(const Frame& frame);
    void note_focus(const std::string& id);

    Layout layout_;
    std::vector<std::unique_ptr<Panel>> panels_;
    std::vector<std::unique_ptr<Panel>> removed_;
    std::vector<std::string> focus_order_;  ///< the latest last
    std::vector<std::string> focused_tabs_; ///< those of the focused panel's group
    std::string to_focus_;
    std::string dragged_;
    bool is_maximized_ = false;
};

} // namespace galley::editor

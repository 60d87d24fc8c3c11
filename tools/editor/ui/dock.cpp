#include "editor/ui/dock.h"

#include "editor/ui/gui.h"
#include "editor/ui/widgets.h"

#include <galley/core/text.h>

#include <imgui_internal.h>

#include <algorithm>
#include <ranges>

namespace galley::editor {
namespace {

constexpr float tab_height = 28;
constexpr float tab_margin = 9;
constexpr float close_room = 20;
constexpr float rounding = 5;

ImRect rect_of(Box box) {
    return {box.x, box.y, box.x + box.width, box.y + box.height};
}

ImRect body_of(Box group) {
    ImRect body = rect_of(group);
    body.Min.y = std::min(body.Min.y + tab_height, body.Max.y - 1);
    return body;
}

bool invisible_item(const char* id, const ImRect& area, ImGuiButtonFlags flags = 0) {
    ImGui::SetCursorScreenPos(area.Min);
    return ImGui::InvisibleButton(id, ImMax(area.GetSize(), {1, 1}), flags);
}

void draw_divider(const Layout::Divider& divider, int index) {
    Layout::Pane& pane = *divider.pane;
    ImGui::PushID(index);
    invisible_item("divider", rect_of(divider.box));
    ImGui::PopID();
    name_widget("divider", concat(index));
    if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;

    ImGui::SetMouseCursor(pane.is_stacked ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
    ImRect mark = rect_of(divider.box);
    mark.Expand(-1);
    ImGui::GetWindowDrawList()->AddRectFilled(mark.Min, mark.Max,
                                              color::faded(color::accent, 0.7F));
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return;
    const ImRect whole = rect_of(divider.whole);
    const std::size_t axis = pane.is_stacked ? 1 : 0;
    const float along = ImGui::GetMousePos()[axis] - whole.Min[axis] - Layout::gap / 2;
    pane.share = ImSaturate(along / std::max(whole.GetSize()[axis] - Layout::gap, 1.0F));
}

/// The most that a tab may be wide if all are to fit into `room`: the widest give way first.
float widest_tab(std::vector<float> widths, float room) {
    std::ranges::sort(widths);
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const float share = room / static_cast<float>(widths.size() - i);
        if (widths[i] > share) return std::floor(share);
        room -= widths[i];
    }
    return FLT_MAX;
}

/// The edge of `body` that `point` is near, if any.
std::optional<Side> side_at(const ImRect& body, ImVec2 point) {
    const ImVec2 at = (point - body.Min) / body.GetSize();
    const std::pair<float, Side> nearest = std::min<std::pair<float, Side>>(
        {{at.x, Side::left}, {1 - at.x, Side::right}, {at.y, Side::top}, {1 - at.y, Side::bottom}});
    return nearest.first < 0.25F ? std::optional(nearest.second) : std::nullopt;
}

ImRect half_of(ImRect area, Side side) {
    const ImVec2 middle = area.GetCenter();
    switch (side) {
    case Side::left: area.Max.x = middle.x; break;
    case Side::right: area.Min.x = middle.x; break;
    case Side::top: area.Max.y = middle.y; break;
    case Side::bottom: area.Min.y = middle.y; break;
    }
    return area;
}

} // namespace

struct Dock::Frame {
    struct PlacedTab {
        std::string id;
        const Layout::Pane* group;
        ImRect area;
    };

    Layout::Arrangement arrangement;
    std::vector<PlacedTab> tabs = {};
    std::vector<std::string> to_close = {};
    std::string clicked = {};
};

Panel& Dock::add(std::unique_ptr<Panel> panel) {
    Panel& added = *panels_.emplace_back(std::move(panel));
    layout_.add(added.traits().id, added.traits().place);
    if (!added.traits().source.empty()) show(added.traits().id, true);
    return added;
}

Panel* Dock::find(std::string_view id) const {
    const auto found = std::ranges::find_if(panels_, [&](auto& p) { return p->traits().id == id; });
    return found == panels_.end() ? nullptr : found->get();
}

bool Dock::show(std::string_view id, bool takes_focus) {
    const Panel* panel = find(id);
    if (!panel) return false;
    layout_.bring_to_front(panel->traits().id);
    if (takes_focus) {
        to_focus_ = id;
        note_focus(panel->traits().id);
    }
    return true;
}

void Dock::remove(std::string_view id) {
    const auto found = std::ranges::find_if(panels_, [&](auto& p) { return p->traits().id == id; });
    if (found == panels_.end()) return;
    is_maximized_ &= found->get() != focused();
    std::erase(focus_order_, (*found)->traits().id);
    removed_.push_back(std::move(*found));
    panels_.erase(found);
}

void Dock::clear() {
    begin_frame();
    while (!panels_.empty()) panels_.pop_back();
    focus_order_.clear();
}

std::vector<Panel*> Dock::panels() const {
    std::vector<Panel*> all(panels_.size());
    std::ranges::transform(panels_, all.begin(), [](auto& panel) { return panel.get(); });
    return all;
}

Panel* Dock::latest(FunctionRef<bool(Panel&)> counts) const {
    for (const std::string& id : focus_order_ | std::views::reverse) {
        if (Panel* panel = find(id); !layout_.is_hidden(id) && counts(*panel)) return panel;
    }
    return nullptr;
}

Panel* Dock::focused() const {
    return latest([](Panel& /*panel*/) { return true; });
}

Panel* Dock::focused_with_source() const {
    return latest([](Panel& panel) { return !panel.traits().source.empty(); });
}

void Dock::cycle(int steps) {
    const Panel* panel = focused();
    if (!panel || focused_tabs_.empty()) return;
    const auto count = std::ssize(focused_tabs_);
    const auto at = std::ranges::find(focused_tabs_, panel->traits().id) - focused_tabs_.begin();
    show(focused_tabs_[static_cast<std::size_t>((at + count + steps) % count)], true);
}

void Dock::reset_layout() {
    layout_ = Layout();
    is_maximized_ = false;
    for (const auto& panel : panels_) layout_.add(panel->traits().id, panel->traits().place);
}

void Dock::begin_frame() {
    // One panel's end may remove another.
    for (const auto& panel : std::exchange(removed_, {})) {
        if (!find(panel->traits().id)) layout_.forget(panel->traits().id);
    }
}

void Dock::note_focus(const std::string& id) {
    if (!focus_order_.empty() && focus_order_.back() == id) return;
    std::erase(focus_order_, id);
    if (find(id)) focus_order_.push_back(id);
}

Layout::Arrangement Dock::arrange(Box room) {
    Layout::Arrangement all =
        layout_.arrange(room, [&](const std::string& id) { return find(id) != nullptr; });
    const Panel* panel = is_maximized_ ? focused() : nullptr;
    for (Layout::Group& group : all.groups) {
        if (!panel || std::ranges::count(group.tabs, panel->traits().id) == 0) continue;
        group.box = room;
        return {{std::move(group)}, {}};
    }
    return all;
}

std::vector<std::string> Dock::draw(Ui& ui, Box room) {
    Frame frame = {arrange(room)};
    int index = 0;
    for (const Layout::Divider& divider : frame.arrangement.dividers)
        draw_divider(divider, index++);
    for (const Layout::Group& group : frame.arrangement.groups) draw_tabs(group, frame);

    const std::string to_focus = std::exchange(to_focus_, {});
    for (const Layout::Group& group : frame.arrangement.groups) {
        draw_body(ui, group, group.front == to_focus);
    }
    // Only now, so that a field that was being typed into has been drawn once more, and has ended.
    if (!frame.clicked.empty()) show(frame.clicked, true);
    follow_dragged_tab(frame);
    return std::move(frame.to_close);
}

void Dock::draw_tabs(const Layout::Group& group, Frame& frame) {
    std::vector<Tab> tabs;
    std::vector<float> widths;
    for (const std::string& id : group.tabs) {
        const Panel& panel = *find(id);
        const Tab& tab = tabs.emplace_back(panel.tab());
        const bool has_mark = !panel.traits().source.empty() || tab.is_changed;
        widths.push_back(2 * tab_margin + (tab.icon == Icon::none ? 0 : icon_size + 6) +
                         std::ceil(width_of(tab.title)) + (has_mark ? close_room : 2));
    }
    const float widest = widest_tab(widths, group.box.width);
    Box box = {group.box.x, group.box.y, 0, tab_height};
    for (std::size_t i = 0; i < tabs.size(); ++i) {
        const std::string& id = group.tabs[i];
        box.x += std::exchange(box.width, std::min(widths[i], widest));
        ImGui::PushID(find(id));
        draw_tab(*find(id), tabs[i], box, id == group.front, frame);
        ImGui::PopID();
        frame.tabs.push_back({id, group.pane, rect_of(box)});
    }
}

void Dock::draw_tab(Panel& panel, const Tab& tab, Box box, bool is_front, Frame& frame) {
    const std::string& id = panel.traits().id;
    const ImRect area = rect_of(box);
    ImGui::SetNextItemAllowOverlap();
    invisible_item("tab", area);
    name_widget("tab", tab.title);
    const bool is_hovered = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenOverlappedByItem);
    if (ImGui::IsItemActivated()) {
        frame.clicked = id;
        is_maximized_ ^= ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 8)) dragged_ = id;
    bool closes = is_hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Middle);
    tip(tab.tip);
    if (ImGui::BeginPopupContextItem("menu")) {
        closes |= menu_item("Close");
        ImGui::EndPopup();
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool has_focus = is_front && focused() == &panel;
    if (is_front || is_hovered) {
        list.AddRectFilled(area.Min, area.Max, is_front ? color::panel : color::sunken, rounding,
                           ImDrawFlags_RoundCornersTop);
    }
    if (has_focus) {
        list.AddRectFilled(area.Min + ImVec2(3, 0), {area.Max.x - 3, area.Min.y + 2}, color::accent,
                           1);
    }
    const ImU32 tint = is_front ? color::text : color::dim;
    ImVec2 corner = area.Min + ImVec2(tab_margin, (tab_height - icon_size) / 2 + 1);
    if (tab.icon != Icon::none) {
        draw_icon(list, tab.icon, corner, icon_size, has_focus ? color::accent : color::dim);
        corner.x += icon_size + 6;
    }
    const bool can_close =
        !panel.traits().source.empty() && (is_front || is_hovered) && box.width > 60;
    const float right = area.Max.x - (can_close || tab.is_changed ? close_room + 4 : 4);
    draw_text(list, corner, right - corner.x, tab.title, tint);

    corner.x = right + 2;
    bool is_on_cross = false;
    if (can_close) {
        closes |= invisible_item("close", {corner, corner + ImVec2(icon_size, icon_size)});
        name_widget("close", tab.title);
        is_on_cross = ImGui::IsItemHovered();
    }
    if (tab.is_changed && !is_on_cross) {
        draw_icon(list, Icon::dot, corner, icon_size, tint);
    } else if (can_close) {
        draw_icon(list, Icon::close, corner, icon_size, is_on_cross ? color::text : color::dim);
    }
    if (closes) frame.to_close.push_back(id);
}

void Dock::draw_body(Ui& ui, const Layout::Group& group, bool takes_focus) {
    Panel* const panel = find(group.front); // an earlier panel may have removed it
    const ImRect body = panel ? body_of(group.box) : rect_of(group.box);
    const bool has_margin = !panel || panel->traits().has_margin;
    ImGui::GetWindowDrawList()->AddRectFilled(
        body.Min, body.Max, panel ? color::panel : color::sunken, has_margin ? rounding : 0,
        panel ? ImDrawFlags_RoundCornersBottom | ImDrawFlags_RoundCornersTopRight : 0);

    ImGui::SetCursorScreenPos(body.Min);
    if (takes_focus && panel && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::SetNextWindowFocus();
    }
    const ImGuiID id = ImHashData(group.front.data(), group.front.size(), ImGui::GetID("body"));
    const bool is_seen = ImGui::BeginChild(
        id, ImMax(body.GetSize(), {1, 1}), has_margin ? ImGuiChildFlags_AlwaysUseWindowPadding : 0,
        has_margin ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (is_seen && !panel)
        placeholder(Icon::ship, "Double-click an asset in the browser to open it");
    if (is_seen && panel) {
        name_area("panel", panel->traits().id, body.Min, body.Max);
        const bool is_clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left) ||
                                ImGui::IsMouseClicked(ImGuiMouseButton_Right) ||
                                ImGui::IsMouseClicked(ImGuiMouseButton_Middle);
        if (is_clicked && ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows |
                                                 ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
            note_focus(group.front);
        }
        bool& has_focus = Gui::current().panel_has_focus;
        has_focus = focused() == panel;
        if (has_focus) focused_tabs_ = group.tabs;
        panel->draw(ui);
        has_focus = false;
    }
    ImGui::EndChild();
}

void Dock::follow_dragged_tab(const Frame& frame) {
    const Panel* panel = find(dragged_);
    if (!panel) return;
    const std::string id = dragged_;
    const bool is_dropped = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (is_dropped) dragged_.clear();
    is_maximized_ = false; // so that it has somewhere to go
    if (!is_dropped && ImGui::BeginTooltip()) {
        icon_label(panel->tab().icon, panel->tab().title);
        ImGui::EndTooltip();
    }

    const ImVec2 pointer = ImGui::GetMousePos();
    const auto& groups = frame.arrangement.groups;
    const auto group = std::ranges::find_if(
        groups, [&](auto& each) { return rect_of(each.box).Contains(pointer); });
    if (group == groups.end()) return;

    ImRect mark = rect_of(group->box);
    std::optional<Side> side;
    std::string next;
    if (const ImRect body = body_of(group->box); body.Contains(pointer)) {
        side = side_at(body, pointer);
        if (side) mark = half_of(mark, *side);
    } else {
        mark.Max = {mark.Min.x + 2, body.Min.y};
        for (const Frame::PlacedTab& tab : frame.tabs) {
            if (tab.group != group->pane || !next.empty()) continue;
            if (pointer.x < tab.area.GetCenter().x) next = tab.id;
            if (next.empty()) mark.TranslateX(tab.area.GetWidth());
        }
    }
    if (!is_dropped) {
        ImDrawList& list = *ImGui::GetForegroundDrawList();
        list.AddRectFilled(mark.Min, mark.Max, color::faded(color::accent, 0.15F), rounding);
        list.AddRect(mark.Min, mark.Max, color::accent, rounding, 1.5F);
    } else if (side) {
        layout_.move_beside(id, *group->pane, *side);
    } else {
        layout_.move_into(id, *group->pane, next);
    }
}

} // namespace galley::editor

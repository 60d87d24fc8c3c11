// The objects of the level in front, as a tree. Only the rows that can be seen are touched.

#include "editor/level/instances.h"
#include "editor/level/panels/level_actions.h"
#include "editor/ui/drags.h"
#include "editor/ui/widgets.h"

#include <galley/core/text.h>

namespace galley::editor {
namespace {

constexpr float indent = 14; ///< as `row` has it

/// Of a row, for what is dropped on it.
enum class Zone : std::uint8_t { above, inside, below };

Zone zone_of_pointer() {
    const float share =
        (ImGui::GetMousePos().y - ImGui::GetItemRectMin().y) / ImGui::GetItemRectSize().y;
    if (share < 0.25F) return Zone::above;
    return share > 0.75F ? Zone::below : Zone::inside;
}

void show_zone(Zone zone, std::uint32_t depth) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
    if (zone == Zone::inside) return list.AddRect(min, max, color::accent, 3);
    const float y = std::max(zone == Zone::above ? min.y : max.y, list.GetClipRectMin().y + 1);
    list.AddLine({min.x + 20 + indent * static_cast<float>(depth), y}, {max.x, y}, color::accent,
                 2);
}

void scroll_while_dragging() {
    if (!ImGui::GetDragDropPayload() ||
        !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
        return;
    }
    const float y = ImGui::GetMousePos().y - ImGui::GetWindowPos().y;
    const float past = std::min(y - row_height(), 0.0F) +
                       std::max(y - ImGui::GetWindowHeight() + row_height(), 0.0F);
    ImGui::SetScrollY(ImGui::GetScrollY() + past * 30 * std::min(ImGui::GetIO().DeltaTime, 0.05F));
}

class HierarchyPanel final : public FrontLevelPanel {
public:
    explicit HierarchyPanel(LevelBench& bench)
        : FrontLevelPanel({"hierarchy", Place::left}, bench) {}

    [[nodiscard]] Tab tab() const override { return {"Hierarchy", Icon::hierarchy}; }

private:
    void draw_level(Ui& ui, const std::shared_ptr<ShownLevel>& shown) override;
    void draw_toolbar(Ui& ui, ShownLevel& shown);
    void follow_selection(ShownLevel& shown);
    void draw_rows(Ui& ui, ShownLevel& shown);
    void draw_row(Ui& ui, ShownLevel& shown, OutlineRow listed);
    void draw_name_box(Ui& ui, LevelDocument& level, OutlineRow listed);
    void draw_empty_space(Ui& ui, ShownLevel& shown);
    void draw_menu(Ui& ui, const std::shared_ptr<ShownLevel>& shown);
    void select(ShownLevel& shown, Entity entity);
    void listen_for_keys(ShownLevel& shown);
    static void take_drops(Ui& ui, LevelDocument& level, Slot slot);

    std::pair<const ShownLevel*, std::uint64_t> seen_level_ = {}; ///< with its count of loads
    std::uint64_t seen_selection_ = 0;
    Entity anchor_;    ///< from which Shift selects
    Entity scroll_to_; ///< in this frame
    Entity renamed_;
    std::string new_name_;
    bool starts_renaming_ = false;
    bool opens_menu_ = false;
};

void HierarchyPanel::draw_level(Ui& ui, const std::shared_ptr<ShownLevel>& shown) {
    draw_toolbar(ui, *shown);
    listen_for_keys(*shown);
    follow_selection(*shown);
    shown->outline.update(*shown->document);

    ImGui::PushID(shown.get()); // so that each level keeps its place in the list
    if (ImGui::BeginChild("rows")) {
        // The rows show for themselves where a drop will go.
        ImGui::PushStyleColor(ImGuiCol_DragDropTarget, 0);
        ImGui::PushStyleColor(ImGuiCol_DragDropTargetBg, 0);
        draw_rows(ui, *shown);
        draw_empty_space(ui, *shown);
        ImGui::PopStyleColor(2);
        scroll_while_dragging();
    }
    ImGui::EndChild();
    ImGui::PopID();
    draw_menu(ui, shown);
}

void HierarchyPanel::draw_toolbar(Ui& ui, ShownLevel& shown) {
    if (icon_button(Icon::add, "Make an object")) ImGui::OpenPopup("new");
    name_widget("hierarchy_tools", "new");
    if (ImGui::BeginPopup("new")) {
        creation_items(ui, shown, {.position = shown.spot});
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    std::string text = shown.outline.search_text();
    if (search_box("search", text)) {
        shown.outline.search(std::move(text));
        seen_selection_ = 0; // what was found and selected is to be seen in the tree
    }
    name_widget("hierarchy_tools", "search");
    tip("Finds names, tags and components");
}

/// What is selected elsewhere, or is to be renamed, is unfolded and scrolled to.
void HierarchyPanel::follow_selection(ShownLevel& shown) {
    const LevelDocument& level = *shown.document;
    const std::pair<const ShownLevel*, std::uint64_t> now = {&shown, level.load_count()};
    if (std::exchange(seen_level_, now) != now) anchor_ = renamed_ = {};
    if (shown.to_rename) {
        scroll_to_ = renamed_ = std::exchange(shown.to_rename, {});
        new_name_ = level.world().name(renamed_);
        starts_renaming_ = true;
    }
    const std::uint64_t revision = level.selection().revision();
    if (std::exchange(seen_selection_, revision) != revision) scroll_to_ = level.selection().lead();
    if (!level.selection().contains(anchor_)) anchor_ = level.selection().lead();
    if (scroll_to_) shown.outline.reveal(level.world(), scroll_to_);
}

void HierarchyPanel::draw_rows(Ui& ui, ShownLevel& shown) {
    if (const auto wanted = shown.outline.row_of(std::exchange(scroll_to_, {}))) {
        const float top = static_cast<float>(*wanted) * row_height();
        const float least = top + row_height() - ImGui::GetWindowHeight();
        ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), least), top));
    }
    if (!shown.outline.row_of(renamed_)) renamed_ = {};
    const std::span<const OutlineRow> rows = shown.outline.rows();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()), row_height());
    if (const auto edited = shown.outline.row_of(renamed_))
        clipper.IncludeItemByIndex(static_cast<int>(*edited));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const OutlineRow listed = rows[static_cast<std::size_t>(index)];
            ImGui::PushID(static_cast<int>(listed.entity.id));
            listed.entity == renamed_ ? draw_name_box(ui, *shown.document, listed)
                                      : draw_row(ui, shown, listed);
            ImGui::PopID();
        }
    }
    if (rows.empty() && shown.outline.is_searching()) label("Nothing is found", color::dim);
}

void HierarchyPanel::draw_row(Ui& ui, ShownLevel& shown, OutlineRow listed) {
    LevelDocument& level = *shown.document;
    const World& world = level.world();
    const Entity entity = listed.entity;
    const auto* facts = world.find<Authoring>(entity);
    const bool is_tree = !shown.outline.is_searching();
    const bool is_on = world.is_active_in_hierarchy(entity);
    const ImU32 own_tint = member_of(world, entity) ? color::accent : color::dim;
    bool is_open = shown.outline.is_open(world, entity);
    const std::string name(shown_name(world, entity));
    std::string_view detail = is_tree ? "" : world.name(world.parent(entity));
    if (facts && facts->editor_only) detail = "editor only";

    const bool is_clicked =
        row(name, {.icon = icon_of(world, entity),
                   .icon_tint = color::faded(own_tint, is_on ? 1 : 0.5F),
                   .tint = is_on ? color::text : color::faded(color::dim, 0.7F),
                   .detail = detail,
                   .is_selected = level.selection().contains(entity),
                   .depth = static_cast<int>(listed.depth),
                   .is_in_tree = is_tree,
                   .is_open = is_tree && world.first_child(entity) ? &is_open : nullptr});
    name_widget("hierarchy", name);
    shown.outline.set_open(world, entity, is_open);
    if (is_clicked) select(shown, entity);
    if (is_clicked && ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] == 2)
        shown.wants_focus = true;
    if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        if (!level.selection().contains(entity)) level.selection().set(entity);
        opens_menu_ = true;
    }

    if (begin_drag()) {
        const std::size_t count =
            level.selection().contains(entity) ? level.selection().all().size() : 1;
        return drag_entities({&entity, 1}, count == 1 ? name : counted(count, "object"));
    }
    if (!ImGui::GetDragDropPayload() ||
        !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
        return;
    }
    const Zone zone = is_tree ? zone_of_pointer() : Zone::inside;
    // The line below an unfolded object is the one above its first child.
    const bool is_first_child = zone == Zone::below && is_open && world.first_child(entity);
    Slot slot = {entity, is_first_child ? world.first_child(entity) : Entity()};
    if (zone == Zone::above) slot = {world.parent(entity), entity};
    if (zone == Zone::below && !is_first_child) slot = slot_of(world, entity);
    show_zone(zone, listed.depth + (is_first_child ? 1 : 0));
    take_drops(ui, level, slot);
}

void HierarchyPanel::take_drops(Ui& ui, LevelDocument& level, Slot slot) {
    if (std::vector<Entity> dropped = dropped_entities(); !dropped.empty()) {
        if (level.selection().contains(dropped[0])) dropped = selected_in(level);
        if (ui.check(move_objects(level, dropped, slot))) level.selection().set(dropped);
    }
    if (const std::vector<AssetItem> assets = dropped_assets(can_be_placed); !assets.empty())
        place_assets(ui, level, assets, {.slot = slot});
}

void HierarchyPanel::draw_name_box(Ui& ui, LevelDocument& level, OutlineRow listed) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float spacing = ImGui::GetStyle().ItemSpacing.y;
    ImGui::SetCursorScreenPos(corner +
                              ImVec2(34 + indent * static_cast<float>(listed.depth), -spacing / 2));
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, (row_height() - ImGui::GetFontSize()) / 2);
    if (std::exchange(starts_renaming_, false)) ImGui::SetKeyboardFocusHere();
    text_box("name", new_name_, {}, 0, ImGuiInputTextFlags_AutoSelectAll);
    name_widget("hierarchy_tools", "name");
    ImGui::PopStyleVar();
    if (ImGui::IsItemDeactivated())
        ui.check(rename_object(level, std::exchange(renamed_, {}), new_name_));
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy({1, row_height() - spacing});
}

void HierarchyPanel::draw_empty_space(Ui& ui, ShownLevel& shown) {
    LevelDocument& level = *shown.document;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (ImGui::InvisibleButton("rest", {std::max(room.x, 1.0F), std::max(room.y, row_height())}))
        level.selection().clear();
    name_widget("hierarchy_tools", "rest");
    if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        level.selection().clear();
        opens_menu_ = true;
    }
    if (ImGui::GetDragDropPayload() &&
        ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem))
        show_zone(Zone::above, 0);
    take_drops(ui, level, {});
}

void HierarchyPanel::draw_menu(Ui& ui, const std::shared_ptr<ShownLevel>& shown) {
    if (std::exchange(opens_menu_, false)) ImGui::OpenPopup("menu");
    if (!ImGui::BeginPopup("menu")) return;
    selection_items(ui, shown);
    ImGui::Separator();
    const Entity parent = shown->document->selection().lead();
    creation_items(
        ui, *shown,
        {.slot = {parent}, .position = parent ? std::nullopt : std::optional(shown->spot)});
    ImGui::EndPopup();
}

void HierarchyPanel::select(ShownLevel& shown, Entity entity) {
    EntitySelection& selection = shown.document->selection();
    if (ImGui::GetIO().KeyShift) return selection.set(shown.outline.between(anchor_, entity));
    ImGui::GetIO().KeyCtrl ? selection.toggle(entity) : selection.set(entity);
    anchor_ = entity;
}

void HierarchyPanel::listen_for_keys(ShownLevel& shown) {
    LevelDocument& level = *shown.document;
    const World& world = level.world();
    const Entity lead = level.selection().lead();
    const std::span<const OutlineRow> rows = shown.outline.rows();
    const auto is_pressed = [](ImGuiKeyChord key) {
        return shortcut(key) || shortcut(ImGuiMod_Shift | key);
    };
    if (shortcut(ImGuiKey_F)) shown.wants_focus = true;
    if (shortcut(ImGuiKey_Escape)) level.selection().clear();
    if (rows.empty()) return;

    const std::optional<std::size_t> at = shown.outline.row_of(lead);
    if (is_pressed(ImGuiKey_DownArrow))
        select(shown, rows[at ? std::min(*at + 1, rows.size() - 1) : 0].entity);
    if (is_pressed(ImGuiKey_UpArrow))
        select(shown, rows[std::max<std::size_t>(at.value_or(0), 1) - 1].entity);
    if (at && shortcut(ImGuiKey_RightArrow)) shown.outline.set_open(world, lead, true);
    if (!at || !shortcut(ImGuiKey_LeftArrow)) return;
    if (world.first_child(lead) && shown.outline.is_open(world, lead))
        return shown.outline.set_open(world, lead, false);
    if (world.parent(lead) != world.root()) select(shown, world.parent(lead));
}

} // namespace

std::unique_ptr<Panel> make_hierarchy_panel(LevelBench& bench) {
    return std::make_unique<HierarchyPanel>(bench);
}

} // namespace galley::editor

#include "editor/app/menus.h"

#include "editor/ui/widgets.h"

#include <galley/core/text.h>

#include <imgui_internal.h>

#include <algorithm>

namespace galley::editor {
namespace {

constexpr ImGuiKeyChord control = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord control_shift = ImGuiMod_Ctrl | ImGuiMod_Shift;

/// One menu. It listens for its shortcuts whether or not it is open.
class Entries {
public:
    Entries(Desk& desk, const char* title, bool is_in_bar)
        : desk_(desk), is_open_(is_in_bar && begin(title)) {}
    Entries(const Entries&) = delete;
    Entries& operator=(const Entries&) = delete;
    ~Entries() {
        if (is_open_) ImGui::EndMenu();
    }

    [[nodiscard]] bool is_open() const { return is_open_; }

    /// One whose keys mean something else in a text field.
    void add(std::string_view text, ImGuiKeyChord keys, bool is_enabled,
             std::function<void()> work) {
        const bool is_chosen = is_open_ && menu_item(text, keys, is_enabled);
        if (is_chosen || (is_enabled && is_pressed(keys))) desk_.afterwards(std::move(work));
    }

    /// One that also works while typing. The field then ends, and its edit is made before `work`.
    void add_urgent(std::string_view text, ImGuiKeyChord keys, bool is_enabled,
                    std::function<void()> work) {
        const bool is_typing = ImGui::GetIO().WantTextInput && !ImGui::GetTopMostPopupModal();
        if (!is_typing || !ImGui::IsKeyChordPressed(keys)) {
            return add(text, keys, is_enabled, std::move(work));
        }
        ImGui::ClearActiveID();
        desk_.afterwards(std::move(work));
    }

    void separate() const {
        if (is_open_) ImGui::Separator();
    }

    /// Not in the middle of a drag, whose end would find its document changed.
    [[nodiscard]] static bool is_pressed(ImGuiKeyChord keys) {
        return keys != 0 && !ImGui::IsAnyMouseDown() && global_shortcut(keys);
    }

private:
    static bool begin(const char* title) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        name_area("menus", title, corner,
                  corner + ImVec2(width_of(title), ImGui::GetFrameHeight()));
        return ImGui::BeginMenu(title);
    }

    Desk& desk_;
    bool is_open_;
};

void add_recent(Desk& desk, const Preferences& preferences, const ProjectVerbs& verbs) {
    constexpr std::size_t most = 5;
    const std::size_t count = std::min(preferences.recent.size(), most + 1);
    if (count > 1) ImGui::Separator();
    for (std::size_t i = 1; i < count; ++i) { // the first is the one that is open
        const std::string& root = preferences.recent[i].root;
        if (menu_item(root)) desk.afterwards([open = verbs.open, root] { open(root); });
    }
}

void file_menu(Entries& menu, Desk& desk, Safeguards& safeguards, const Preferences& preferences,
               const ProjectVerbs& verbs) {
    if (menu.is_open()) {
        const float top = ImGui::GetCursorPosY();
        desk.extend_file_menu();
        if (ImGui::GetCursorPosY() > top) menu.separate();
    }
    menu.add_urgent("Save", control | ImGuiKey_S, desk.document_to_save() != nullptr, [&] {
        if (Document* document = desk.document_to_save()) safeguards.save(*document);
    });
    menu.add_urgent("Save All", control_shift | ImGuiKey_S, true, [&] { safeguards.save_all(); });
    menu.add_urgent("Close Tab", control | ImGuiKey_W, desk.dock().focused_with_source() != nullptr,
                    [&] {
                        if (const Panel* panel = desk.dock().focused_with_source())
                            safeguards.close_panel(panel->traits().id);
                    });
    menu.separate();
    menu.add("New Project…", 0, true, verbs.create);
    menu.add_urgent("Open Project…", control | ImGuiKey_O, true, verbs.choose);
    menu.add("Close Project", 0, true, verbs.close);
    if (menu.is_open()) add_recent(desk, preferences, verbs);
    menu.separate();
    menu.add_urgent("Quit", control | ImGuiKey_Q, true, verbs.quit);
}

void add_history(Entries& menu, Desk& desk) {
    const Document* document = desk.focused_document();
    const bool can_undo = document && document->history().can_undo();
    const bool can_redo = document && document->history().can_redo();
    const auto step = [&desk](void (History::*direction)()) {
        return [&desk, direction] {
            if (Document* focused = desk.focused_document()) (focused->history().*direction)();
        };
    };
    menu.add(can_undo ? concat("Undo ", document->history().undo_name()) : "Undo",
             control | ImGuiKey_Z, can_undo, step(&History::undo));
    menu.add(can_redo ? concat("Redo ", document->history().redo_name()) : "Redo",
             control | ImGuiKey_Y, can_redo, step(&History::redo));
    if (can_redo && Entries::is_pressed(control_shift | ImGuiKey_Z)) {
        desk.afterwards(step(&History::redo));
    }
}

void edit_menu(Entries& menu, Desk& desk) {
    struct Verb {
        EditVerb verb;
        std::string_view text;
        ImGuiKeyChord keys;
    };
    constexpr Verb verbs[] = {{EditVerb::cut, "Cut", control | ImGuiKey_X},
                              {EditVerb::copy, "Copy", control | ImGuiKey_C},
                              {EditVerb::paste, "Paste", control | ImGuiKey_V},
                              {EditVerb::duplicate, "Duplicate", control | ImGuiKey_D},
                              {EditVerb::remove, "Delete", ImGuiKey_Delete},
                              {EditVerb::rename, "Rename", ImGuiKey_F2},
                              {EditVerb::select_all, "Select All", control | ImGuiKey_A}};
    add_history(menu, desk);
    menu.separate();
    const Panel* panel = desk.dock().focused();
    for (const auto& [verb, text, keys] : verbs) {
        // To know whether it can paste, a panel may have to ask the desktop for its clipboard.
        if (!menu.is_open() && !Entries::is_pressed(keys)) continue;
        menu.add(text, keys, panel && panel->can(verb), [&desk, verb] {
            Panel* focused = desk.dock().focused();
            if (focused && focused->can(verb)) focused->perform(verb, desk);
        });
    }
}

void window_menu(Entries& menu, Desk& desk, Preferences& preferences) {
    Dock& dock = desk.dock();
    for (const Panel* panel : menu.is_open() ? dock.panels() : std::vector<Panel*>()) {
        const PanelTraits& traits = panel->traits();
        if (!traits.source.empty()) continue;
        if (menu_item(panel->tab().title, 0, true, !dock.layout().is_hidden(traits.id))) {
            dock.show(traits.id, true);
        }
    }
    menu.separate();
    menu.add("Next Tab", control | ImGuiKey_Tab, true, [&] { dock.cycle(1); });
    menu.add("Previous Tab", control_shift | ImGuiKey_Tab, true, [&] { dock.cycle(-1); });
    menu.add(dock.is_maximized() ? "Show All Panels" : "Maximize Panel",
             ImGuiMod_Shift | ImGuiKey_Space, true,
             [&] { dock.set_maximized(!dock.is_maximized()); });
    menu.add("Reset Layout", 0, true, [&] { dock.reset_layout(); });
    menu.separate();
    float& zoom = preferences.zoom;
    constexpr float step = 0.25F;
    menu.add("Zoom In", control | ImGuiKey_Equal, zoom + step <= Preferences::most_zoom,
             [&] { zoom += step; });
    menu.add("Zoom Out", control | ImGuiKey_Minus, zoom - step >= Preferences::least_zoom,
             [&] { zoom -= step; });
    menu.add("Actual Size", control | ImGuiKey_0, zoom != 1, [&] { zoom = 1; });
}

} // namespace

void run_menus(Desk& desk, Safeguards& safeguards, Preferences& preferences,
               const ProjectVerbs& verbs) {
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, menu_bar_padding);
    const bool is_in_bar = ImGui::BeginMenuBar();
    ImGui::PopStyleVar();
    if (is_in_bar) {
        ImGui::SetCursorPosX(10);
        icon_label(Icon::ship, {}, color::accent);
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {12, 4});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {10, 8});
        ImGui::Dummy({1, 1});
    }
    {
        Entries menu(desk, "File", is_in_bar);
        file_menu(menu, desk, safeguards, preferences, verbs);
    }
    {
        Entries menu(desk, "Edit", is_in_bar);
        edit_menu(menu, desk);
    }
    {
        Entries menu(desk, "Window", is_in_bar);
        window_menu(menu, desk, preferences);
    }
    if (is_in_bar) {
        ImGui::PopStyleVar(2);
        ImGui::EndMenuBar();
    }
}

} // namespace galley::editor

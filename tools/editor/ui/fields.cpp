#include "editor/ui/fields.h"

#include "editor/ui/gui.h"
#include "editor/ui/value_widgets.h"
#include "editor/ui/widgets.h"

#include <galley/core/text.h>

#include <imgui_internal.h>

#include <algorithm>

namespace galley::editor {
namespace {

using Kind = TypeInfo::Kind;

/// "Field of view" for `field_of_view` or `fieldOfView`.
std::string title_of(std::string_view key) {
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    std::string title;
    for (std::size_t i = 0; i < key.size(); ++i) {
        const bool starts_word = key[i] >= 'A' && key[i] <= 'Z' && i > 0 && is_small(key[i - 1]);
        const bool is_acronym = i + 1 == key.size() || !is_small(key[i + 1]);
        if (starts_word) title += ' ';
        title += starts_word && !is_acronym ? static_cast<char>(key[i] - 'A' + 'a') : key[i];
    }
    std::ranges::replace(title, '_', ' ');
    if (!title.empty()) title.front() = ImToUpper(title.front());
    return title;
}

/// The left half of a row.
struct Heading {
    std::string title;
    std::string_view doc = {};
    Icon action = Icon::none; ///< of a button at its right: `revert` or `close`
    bool is_pressed = false;  ///< that button
};

/// Draws `heading`, and moves on to the second column. `is_open` makes it fold.
void begin_row(const ValueSite& site, Heading& heading, bool* is_open) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    const float side = ImGui::GetFrameHeight();
    const float room = ImGui::GetContentRegionAvail().x - (heading.action == Icon::none ? 0 : side);
    const bool is_overridden = heading.action == Icon::revert;
    if (ImGui::InvisibleButton("heading", {std::max(room, 1.0F), side}) && is_open) {
        *is_open = !*is_open;
    }
    if (is_open != nullptr) name_widget(site.options.name, site.path);
    if (ImGui::IsItemHovered()) {
        tip(concat(heading.title, heading.doc.empty() ? "" : ": ", heading.doc));
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImVec2 corner = ImGui::GetItemRectMin() + ImVec2(4, ImGui::GetStyle().FramePadding.y);
    if (is_open) {
        draw_icon(list, *is_open ? Icon::down : Icon::right, corner - ImVec2(4, 0), icon_size,
                  color::dim);
        corner.x += icon_size - 2;
    }
    draw_text(list, corner, ImGui::GetItemRectMax().x - corner.x, heading.title,
              is_overridden ? color::accent : color::dim);
    if (heading.action != Icon::none) {
        ImGui::SameLine(0, 0);
        heading.is_pressed = icon_button(heading.action, is_overridden ? "Revert" : "Remove", false,
                                         !site.options.is_read_only);
        name_widget(site.options.name, concat(site.path, is_overridden ? "/revert" : "/remove"));
    }
    ImGui::TableNextColumn();
    ImGui::SetNextItemWidth(-FLT_MIN);
}

Touch edit_rows(const ValueSite& site, Heading& heading, DataNode& value);

Touch edit_members(const ValueSite& site, DataNode& value) {
    Touch touch;
    for (const FieldInfo& field : site.type.fields) {
        DataNode* member = value.find(field.name);
        if (!member) member = &value.set(field.name, field.default_value);
        ValueSite inner = site.part(*field.type, field.name);
        inner.key = field.name;
        inner.range = field.range;
        Heading heading = {title_of(field.name), field.doc};
        ImGui::PushID(field.name.c_str());
        touch |= edit_rows(inner, heading, *member);
        ImGui::PopID();
    }
    return touch;
}

Touch edit_items(const ValueSite& site, DataNode& value) {
    Touch touch;
    std::optional<std::size_t> removed;
    const std::span<DataNode> items = value.items();
    for (std::size_t i = 0; i < items.size(); ++i) {
        Heading heading = {.title = concat(i),
                           .action = site.type.kind == Kind::vector ? Icon::close : Icon::none};
        ImGui::PushID(static_cast<int>(i));
        touch |= edit_rows(site.part(*site.type.element, heading.title), heading, items[i]);
        ImGui::PopID();
        if (heading.is_pressed) removed = i;
    }
    if (!removed) return touch;
    std::vector<DataNode> kept(items.begin(), items.end());
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(*removed));
    value = DataNode::array(std::move(kept));
    return {.has_changed = true};
}

/// The right half of the row above a value's parts. Says whether it has changed `value`.
bool edit_summary(const ValueSite& site, DataNode& value) {
    const TypeInfo& type = site.type;
    if (type.kind == Kind::optional) {
        bool is_set = !value.is_null();
        const bool has_changed = ImGui::Checkbox("##set", &is_set);
        name_widget(site.options.name, concat(site.path, "/set"));
        if (has_changed) value = is_set ? type.element->defaults : DataNode();
        return has_changed;
    }
    if (type.kind == Kind::structure) return false;
    ImGui::AlignTextToFramePadding();
    label(counted(value.items().size(), "item"), color::dim);
    if (type.kind != Kind::vector) return false;
    ImGui::SameLine();
    const bool adds = icon_button(Icon::add, "Add an item");
    name_widget(site.options.name, concat(site.path, "/add"));
    if (adds) value.push_back(first_value(*type.element, site.range));
    return adds;
}

Touch edit_parts(const ValueSite& site, DataNode& value) {
    switch (site.type.kind) {
    case Kind::optional:
        return value.is_null() ? Touch() : edit_parts(site.part(*site.type.element, {}), value);
    case Kind::structure: return edit_members(site, value);
    default: return edit_items(site, value);
    }
}

/// One row, and below it those of the value's parts if it is open.
Touch edit_rows(const ValueSite& site, Heading& heading, DataNode& value) {
    constexpr std::size_t most_items_at_first = 8;
    const bool is_line = fits_on_a_line(site.type);
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID fold = ImGui::GetID("fold");
    const bool was_open = storage.GetBool(fold, value.items().size() <= most_items_at_first);
    bool is_open = was_open;

    begin_row(site, heading, is_line ? nullptr : &is_open);
    ImGui::BeginDisabled(site.options.is_read_only);
    Touch touch =
        is_line ? edit_line(site, value) : Touch{.has_changed = edit_summary(site, value)};
    ImGui::EndDisabled();
    if (is_line) return touch;

    is_open |= touch.has_changed;
    if (is_open != was_open || touch.has_changed) storage.SetBool(fold, is_open);
    if (!is_open) return touch;
    ImGui::Indent(12);
    touch |= edit_parts(site, value);
    ImGui::Unindent(12);
    return touch;
}

/// Has `edit` draw the field that the top of the id stack stands for, and makes phases of what the
/// user does to it over the frames.
std::optional<ValueEdit> follow_gesture(const DataNode& value, FunctionRef<Touch(DataNode&)> edit) {
    FieldGesture& gesture = Gui::current().gesture;
    const ImGuiID field = ImGui::GetID("gesture");
    const bool was_held = gesture.field == field;
    DataNode shown = was_held ? gesture.value : value;
    const Touch touch = edit(shown);
    if (!was_held && !touch.has_changed) return {};

    const bool had_begun = was_held && gesture.has_begun;
    if (!touch.is_held || touch.is_released) {
        if (was_held) gesture = {};
        if (had_begun) return ValueEdit{std::move(shown), EditPhase::end};
        return shown == value ? std::nullopt : std::optional(ValueEdit{std::move(shown)});
    }
    const bool tells = touch.has_changed && !touch.is_typed;
    gesture.field = field;
    gesture.frame = ImGui::GetFrameCount();
    gesture.value = shown;
    gesture.has_begun = had_begun || tells;
    if (!tells) return {};
    return ValueEdit{std::move(shown), had_begun ? EditPhase::change : EditPhase::begin};
}

ValueSite site_of(Ui& ui, const FieldInfo& field, const FieldOptions& options) {
    return {ui, options, *field.type, field.name, field.range, field.name};
}

void push_name(std::string_view name) {
    ImGui::PushID(static_cast<int>(ImHashData(name.data(), name.size())));
}

} // namespace

std::optional<FieldEdit> edit_fields(Ui& ui, const TypeInfo& type, const DataNode& value,
                                     const FieldOptions& options) {
    std::optional<FieldEdit> result;
    push_name(options.name);
    if (begin_properties("fields")) {
        for (const FieldInfo& field : type.fields) {
            const bool is_overridden = options.is_overridden && options.is_overridden(field);
            Heading heading = {title_of(field.name), field.doc,
                               is_overridden ? Icon::revert : Icon::none};
            const DataNode* given = value.find(field.name);
            push_name(field.name);
            std::optional<ValueEdit> edit =
                follow_gesture(given ? *given : field.default_value, [&](DataNode& shown) {
                    return edit_rows(site_of(ui, field, options), heading, shown);
                });
            ImGui::PopID();
            if (edit) result = {field.name, std::move(edit->value), edit->phase};
            if (heading.is_pressed)
                result = {field.name, field.default_value, EditPhase::whole, true};
        }
        end_properties();
    }
    ImGui::PopID();
    return result;
}

std::optional<ValueEdit> edit_value(Ui& ui, const FieldInfo& field, const DataNode& value,
                                    const FieldOptions& options) {
    if (!fits_on_a_line(*field.type)) return {};
    push_name(options.name);
    push_name(field.name);
    ImGui::BeginDisabled(options.is_read_only);
    std::optional<ValueEdit> edit = follow_gesture(
        value, [&](DataNode& shown) { return edit_line(site_of(ui, field, options), shown); });
    ImGui::EndDisabled();
    ImGui::PopID();
    ImGui::PopID();
    return edit;
}

} // namespace galley::editor

#include "editor/level/panels/component_sections.h"

#include "editor/core/inline_json.h"
#include "editor/core/workspace.h"
#include "editor/level/panels/level_actions.h"
#include "editor/level/prefab_edits.h"
#include "editor/ui/fields.h"
#include "editor/ui/widgets.h"

#include <galley/core/text.h>

namespace galley::editor {
namespace {

Entity entity_in(const DataNode& value) {
    return {static_cast<std::uint32_t>(value.as_unsigned().value_or(Entity().id))};
}

EntityChoices entity_choices(const World& world) {
    const auto find = [&world](std::string_view part) {
        constexpr std::size_t most = 500; // typing narrows them down
        std::vector<EntityItem> items = {{"None", {}}};
        for (const Entity entity : world.descendants(world.root())) {
            if (items.size() == most) break;
            if (!holds_in_any_case(world.name(entity), part) || is_folder(world, entity)) continue;
            const std::string_view above = world.name(world.parent(entity));
            items.push_back({concat(shown_name(world, entity), above.empty() ? "" : "  in ", above),
                             entity.id});
        }
        return items;
    };
    const auto name_of_value = [&world](const DataNode& value) {
        const Entity entity = entity_in(value);
        return std::string(world.contains(entity) ? shown_name(world, entity) : "");
    };
    return {name_of_value, find, [](Entity dropped) { return DataNode(dropped.id); }};
}

/// A small button at the right end of the last section's heading; `place` counts from there.
bool heading_button(ImVec2 heading_end, int place, Icon icon, std::string_view meaning) {
    ImGui::SameLine();
    const float side = ImGui::GetFrameHeight();
    ImGui::SetCursorScreenPos(
        {heading_end.x - side * static_cast<float>(place + 1), heading_end.y - side});
    return icon_button(icon, meaning);
}

/// Says whether it is unfolded, and the component still there.
bool heading(const Inspected& object, const std::string& name, std::string_view note, Icon icon) {
    const auto& [ui, level, entity, member, overrides] = object;
    const bool is_open = section(note.empty() ? name : concat(name, "  (", note, ')'), icon);
    name_widget("inspector", name);
    const ImVec2 end = ImGui::GetItemRectMax();
    const std::uint64_t revision = level.world_revision();
    if (heading_button(end, 0, Icon::close, "Remove it"))
        ui.check(remove_component(level, object.all(), name));
    name_widget("inspector/remove", name);
    if (std::ranges::count(overrides.fields, name,
                           &decltype(Overrides::fields)::value_type::first) > 0) {
        if (heading_button(end, 1, Icon::revert, "Take all its fields from the prefab"))
            ui.check(revert_component(level, object.all(), name));
        name_widget("inspector/revert", name);
    }
    return is_open && level.world_revision() == revision;
}

void apply(const Inspected& object, const TypeInfo& type, const DataNode& shown,
           const FieldEdit& edit) {
    LevelDocument& level = object.level;
    if (edit.reverts) {
        object.ui.check(revert_component(level, object.all(), type.name, edit.field));
        return;
    }
    if (edit.phase == EditPhase::begin) level.history().begin_gesture();
    // A rotation is shown as angles, each of which is in all four numbers.
    const DataNode* before = edit.field == "rotation" ? nullptr : shown.find(edit.field);
    object.ui.check(set_field(level, object.all(), type.name, edit.field, edit.value, before));
    if (edit.phase == EditPhase::end) level.history().end_gesture();
}

void draw_component(const Inspected& object, const TypeInfo& type) {
    LevelDocument& level = object.level;
    const bool is_registered = level.sources().type(type.name) == &type;
    std::string_view note = is_registered ? "" : "its module is missing";
    if (std::ranges::count(object.overrides.added, type.name) > 0) note = "added";
    if (!heading(object, type.name, note, is_registered ? Icon::none : Icon::warning)) return;

    DataNode value = to_node(type, level.world().find(object.entity, type));
    spell_paths(type, value,
                [&](std::string_view address) { return level.sources().path_from({}, address); });
    const std::string name = concat("inspector/", type.name);
    const FieldOptions options = {
        .name = name,
        .is_overridden =
            [&](const FieldInfo& field) { return object.overrides.has(type.name, field.name); },
        .entities = entity_choices(level.world()),
        .is_read_only = !is_registered};
    if (const auto edit = edit_fields(object.ui, type, value, options))
        apply(object, type, value, *edit);
}

void draw_unknown(const Inspected& object, const DataNode& component) {
    const std::string_view key = type_key_of(component);
    const std::string name(component.find(key)->as_string().value_or(""));
    if (!heading(object, name, "unknown", Icon::warning)) return;
    wrapped_label("No module declares this type. It is saved as it is.", color::dim);
    if (!begin_properties("fields")) return;
    for (const auto& [field, value, position] : component.members()) {
        if (field != key)
            fact(field, value.as_string() ? std::string(*value.as_string()) : inline_json(value));
    }
    end_properties();
}

void draw_removed(const Inspected& object, const std::string& name) {
    if (button(concat(name, "  (removed)"),
               {.icon = Icon::revert, .width = ImGui::GetContentRegionAvail().x}))
        object.ui.check(revert_component(object.level, object.all(), name));
    name_widget("inspector/restore", name);
    tip("The prefab has this component. Click to take it again.");
}

} // namespace

std::vector<Entity> Inspected::all() const {
    return level.selection().is_empty() ? std::vector{entity} : selected_in(level);
}

void draw_components(const Inspected& object) {
    const World& world = object.level.world();
    std::vector<const TypeInfo*> types = world.components(object.entity);
    std::erase(types, &type_of<Authoring>());
    std::ranges::stable_partition(types, [](auto* type) { return type == &type_of<Transform>(); });
    for (const TypeInfo* type : types) {
        ImGui::PushID(type);
        draw_component(object, *type);
        ImGui::PopID();
    }
    int number = 0;
    const Authoring facts = authoring_of(world, object.entity); // removing one changes the world's
    for (const DataNode& component : facts.unknown_components) {
        ImGui::PushID(number++);
        draw_unknown(object, component);
        ImGui::PopID();
    }
    for (const std::string& name : object.overrides.removed) draw_removed(object, name);
}

} // namespace galley::editor

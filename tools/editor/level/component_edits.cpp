#include "editor/level/component_edits.h"

#include "editor/level/instances.h"

#include <galley/core/text.h>
#include <galley/data/xml_writer.h>
#include <galley/scene/components.h>
#include <galley_internal/data/read_options.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <cmath>

namespace galley::editor {
namespace {

Result<const TypeInfo*> component_type(LevelDocument& level, std::string_view name) {
    const TypeInfo* type = level.sources().type(name);
    if (type && type->kind == TypeInfo::Kind::structure) return type;
    return Error{ErrorCode::not_found, concat("unknown component '", name, '\'',
                                              type_suggestion(name, level.sources().type_names()))};
}

Result<void> check_takes_components(const LevelDocument& level, Entity entity) {
    const World& world = level.world();
    if (!world.contains(entity)) return Error{ErrorCode::not_found, "there is no such object"};
    if (entity == world.root() && level.kind() == SceneKind::prefab)
        return Error{ErrorCode::invalid, "only a level has settings"};
    if (!is_folder(world, entity)) return {};
    return Error{ErrorCode::invalid,
                 concat('\'', world.name(entity), "' is a folder, which has no components")};
}

bool is_writable(const DataNode& node) {
    if (const auto text = node.as_string())
        return static_cast<bool>(XmlWriter().open("a").attribute("b", *text).close().finish());
    return std::ranges::all_of(node.items(), is_writable) &&
           std::ranges::all_of(node.members(), is_writable, &DataNode::Member::value);
}

/// Gives `next` the items of `now` wherever `value` has what `before` had.
void keep_other_items(DataNode& next, const DataNode& now, const DataNode& value,
                      const DataNode& before) {
    for (std::size_t i = 0; i < std::min(now.items().size(), before.items().size()); ++i) {
        if (value.items()[i] == before.items()[i]) next.items()[i] = now.items()[i];
    }
}

/// What cannot be saved is refused now, while the user knows what they have typed.
Result<void> check_can_be_saved(const World& world, AnyValue& component, const DataNode& changed) {
    bool names_a_folder = false;
    for_each_reference(component,
                       [&](Entity& target) { names_a_folder |= is_folder(world, target); });
    if (names_a_folder)
        return Error{ErrorCode::invalid, "nothing may refer to a folder, which no game will have"};
    if (is_writable(changed)) return {};
    return Error{ErrorCode::invalid, "a document cannot hold control characters"};
}

} // namespace

Result<void> add_component(LevelDocument& level, Entities entities, std::string_view component) {
    GALLEY_LET(const TypeInfo* type, component_type(level, component));
    const World& world = level.world();
    return level.edit(concat("Add ", type->name), [&](Edit& edit) -> Result<void> {
        for (const Entity entity : entities) {
            GALLEY_TRY(check_takes_components(level, entity));
            if (world.find(entity, *type)) continue;
            const std::optional<InstanceMember> member = member_of(world, entity);
            std::optional<AnyValue> value = member ? member->inherited(type->name) : std::nullopt;
            edit.set(entity, value ? *std::move(value) : AnyValue(*type));
        }
        return {};
    });
}

Result<void> remove_component(LevelDocument& level, Entities entities, std::string_view component) {
    const World& world = level.world();
    const auto is_it = [&](const DataNode& unknown) {
        return unknown.find(type_key_of(unknown))->as_string() == component;
    };
    return level.edit(concat("Remove ", component), [&](Edit& edit) -> Result<void> {
        for (const Entity entity : entities) {
            const TypeInfo* type = component_named(world, entity, component);
            if (type && type != &type_of<Authoring>()) edit.remove(entity, *type);

            Authoring facts = authoring_of(world, entity);
            DataNode* stated = facts.overridden.find("components");
            bool has_changed = std::erase_if(facts.unknown_components, is_it) != 0;
            has_changed |= facts.partly_known.remove(component).has_value();
            has_changed |= stated && stated->remove(component);
            if (has_changed) edit.set(entity, facts);
        }
        return {};
    });
}

Result<void> set_field(LevelDocument& level, Entities entities, std::string_view component,
                       std::string_view field, const DataNode& value, const DataNode* before) {
    GALLEY_LET(const TypeInfo* type, component_type(level, component));
    const World& world = level.world();
    if (!type->field(field))
        return Error{ErrorCode::not_found, concat(type->name, " has no field '", field, '\'')};
    DataNode change = DataNode::object({{std::string(field), value}});
    if (type->version != 1) change.set(std::string(version_key), type->version);
    const auto to_address = [&](std::string_view path) { return level.sources().address_of(path); };

    return level.edit(concat("Change ", type->name, '.', field), [&](Edit& edit) -> Result<void> {
        for (const Entity entity : entities) {
            const void* held = world.find(entity, *type);
            if (!held) continue;
            const DataNode now = to_node(*type, held);
            GALLEY_LET(DataNode next, complete(*type, change, {.path = type->name, .base = &now}));
            const FieldInfo& info = *type->field(field);
            if (before && info.type->kind == TypeInfo::Kind::array)
                keep_other_items(*next.find(info.name), *now.find(info.name), value, *before);
            spell_paths(*type, next, to_address);
            if (next == now) continue;
            AnyValue changed(*type, held);
            assign(*type, next, changed.get());
            GALLEY_TRY(check_can_be_saved(world, changed, value));
            edit.set(entity, std::move(changed));
        }
        return {};
    });
}

Result<void> set_transforms(LevelDocument& level, std::string_view verb,
                            std::span<const PlacedEntity> placed) {
    const World& world = level.world();
    std::vector<Entity> entities;
    bool has_news = false;
    for (const auto& [entity, local] : placed) {
        GALLEY_TRY(check_takes_components(level, entity));
        const auto is_finite = [](const auto& numbers) {
            return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
        };
        if (!is_finite(local.translation) || !is_finite(local.rotation) || !is_finite(local.scale))
            return Error{ErrorCode::invalid, "that is too far or too large"};
        const auto* now = world.find<Transform>(entity);
        has_news |= local != (now ? *now : Transform());
        entities.push_back(entity);
    }
    if (!has_news) return {};
    return level.edit(caption(verb, world, entities), [&](Edit& edit) -> Result<void> {
        for (const auto& [entity, local] : placed) edit.set(entity, local);
        return {};
    });
}

} // namespace galley::editor

#include "editor/level/edit.h"

#include <galley/core/text.h>
#include <galley_internal/scene/editing.h>

#include <algorithm>
#include <ranges>

namespace galley::editor {
namespace {

void give_label(World& world, Entity entity, const EntityLabel& label) {
    world.set_name(entity, label.name);
    world.set_active(entity, label.active);
    while (!world.tags(entity).empty())
        world.remove_tag(entity, std::string(world.tags(entity).back()));
    for (const std::string& tag : label.tags) world.add_tag(entity, tag);
}

void give_component(World& world, Entity entity, const AnyValue& value) {
    const TypeInfo& type = value.type();
    void* component = world.add(entity, type);
    type.lifetime.destroy(type, component);
    type.lifetime.copy(type, component, value.get());
}

} // namespace

Slot slot_of(const World& world, Entity entity) {
    return {world.parent(entity), world.next_sibling(entity)};
}

EntityLabel label_of(const World& world, Entity entity) {
    const std::span<const std::string> tags = world.tags(entity);
    return {std::string(world.name(entity)), world.is_active(entity), {tags.begin(), tags.end()}};
}

std::vector<EntityCopy> copy_tree(const World& world, Entity top) {
    std::vector<EntityCopy> copies;
    const auto add = [&](Entity entity) {
        copies.push_back({entity, world.parent(entity), label_of(world, entity), {}});
        for (const TypeInfo* type : world.components(entity))
            copies.back().components.emplace_back(*type, world.find(entity, *type));
    };
    add(top);
    for (const Entity entity : world.descendants(top)) add(entity);
    return copies;
}

const TypeInfo* component_named(const World& world, Entity entity, std::string_view name) {
    const std::vector<const TypeInfo*> types = world.components(entity);
    const auto found = std::ranges::find(types, name, &TypeInfo::name);
    return found == types.end() ? nullptr : *found;
}

Result<Entity> Edit::create(Slot slot, Entity former) {
    if (!world_->contains(slot.parent) ||
        (slot.before && world_->parent(slot.before) != slot.parent))
        return Error{ErrorCode::not_found, "that place is no longer in the level"};
    Entity entity = former;
    if (!bring_back(*world_, former, slot.parent)) entity = world_->create({}, slot.parent);
    if (!entity)
        return Error{ErrorCode::limit, concat("a world holds at most ", max_entities, " entities")};
    steps_.emplace_back(Presence{entity});
    GALLEY_TRY(world_->set_parent(entity, slot.parent, slot.before));
    return entity;
}

void Edit::destroy(Entity entity) {
    take(Presence{entity});
}

Result<void> Edit::move(Entity entity, Slot slot) {
    const Slot now = slot_of(*world_, entity);
    GALLEY_TRY(world_->set_parent(entity, slot.parent, slot.before));
    if (slot_of(*world_, entity) != now) steps_.emplace_back(Move{entity, now});
    return {};
}

void Edit::set_label(Entity entity, EntityLabel label) {
    if (label != label_of(*world_, entity)) take(Relabel{entity, std::move(label)});
}

void Edit::set(Entity entity, AnyValue component) {
    take(Change{entity, &component.type(), std::move(component)});
}

void Edit::remove(Entity entity, const TypeInfo& type) {
    if (world_->find(entity, type)) take(Change{entity, &type, {}});
}

void Edit::undo() {
    for (Step& step : std::views::reverse(steps_))
        std::visit([this](auto& kind) { toggle(kind); }, step);
}

void Edit::redo() {
    for (Step& step : steps_) std::visit([this](auto& kind) { toggle(kind); }, step);
}

bool Edit::changes_hierarchy() const {
    return !std::ranges::all_of(steps_, [](auto& step) { return std::get_if<Change>(&step); });
}

void Edit::append(Edit later) {
    std::ranges::move(later.steps_, std::back_inserter(steps_));
}

bool Edit::covers(const Edit& later) const {
    return std::ranges::equal(steps_, later.steps_, [](const Step& one, const Step& other) {
        const auto *first = std::get_if<Change>(&one), *second = std::get_if<Change>(&other);
        return first && second && first->entity == second->entity && first->type == second->type;
    });
}

std::vector<Entity> Edit::touched() const {
    std::vector<Entity> entities;
    for (const Step& step : steps_) {
        if (const auto* change = std::get_if<Change>(&step)) entities.push_back(change->entity);
        const auto* presence = std::get_if<Presence>(&step);
        if (!presence) continue;
        entities.push_back(presence->top);
        std::ranges::copy(world_->descendants(presence->top), std::back_inserter(entities));
    }
    return entities;
}

void Edit::take(Step step) {
    std::visit([this](auto& kind) { toggle(kind); }, steps_.emplace_back(std::move(step)));
}

void Edit::toggle(Presence& step) {
    if (step.absent.empty()) {
        step.slot = slot_of(*world_, step.top);
        step.absent = copy_tree(*world_, step.top);
        return set_aside(*world_, step.top);
    }
    for (const EntityCopy& copy : std::exchange(step.absent, {})) {
        const Slot slot = copy.entity == step.top ? step.slot : Slot{copy.parent};
        [[maybe_unused]] const bool is_back =
            bring_back(*world_, copy.entity, slot.parent, slot.before);
        assert(is_back);
        give_label(*world_, copy.entity, copy.label);
        for (const AnyValue& value : copy.components) give_component(*world_, copy.entity, value);
    }
}

void Edit::toggle(Move& step) {
    const Slot slot = std::exchange(step.other, slot_of(*world_, step.entity));
    [[maybe_unused]] const Result<void> moved =
        world_->set_parent(step.entity, slot.parent, slot.before);
    assert(moved);
}

void Edit::toggle(Relabel& step) {
    give_label(*world_, step.entity, std::exchange(step.other, label_of(*world_, step.entity)));
}

void Edit::toggle(Change& step) {
    // A type that is not registered has a descriptor from each prefab that brought it.
    const TypeInfo* held = world_->find(step.entity, *step.type)
                               ? step.type
                               : component_named(*world_, step.entity, step.type->name);
    std::optional<AnyValue> now;
    if (held) now.emplace(*held, world_->find(step.entity, *held));
    if (step.other) {
        give_component(*world_, step.entity, *step.other);
    } else if (held) {
        world_->remove(step.entity, *held);
    }
    step.other = std::move(now);
}

} // namespace galley::editor

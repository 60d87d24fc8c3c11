#include <galley_internal/scene/editing.h>

#include "scene/text_prefab.h"
#include "scene/world_state.h"

namespace galley {

using detail::InstanceLink;
using detail::WorldState;

void set_aside(World& world, Entity entity) {
    if (entity == world.root() || !world.contains(entity)) return;
    WorldState& state = WorldState::of(world);
    for (Entity at = entity; world.contains(entity);) {
        while (const Entity child = world.first_child(at)) at = child;
        const Entity leaf = std::exchange(at, world.parent(at));
        state.pools.remove(leaf);
        state.tags.remove(leaf);
        state.hierarchy.set_aside(leaf);
    }
}

bool is_set_aside(const World& world, Entity entity) {
    return WorldState::of(world).hierarchy.is_set_aside(entity);
}

bool bring_back(World& world, Entity entity, Entity parent, Entity before) {
    if (!parent) parent = world.root();
    if (!is_set_aside(world, entity) || !world.contains(parent)) return false;
    if (before && world.parent(before) != parent) return false;
    WorldState::of(world).hierarchy.bring_back(entity, parent, before);
    return true;
}

Result<PrefabLink> PrefabLink::to(const PrefabView& view, SceneSources& sources) {
    GALLEY_LET(auto original, text::UsedPrefab(view.name(), view, sources).original());
    return PrefabLink(std::make_shared<InstanceLink>(InstanceLink{std::move(original), {}}));
}

PrefabLink PrefabLink::with(std::vector<Entity> members) const {
    assert(members.size() == originals().size());
    return PrefabLink(
        std::make_shared<InstanceLink>(InstanceLink{link_->original, std::move(members)}));
}

const World& PrefabLink::prefab() const {
    return link_->original->world;
}

std::span<const Entity> PrefabLink::originals() const {
    return link_->original->entities;
}

std::span<const std::string> PrefabLink::keys() const {
    return link_->original->keys;
}

std::span<const Entity> PrefabLink::members() const {
    return link_->members;
}

std::size_t PrefabLink::index_of(Entity original) const {
    return link_->original->places[World::index_of(original)];
}

} // namespace galley

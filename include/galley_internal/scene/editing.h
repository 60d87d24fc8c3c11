// What an editor needs of a world and a game does not: entities that come back with the handles
// that they had, and the tie between an instance and its prefab.
#pragma once

#include <galley_internal/scene/authoring.h>
#include <galley_internal/scene/scene_tree.h>

namespace galley {

/// As `World::destroy`, but the handles are kept for `bring_back`, and so still count towards
/// `max_entities`. Until then they are stale. The root cannot be set aside.
void set_aside(World& world, Entity entity);

/// Whether `bring_back` would take `entity`.
[[nodiscard]] bool is_set_aside(const World& world, Entity entity);

/// As `World::create`, with a handle that was set aside, so that all references to it hold again.
/// It goes in front of `before`, or else to the end. It is false, and nothing is done, unless
/// `entity` was set aside and `before` is none or a child of `parent`.
[[nodiscard]] bool bring_back(World& world, Entity entity, Entity parent, Entity before = {});

/// What `Authoring::link` holds: a prefab as it was, and what its entities have become.
class PrefabLink {
public:
    using Shared = std::shared_ptr<const detail::InstanceLink>;

    /// `link` is not null.
    explicit PrefabLink(Shared link) : link_(std::move(link)) {}

    /// A link with no members yet. It asks `sources` only for types, and copies all of `view`.
    [[nodiscard]] static Result<PrefabLink> to(const PrefabView& view, SceneSources& sources);

    /// One to the same prefab, with a member for each of `originals`.
    [[nodiscard]] PrefabLink with(std::vector<Entity> members) const;

    /// Holds the prefab alone. Links that come from each other by `with` share it.
    [[nodiscard]] const World& prefab() const;

    /// The entities of that world in hierarchy order, and the keys by which overrides name them.
    [[nodiscard]] std::span<const Entity> originals() const;
    [[nodiscard]] std::span<const std::string> keys() const;

    /// What each became; the top is first. One that is stale is deleted by an override.
    [[nodiscard]] std::span<const Entity> members() const;

    /// The place of one of `originals` in all three lists.
    [[nodiscard]] std::size_t index_of(Entity original) const;

    [[nodiscard]] const Shared& shared() const { return link_; }

private:
    Shared link_;
};

} // namespace galley

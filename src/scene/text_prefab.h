// A cooked prefab, as the instances of one document use it.
#pragma once

#include <galley_internal/scene/authoring.h>
#include <galley_internal/scene/scene_tree.h>

#include <map>

namespace galley {

namespace text {

/// A prefab as it was when its instances were made. Saving compares them with this and not with the
/// prefab of the day, so that a change to the prefab does not turn into overrides.
struct PrefabOriginal {
    World world;
    std::vector<Entity> entities;
    std::vector<std::string> keys;
    std::vector<std::size_t> places; ///< in `entities`, by `World::index_of`
};

class UsedPrefab {
public:
    /// `name` is how the document calls it.
    UsedPrefab(std::string_view name, PrefabView view, SceneSources& sources);

    [[nodiscard]] const PrefabView& view() const { return view_; }

    /// Its entities, made anew under `parent`.
    [[nodiscard]] Result<std::vector<Entity>> instantiate(World& world, Entity parent) const;

    /// The index of the entity with `key`, which is written at `place`.
    [[nodiscard]] Result<std::size_t> find(std::string_view key, Position place);

    /// Made on first use, and shared by all instances.
    [[nodiscard]] Result<std::shared_ptr<const PrefabOriginal>> original();

private:
    /// Where an entity's own key holds: in the instance with this index, or in the prefab itself.
    using Scope = std::optional<std::size_t>;

    [[nodiscard]] std::string_view own_key(std::size_t index) const;
    void index_keys();

    std::string_view name_;
    PrefabView view_;
    TypeRegistry types_;
    std::vector<Scope> scopes_;
    std::map<std::pair<Scope, std::string_view>, std::size_t> index_by_key_;
    std::shared_ptr<const PrefabOriginal> original_;
};

} // namespace text

struct detail::InstanceLink {
    std::shared_ptr<const text::PrefabOriginal> original;
    std::vector<Entity> members; ///< what each of its entities became; the top is first

    /// What `twin`, an entity of the original, became. It may have been destroyed since.
    [[nodiscard]] Entity member_for(Entity twin) const {
        return members[original->places[World::index_of(twin)]];
    }

    /// Whether overrides can say all that was done to the instance at `top`. They cannot move or
    /// reorder what comes from the prefab, nor put anything in front of it.
    [[nodiscard]] bool is_expressible(const World& world, Entity top) const;
};

} // namespace galley

// A tree of objects with components. The components of one type lie side by side, whether a C++
// struct or a run-time descriptor stands behind it, so both kinds are equally fast.
//
//     World world;
//     const Entity buoy = world.create("buoy");
//     world.add<Transform>(buoy).translation = {0, 0.5F, 0};
//     world.each<Transform, const RigidBody>([](Entity, Transform& at, const RigidBody& body) {});
#pragma once

#include <galley/data/type.h>

#include <iterator>
#include <memory>
#include <utility>

namespace galley {

namespace detail {
struct WorldState;
[[noreturn]] void stop_at_stale_entity(const TypeInfo& added);
} // namespace detail

class EntityRange;

/// The most entities that a world holds at once.
inline constexpr std::size_t max_entities = 16'000'000;

/// The most types of component that one `each` may ask for.
inline constexpr std::size_t max_joined_types = 8;

/// Entities whose components lie side by side, in the same order, for each type that was asked for.
struct ComponentRun {
    std::span<const Entity> entities;
    std::array<void*, max_joined_types> first = {}; ///< the components of `entities[0]`
};

/// A world as it once was. Copies share it. The types of its components must outlive it.
class Snapshot {
private:
    friend class World;

    explicit Snapshot(std::shared_ptr<const detail::WorldState> state) : state_(std::move(state)) {}

    std::shared_ptr<const detail::WorldState> state_;
};

/// Entities in an ordered hierarchy, each with a name, tags, an active flag and components.
///
/// A handle is stale once its entity is destroyed, and is not given out again before a million more
/// have been. Asking about a stale handle or none gives nothing, and changing it does nothing.
/// Only `add<T>`, which has no component to give then, ends the program.
///
/// Looking things up and iterating change nothing, `const` or not, so any number of threads may do
/// that at once, and write to different components. All else needs the world for itself.
class World {
public:
    World();

    /// `other` may then only be destroyed, assigned to or restored.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// The parent of the top-level entities, whose components are the level's settings. It has no
    /// name or tags and is always active. `size` and `each` leave it out, and a field that refers
    /// to it is saved as none.
    [[nodiscard]] Entity root() const { return {0}; }

    /// A new last child of `parent`, where none means the root. Gives none if `parent` is stale or
    /// the world has `max_entities`.
    Entity create(std::string_view name = {}, Entity parent = {});

    /// Destroys `entity` with its descendants. Destroying the root empties the world.
    void destroy(Entity entity);

    /// Whether `entity` is the root, or was created and not yet destroyed.
    [[nodiscard]] bool contains(Entity entity) const;

    /// The number of entities.
    [[nodiscard]] std::size_t size() const;

    /// A number below `index_limit()` that no other living entity has, for tables of your own.
    [[nodiscard]] static constexpr std::size_t index_of(Entity entity) {
        return entity.id & 0xFFFFFF;
    }
    [[nodiscard]] std::size_t index_limit() const;

    /// The neighbours of `entity`, or none. The parent of a top-level entity is `root()`.
    [[nodiscard]] Entity parent(Entity entity) const;
    [[nodiscard]] Entity first_child(Entity entity) const;
    [[nodiscard]] Entity last_child(Entity entity) const;
    [[nodiscard]] Entity next_sibling(Entity entity) const;
    [[nodiscard]] Entity previous_sibling(Entity entity) const;

    /// The children of `entity`, in order. The one being visited may not be moved or destroyed.
    [[nodiscard]] EntityRange children(Entity entity) const;

    /// All below `entity` in hierarchy order: each before its children, and those before its next
    /// sibling. The one being visited may not be moved or destroyed.
    [[nodiscard]] EntityRange descendants(Entity entity) const;

    /// What follows all the descendants of `entity` in hierarchy order, or none if that is not
    /// below `top`, which must be `entity` or above it.
    [[nodiscard]] Entity after_subtree(Entity entity, Entity top) const;

    /// Whether `entity` is `top` or below it.
    [[nodiscard]] bool is_within(Entity entity, Entity top) const;

    /// Moves `entity` under `parent` (none means the root), in front of its child `before` or else
    /// to the end. Refuses a cycle, stale handles, and a `before` that is no child of `parent`.
    [[nodiscard]] Result<void> set_parent(Entity entity, Entity parent, Entity before = {});

    /// Need not be unique. Valid until an entity is next created or renamed.
    [[nodiscard]] std::string_view name(Entity entity) const;
    void set_name(Entity entity, std::string_view name);

    /// The entity's own flag, which starts as true.
    [[nodiscard]] bool is_active(Entity entity) const;
    void set_active(Entity entity, bool active);

    /// Whether `entity` and all above it are active.
    [[nodiscard]] bool is_active_in_hierarchy(Entity entity) const;

    /// Sorted by their bytes, each once. Valid until the entity's tags change.
    [[nodiscard]] std::span<const std::string> tags(Entity entity) const;
    [[nodiscard]] bool has_tag(Entity entity, std::string_view tag) const;
    void add_tag(Entity entity, std::string_view tag);
    void remove_tag(Entity entity, std::string_view tag);

    /// The first in hierarchy order that is called `name` and lies below `top` (none means the
    /// root), or none. It searches, so keep the answer.
    [[nodiscard]] Entity find_named(std::string_view name, Entity top = {}) const;

    /// All that have `tag` and lie below `top` (none means the root), in hierarchy order.
    [[nodiscard]] std::vector<Entity> find_tagged(std::string_view tag, Entity top = {}) const;

    /// The component of `type` that `entity` has, or a new one with the defaults; null if `entity`
    /// is stale. It stays where it is until a component of that type is next added or removed.
    ///
    /// `type` must be a struct with a name, and outlive the world. A world has one type of each
    /// name, so the components of a namesake are converted to `type`, as old records are.
    void* add(Entity entity, const TypeInfo& type);

    /// The component of `type` that `entity` has, or null.
    [[nodiscard]] void* find(Entity entity, const TypeInfo& type);
    [[nodiscard]] const void* find(Entity entity, const TypeInfo& type) const;

    /// Whether there was such a component.
    bool remove(Entity entity, const TypeInfo& type);

    /// The types of the components of `entity`, sorted by name.
    [[nodiscard]] std::vector<const TypeInfo*> components(Entity entity) const;

    /// The types of all components and settings in the world, sorted by name.
    [[nodiscard]] std::vector<const TypeInfo*> component_types() const;

    /// How many entities have a component of `type`.
    [[nodiscard]] std::size_t count(const TypeInfo& type) const;

    /// Visits the entities that have all of `types`, of which there are 1 to `max_joined_types`,
    /// active or not. The order depends only on what was done to the world. Meanwhile no component
    /// of these types may be added or removed.
    void each_run(std::span<const TypeInfo* const> types,
                  FunctionRef<void(const ComponentRun&)> visit) const;

    /// As `each_run`, with one call for each entity.
    void each(const TypeInfo& type, FunctionRef<void(Entity, void*)> visit);
    void each(const TypeInfo& type, FunctionRef<void(Entity, const void*)> visit) const;

    /// `add` for a described struct. A stale `entity` ends the program.
    template <class T>
    T& add(Entity entity) {
        void* component = add(entity, type_of<T>());
        if (!component) detail::stop_at_stale_entity(type_of<T>());
        return *static_cast<T*>(component);
    }

    /// Adds the component or overwrites it.
    template <class T>
    T& add(Entity entity, T value) {
        return add<T>(entity) = std::move(value);
    }

    /// `find` for a described struct.
    template <class T>
    [[nodiscard]] T* find(Entity entity) {
        return static_cast<T*>(find(entity, type_of<T>()));
    }
    template <class T>
    [[nodiscard]] const T* find(Entity entity) const {
        return static_cast<const T*>(find(entity, type_of<T>()));
    }

    /// `remove` for a described struct.
    template <class T>
    bool remove(Entity entity) {
        return remove(entity, type_of<T>());
    }

    /// Calls `visit(entity, Components&...)` under the rules of `each_run`. A type may be `const`.
    template <class... Components, class Visit>
    void each(Visit&& visit) {
        join<Components...>(visit, std::index_sequence_for<Components...>());
    }
    template <class... Components, class Visit>
    void each(Visit&& visit) const {
        join<const Components...>(visit, std::index_sequence_for<Components...>());
    }

    /// A copy of everything, members that are not described included.
    [[nodiscard]] Snapshot snapshot() const;

    /// Makes this the world of `snapshot`: the same handles are valid, the same come next, and
    /// `each` has the same order. So forget the handles that were given out since.
    void restore(const Snapshot& snapshot);

    /// Covers the hierarchy and its order, names, tags, active flags, settings, and the described
    /// fields of all components but "Authoring". A reference to an entity counts as that one's
    /// place in the hierarchy, or as none if it is stale. Neither handles, nor the order in which
    /// things were made, nor whether a type is declared in C++ make a difference.
    [[nodiscard]] Digest hash() const;

private:
    friend struct detail::WorldState;

    template <class... Components, class Visit, std::size_t... Index>
    void join(Visit& visit, std::index_sequence<Index...> /*indices*/) const {
        static_assert(sizeof...(Components) >= 1 && sizeof...(Components) <= max_joined_types);
        const TypeInfo* const types[] = {&type_of<std::remove_const_t<Components>>()...};
        each_run(types, [&visit](const ComponentRun& run) {
            for (std::size_t i = 0; i < run.entities.size(); ++i) {
                visit(run.entities[i], static_cast<Components*>(run.first[Index])[i]...);
            }
        });
    }

    std::unique_ptr<detail::WorldState> state_;
};

/// What `World::children` and `World::descendants` give: a range that is its own iterator.
class EntityRange {
public:
    using value_type = Entity;
    using difference_type = std::ptrdiff_t;

    /// An empty range.
    EntityRange() = default;

    [[nodiscard]] EntityRange begin() const { return *this; }
    [[nodiscard]] EntityRange end() const { return {}; }
    [[nodiscard]] bool empty() const { return !at_; }

    Entity operator*() const { return at_; }
    EntityRange& operator++();
    EntityRange operator++(int) { return std::exchange(*this, ++EntityRange(*this)); }
    bool operator==(const EntityRange& other) const { return at_ == other.at_; }

private:
    friend class World;

    EntityRange(const World& world, Entity at, Entity top) : world_(&world), at_(at), top_(top) {}

    const World* world_ = nullptr;
    Entity at_;
    Entity top_; ///< of a range of descendants
};

} // namespace galley

/// So that the standard library's algorithms and containers take it.
template <>
struct std::iterator_traits<galley::EntityRange> {
    using iterator_category = std::forward_iterator_tag;
    using value_type = galley::Entity;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = galley::Entity;
};

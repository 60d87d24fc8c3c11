// A game's systems, for the programs of Galley's that play a level in a world of their own.
#pragma once

#include <galley/data/type.h>
#include <galley/extension/abi.h>

namespace galley::extension {

/// The world that a system runs on. Only an exclusive system may add or remove anything.
class World {
public:
    explicit World(GalleyWorld& table) : table_(&table) {}

    /// Calls `visit(entity, Components&...)` for each entity that has all of 1 to 8 types. A type
    /// may be `const`. Plain components are used in place; others are copied there and back.
    template <class... Components, class Visit>
    void each(Visit&& visit) {
        const Joined types[] = {
            {&type_of<std::remove_const_t<Components>>(), !std::is_const_v<Components>}...};
        join(types, [&visit](Entity entity, void* const* components) {
            [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
                visit(entity, *static_cast<Components*>(components[Index])...);
            }(std::index_sequence_for<Components...>());
        });
    }

    /// A copy of the component, if `entity` has one.
    template <class T>
    [[nodiscard]] std::optional<T> get(Entity entity) {
        T value = T();
        return get(entity, type_of<T>(), &value) ? std::optional(std::move(value)) : std::nullopt;
    }

    /// Overwrites or adds the component. These three are false if they were refused.
    template <class T>
    bool set(Entity entity, const T& value) {
        return set(entity, type_of<T>(), &value);
    }
    template <class T>
    bool remove(Entity entity) {
        return remove(entity, type_of<T>());
    }
    bool destroy(Entity entity);

    /// A new last child of `parent`, which may be none; or none if that is refused.
    Entity create(std::string_view name = {}, Entity parent = {});

    /// None for a top-level entity.
    [[nodiscard]] Entity parent(Entity entity);

    /// Valid until an entity is next created.
    [[nodiscard]] std::string_view name(Entity entity);

private:
    struct Joined {
        const TypeInfo* type;
        bool is_written;
    };
    using Visitor = FunctionRef<void(Entity, void* const*)>;

    void join(std::span<const Joined> types, Visitor visit);
    bool join_in_place(std::span<const Joined> types, Visitor visit);
    void join_copies(std::span<const Joined> types, Visitor visit);
    bool get(Entity entity, const TypeInfo& type, void* value);
    bool set(Entity entity, const TypeInfo& type, const void* value);
    bool remove(Entity entity, const TypeInfo& type);

    GalleyWorld* table_;
};

/// One step of a frame. The members mean what those of `galley::System` do.
struct System {
    std::string name;
    void (*run)(World& world, float seconds) = nullptr;
    std::vector<const TypeInfo*> reads = {};
    std::vector<const TypeInfo*> writes = {};
    std::vector<std::string> after = {};
    std::vector<std::string> before = {};
    bool exclusive = false;
};

} // namespace galley::extension

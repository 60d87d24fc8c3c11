// EnTT's registry and its storages need a C++ type for each component, so only its sparse set is
// used: it says in which row an entity's value lies.
#pragma once

#include "scene/value_array.h"

#include <map>
#include <memory>
#include <unordered_map>

namespace galley {

/// The components of one type, in rows without gaps.
class ComponentPool {
public:
    static constexpr std::size_t no_row = SIZE_MAX;

    explicit ComponentPool(const TypeInfo& type);
    ComponentPool(const ComponentPool& other);
    ComponentPool& operator=(const ComponentPool&) = delete;
    ~ComponentPool();

    [[nodiscard]] const TypeInfo& type() const { return values_.type(); }
    [[nodiscard]] std::size_t size() const { return values_.size(); }

    /// The owner of each row, and its value.
    [[nodiscard]] std::span<const Entity> owners() const;
    [[nodiscard]] void* value(std::size_t row) const { return values_[row]; }

    /// `no_row`, and null, if `entity` has no component here.
    [[nodiscard]] std::size_t row_of(Entity entity) const;
    [[nodiscard]] void* find(Entity entity) const;

    /// Sets each of `found` to what `find` gives for that one of `entities`.
    void find_all(std::span<const Entity> entities, void** found) const;

    /// The component of `entity`, which must be alive; a new one if it had none.
    void* add(Entity entity);

    /// Gives each of `values` to `entities[owners[i]]`, which has no component here yet.
    void append(std::span<const Entity> entities, std::span<const std::uint32_t> owners,
                ValueArray values);

    /// Whether there was a component to remove.
    bool remove(Entity entity);

    /// Turns each value into one of `type`, as if it had been saved and loaded.
    void convert(const TypeInfo& type);

private:
    struct Rows;

    std::unique_ptr<Rows> rows_;
    ValueArray values_;
};

/// A pool for each name of a type. A pool stays where it is.
class ComponentPools {
public:
    using ByName = std::map<std::string, ComponentPool, std::less<>>;

    ComponentPools() = default;
    ComponentPools(const ComponentPools& other);
    ComponentPools& operator=(const ComponentPools&) = delete;

    [[nodiscard]] const ByName& by_name() const { return by_name_; }

    /// The pool of that very descriptor, or null.
    [[nodiscard]] ComponentPool* find(const TypeInfo& type) const {
        const auto place = by_type_.find(&type);
        return place == by_type_.end() ? nullptr : place->second;
    }

    /// The pool of `type`, made or converted from a namesake's if there was none.
    ComponentPool& assure(const TypeInfo& type);

    /// Removes all components of `entity`.
    void remove(Entity entity);

private:
    ByName by_name_;
    std::unordered_map<const TypeInfo*, ComponentPool*> by_type_;
};

} // namespace galley

#include "scene/component_pool.h"

#include <galley/data/record.h>

#include <entt/entity/sparse_set.hpp>

#include <algorithm>

/// Teaches EnTT our handles: its own have 20 bits of index, too few for a large level.
template <>
struct entt::entt_traits<galley::Entity> {
    using value_type = galley::Entity;
    using entity_type = std::uint32_t;
    using version_type = std::uint8_t;

    static constexpr entity_type entity_mask = 0xFFFFFF;
    static constexpr entity_type version_mask = 0xFF;
    static constexpr std::size_t page_size = 4096;

    static constexpr entity_type to_integral(value_type entity) { return entity.id; }
    static constexpr entity_type to_entity(value_type entity) { return entity.id & entity_mask; }
    static constexpr version_type to_version(value_type entity) {
        return static_cast<version_type>(entity.id >> 24);
    }
    static constexpr value_type combine(entity_type index, entity_type versioned) {
        return {(index & entity_mask) | (versioned & ~entity_mask)};
    }
    static constexpr value_type construct(entity_type index, version_type version) {
        return combine(index, entity_type{version} << 24);
    }
    static constexpr value_type next(value_type entity) {
        return construct(entity.id, static_cast<version_type>(to_version(entity) + 1));
    }
};

namespace galley {

struct ComponentPool::Rows final : entt::basic_sparse_set<Entity> {};

ComponentPool::ComponentPool(const TypeInfo& type)
    : rows_(std::make_unique<Rows>()), values_(type) {}

ComponentPool::ComponentPool(const ComponentPool& other)
    : rows_(std::make_unique<Rows>()), values_(other.values_) {
    rows_->reserve(other.size());
    for (const Entity owner : other.owners()) rows_->push(owner);
}

ComponentPool::~ComponentPool() = default;

std::span<const Entity> ComponentPool::owners() const {
    return {rows_->data(), rows_->size()};
}

std::size_t ComponentPool::row_of(Entity entity) const {
    return rows_->contains(entity) ? rows_->index(entity) : no_row;
}

void* ComponentPool::find(Entity entity) const {
    const std::size_t row = row_of(entity);
    return row == no_row ? nullptr : values_[row];
}

void ComponentPool::find_all(std::span<const Entity> entities, void** found) const {
    for (const Entity entity : entities)
        *found++ = rows_->contains(entity) ? values_[rows_->index(entity)] : nullptr;
}

void* ComponentPool::add(Entity entity) {
    if (void* existing = find(entity)) return existing;
    rows_->push(entity);
    return values_.push();
}

void ComponentPool::append(std::span<const Entity> entities, std::span<const std::uint32_t> owners,
                           ValueArray values) {
    assert(owners.size() == values.size());
    if (owners.size() > size()) rows_->reserve(size() + owners.size());
    for (const std::uint32_t owner : owners) rows_->push(entities[owner]);
    values_.append(std::move(values));
}

bool ComponentPool::remove(Entity entity) {
    const std::size_t row = row_of(entity);
    if (row == no_row) return false;
    rows_->erase(entity);
    values_.swap_and_pop(row);
    return true;
}

void ComponentPool::convert(const TypeInfo& type) {
    RecordWriter writer;
    Buffer records;
    for (std::size_t row = 0; row < size(); ++row) writer.write(this->type(), value(row), records);
    const Buffer assets = writer.schema();
    const RecordSchema schema = *RecordSchema::open(assets);

    ValueArray converted(type);
    converted.reserve(size());
    ByteReader in(records);
    for (std::size_t row = 0; row < size(); ++row) {
        // It fails only for a version that `type` does not know, and the defaults then stand.
        [[maybe_unused]] const Result<void> read =
            schema.read(this->type(), in, type, converted.push());
    }
    values_ = std::move(converted);
}

ComponentPools::ComponentPools(const ComponentPools& other) : by_name_(other.by_name_) {
    for (auto& [name, pool] : by_name_) by_type_[&pool.type()] = &pool;
}

ComponentPool& ComponentPools::assure(const TypeInfo& type) {
    if (ComponentPool* pool = find(type)) return *pool;
    assert(type.kind == TypeInfo::Kind::structure && !type.name.empty());
    ComponentPool& pool = by_name_.try_emplace(type.name, type).first->second;
    if (&pool.type() != &type) {
        by_type_.erase(&pool.type());
        pool.convert(type);
    }
    by_type_[&type] = &pool;
    return pool;
}

void ComponentPools::remove(Entity entity) {
    for (auto& [name, pool] : by_name_) pool.remove(entity);
}

} // namespace galley

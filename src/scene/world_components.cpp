// A world's components: one at a time, and joined.
#include <galley/scene/world.h>

#include "scene/world_state.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace galley {
namespace {

/// Finds the entities that several pools have in common, following the rows of the smallest. Pools
/// that were filled together, as a level's are, agree row by row, and are walked like parallel
/// arrays. Where they do not, a batch of entities is looked up at once, so that the cache misses
/// overlap.
struct Join {
    static constexpr std::size_t batch_size = 128;
    static constexpr std::size_t short_run = 8;

    std::span<const ComponentPool* const> pools;
    FunctionRef<void(const ComponentRun&)> visit;

    /// Visits the longest run at the start of `entities`, and gives its length.
    [[nodiscard]] std::size_t visit_run(std::span<const Entity> entities) const {
        ComponentRun run = {entities};
        for (std::size_t i = 0; i < pools.size(); ++i) {
            const std::size_t row = pools[i]->row_of(entities[0]);
            if (row == ComponentPool::no_row) return 0;
            run.first[i] = pools[i]->value(row);
            const std::span<const Entity> theirs = pools[i]->owners().subspan(row);
            if (theirs.data() == entities.data()) continue;
            run.entities = {entities.begin(), std::ranges::mismatch(run.entities, theirs).in1};
        }
        visit(run);
        return run.entities.size();
    }

    void visit_batch(std::span<const Entity> entities) const {
        void* found[max_joined_types][batch_size];
        for (std::size_t i = 0; i < pools.size(); ++i) pools[i]->find_all(entities, found[i]);
        ComponentRun run;
        for (std::size_t at = 0; at < entities.size(); ++at) {
            std::size_t i = 0;
            for (; i < pools.size() && found[i][at]; ++i) run.first[i] = found[i][at];
            run.entities = entities.subspan(at, 1);
            if (i == pools.size()) visit(run);
        }
    }

    void visit_all(std::span<const Entity> entities) const {
        const auto next = [&](std::size_t n) {
            return entities.first(std::min(n, entities.size()));
        };
        // One pool may agree for long where another does not, so comparing is bounded.
        for (std::size_t reach = entities.size(); !entities.empty();) {
            const std::size_t length = visit_run(next(reach));
            entities = entities.subspan(length);
            reach = 2 * length + batch_size;
            if (length > short_run) continue;
            const std::span<const Entity> batch = next(batch_size);
            visit_batch(batch);
            entities = entities.subspan(batch.size());
        }
    }
};

} // namespace

void* World::add(Entity entity, const TypeInfo& type) {
    return contains(entity) ? state_->pools.assure(type).add(entity) : nullptr;
}

void* World::find(Entity entity, const TypeInfo& type) {
    return const_cast<void*>(std::as_const(*this).find(entity, type));
}

const void* World::find(Entity entity, const TypeInfo& type) const {
    const ComponentPool* pool = state_->pools.find(type);
    return pool ? pool->find(entity) : nullptr;
}

bool World::remove(Entity entity, const TypeInfo& type) {
    ComponentPool* pool = state_->pools.find(type);
    return pool && pool->remove(entity);
}

std::vector<const TypeInfo*> World::components(Entity entity) const {
    std::vector<const TypeInfo*> types;
    for (const auto& [name, pool] : state_->pools.by_name()) {
        if (pool.find(entity)) types.push_back(&pool.type());
    }
    return types;
}

std::vector<const TypeInfo*> World::component_types() const {
    std::vector<const TypeInfo*> types;
    for (const auto& [name, pool] : state_->pools.by_name()) {
        if (pool.size() > 0) types.push_back(&pool.type());
    }
    return types;
}

void detail::stop_at_stale_entity(const TypeInfo& added) {
    std::fprintf(stderr, "galley: a %s was added to an entity that is not in the world\n",
                 added.name.c_str());
    std::abort();
}

std::size_t World::count(const TypeInfo& type) const {
    const ComponentPool* pool = state_->pools.find(type);
    return pool ? pool->size() - (pool->find(root()) ? 1 : 0) : 0;
}

void World::each_run(std::span<const TypeInfo* const> types,
                     FunctionRef<void(const ComponentRun&)> visit) const {
    if (types.empty() || types.size() > max_joined_types) std::abort();
    std::array<const ComponentPool*, max_joined_types> pools = {};
    for (std::size_t i = 0; i < types.size(); ++i) {
        pools[i] = state_->pools.find(*types[i]);
        if (!pools[i]) return;
    }
    const Join join = {std::span(pools).first(types.size()), visit};
    const ComponentPool& smallest = *std::ranges::min(join.pools, {}, &ComponentPool::size);
    const std::span<const Entity> owners = smallest.owners();
    const std::size_t setting = std::min(smallest.row_of(root()), owners.size());
    join.visit_all(owners.first(setting));
    if (setting < owners.size()) join.visit_all(owners.subspan(setting + 1));
}

void World::each(const TypeInfo& type, FunctionRef<void(Entity, void*)> visit) {
    std::as_const(*this).each(
        type, [&](Entity entity, const void* value) { visit(entity, const_cast<void*>(value)); });
}

void World::each(const TypeInfo& type, FunctionRef<void(Entity, const void*)> visit) const {
    const TypeInfo* const types[] = {&type};
    each_run(types, [&](const ComponentRun& run) {
        for (std::size_t i = 0; i < run.entities.size(); ++i) {
            visit(run.entities[i], static_cast<const std::uint8_t*>(run.first[0]) + i * type.size);
        }
    });
}

} // namespace galley

// All that can fail comes first, and leaves the world alone: the handles are foretold, and each
// column is read into an array of its own. Then the entities are made, and the pools take the
// arrays.
#include <galley/scene/instancing.h>

#include "scene/world_state.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

using detail::Tags;
using detail::WorldState;

/// A column or a setting that has been read.
struct Staged {
    const SceneColumn* column;
    ValueArray values;
};

Error unknown_type(std::string_view name, const TypeRegistry& types) {
    std::vector<std::string_view> names;
    for (const TypeInfo* type : types.types()) names.push_back(type->name);
    return {ErrorCode::not_found,
            concat("the component type '", name, "' is not registered", suggestion(name, names))};
}

struct Staging {
    const WorldState& world;
    const SceneView& scene;
    const TypeRegistry& types;
    UnknownComponents unknown;
    std::span<const Entity> entities;

    /// The type that the world has under `name`, or null.
    [[nodiscard]] const TypeInfo* held_type(std::string_view name) const {
        const auto place = world.pools.by_name().find(name);
        return place == world.pools.by_name().end() ? nullptr : &place->second.type();
    }

    /// What to read components of the type `stored` as; null to skip them.
    [[nodiscard]] Result<const TypeInfo*> type_for(const TypeInfo& stored) const {
        const TypeInfo* wanted = types.find(stored.name);
        if (!wanted) {
            if (unknown == UnknownComponents::refuse) return unknown_type(stored.name, types);
            if (unknown == UnknownComponents::skip) return nullptr;
            const TypeInfo* held = held_type(stored.name);
            return held ? held : &stored;
        }
        if (wanted->kind != TypeInfo::Kind::structure) {
            return Error{ErrorCode::wrong_type, concat("the component type '", stored.name,
                                                       "' is registered as no struct")};
        }
        if (const TypeInfo* held = held_type(wanted->name);
            held && held->version > wanted->version) {
            return Error{ErrorCode::unsupported,
                         concat("the world holds version ", held->version, " of '", wanted->name,
                                "', and the registry has version ", wanted->version)};
        }
        return wanted;
    }

    [[nodiscard]] Result<ValueArray> read(const SceneColumn& column, const TypeInfo& wanted) const {
        ValueArray values(wanted);
        if (wanted.packed && wanted.signature == column.type->signature) {
            values.append(column.records);
            return values;
        }
        const std::size_t count = std::max<std::size_t>(column.owners.size(), 1);
        values.reserve(count);
        const auto to_handle = [this](Entity index) { return entities[index.id]; };
        const RecordSchema& schema = scene.schema();
        ByteReader in(column.records);
        for (std::size_t i = 0; i < count; ++i) {
            GALLEY_TRY(schema.read(*column.type, in, wanted, values.push(), to_handle));
        }
        return values;
    }

    [[nodiscard]] Result<std::vector<Staged>> stage(std::span<const SceneColumn> columns) const {
        std::vector<Staged> staged;
        std::set<const TypeInfo*> seen;
        for (const SceneColumn& column : columns) {
            GALLEY_LET(const TypeInfo* wanted, type_for(*column.type));
            if (!wanted) continue;
            if (!seen.insert(wanted).second) {
                return Error{ErrorCode::invalid,
                             concat("two of the scene's types are now '", wanted->name, "'")};
            }
            GALLEY_LET(ValueArray values, read(column, *wanted));
            staged.push_back({&column, std::move(values)});
        }
        return staged;
    }
};

void create_entities(WorldState& world, const SceneView& scene, std::span<const Entity> entities,
                     Entity parent) {
    std::vector<Tags> tag_sets(scene.tag_set_count());
    world.hierarchy.reserve(entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const SceneEntity stored = scene.entity(i);
        const Entity entity =
            world.hierarchy.create(stored.name, stored.parent ? entities[*stored.parent] : parent);
        assert(entity == entities[i]);
        world.hierarchy[entity].active = stored.active;
        if (stored.tags.empty()) continue;

        Tags& tags = tag_sets[stored.tag_set];
        if (!tags.sorted) {
            tags.sorted =
                std::make_shared<std::vector<std::string>>(stored.tags.begin(), stored.tags.end());
        }
        *static_cast<Tags*>(world.tags.add(entity)) = tags;
    }
}

void add_components(WorldState& world, const SceneView& scene, std::span<const Entity> entities,
                    Staged staged) {
    const TypeInfo& type = staged.values.type();
    if (&type == staged.column->type && !world.pools.find(type))
        world.schemas.push_back(scene.schema());

    ComponentPool& pool = world.pools.assure(type);
    if (!staged.column->owners.empty())
        return pool.append(entities, staged.column->owners, std::move(staged.values));
    constexpr std::uint32_t first[] = {0};
    pool.remove(Hierarchy::root);
    pool.append({&Hierarchy::root, 1}, first, std::move(staged.values));
}

} // namespace

Result<std::vector<Entity>> instantiate(World& world, const SceneView& scene,
                                        const TypeRegistry& types, const InstanceOptions& options) {
    const Entity parent = options.parent ? options.parent : world.root();
    if (!world.contains(parent))
        return Error{ErrorCode::not_found, "the parent is no longer in the world"};
    if (scene.entity_count() > WorldState::of(world).hierarchy.room()) {
        return Error{ErrorCode::limit,
                     concat("the world would have more than ", max_entities, " entities")};
    }

    WorldState& state = WorldState::of(world);
    std::vector<Entity> entities = state.hierarchy.next_handles(scene.entity_count());
    const Staging staging = {state, scene, types, options.unknown, entities};
    GALLEY_LET(std::vector<Staged> columns, staging.stage(scene.columns()));
    GALLEY_LET(std::vector<Staged> settings, staging.stage(scene.settings()));

    create_entities(state, scene, entities, parent);
    for (Staged& column : columns) add_components(state, scene, entities, std::move(column));
    for (Staged& setting : settings) add_components(state, scene, entities, std::move(setting));
    return entities;
}

} // namespace galley

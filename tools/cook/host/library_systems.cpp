#include "cook/host/library_systems.h"

#include <galley/core/text.h>
#include <galley_internal/data/read_options.h>
#include <galley_internal/extension/crossing.h>

namespace galley {
namespace {

using abi::from_c;

static_assert(sizeof(Entity) == sizeof(std::uint32_t) && Entity().id == GALLEY_NO_ENTITY);

/// Stands behind the table for one run of a system.
class WorldTable : public GalleyWorld {
public:
    WorldTable(World& world, const TypeRegistry& types, bool is_exclusive);

private:
    template <auto Member, class... Arguments>
    static auto entry(GalleyWorld* table, Arguments... arguments) {
        return (static_cast<WorldTable*>(table)->*Member)(arguments...);
    }

    GalleyStatus on_each(const GalleyComponentType* asked, std::uint32_t count, GalleyVisit visit,
                         void* user);
    GalleyStatus on_get(std::uint32_t id, GalleyText type_name, const GalleyDataNode** value);
    GalleyStatus on_set(std::uint32_t id, GalleyText type_name, const GalleyDataNode* value);
    GalleyStatus on_remove(std::uint32_t id, GalleyText type_name);
    std::uint32_t on_create(GalleyText entity_name, std::uint32_t parent_id);
    GalleyStatus on_destroy(std::uint32_t id);
    std::uint32_t on_parent(std::uint32_t id);
    GalleyText on_name(std::uint32_t id) { return abi::to_c(world_.name({id})); }

    [[nodiscard]] const TypeInfo* component_named(GalleyText type_name) const;

    /// Adding or removing anything would move what other systems, or an `each`, are looking at.
    [[nodiscard]] bool may_reshape() const { return is_exclusive_ && open_loops_ == 0; }

    World& world_;
    const TypeRegistry& types_;
    bool is_exclusive_;
    unsigned open_loops_ = 0;
    std::optional<abi::NodeTree> last_value_;
};

WorldTable::WorldTable(World& world, const TypeRegistry& types, bool is_exclusive)
    : GalleyWorld{sizeof(GalleyWorld)}, world_(world), types_(types), is_exclusive_(is_exclusive) {
    each = entry<&WorldTable::on_each>;
    get = entry<&WorldTable::on_get>;
    set = entry<&WorldTable::on_set>;
    remove = entry<&WorldTable::on_remove>;
    create = entry<&WorldTable::on_create>;
    destroy = entry<&WorldTable::on_destroy>;
    parent = entry<&WorldTable::on_parent>;
    name = entry<&WorldTable::on_name>;
}

const TypeInfo* WorldTable::component_named(GalleyText type_name) const {
    const TypeInfo* type = types_.find(from_c(type_name));
    return type != nullptr && type->kind == TypeInfo::Kind::structure ? type : nullptr;
}

GalleyStatus WorldTable::on_each(const GalleyComponentType* asked, std::uint32_t count,
                                 GalleyVisit visit, void* user) {
    if (count == 0 || count > max_joined_types) return GALLEY_ERROR_ARGUMENT;
    std::array<const TypeInfo*, max_joined_types> types = {};
    for (std::uint32_t i = 0; i < count; ++i) {
        types[i] = component_named(asked[i].name);
        if (types[i] == nullptr) return GALLEY_ERROR_NOT_FOUND;
        if (asked[i].size != 0 &&
            (asked[i].size != types[i]->size || !abi::has_c_layout(*types[i])))
            return GALLEY_ERROR_WRONG_TYPE;
    }
    ++open_loops_;
    world_.each_run(std::span(types).first(count), [&](const ComponentRun& run) {
        std::array<void*, max_joined_types> first = {};
        for (std::uint32_t i = 0; i < count; ++i) first[i] = asked[i].size ? run.first[i] : nullptr;
        visit(user, reinterpret_cast<const std::uint32_t*>(run.entities.data()),
              run.entities.size(), first.data());
    });
    --open_loops_;
    return GALLEY_OK;
}

GalleyStatus WorldTable::on_get(std::uint32_t id, GalleyText type_name,
                                const GalleyDataNode** value) {
    const TypeInfo* type = component_named(type_name);
    const void* component = type != nullptr ? world_.find({id}, *type) : nullptr;
    *value = component != nullptr ? last_value_.emplace(to_node(*type, component)).root() : nullptr;
    return component != nullptr ? GALLEY_OK : GALLEY_ERROR_NOT_FOUND;
}

GalleyStatus WorldTable::on_set(std::uint32_t id, GalleyText type_name,
                                const GalleyDataNode* value) {
    const TypeInfo* type = component_named(type_name);
    if (type == nullptr || !world_.contains({id})) return GALLEY_ERROR_NOT_FOUND;
    void* component = world_.find({id}, *type);
    if (component == nullptr && !may_reshape()) return GALLEY_ERROR_UNSUPPORTED;

    const DataNode base = component != nullptr ? to_node(*type, component) : type->defaults;
    Result<DataNode> fields = from_c(value);
    if (!fields || !fields->is_object()) return GALLEY_ERROR_INVALID;
    fields->set(std::string(version_key), type->version); // a system knows only today's
    const Result<DataNode> canonical = complete(*type, *fields, {.base = &base});
    if (!canonical) return GALLEY_ERROR_INVALID;
    assign(*type, *canonical, component != nullptr ? component : world_.add({id}, *type));
    return GALLEY_OK;
}

GalleyStatus WorldTable::on_remove(std::uint32_t id, GalleyText type_name) {
    if (!may_reshape()) return GALLEY_ERROR_UNSUPPORTED;
    const TypeInfo* type = component_named(type_name);
    return type != nullptr && world_.remove({id}, *type) ? GALLEY_OK : GALLEY_ERROR_NOT_FOUND;
}

std::uint32_t WorldTable::on_create(GalleyText entity_name, std::uint32_t parent_id) {
    return may_reshape() ? world_.create(from_c(entity_name), {parent_id}).id : GALLEY_NO_ENTITY;
}

GalleyStatus WorldTable::on_destroy(std::uint32_t id) {
    if (!may_reshape()) return GALLEY_ERROR_UNSUPPORTED;
    if (!world_.contains({id})) return GALLEY_ERROR_NOT_FOUND;
    world_.destroy({id});
    return GALLEY_OK;
}

std::uint32_t WorldTable::on_parent(std::uint32_t id) {
    const Entity above = world_.parent({id});
    return above == world_.root() ? GALLEY_NO_ENTITY : above.id;
}

Result<std::vector<const TypeInfo*>> types_named(const std::vector<std::string>& names,
                                                 const LibrarySystem& system,
                                                 const TypeRegistry& types) {
    std::vector<const TypeInfo*> found;
    for (const std::string& name : names) {
        if (found.emplace_back(types.find(name)) != nullptr) continue;
        return Error{ErrorCode::not_found, concat("the system '", system.name, "' uses the type '",
                                                  name, "', which nobody has registered")};
    }
    return found;
}

} // namespace

Result<std::vector<System>> systems_of(const LoadedLibrary& library, const TypeRegistry& types) {
    std::vector<System> systems;
    for (const LibrarySystem& own : library.systems) {
        System& system = systems.emplace_back(System{.name = own.name,
                                                     .after = own.after,
                                                     .before = own.before,
                                                     .exclusive = own.exclusive});
        GALLEY_LET(system.reads, types_named(own.reads, own, types));
        GALLEY_LET(system.writes, types_named(own.writes, own, types));
        system.run = [&types, run = own.run,
                      exclusive = own.exclusive](const SystemContext& frame) {
            WorldTable table(frame.world, types, exclusive);
            run.function(run.user, &table, frame.seconds);
        };
    }
    return systems;
}

} // namespace galley

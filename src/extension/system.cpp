#include <galley/extension/system.h>

#include <galley/data/any_value.h>
#include <galley_internal/extension/crossing.h>

namespace galley::extension {
namespace {

using abi::from_c;
using abi::to_c;

constexpr std::size_t most_joined = 8;

using RunVisitor = FunctionRef<void(std::span<const std::uint32_t> entities, void* const* first)>;

bool each_run(GalleyWorld* table, std::span<const GalleyComponentType> types, RunVisitor visit) {
    const auto call = [](void* user, const std::uint32_t* entities, std::uint64_t count,
                         void* const* first) {
        (*static_cast<RunVisitor*>(user))({entities, static_cast<std::size_t>(count)}, first);
    };
    const auto count = static_cast<std::uint32_t>(types.size());
    return table->each(table, types.data(), count, call, &visit) == GALLEY_OK;
}

} // namespace

void World::join(std::span<const Joined> types, Visitor visit) {
    if (!join_in_place(types, visit)) join_copies(types, visit);
}

bool World::join_in_place(std::span<const Joined> types, Visitor visit) {
    std::vector<GalleyComponentType> asked;
    for (const Joined& joined : types) {
        if (!abi::has_c_layout(*joined.type)) return false;
        asked.push_back({to_c(joined.type->name), joined.type->size});
    }
    return each_run(table_, asked, [&](std::span<const std::uint32_t> ids, void* const* first) {
        std::array<void*, most_joined> components = {};
        for (std::size_t row = 0; row < ids.size(); ++row) {
            for (std::size_t i = 0; i < asked.size(); ++i)
                components[i] = static_cast<std::byte*>(first[i]) + row * asked[i].size;
            visit({ids[row]}, components.data());
        }
    });
}

void World::join_copies(std::span<const Joined> types, Visitor visit) {
    std::vector<GalleyComponentType> asked;
    std::vector<AnyValue> copies;
    std::vector<void*> components;
    for (const Joined& joined : types) {
        asked.push_back({to_c(joined.type->name), 0});
        components.push_back(copies.emplace_back(*joined.type).get());
    }
    const auto visit_copies = [&](Entity entity) {
        for (AnyValue& copy : copies) {
            if (!get(entity, copy.type(), copy.get())) return;
        }
        visit(entity, components.data());
        for (std::size_t i = 0; i < types.size(); ++i) {
            if (types[i].is_written) set(entity, *types[i].type, components[i]);
        }
    };
    each_run(table_, asked, [&](std::span<const std::uint32_t> ids, void* const* /*first*/) {
        for (const std::uint32_t id : ids) visit_copies({id});
    });
}

bool World::get(Entity entity, const TypeInfo& type, void* value) {
    const GalleyDataNode* root = nullptr;
    if (table_->get(table_, entity.id, to_c(type.name), &root) != GALLEY_OK) return false;
    const Result<DataNode> node = from_c(root);
    return node && from_node(type, *node, value);
}

bool World::set(Entity entity, const TypeInfo& type, const void* value) {
    const abi::NodeTree tree(to_node(type, value));
    return table_->set(table_, entity.id, to_c(type.name), tree.root()) == GALLEY_OK;
}

bool World::remove(Entity entity, const TypeInfo& type) {
    return table_->remove(table_, entity.id, to_c(type.name)) == GALLEY_OK;
}

bool World::destroy(Entity entity) {
    return table_->destroy(table_, entity.id) == GALLEY_OK;
}

Entity World::create(std::string_view name, Entity parent) {
    return {table_->create(table_, to_c(name), parent.id)};
}

Entity World::parent(Entity entity) {
    return {table_->parent(table_, entity.id)};
}

std::string_view World::name(Entity entity) {
    return from_c(table_->name(table_, entity.id));
}

} // namespace galley::extension

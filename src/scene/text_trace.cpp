// Walks a saved tree beside the world that it came from.
#include <galley_internal/scene/scene_revision.h>

#include "scene/text_keys.h"
#include "scene/text_prefab.h"

#include <algorithm>
#include <unordered_map>

namespace galley {
namespace {

using namespace text;
using Types = std::vector<const TypeInfo*>;

const TypeInfo* named(const Types& types, std::string_view name) {
    const auto found = std::ranges::find(types, name, &TypeInfo::name);
    return found == types.end() ? nullptr : *found;
}

struct Tracer {
    const World& world;
    const Types types = world.component_types();

    /// What amends one of the components that are `inherited` has no defaults to leave out.
    void shorten(std::span<DataNode> components, const Types& inherited) const {
        for (DataNode& component : components) {
            const std::string_view name = string_at(component, type_key_of(component));
            const TypeInfo* type = named(types, name);
            if (!type || named(inherited, name)) continue;
            for (const FieldInfo& field : type->fields) {
                const DataNode* value = component.find(field.name);
                if (value && *value == *type->defaults.find(field.name))
                    component.remove(field.name);
            }
        }
    }

    void instance(DataNode& node, const detail::InstanceLink& link) const {
        const PrefabOriginal& original = *link.original;
        shorten(list_of(node, "components"), original.world.components(original.entities[0]));
        for (DataNode& change : list_of(node, "overrides")) {
            const auto key = std::ranges::find(original.keys, string_at(change, "target"));
            const auto member = static_cast<std::size_t>(key - original.keys.begin());
            shorten(list_of(change, "components"),
                    original.world.components(original.entities[member]));
            objects(list_of(change, "children"), link.members[member]);
        }
    }

    void object(DataNode& node, Entity entity) const {
        node.set(std::string(entity_key), entity.id);
        const auto* facts = world.find<Authoring>(entity);
        if (facts && facts->link && node.find("prefab")) {
            instance(node, *facts->link);
        } else {
            if (world.is_active(entity)) node.remove("isActive");
            shorten(list_of(node, "components"), {});
        }
        objects(list_of(node, "children"), entity);
    }

    /// They are the last children of `parent`: any before them come from a prefab.
    void objects(std::span<DataNode> nodes, Entity parent) const {
        Entity entity = world.last_child(parent);
        for (std::size_t i = nodes.size(); i > 0; --i, entity = world.previous_sibling(entity))
            object(nodes[i - 1], entity);
    }
};

/// An id says nothing where it is the object's name, and no other object has that.
void review_ids(SceneTree& tree, const World& world) {
    struct Namesakes {
        std::size_t count = 0;
        std::uint64_t arrangement = 0;
    };
    std::unordered_map<std::string, Namesakes> by_name;
    for_each_part(tree, [&](const DataNode& part) {
        const DataNode* id = part.find(entity_key);
        if (!id) return;
        Namesakes& namesakes = by_name[std::string(string_at(part, "name"))];
        const Entity entity = {static_cast<std::uint32_t>(*id->as_unsigned())};
        const std::uint64_t place[] = {namesakes.arrangement, entity.id, world.parent(entity).id};
        namesakes = {namesakes.count + 1, checksum(bytes_of(std::span(place)))};
    });
    for_each_part(tree, [&](DataNode& part) {
        if (!part.find("id")) return;
        const std::string name(string_at(part, "name"));
        const auto [count, arrangement] = by_name[name];
        if (count > 1) part.set(std::string(namesakes_key), arrangement);
        if (count == 1 && string_at(part, "id") == name) part.remove("id");
    });
}

} // namespace

Result<SceneTree> trace_scene(const World& world, const SaveOptions& options) {
    GALLEY_LET(SceneTree tree, save_scene(world, options));
    const Tracer tracer = {world};
    tracer.shorten(list_of(tree.root, "settings"), {});
    if (options.top) {
        tracer.object(list_of(tree.root, "objects")[0], options.top);
    } else {
        tracer.objects(list_of(tree.root, "objects"), world.root());
    }
    review_ids(tree, world);
    return tree;
}

} // namespace galley

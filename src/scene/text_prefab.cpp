#include "scene/text_prefab.h"

#include <galley/core/text.h>
#include <galley/scene/instancing.h>

#include "scene/text_naming.h"

namespace galley {
namespace text {

UsedPrefab::UsedPrefab(std::string_view name, PrefabView view, SceneSources& sources)
    : name_(name), view_(std::move(view)) {
    for (const SceneColumn& column : view_.columns()) {
        // They come from one registry, so their names cannot clash.
        if (const TypeInfo* type = sources.type(column.type->name))
            static_cast<void>(types_.add(*type));
    }
}

Result<std::vector<Entity>> UsedPrefab::instantiate(World& world, Entity parent) const {
    return galley::instantiate(world, view_, types_, {parent, UnknownComponents::keep});
}

Result<std::size_t> UsedPrefab::find(std::string_view key, Position place) {
    if (index_by_key_.empty()) {
        for (std::size_t i = 0; i < view_.entity_count(); ++i)
            index_by_key_.emplace(view_.key(i), i);
    }
    if (const auto found = index_by_key_.find(key); found != index_by_key_.end() && !key.empty())
        return found->second;
    std::vector<std::string_view> keys(view_.entity_count());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = view_.key(i);
    return no_such_object(key, keys, concat("the prefab '", name_, '\''), place);
}

Result<std::shared_ptr<const PrefabOriginal>> UsedPrefab::original() {
    if (original_) return original_;
    auto made = std::make_shared<PrefabOriginal>();
    GALLEY_LET(made->entities, instantiate(made->world, {}));
    made->places.resize(made->world.index_limit());
    for (std::size_t i = 0; i < made->entities.size(); ++i) {
        made->keys.emplace_back(view_.key(i));
        made->places[World::index_of(made->entities[i])] = i;
    }
    return original_ = std::move(made);
}

} // namespace text

bool detail::InstanceLink::is_expressible(const World& world, Entity top) const {
    if (members[0] != top) return false; // the component was copied from another entity
    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto* facts = i == 0 ? nullptr : world.find<Authoring>(members[i]);
        if (facts && (facts->folder || facts->editor_only || facts->link)) return false;
        if (i != 0 && original->keys[i].empty()) return false;
        Entity next = world.first_child(members[i]);
        for (const Entity child : original->world.children(original->entities[i])) {
            if (!world.contains(member_for(child))) continue;
            if (member_for(child) != next) return false;
            next = world.next_sibling(next);
        }
    }
    return true;
}

} // namespace galley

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

std::string_view UsedPrefab::own_key(std::size_t index) const {
    const std::string_view key = view_.key(index);
    return key.substr(key.rfind('/') + 1);
}

void UsedPrefab::index_keys() {
    const auto depth = [&](std::size_t index) { return view_.key(index).rfind('/') + 1; };
    for (std::size_t i = scopes_.size(); i < view_.entity_count(); ++i) {
        Scope scope = view_.entity(i).parent;
        while (scope && depth(*scope) >= depth(i)) scope = scopes_[*scope];
        scopes_.push_back(scope);
        if (!own_key(i).empty()) index_by_key_.emplace(std::pair(scope, own_key(i)), i);
    }
}

Result<std::size_t> UsedPrefab::find(std::string_view key, Position place) {
    index_keys();
    Scope scope;
    for (std::size_t start = 0; start <= key.size();) {
        const std::string_view own = key.substr(start, key.find('/', start) - start);
        const auto found = index_by_key_.find({scope, own});
        if (found == index_by_key_.end()) {
            std::vector<Label> objects;
            for (std::size_t i = 0; i < scopes_.size(); ++i) {
                if (scopes_[i] == scope) objects.push_back({own_key(i), view_.entity(i).name});
            }
            const std::string inside = scope ? concat('\'', key.substr(0, start - 1), "' in ") : "";
            return no_such_object(own, objects, concat(inside, "the prefab '", name_, '\''), place);
        }
        scope = found->second;
        start += own.size() + 1;
    }
    return *scope;
}

Result<std::shared_ptr<const PrefabOriginal>> UsedPrefab::original() {
    if (original_) return original_;
    auto made = std::make_shared<PrefabOriginal>();
    GALLEY_LET(made->entities, instantiate(made->world, {}));
    index_keys();
    made->places.resize(made->world.index_limit());
    for (std::size_t i = 0; i < made->entities.size(); ++i) {
        made->keys.push_back(scopes_[i] ? concat(made->keys[*scopes_[i]], '/', own_key(i))
                                        : std::string(own_key(i)));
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

#include "scene/text_components.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>
#include <galley_internal/scene/authoring.h>

#include "scene/text_trees.h"

#include <algorithm>

namespace galley::text {
namespace {

Error mistake(const DataNode& node, std::string message) {
    return {ErrorCode::invalid, std::move(message), node.position()};
}

Error unknown_component(const DataNode& name, SceneSources& sources) {
    return mistake(name, concat("unknown component '", *name.as_string(), '\'',
                                type_suggestion(*name.as_string(), sources.type_names())));
}

} // namespace

Result<Components> Components::read(std::span<DataNode> nodes, const World& world, Entity amended,
                                    SceneSources& sources, ReadOptions options) {
    Components components;
    components.is_for_editing_ = options.keep_unknown;
    for (DataNode& node : nodes) {
        const DataNode* name = node.find(type_key_of(node));
        if (!name || !name->as_string())
            return mistake(name ? *name : node, "a component needs a name in 'type'");
        const TypeInfo* type = sources.type(*name->as_string());
        if (!type || type->kind != TypeInfo::Kind::structure) {
            if (!options.keep_unknown && !type && sources.does_without(*name)) continue;
            if (!options.keep_unknown) return unknown_component(*name, sources);
            components.unknown_.push_back(std::move(node));
            continue;
        }
        if (std::ranges::count(components.known_, type, &Known::type) != 0)
            return mistake(*name, concat("this is a second ", type->name, "; an object has one"));

        node.remove(type_key_of(node));
        const void* existing = world.find(amended, *type);
        const DataNode base = existing ? to_node(*type, existing) : DataNode();
        options.path = type->name;
        options.base = existing ? &base : nullptr;
        GALLEY_LET(DataNode canonical, complete(*type, node, options));
        const bool keeps_given = existing && options.keep_unknown;
        components.known_.push_back(
            {type, std::move(canonical), keeps_given ? given_fields(*type, node) : DataNode()});
    }
    return components;
}

void Components::add_to(World& world, Entity entity) && {
    for (auto& [type, canonical, given] : known_) {
        assign(*type, canonical, world.add(entity, *type));
        if (is_for_editing_ && has_unknown(*type, canonical))
            world.add<Authoring>(entity).partly_known.set(type->name, std::move(canonical));
        if (given.is_null()) continue;
        DataNode& overridden = world.add<Authoring>(entity).overridden;
        if (!overridden.find("components")) overridden.set("components", {});
        overridden.find("components")->set(type->name, std::move(given));
    }
    for (DataNode& node : unknown_)
        world.add<Authoring>(entity).unknown_components.push_back(std::move(node));
}

Result<void> remove_components(World& world, Entity entity, std::span<const DataNode> names,
                               SceneSources& sources) {
    for (const DataNode& node : names) {
        const TypeInfo* registered = sources.type(*node.as_string());
        const std::string_view name = registered ? registered->name : *node.as_string();
        const std::vector<const TypeInfo*> types = world.components(entity);
        const auto type = std::ranges::find(types, name, &TypeInfo::name);
        if (type != types.end()) {
            world.remove(entity, **type);
            continue;
        }
        if (!registered && sources.does_without(node)) continue;
        std::vector<std::string_view> present(types.size());
        for (std::size_t i = 0; i < types.size(); ++i) present[i] = types[i]->name;
        return mistake(node, concat("the prefab's object has no ", name, " to remove",
                                    suggestion(name, present)));
    }
    return {};
}

} // namespace galley::text

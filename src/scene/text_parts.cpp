#include "scene/text_parts.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include "scene/text_naming.h"

#include <unordered_map>

namespace galley::text {
namespace {

using Role = Part::Role;

Error mistake(Position place, std::string message) {
    return {ErrorCode::invalid, std::move(message), place};
}

/// The keys of the tree are those of JSON, and would be no help to whoever misspelt an XML element.
Result<void> check_is_no_element(const DataNode::Member& unknown) {
    const std::string_view name = unknown.key;
    if (!unknown.value.is_object() || name.empty() || name[0] < 'A' || name[0] > 'Z') return {};
    std::string hint = suggestion(name, structure_elements);
    if (hint.empty()) hint = "; a component is written as <Component type=\"...\"/>";
    return mistake(unknown.key_position, concat("unknown element <", name, '>', hint));
}

template <class Keys>
Result<void> read_part_as(Part& part, bool keep_unknown) {
    Keys keys;
    GALLEY_LET(part.unknown_keys,
               read_keys(type_of<Keys>(), *part.node, &keys, {.keep_unknown = keep_unknown}));
    part.keys = std::move(static_cast<PartKeys&>(keys));
    return {};
}

Result<void> check_object(const Part& part) {
    if (part.keys.id.find('/') != std::string::npos)
        return mistake(part.position_of("id"), "an id may not have a '/'");
    if (part.keys.prefab == "") return mistake(part.position_of("prefab"), "this path is empty");
    if (part.keys.prefab) return {};
    for (const std::string_view key : {"overrides", "remove"}) {
        if (list_of(*part.node, key).empty()) continue;
        return mistake(part.position_of(key),
                       "this changes a prefab, but its object names no 'prefab'");
    }
    return {};
}

Result<void> check_override(const Part& part) {
    if (!part.keys.target) {
        return mistake(part.node->position(),
                       "an override needs a 'target': the id or name of an object of the prefab");
    }
    if (part.keys.deleted && part.node->members().size() > 2)
        return mistake(part.position_of("deleted"), "what is deleted can take nothing else");
    return {};
}

Result<void> read_part(Part& part, LoadPurpose purpose) {
    const DataNode& node = *part.node;
    if (!node.is_object()) {
        return mistake(node.position(),
                       concat("this must be an object, not ", name_of(node.kind())));
    }
    const DataNode* editor_only = node.find("editorOnly");
    part.left_out |= purpose == LoadPurpose::cooking && part.role != Role::override &&
                     editor_only && editor_only->as_boolean() == true;
    const bool keep_unknown = purpose == LoadPurpose::editing || part.left_out;

    if (part.role == Role::override) {
        GALLEY_TRY(read_part_as<OverrideKeys>(part, keep_unknown));
        return check_override(part);
    }
    if (node.find("folder")) {
        part.role = Role::folder;
        return read_part_as<FolderKeys>(part, keep_unknown);
    }
    GALLEY_TRY(read_part_as<ObjectKeys>(part, keep_unknown));
    if (part.keys.prefab) part.role = Role::instance;
    return check_object(part);
}

Result<void> check_prefab(const DataNode& root, const std::vector<Part>& parts) {
    if (const auto settings = list_of(root, "settings"); !settings.empty())
        return mistake(settings[0].position(), "only a level has settings");
    const std::span<const DataNode> tops = list_of(root, "objects");
    if (tops.empty()) return mistake(root.position(), "a prefab needs an object");
    if (tops.size() > 1) {
        return mistake(tops[1].position(),
                       "a prefab has one object at its top; make the others its children");
    }
    if (parts[0].role == Role::folder || parts[0].keys.editor_only)
        return mistake(tops[0].position(), "the top of a prefab cannot be a folder or editor-only");
    return {};
}

} // namespace

Result<DataNode> read_keys(const TypeInfo& type, const DataNode& node, void* keys,
                           const ReadOptions& options) {
    const DataNode own = own_keys(node);
    // A list that belongs to another kind of part would be passed over in silence.
    for (const DataNode::Member& member : node.members()) {
        if (own.find(member.key) || type.field(member.key)) continue;
        return mistake(member.key_position, concat('\'', member.key, "' does not belong here"));
    }
    DataNode unknown;
    for (const DataNode::Member& member : own.members()) {
        if (type.field(member.key) || member.key == version_key) continue;
        if (!options.keep_unknown) GALLEY_TRY(check_is_no_element(member));
        unknown.set(member.key, member.value);
    }
    GALLEY_LET(const DataNode canonical, complete(type, own, options));
    assign(type, canonical, keys);
    return unknown;
}

Result<std::vector<Part>> parts_of(SceneTree& tree, LoadPurpose purpose) {
    std::vector<Part> parts, waiting;
    const auto wait_for = [&](std::span<DataNode> nodes, Role role, bool left_out) {
        const auto parent = parts.empty() ? std::nullopt : std::optional(parts.size() - 1);
        for (std::size_t i = nodes.size(); i > 0; --i) {
            waiting.push_back(
                {.role = role, .node = &nodes[i - 1], .parent = parent, .left_out = left_out});
        }
    };
    wait_for(list_of(tree.root, "objects"), Role::object, false);
    while (!waiting.empty()) {
        Part& part = parts.emplace_back(std::move(waiting.back()));
        waiting.pop_back();
        GALLEY_TRY(read_part(part, purpose));
        if (part.role == Role::override) parts[*part.parent].overrides.push_back(parts.size() - 1);
        wait_for(list_of(*part.node, "children"), Role::object, part.left_out);
        wait_for(list_of(*part.node, "overrides"), Role::override, part.left_out);
    }
    if (tree.kind == SceneKind::prefab) GALLEY_TRY(check_prefab(tree.root, parts));
    return parts;
}

Result<void> give_keys(std::vector<Part>& parts) {
    std::vector<Part*> objects;
    std::vector<Label> labels;
    std::unordered_map<std::string_view, const Part*> by_id;
    for (Part& part : parts) {
        if (part.role != Role::object && part.role != Role::instance) continue;
        const PartKeys& keys = part.keys;
        objects.push_back(&part);
        labels.push_back({keys.id, keys.name ? *keys.name : std::string_view()});
        if (keys.id.empty()) continue;
        if (const auto [first, is_new] = by_id.emplace(keys.id, &part); !is_new) {
            return mistake(part.position_of("id"),
                           concat("the id '", keys.id, "' is taken by the object in line ",
                                  first->second->node->position().line));
        }
    }
    std::vector<std::string> keys = keys_for(labels);
    for (std::size_t i = 0; i < objects.size(); ++i) objects[i]->key = std::move(keys[i]);
    return {};
}

} // namespace galley::text

#include "editor/level/inner_references.h"

#include <galley_internal/scene/tree_parts.h>

namespace galley::editor {
namespace {

std::string_view without_number(std::string_view key) {
    return key.substr(0, key.find('~'));
}

} // namespace

InnerReferences::InnerReferences(SceneTree& tree, SceneSources& sources) {
    const auto add_all = [&](std::span<DataNode> components) {
        for (DataNode& component : components) {
            const TypeInfo* type = sources.type(string_at(component, type_key_of(component)));
            if (type) add(*type, component);
        }
    };
    add_all(list_of(tree.root, "settings"));
    for_each_part(tree, [&](DataNode& part) { add_all(list_of(part, "components")); });
}

void InnerReferences::add(const TypeInfo& type, DataNode& value) {
    if (type.kind == TypeInfo::Kind::optional) return add(*type.element, value);
    for (DataNode& item : value.items()) {
        if (type.element) add(*type.element, item);
    }
    for (const DataNode::Member& member : value.members()) {
        if (const FieldInfo* field = type.field(member.key))
            add(*field->type, *value.find(member.key));
    }
    const std::string_view key = value.as_string().value_or("");
    const std::size_t slash = key.find('/');
    if (type.kind != TypeInfo::Kind::entity || slash == key.npos) return;
    const std::string_view instance = key.substr(0, slash);
    by_instance_[std::string(without_number(instance))].push_back(
        {std::string(instance), std::string(key.substr(slash + 1)), &value});
}

std::span<const InnerReferences::Reference> InnerReferences::into(std::string_view instance) const {
    const auto found = by_instance_.find(without_number(instance));
    if (found == by_instance_.end()) return {};
    return found->second;
}

std::string_view id_or_name(const DataNode& object, std::string_view inherited) {
    if (const std::string_view id = string_at(object, "id"); !id.empty()) return id;
    return object.find("name") ? string_at(object, "name") : inherited;
}

} // namespace galley::editor

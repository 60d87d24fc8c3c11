#include "scene/text_trees.h"

#include <algorithm>

namespace galley::text {

DataNode unknown_part(const TypeInfo& type, const DataNode& canonical) {
    if (type.kind == TypeInfo::Kind::optional) return unknown_part(*type.element, canonical);
    DataNode part;
    for (const auto& [key, value, position] : canonical.members()) {
        if (const FieldInfo* field = type.field(key)) {
            if (DataNode inner = unknown_part(*field->type, value); !inner.is_null())
                part.set(key, std::move(inner));
        } else if (key != version_key) {
            part.set(key, value);
        }
    }
    const std::span<const DataNode> items = canonical.items();
    for (std::size_t i = 0; i < items.size(); ++i) {
        DataNode inner = unknown_part(*type.element, items[i]);
        if (inner.is_null()) continue;
        while (part.items().size() < i) part.push_back({});
        part.push_back(std::move(inner));
    }
    return part;
}

void restore_unknown(DataNode& node, const DataNode& unknown) {
    for (std::size_t i = 0; i < std::min(node.items().size(), unknown.items().size()); ++i)
        restore_unknown(node.items()[i], unknown.items()[i]);
    if (!node.is_object()) return;
    for (const auto& [key, value, position] : unknown.members()) {
        if (DataNode* known = node.find(key)) {
            restore_unknown(*known, value);
        } else {
            node.set(key, value);
        }
    }
}

DataNode difference(const DataNode& now, const DataNode& base) {
    DataNode changes = DataNode::object();
    for (const auto& [key, value, position] : now.members()) {
        const DataNode* before = base.find(key);
        if (before && *before == value) continue;
        const bool by_member = before && before->is_object() && value.is_object();
        changes.set(key, by_member ? difference(value, *before) : value);
    }
    if (const DataNode* version = now.find(version_key); version && !changes.members().empty())
        changes.set(std::string(version_key), *version);
    return changes;
}

} // namespace galley::text

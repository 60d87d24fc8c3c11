#include "scene/text_trees.h"

#include <algorithm>

namespace galley::text {
namespace {

using Kind = TypeInfo::Kind;

const TypeInfo& held(const TypeInfo& type) {
    return *(type.kind == Kind::optional ? type.element : &type);
}

/// Whether two values agree in all that `type` knows, but for entities, which only one has named.
bool is_unchanged(const TypeInfo& type, const DataNode& now, const DataNode& loaded) {
    if (type.kind == Kind::entity) return true;
    if (now.is_array() && loaded.is_array()) {
        return std::ranges::equal(now.items(), loaded.items(), [&](auto& one, auto& other) {
            return is_unchanged(*held(type).element, one, other);
        });
    }
    if (!now.is_object() || !loaded.is_object()) return now == loaded;
    return std::ranges::all_of(held(type).fields, [&](const FieldInfo& field) {
        return is_unchanged(*field.type, *now.find(field.name), *loaded.find(field.name));
    });
}

void restore_items(const TypeInfo& type, std::span<DataNode> items,
                   std::span<const DataNode> loaded) {
    std::vector<const DataNode*> unclaimed; // from the last to the first, to take the first cheaply
    for (std::size_t i = loaded.size(); i > 0; --i) unclaimed.push_back(&loaded[i - 1]);
    std::vector<DataNode*> edited;
    for (DataNode& item : items) {
        const auto same = std::find_if(unclaimed.rbegin(), unclaimed.rend(), [&](auto* before) {
            return is_unchanged(type, item, *before);
        });
        if (same == unclaimed.rend()) {
            edited.push_back(&item);
            continue;
        }
        restore_unknown(type, item, **same);
        unclaimed.erase(std::next(same).base());
    }
    if (edited.size() != unclaimed.size()) return;
    for (std::size_t i = 0; i < edited.size(); ++i)
        restore_unknown(type, *edited[i], *unclaimed[edited.size() - 1 - i]);
}

} // namespace

bool has_unknown(const TypeInfo& type, const DataNode& canonical) {
    const auto in_item = [&](const DataNode& item) {
        return has_unknown(*held(type).element, item);
    };
    const auto in_member = [&](const DataNode::Member& member) {
        const FieldInfo* field = held(type).field(member.key);
        return field ? has_unknown(*field->type, member.value) : member.key != version_key;
    };
    return std::ranges::any_of(canonical.items(), in_item) ||
           std::ranges::any_of(canonical.members(), in_member);
}

void restore_unknown(const TypeInfo& type, DataNode& node, const DataNode& loaded) {
    if (!has_unknown(type, loaded)) return;
    if (node.is_array()) return restore_items(*held(type).element, node.items(), loaded.items());
    if (!node.is_object()) return;
    for (const FieldInfo& field : held(type).fields)
        restore_unknown(*field.type, *node.find(field.name), *loaded.find(field.name));
    add_missing(node, loaded);
}

void add_missing(DataNode& node, const DataNode& others) {
    for (const auto& [key, value, position] : others.members()) {
        if (!node.find(key)) node.set(key, value);
    }
}

DataNode given_fields(const TypeInfo& type, const DataNode& node) {
    DataNode given;
    for (const auto& [key, value, position] : node.members()) {
        if (const FieldInfo* field = held(type).field(key))
            given.set(field->name, given_fields(*field->type, value));
    }
    return given;
}

DataNode difference(const DataNode& now, const DataNode& base, const DataNode* given) {
    DataNode changes = DataNode::object();
    for (const auto& [key, value, position] : now.members()) {
        const DataNode* before = base.find(key);
        const DataNode* given_inside = given ? given->find(key) : nullptr;
        if (before && *before == value && !given_inside) continue;
        const bool by_member = before && before->is_object() && value.is_object();
        changes.set(key, by_member ? difference(value, *before, given_inside) : value);
    }
    if (const DataNode* version = now.find(version_key); version && !changes.members().empty())
        changes.set(std::string(version_key), *version);
    return changes;
}

} // namespace galley::text

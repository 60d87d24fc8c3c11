// Versions of one struct share a name, and so may unrelated types, so entries get keys of their
// own.
#include <galley/extension/schema_writer.h>

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

DataNode list_of(const std::vector<std::string>& names) {
    return DataNode::array({names.begin(), names.end()});
}

} // namespace

std::string SchemaWriter::add(const TypeInfo& type) {
    switch (type.kind) {
    case Kind::vector: return concat("vector<", add(*type.element), '>');
    case Kind::optional: return concat("optional<", add(*type.element), '>');
    case Kind::array: return concat("array<", add(*type.element), ", ", type.length, '>');
    case Kind::asset:
        return concat("asset<", type.asset_type.text(), ", ", name_of(type.edge), '>');
    case Kind::enumeration:
    case Kind::structure: break;
    default: return type.name;
    }
    if (const auto known = std::ranges::find(types_, &type); known != types_.end())
        return concat('#', known - types_.begin());
    DataNode described = entry(type);
    std::string key = concat('#', types_.size());
    types_.push_back(&type);
    schema_.set(key, std::move(described));
    return key;
}

std::string SchemaWriter::add_registered(const TypeInfo& type) {
    std::string key = add(type);
    if (DataNode* described = schema_.find(key)) described->set("internal", false);
    return key;
}

DataNode SchemaWriter::field_entry(const FieldInfo& field) {
    return DataNode::object({{"type", add(*field.type)},
                             {"default", field.default_value},
                             {"doc", field.doc},
                             {"min", field.range.min},
                             {"max", field.range.max},
                             {"formerly", list_of(field.former_names)}});
}

DataNode SchemaWriter::entry(const TypeInfo& type) {
    DataNode entry = DataNode::object({{"name", type.name}, {"internal", true}});
    DataNode parts = DataNode::object();
    if (type.kind == Kind::enumeration) {
        for (const EnumValue& value : type.values)
            parts.set(value.name, DataNode::object({{"value", value.value}, {"doc", value.doc}}));
        entry.set("integer", type.element->name);
        entry.set("values", std::move(parts));
        return entry;
    }
    for (const FieldInfo& field : type.fields) parts.set(field.name, field_entry(field));
    entry.set("fields", std::move(parts));
    entry.set("formerly", list_of(type.former_names));
    if (type.previous != nullptr) {
        entry.set("previous", add(*type.previous));
    } else {
        entry.set("version", type.version);
    }
    return entry;
}

} // namespace galley

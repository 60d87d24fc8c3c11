// Builds descriptors. A signature is the SHA-256 of the kind's number as one byte, followed by:
//
//   number              its size in bytes
//   enum                its integer's signature, a count, and each word with its 8-byte value
//   vector, optional    the item's signature
//   array               the item's signature, the length
//   struct              a count, each field's name with its type's signature, the version unless 1
//   asset reference     the three letters of its type, and its kind of edge as one byte
//
// Sizes and counts are varints, and a name follows its length. Cooked files hold signatures, so
// this layout is a file format.
#include <galley/data/type.h>

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

Digest signature_of(const TypeInfo& type) {
    Buffer shape;
    ByteWriter out(shape);
    out.value(type.kind);
    if (type.element) out.value(type.element->signature);
    switch (type.kind) {
    case Kind::signed_integer:
    case Kind::unsigned_integer:
    case Kind::floating: out.varint(type.size); break;
    case Kind::array: out.varint(type.length); break;
    case Kind::enumeration:
        out.varint(type.values.size());
        for (const EnumValue& value : type.values) {
            out.text(value.name);
            out.value(value.value);
        }
        break;
    case Kind::structure:
        out.varint(type.fields.size());
        for (const FieldInfo& field : type.fields) {
            out.text(field.name);
            out.value(field.type->signature);
        }
        if (type.version != 1) out.varint(type.version);
        break;
    case Kind::asset:
        out.value(type.asset_type);
        out.value(type.edge);
        break;
    case Kind::boolean:
    case Kind::string:
    case Kind::entity:
    case Kind::vector:
    case Kind::optional: break;
    }
    return sha256(shape);
}

void write_node(ByteWriter& out, const DataNode& node) {
    out.value(node.kind());
    if (const auto flag = node.as_boolean()) out.value(*flag);
    if (const auto number = node.as_number()) out.value(*number);
    if (const auto number = node.as_integer()) out.value(*number);
    if (const auto number = node.as_unsigned()) out.value(*number);
    if (const auto text = node.as_string()) out.text(*text);
    out.varint(node.items().size());
    for (const DataNode& item : node.items()) write_node(out, item);
    for (const DataNode::Member& member : node.members()) write_node(out, member.value);
}

/// Only a cache keeps this, so its layout may change.
Digest definition_of(const TypeInfo& type) {
    Buffer facts;
    ByteWriter out(facts);
    out.value(type.signature);
    out.text(type.name);
    if (type.element) out.value(type.element->definition);
    if (type.previous) out.value(type.previous->definition);
    out.value(type.migrate || type.migrator); // what was read without one never ran its code
    for (const FieldInfo& field : type.fields) {
        out.value(field.type->definition);
        out.value(field.range);
        write_node(out, field.default_value);
        out.varint(field.former_names.size());
        for (const std::string& name : field.former_names) out.text(name);
    }
    return sha256(facts);
}

std::string name_of(const TypeInfo& type) {
    switch (type.kind) {
    case Kind::boolean: return "bool";
    case Kind::signed_integer: return concat('i', type.size * 8);
    case Kind::unsigned_integer: return concat('u', type.size * 8);
    case Kind::floating: return concat('f', type.size * 8);
    case Kind::string: return "string";
    case Kind::vector: return concat("vector<", type.element->name, '>');
    case Kind::array: return concat("array<", type.element->name, ", ", type.length, '>');
    case Kind::optional: return concat("optional<", type.element->name, '>');
    case Kind::asset: return concat("asset<", type.asset_type.text(), '>');
    case Kind::entity: return "entity";
    case Kind::enumeration:
    case Kind::structure: break;
    }
    return type.name;
}

DataNode defaults_of(const TypeInfo& type) {
    switch (type.kind) {
    case Kind::boolean: return false;
    case Kind::signed_integer:
    case Kind::unsigned_integer: return 0;
    case Kind::floating: return 0.0;
    case Kind::string:
    case Kind::asset: return "";
    case Kind::enumeration: return type.values.empty() ? DataNode() : type.values[0].name;
    case Kind::vector: return DataNode::array();
    case Kind::array: return DataNode::array(std::vector(type.length, type.element->defaults));
    case Kind::optional:
    case Kind::entity: return {};
    case Kind::structure: break;
    }
    DataNode object = DataNode::object();
    for (const FieldInfo& field : type.fields) object.set(field.name, field.default_value);
    assert(object.members().size() == type.fields.size() && "two fields have one name");
    if (type.version != 1) object.set(std::string(version_key), type.version);
    return object;
}

/// See record.h for the layout.
std::size_t least_record_size_of(const TypeInfo& type) {
    switch (type.kind) {
    case Kind::string:
    case Kind::asset:
    case Kind::vector:
    case Kind::optional: return 1;
    case Kind::array: return type.length * type.element->least_record_size;
    case Kind::structure: break;
    default: return type.size;
    }
    std::size_t size = type.fields.empty() ? 1 : 0;
    for (const FieldInfo& field : type.fields) size += field.type->least_record_size;
    return size;
}

bool is_packed(const TypeInfo& type) {
    switch (type.kind) {
    case Kind::signed_integer:
    case Kind::unsigned_integer:
    case Kind::floating:
    case Kind::enumeration: return true;
    case Kind::array: return type.element->packed;
    case Kind::structure: break;
    default: return false; // not every byte is a bool, and an entity is renumbered
    }
    std::size_t end = 0;
    for (const FieldInfo& field : type.fields) {
        if (!field.type->packed || field.offset != end) return false;
        end += field.type->size;
    }
    return type.plain && end == type.size;
}

bool was_called(const std::vector<std::string>& former_names, std::string_view name) {
    return std::ranges::find(former_names, name) != former_names.end();
}

auto place_of(const std::vector<const TypeInfo*>& types, std::string_view name) {
    return std::ranges::lower_bound(types, name, {}, &TypeInfo::name);
}

} // namespace

namespace detail {

void add_field(TypeInfo& owner, std::string_view name, std::string_view doc, const TypeInfo& type,
               NumberRange range, const void* sample, const void* member) {
    const auto offset = static_cast<const char*>(member) - static_cast<const char*>(sample);
    owner.fields.push_back({std::string(name), std::string(doc), &type,
                            static_cast<std::size_t>(offset), range, to_node(type, member)});
}

void add_value(TypeInfo& owner, std::string_view name, std::int64_t value, std::string_view doc) {
    owner.values.push_back({std::string(name), value, std::string(doc)});
}

void add_former_name(TypeInfo& owner, std::string_view name) {
    auto& names = owner.fields.empty() ? owner.former_names : owner.fields.back().former_names;
    names.emplace_back(name);
}

TypeInfo bare_type(Kind kind, std::size_t size, std::size_t alignment, bool plain,
                   const TypeInfo::Lifetime& lifetime) {
    return {
        .kind = kind, .size = size, .alignment = alignment, .plain = plain, .lifetime = lifetime};
}

} // namespace detail

bool TypeInfo::answers_to(std::string_view word) const {
    return word == name || was_called(former_names, word);
}

const FieldInfo* TypeInfo::field(std::string_view key) const {
    if (const DataNode::Member* preset = defaults.find_member(key)) {
        const auto index = static_cast<std::size_t>(preset - defaults.members().data());
        return index < fields.size() ? &fields[index] : nullptr;
    }
    for (const FieldInfo& candidate : fields) {
        if (was_called(candidate.former_names, key)) return &candidate;
    }
    return nullptr;
}

TypeInfo finish_type(TypeInfo type) {
    type.name = name_of(type);
    type.signature = signature_of(type);
    type.definition = definition_of(type);
    type.defaults = defaults_of(type);
    type.least_record_size = least_record_size_of(type);
    type.packed = is_packed(type);
    return type;
}

Result<void> TypeRegistry::add(const TypeInfo& type) {
    if (type.name.empty()) return Error{ErrorCode::invalid, "a registered type needs a name"};
    if (find(type.name) == &type) return {};
    std::vector<std::string> names = type.former_names;
    names.push_back(type.name);
    for (const std::string& name : names) {
        if (find(name))
            return Error{ErrorCode::invalid, concat("two types are called '", name, '\'')};
    }
    types_.insert(place_of(types_, type.name), &type);
    return {};
}

const TypeInfo* TypeRegistry::find(std::string_view name) const {
    const auto place = place_of(types_, name);
    if (place != types_.end() && (*place)->name == name) return *place;
    for (const TypeInfo* type : types_) {
        if (type->answers_to(name)) return type;
    }
    return nullptr;
}

} // namespace galley

// Builds descriptors. A signature is the SHA-256 of the kind's number as one byte, followed by:
//
//   number              its size in bytes
//   enum                its integer's signature, a count, and each word with its 8-byte value
//   vector, optional    the item's signature
//   array               the item's signature, the length
//   struct              a count, and each field's name with its type's signature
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
        break;
    case Kind::boolean:
    case Kind::string:
    case Kind::vector:
    case Kind::optional: break;
    }
    return sha256(shape);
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
    case Kind::string: return "";
    case Kind::enumeration: return type.values.empty() ? DataNode() : type.values[0].name;
    case Kind::vector: return DataNode::array();
    case Kind::array: return DataNode::array(std::vector(type.length, type.element->defaults));
    case Kind::optional: return {};
    case Kind::structure: break;
    }
    DataNode object = DataNode::object();
    for (const FieldInfo& field : type.fields) object.set(field.name, field.default_value);
    assert(object.members().size() == type.fields.size() && "two fields have one name");
    return object;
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

TypeInfo bare_type(Kind kind, std::size_t size, const TypeInfo* element, TypeInfo::ItemAccess items,
                   std::size_t length) {
    return {.kind = kind, .size = size, .element = element, .length = length, .items = items};
}

} // namespace detail

TypeInfo finish_type(TypeInfo type) {
    type.name = name_of(type);
    type.signature = signature_of(type);
    type.defaults = defaults_of(type);
    return type;
}

Result<void> TypeRegistry::add(const TypeInfo& type) {
    if (type.name.empty()) return Error{ErrorCode::invalid, "a registered type needs a name"};
    const TypeInfo* known = find(type.name);
    if (known == &type) return {};
    if (known) return Error{ErrorCode::invalid, concat("two types are called '", type.name, '\'')};
    types_.insert(place_of(types_, type.name), &type);
    return {};
}

const TypeInfo* TypeRegistry::find(std::string_view name) const {
    const auto place = place_of(types_, name);
    return place != types_.end() && (*place)->name == name ? *place : nullptr;
}

} // namespace galley

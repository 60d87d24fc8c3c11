// Moves values between memory and canonical nodes. All checking is in complete.cpp.
#include <galley/data/type_info.h>

#include "data/scalars.h"

namespace galley {
namespace {

using Kind = TypeInfo::Kind;
using EntityNamer = std::optional<FunctionRef<DataNode(Entity)>>;

/// The integer of `type` at `from`, extended to 64 bits.
std::uint64_t load_integer(const TypeInfo& type, const std::uint8_t* from) {
    const bool negative = type.kind == Kind::signed_integer && from[type.size - 1] >= 0x80;
    std::uint64_t bits = negative ? ~std::uint64_t{0} : 0;
    std::memcpy(&bits, from, type.size);
    return bits;
}

DataNode load_items(const TypeInfo& type, const void* container, EntityNamer name_entity) {
    const auto* first = static_cast<const std::uint8_t*>(type.items.first(type, container));
    std::vector<DataNode> items(type.items.count(type, container));
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i] = to_node(*type.element, first + i * type.element->size, name_entity);
    }
    return DataNode::array(std::move(items));
}

void store_items(const TypeInfo& type, std::span<const DataNode> items, void* container) {
    auto* first = static_cast<std::uint8_t*>(type.items.resize(type, container, items.size()));
    for (std::size_t i = 0; i < items.size(); ++i) {
        assign(*type.element, items[i], first + i * type.element->size);
    }
}

/// An integer, or the word of an enum, as its two's complement.
std::uint64_t integer_bits(const TypeInfo& type, const DataNode& node) {
    if (const auto word = node.as_string()) {
        return static_cast<std::uint64_t>(find_word(type, *word)->value);
    }
    if (const auto value = node.as_unsigned()) return *value;
    return static_cast<std::uint64_t>(*node.as_integer());
}

} // namespace

void assign(const TypeInfo& type, const DataNode& canonical, void* value) {
    auto* to = static_cast<std::uint8_t*>(value);
    switch (type.kind) {
    case Kind::boolean: return store(to, *canonical.as_boolean());
    case Kind::signed_integer:
    case Kind::unsigned_integer:
    case Kind::enumeration: {
        const std::uint64_t bits = integer_bits(type, canonical);
        std::memcpy(to, &bits, type.size);
        return;
    }
    case Kind::floating:
        if (type.size == sizeof(float))
            return store(to, static_cast<float>(*canonical.as_number()));
        return store(to, *canonical.as_number());
    case Kind::entity:
        if (canonical.is_null()) return store(to, Entity());
        return store(to, Entity{static_cast<std::uint32_t>(*canonical.as_unsigned())});
    case Kind::asset:
    case Kind::string: *static_cast<std::string*>(value) = *canonical.as_string(); return;
    case Kind::vector:
    case Kind::array: return store_items(type, canonical.items(), value);
    case Kind::optional:
        return store_items(type, {&canonical, canonical.is_null() ? 0U : 1U}, value);
    case Kind::structure:
        for (const FieldInfo& field : type.fields) {
            assign(*field.type, *canonical.find(field.name), to + field.offset);
        }
    }
}

DataNode to_node(const TypeInfo& type, const void* value, EntityNamer name_entity) {
    const auto* from = static_cast<const std::uint8_t*>(value);
    switch (type.kind) {
    case Kind::boolean: return load<bool>(from);
    case Kind::signed_integer: return static_cast<std::int64_t>(load_integer(type, from));
    case Kind::unsigned_integer: return load_integer(type, from);
    case Kind::floating:
        return type.size == sizeof(float) ? widen(load<float>(from)) : load<double>(from);
    case Kind::entity: {
        const auto entity = load<Entity>(from);
        if (!entity) return {};
        return name_entity ? (*name_entity)(entity) : entity.id;
    }
    case Kind::asset:
    case Kind::string: return *static_cast<const std::string*>(value);
    case Kind::enumeration: {
        const auto number = static_cast<std::int64_t>(load_integer(*type.element, from));
        const EnumValue* known = find_value(type, number);
        return known ? DataNode(known->name) : DataNode(number);
    }
    case Kind::vector:
    case Kind::array: return load_items(type, value, name_entity);
    case Kind::optional:
        if (type.items.count(type, value) == 0) return {};
        return to_node(*type.element, type.items.first(type, value), name_entity);
    case Kind::structure: break;
    }
    DataNode object = DataNode::object();
    for (const FieldInfo& field : type.fields) {
        object.set(field.name, to_node(*field.type, from + field.offset, name_entity));
    }
    if (type.version != 1) object.set(std::string(version_key), type.version);
    return object;
}

Result<void> from_node(const TypeInfo& type, const DataNode& node, void* value,
                       std::string_view path) {
    GALLEY_LET(const DataNode canonical, complete(type, node, path));
    assign(type, canonical, value);
    return {};
}

} // namespace galley

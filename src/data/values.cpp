// Moves values between memory and canonical nodes. All checking is in complete.cpp.
#include <galley/data/type_info.h>

#include "data/scalars.h"

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

/// The integer of `type` at `from`, extended to 64 bits.
std::uint64_t load_integer(const TypeInfo& type, const std::uint8_t* from) {
    const bool negative = type.kind == Kind::signed_integer && from[type.size - 1] >= 0x80;
    std::uint64_t bits = negative ? ~std::uint64_t{0} : 0;
    std::memcpy(&bits, from, type.size);
    return bits;
}

DataNode load_items(const TypeInfo& type, const void* container) {
    const auto* first = static_cast<const std::uint8_t*>(type.items.first(container));
    std::vector<DataNode> items(type.items.count(container));
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i] = to_node(*type.element, first + i * type.element->size);
    }
    return DataNode::array(std::move(items));
}

void store_value(const TypeInfo& type, const DataNode& node, void* value);

void store_items(const TypeInfo& type, std::span<const DataNode> items, void* container) {
    auto* first = static_cast<std::uint8_t*>(type.items.resize(container, items.size()));
    for (std::size_t i = 0; i < items.size(); ++i) {
        store_value(*type.element, items[i], first + i * type.element->size);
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

void store_value(const TypeInfo& type, const DataNode& node, void* value) {
    auto* to = static_cast<std::uint8_t*>(value);
    switch (type.kind) {
    case Kind::boolean: return store(to, *node.as_boolean());
    case Kind::signed_integer:
    case Kind::unsigned_integer:
    case Kind::enumeration: {
        const std::uint64_t bits = integer_bits(type, node);
        std::memcpy(to, &bits, type.size);
        return;
    }
    case Kind::floating:
        if (type.size == sizeof(float)) return store(to, static_cast<float>(*node.as_number()));
        return store(to, *node.as_number());
    case Kind::string: *static_cast<std::string*>(value) = *node.as_string(); return;
    case Kind::vector:
    case Kind::array: return store_items(type, node.items(), value);
    case Kind::optional: return store_items(type, {&node, node.is_null() ? 0U : 1U}, value);
    case Kind::structure:
        for (const FieldInfo& field : type.fields) {
            store_value(*field.type, *node.find(field.name), to + field.offset);
        }
    }
}

} // namespace

DataNode to_node(const TypeInfo& type, const void* value) {
    const auto* from = static_cast<const std::uint8_t*>(value);
    switch (type.kind) {
    case Kind::boolean: return load<bool>(from);
    case Kind::signed_integer: return static_cast<std::int64_t>(load_integer(type, from));
    case Kind::unsigned_integer: return load_integer(type, from);
    case Kind::floating:
        return type.size == sizeof(float) ? widen(load<float>(from)) : load<double>(from);
    case Kind::string: return *static_cast<const std::string*>(value);
    case Kind::enumeration: {
        const auto number = static_cast<std::int64_t>(load_integer(*type.element, from));
        const EnumValue* known = find_value(type, number);
        return known ? DataNode(known->name) : DataNode(number);
    }
    case Kind::vector:
    case Kind::array: return load_items(type, value);
    case Kind::optional:
        if (type.items.count(value) == 0) return {};
        return to_node(*type.element, type.items.first(value));
    case Kind::structure: break;
    }
    DataNode object = DataNode::object();
    for (const FieldInfo& field : type.fields) {
        object.set(field.name, to_node(*field.type, from + field.offset));
    }
    return object;
}

Result<void> from_node(const TypeInfo& type, const DataNode& node, void* value,
                       std::string_view path) {
    GALLEY_LET(const DataNode canonical, complete(type, node, path));
    store_value(type, canonical, value);
    return {};
}

} // namespace galley

#include <galley_internal/extension/crossing.h>

#include <galley/core/text.h>

#include <algorithm>

namespace galley::abi {
namespace {

static_assert(static_cast<GalleyStatus>(ErrorCode::invalid) + 1 == GALLEY_ERROR_INVALID &&
              static_cast<GalleyStatus>(ErrorCode::cancelled) + 1 == GALLEY_ERROR_CANCELLED);
static_assert(static_cast<GalleyValueKind>(DataNode::Kind::null) == GALLEY_VALUE_NULL &&
              static_cast<GalleyValueKind>(DataNode::Kind::object) == GALLEY_VALUE_OBJECT);

constexpr std::size_t most_depth = 4096;

std::size_t count_nodes(const DataNode& node) {
    std::size_t count = 1;
    for (const DataNode& item : node.items()) count += count_nodes(item);
    for (const DataNode::Member& member : node.members()) count += count_nodes(member.value);
    return count;
}

/// Fills `into`, and its descendants from `unused` on.
void lay_out(const DataNode& node, std::string_view key, GalleyDataNode& into,
             GalleyDataNode*& unused) {
    const std::size_t count = node.items().size() + node.members().size();
    GalleyDataNode* child = std::exchange(unused, unused + count);
    const auto bits = static_cast<std::int64_t>(node.as_unsigned().value_or(0));
    into = {.key = to_c(key),
            .string = to_c(node.as_string().value_or("")),
            .integer = node.as_boolean() == true ? 1 : node.as_integer().value_or(bits),
            .number = node.as_number().value_or(0),
            .children = child,
            .count = static_cast<std::uint32_t>(count),
            .kind = static_cast<GalleyValueKind>(node.kind()),
            .position = to_c(node.position())};
    for (const DataNode& item : node.items()) lay_out(item, "", *child++, unused);
    for (const DataNode::Member& member : node.members())
        lay_out(member.value, member.key, *child++, unused);
}

Result<DataNode> copy_of(const GalleyDataNode& node, std::size_t depth);

Result<DataNode> copy_children(const GalleyDataNode& node, std::size_t depth) {
    if (depth == most_depth)
        return Error{ErrorCode::limit, concat("a value nests more than ", most_depth, " deep")};
    if (node.children == nullptr && node.count > 0)
        return Error{ErrorCode::invalid, "a value has a count and no children"};
    DataNode all = node.kind == GALLEY_VALUE_ARRAY ? DataNode::array() : DataNode::object();
    for (const GalleyDataNode& child : std::span(node.children, node.count)) {
        GALLEY_LET(DataNode value, copy_of(child, depth + 1));
        if (all.is_array()) {
            all.push_back(std::move(value));
        } else {
            all.set(std::string(from_c(child.key)), std::move(value), from_c(child.position));
        }
    }
    return all;
}

Result<DataNode> copy_value(const GalleyDataNode& node, std::size_t depth) {
    switch (node.kind) {
    case GALLEY_VALUE_NULL: return DataNode();
    case GALLEY_VALUE_BOOLEAN: return DataNode(node.integer != 0);
    case GALLEY_VALUE_INTEGER:
        return node.number > 0 ? DataNode(static_cast<std::uint64_t>(node.integer))
                               : DataNode(node.integer);
    case GALLEY_VALUE_FLOAT: return DataNode(node.number);
    case GALLEY_VALUE_STRING: return DataNode(from_c(node.string));
    case GALLEY_VALUE_ARRAY:
    case GALLEY_VALUE_OBJECT: return copy_children(node, depth);
    default: return Error{ErrorCode::invalid, concat("a value has the unknown kind ", node.kind)};
    }
}

Result<DataNode> copy_of(const GalleyDataNode& node, std::size_t depth) {
    Result<DataNode> value = copy_value(node, depth);
    if (value) value->set_position(from_c(node.position));
    return value;
}

bool has_c_fields(const TypeInfo& type) {
    std::size_t end = 0;
    std::size_t alignment = 1;
    const auto aligned = [&](std::size_t to) { return (end + to - 1) / to * to; };
    for (const FieldInfo& field : type.fields) {
        if (!has_c_layout(*field.type) || field.offset != aligned(field.type->alignment))
            return false;
        end = field.offset + field.type->size;
        alignment = std::max(alignment, field.type->alignment);
    }
    return type.plain && type.alignment == alignment &&
           type.size == std::max<std::size_t>(aligned(alignment), 1);
}

} // namespace

GalleyText to_c(std::string_view text) {
    return {text.empty() ? "" : std::to_address(text.begin()), text.size()};
}

GalleyBytes to_c(Bytes bytes) {
    return {bytes.data(), bytes.size()};
}

std::string_view from_c(GalleyText text) {
    if (text.data == nullptr) return {};
    return {text.data, static_cast<std::size_t>(text.size)};
}

Bytes from_c(GalleyBytes bytes) {
    if (bytes.data == nullptr) return {};
    return {bytes.data, static_cast<std::size_t>(bytes.size)};
}

GalleyPosition to_c(Position position) {
    return {position.line, position.column};
}

Position from_c(GalleyPosition position) {
    return {position.line, position.column};
}

GalleyType to_c(TypeCode type) {
    if (type == any_type) return GALLEY_TYPE_ANY;
    const Bytes letters = bytes_of(type.text());
    return GALLEY_TYPE_OF(letters[0], letters[1], letters[2]);
}

TypeCode type_from_c(GalleyType type) {
    if (type == GALLEY_TYPE_ANY) return any_type;
    TypeCode code;
    for (char& letter : code.letters) letter = static_cast<char>(std::exchange(type, type >> 8U));
    return code;
}

GalleyStatus to_c(ErrorCode code) {
    return static_cast<GalleyStatus>(code) + 1;
}

ErrorCode error_from_c(GalleyStatus status) {
    if (status < GALLEY_ERROR_INVALID || status > GALLEY_ERROR_CANCELLED) return ErrorCode::invalid;
    return static_cast<ErrorCode>(status - 1);
}

std::vector<std::string> from_c(const GalleyText* texts, std::uint64_t count) {
    std::vector<std::string> copies;
    for (std::uint64_t i = 0; texts != nullptr && i < count; ++i)
        copies.emplace_back(from_c(texts[i]));
    return copies;
}

NodeTree::NodeTree(DataNode value)
    : value_(std::make_unique<DataNode>(std::move(value))), nodes_(count_nodes(*value_)) {
    GalleyDataNode* unused = nodes_.data() + 1;
    lay_out(*value_, "", nodes_[0], unused);
}

Result<DataNode> from_c(const GalleyDataNode* root) {
    if (root == nullptr) return Error{ErrorCode::invalid, "a value is a null pointer"};
    return copy_of(*root, 0);
}

bool has_c_layout(const TypeInfo& type) {
    using Kind = TypeInfo::Kind;
    switch (type.kind) {
    case Kind::string:
    case Kind::asset:
    case Kind::vector:
    case Kind::optional: return false;
    case Kind::array: return has_c_layout(*type.element);
    case Kind::structure: return has_c_fields(type);
    default: return true;
    }
}

} // namespace galley::abi

#include "documents/node_bytes.h"

#include "documents/text_file.h"

namespace galley {
namespace {

using Kind = DataNode::Kind;

DataNode read_within(ByteReader& in, std::uint32_t levels);

DataNode read_array(ByteReader& in, std::uint32_t levels) {
    std::vector<DataNode> items(in.count());
    for (DataNode& item : items) item = read_within(in, levels);
    return DataNode::array(std::move(items));
}

DataNode read_object(ByteReader& in, std::uint32_t levels) {
    DataNode object = DataNode::object();
    for (std::size_t left = in.count(); left > 0; --left) {
        std::string key(in.text());
        const auto position = in.value<Position>();
        object.set(std::move(key), read_within(in, levels), position);
    }
    return object;
}

DataNode read_value(ByteReader& in, std::uint32_t levels) {
    const auto kind = in.value<Kind>();
    if (kind == Kind::null) return {};
    if (kind == Kind::boolean) return in.varint() != 0;
    if (kind == Kind::integer && in.varint() != 0) return in.value<std::int64_t>();
    if (kind == Kind::integer) return in.value<std::uint64_t>();
    if (kind == Kind::floating) return in.value<double>();
    if (kind == Kind::string) return in.text();
    if (kind == Kind::array && levels > 0) return read_array(in, levels - 1);
    if (kind == Kind::object && levels > 0) return read_object(in, levels - 1);
    in.fail();
    return {};
}

DataNode read_within(ByteReader& in, std::uint32_t levels) {
    DataNode node = read_value(in, levels);
    node.set_position(in.value<Position>());
    return node;
}

} // namespace

void write_node(ByteWriter& out, const DataNode& node) {
    out.value(node.kind());
    switch (node.kind()) {
    case Kind::null: break;
    case Kind::boolean: out.varint(*node.as_boolean() ? 1 : 0); break;
    case Kind::integer:
        out.varint(node.as_integer() ? 1 : 0);
        node.as_integer() ? out.value(*node.as_integer()) : out.value(*node.as_unsigned());
        break;
    case Kind::floating: out.value(*node.as_number()); break;
    case Kind::string: out.text(*node.as_string()); break;
    case Kind::array:
        out.varint(node.items().size());
        for (const DataNode& item : node.items()) write_node(out, item);
        break;
    case Kind::object:
        out.varint(node.members().size());
        for (const DataNode::Member& member : node.members()) {
            out.text(member.key);
            out.value(member.key_position);
            write_node(out, member.value);
        }
        break;
    }
    out.value(node.position());
}

DataNode read_node(ByteReader& in) {
    return read_within(in, DocumentOptions::nesting_ceiling);
}

} // namespace galley

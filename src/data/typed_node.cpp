#include <galley_internal/data/typed_node.h>

namespace galley {

std::string_view type_key_of(const DataNode& node) {
    return node.find("_type") ? "_type" : "type";
}

DataNode with_type(std::string_view type_name, const DataNode& fields) {
    DataNode node = DataNode::object({{fields.find("type") ? "_type" : "type", type_name}});
    for (const auto& [key, value, position] : fields.members()) node.set(key, value);
    return node;
}

} // namespace galley

#include "processors/material_graph/graph_schema.h"

#include "documents/json_schema.h"
#include "processors/material/material_document.h"
#include "processors/material_graph/graph.h"

namespace galley {
namespace {

DataNode schema_of_node(const NodeType& type) {
    DataNode schema = schema_literal(R"({"additionalProperties": false, "properties": {
        "type": {}, "comment": {},
        "position": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2},
        "inputs": {"type": "object", "additionalProperties": false, "properties": {}}}})");
    DataNode& required = schema.set("required", DataNode::array());
    DataNode& keys = *schema.find("properties");
    for (const Property property : type.properties) {
        required.push_back(name_of(property));
        keys.set(std::string(name_of(property)),
                 schema_literal(property == Property::value
                                    ? R"({"type": ["number", "array", "string"]})"
                                    : R"({"type": "string"})"));
    }
    DataNode& pins = *keys.find("inputs")->find("properties");
    for (const InputPin& pin : type.inputs) {
        pins.set(std::string(pin.name),
                 schema_literal(R"({"type": ["string", "number", "array", "null"]})"))
            .set("description", name_of(pin.type));
    }
    return schema;
}

} // namespace

DataNode graph_schema() {
    DataNode names = DataNode::array();
    DataNode cases = DataNode::array();
    for (const NodeType& type : node_library()) {
        const DataNode name = DataNode::object({{"const", type.name}});
        names.push_back(name).set("description", type.description);
        cases.push_back(DataNode::object(
            {{"if", DataNode::object({{"properties", DataNode::object({{"type", name}})}})},
             {"then", schema_of_node(type)}}));
    }
    DataNode node = schema_literal(R"({"type": "object", "required": ["type"]})");
    node.set("properties", DataNode::object({{"type", DataNode::object({{"oneOf", names}})}}));
    node.set("allOf", std::move(cases));

    DataNode schema = material_schema(MaterialDocument::material);
    schema.set("required", DataNode::array({"version", "nodes"}));
    DataNode& keys = *schema.find("properties");
    keys.remove("shader");
    keys.remove("buffer");
    keys.set("version", DataNode::object({{"const", graph_version}}));
    keys.set("editor", DataNode::object({{"type", "object"}}));
    keys.set("nodes", DataNode::object({{"type", "object"}, {"additionalProperties", node}}));
    return schema;
}

} // namespace galley

#include "cli/settings_schema.h"

#include "documents/json_schema.h"

namespace galley {
namespace {

constexpr std::string_view general_keys = R"({
  "processor": {"description": "What cooks it, whatever its extension."},
  "ignore": {"type": "boolean", "description": "Whether it is no asset."},
  "address": {"type": "string", "pattern": "^assets:/[^#]+$", "description": "Its address."},
  "keep_extension": {"type": "boolean", "description": "Whether its address keeps the extension."},
  "labels": {"type": ["string", "array"], "items": {"type": "string"},
             "description": "Words that the catalog keeps with it."},
  "depends": {"type": ["string", "array"], "items": {"type": "string"},
              "description": "Patterns of the assets that it needs in the game."}
})";

constexpr std::string_view project_keys = R"({
  "galley": {"type": "string", "description": "The version of Galley that the project is for."},
  "roots": {"$ref": "#/definitions/strings"},
  "mounts": {"type": "object", "minProperties": 1, "additionalProperties": {"type": "string"}},
  "rule": {"type": "array"},
  "group": {"type": "object", "additionalProperties": {
    "type": "object", "required": ["match"], "additionalProperties": false, "properties": {
      "match": {"$ref": "#/definitions/strings"},
      "exclude_from": {"$ref": "#/definitions/strings"},
      "ship": {"type": "boolean"},
      "budget": {"$ref": "#/definitions/size"}}}},
  "limits": {"type": "object", "additionalProperties": false, "properties": {
    "image_side": {"$ref": "#/definitions/count"},
    "document_nesting": {"$ref": "#/definitions/count"},
    "prefab_nesting": {"$ref": "#/definitions/count"},
    "entities": {"$ref": "#/definitions/count"},
    "include_nesting": {"$ref": "#/definitions/count"},
    "shader_variants": {"$ref": "#/definitions/count"},
    "source_size": {"$ref": "#/definitions/size"},
    "memory": {"$ref": "#/definitions/size"},
    "action_memory": {"$ref": "#/definitions/size"},
    "action_seconds": {"type": "number", "exclusiveMinimum": 0}}},
  "cache": {"type": "object", "additionalProperties": false, "properties": {
    "max_size": {"$ref": "#/definitions/size"}}}
})";

constexpr std::string_view project_definitions = R"({
  "strings": {"type": ["string", "array"], "items": {"type": "string"}},
  "count": {"type": "integer", "minimum": 1, "maximum": 4294967295},
  "size": {"type": ["string", "integer"], "minimum": 0, "description": "Such as \"200 MiB\"."}
})";

DataNode table_of(DataNode keys) {
    return DataNode::object(
        {{"type", "object"}, {"additionalProperties", false}, {"properties", std::move(keys)}});
}

} // namespace

DataNode sidecar_schema(const Toolset& toolset) {
    DataNode keys = schema_literal(general_keys);
    DataNode processors = DataNode::array();
    for (const Handler& handler : toolset.handlers) {
        processors.push_back(handler.name);
        for (const SettingsSection& section : handler.settings)
            keys.set(std::string(section.name), schema_of(*section.type));
    }
    keys.find("processor")->set("enum", std::move(processors));

    DataNode variants = schema_literal(R"({
      "type": "object", "description": "Settings for one variant, such as variant.server.",
      "propertyNames": {"enum": ["client", "server"]}})");
    variants.set("additionalProperties", table_of(keys));
    DataNode targets = schema_literal(R"({
      "type": "object", "description": "Settings for one target, such as target.mobile.",
      "propertyNames": {"pattern": "^[a-z0-9_-]+$", "not": {"pattern": "-server$"}}})");
    targets.set("additionalProperties", table_of(keys));
    keys.set("target", std::move(targets));
    keys.set("variant", std::move(variants));
    return table_of(std::move(keys));
}

DataNode project_schema(const Toolset& toolset) {
    DataNode rule = sidecar_schema(toolset);
    rule.find("properties")->set("match", schema_literal(R"({"$ref": "#/definitions/strings"})"));
    rule.set("required", DataNode::array({"match"}));

    DataNode keys = schema_literal(project_keys);
    keys.find("rule")->set("items", std::move(rule));
    DataNode schema = table_of(std::move(keys));
    schema.set("definitions", schema_literal(project_definitions));
    return schema;
}

} // namespace galley

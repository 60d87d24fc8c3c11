#include "processors/scene/level_schema.h"

#include "documents/json_schema.h"

#include <galley_internal/scene/scene_tree.h>

namespace galley {
namespace {

/// Every key that an object, a folder or an override may have.
constexpr std::string_view part_keys = R"({
  "_version": {"const": 1, "doNotSuggest": true},
  "name": {"type": ["string", "null"], "description": "What the game calls it."},
  "id": {"type": "string", "pattern": "^[^/]*$",
         "description": "What references call it, in place of its name."},
  "folder": {"type": ["string", "null"],
             "description": "Makes this a folder of that name, which cooking drops."},
  "prefab": {"type": ["string", "null"], "minLength": 1,
             "description": "The path or address of the prefab that this is an instance of."},
  "target": {"type": "string", "minLength": 1,
             "description": "The id or name of an object of the prefab."},
  "deleted": {"type": "boolean", "description": "Whether this instance lacks the target."},
  "isActive": {"type": ["boolean", "null"], "default": true},
  "tags": {"type": ["array", "null"], "items": {"type": "string"}},
  "editorOnly": {"type": "boolean", "description": "Whether cooking drops it, with all it holds."},
  "remove": {"type": "array", "items": {"type": "string"},
             "description": "Components of the prefab's object that this one lacks."},
  "components": {"type": "array", "items": {"$ref": "#/definitions/component"}},
  "overrides": {"type": "array", "items": {"$ref": "#/definitions/override"},
                "description": "Changes to objects inside the prefab."},
  "children": {"type": "array", "items": {"$ref": "#/definitions/part"}}
})";

constexpr std::string_view document = R"({
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "$schema": true,
    "_version": {"const": 1, "doNotSuggest": true},
    "version": {"type": "number", "minimum": 1, "exclusiveMaximum": 2, "default": 1},
    "name": {"type": "string"},
    "preload": {"type": "array", "items": {"type": ["string", "null"]},
                "description": "Further assets that are loaded with the level."},
    "settings": {"type": "array", "items": {"$ref": "#/definitions/component"},
                 "description": "Components of the level as a whole."},
    "objects": {"type": "array", "items": {"$ref": "#/definitions/part"}}
  },
  "definitions": {
    "part": {"anyOf": [
      {"if": {"required": ["folder"]},
       "then": {"$ref": "#/definitions/folder"},
       "else": {"$ref": "#/definitions/object"}},
      {"$ref": "#/definitions/dropped"}
    ]}
  }
})";

std::vector<std::string_view> keys_of(const TypeInfo& part) {
    std::vector<std::string_view> keys(part.fields.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = part.fields[i].name;
    return keys;
}

DataNode part_with(const std::vector<std::string_view>& keys) {
    const DataNode all = schema_literal(part_keys);
    DataNode properties = DataNode::object({{"_version", *all.find("_version")}});
    for (const std::string_view key : keys) properties.set(std::string(key), *all.find(key));
    return DataNode::object({{"type", "object"},
                             {"additionalProperties", false},
                             {"properties", std::move(properties)}});
}

} // namespace

DataNode level_schema(const TypeRegistry& types) {
    std::vector<std::string_view> object_keys = keys_of(part_types().object);
    object_keys.emplace_back("folder"); // to be offered; whoever takes it gets the other schema
    DataNode object = part_with(object_keys);
    object.set("if", schema_literal(R"({"required": ["prefab"],
                                        "properties": {"prefab": {"type": "string"}}})"));
    object.set("else", schema_literal(R"({"properties": {"remove": {"maxItems": 0},
                                                         "overrides": {"maxItems": 0}}})"));

    DataNode change = part_with(keys_of(part_types().change));
    change.set("required", DataNode::array({"target"}));
    change.set("if", schema_literal(R"({"required": ["deleted"],
                                        "properties": {"deleted": {"const": true}}})"));
    change.set("then", DataNode::object({{"maxProperties", 2}}));

    // The editor may keep keys and components in it that the cooker does not know.
    DataNode dropped = part_with({"name", "id", "folder", "prefab", "isActive", "tags"});
    dropped.set("additionalProperties", true);
    dropped.set("required", DataNode::array({"editorOnly"}));
    dropped.find("properties")->set("editorOnly", DataNode::object({{"const", true}}));

    DataNode schema = schema_literal(document);
    DataNode& definitions = *schema.find("definitions");
    definitions.set("object", std::move(object));
    definitions.set("folder", part_with(keys_of(part_types().folder)));
    definitions.set("override", std::move(change));
    definitions.set("dropped", std::move(dropped));
    definitions.set("component", schema_of_any(types.types(), {.names_entities = true}));
    return schema;
}

} // namespace galley

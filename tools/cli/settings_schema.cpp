#include "cli/settings_schema.h"

#include "cook/project/project.h"
#include "documents/json_schema.h"

#include <galley/core/text.h>

namespace galley {
namespace {

// scripts/settings_page.py makes docs/settings.md of these, so each key has a description.

constexpr std::string_view general_keys = R"({
  "processor": {"description": "What cooks it, whatever its extension; raw passes it through."},
  "ignore": {"type": "boolean", "default": false,
    "description": "Whether it is no asset. Other sources may still read it."},
  "address": {"type": "string", "pattern": "^assets:/[^#]+$", "description": "Its whole address."},
  "keep_extension": {"type": "boolean",
    "description": "Whether its address keeps the extension. Unless set, its processor decides."},
  "labels": {"type": ["string", "array"], "items": {"type": "string"},
    "description": "Words by which a game lists and loads assets. All fragments have them."},
  "depends": {"type": ["string", "array"], "items": {"type": "string"},
    "description": "Patterns, as URIs or relative to it, of the assets that it needs in the game."}
})";

constexpr std::string_view project_keys = R"({
  "galley": {"type": "string",
    "description": "The version that it is for. An older tool refuses it, and a newer one warns."},
  "roots": {"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1,
    "description": "Patterns of sources. If there are any, only what they reach is packed."},
  "modules": {"$ref": "#/definitions/strings",
    "description": "The game's own libraries, from the project's folder."},
  "types": {"$ref": "#/definitions/strings",
    "description": "Schema files, from the project's folder."},
  "mounts": {"type": "object", "minProperties": 1, "additionalProperties": {"type": "string"},
    "default": {"game": "."}, "description": "The folders of sources, by name."},
  "rule": {"type": "array"},
  "group": {"type": "object", "propertyNames": {"not": {"enum": ["", "default"]}}}
})";

constexpr std::string_view limit_keys = R"({
  "image_side": {"$ref": "#/definitions/count",
    "description": "An image's width and height, in pixels."},
  "document_nesting": {"$ref": "#/definitions/count",
    "description": "Arrays, tables and elements inside each other; and FBX and COLLADA nodes."},
  "prefab_nesting": {"$ref": "#/definitions/count",
    "description": "Prefabs inside each other, the outermost document included."},
  "entities": {"$ref": "#/definitions/count",
    "description": "Those of a prefab, level, FBX or COLLADA file, with all that it instances."},
  "include_nesting": {"$ref": "#/definitions/count",
    "description": "Shader files that include each other."},
  "shader_variants": {"$ref": "#/definitions/count", "description": "The variants of one shader."},
  "source_size": {"$ref": "#/definitions/size",
    "description": "Any file that is read for a cook, and what a command writes."},
  "memory": {"$ref": "#/definitions/size",
    "description": "That of all actions in flight. Unless set, half the machine's."},
  "action_memory": {"$ref": "#/definitions/size",
    "description": "That of one isolated action or command. Unless set, half the machine's."},
  "action_seconds": {"type": "number", "exclusiveMinimum": 0,
    "description": "The time of one isolated action, or of one run of an external program."}
})";

constexpr std::string_view cache_keys = R"({
  "max_size": {"$ref": "#/definitions/size",
    "description": "Past this, the least recently used entries are removed."},
  "url": {"type": "string", "pattern": "^(file|https?|s3)://", "description": "The team's cache."}
})";

constexpr std::string_view packing_keys = R"({
  "bundling": {"enum": ["together", "apart", "by_folder"], "default": "together",
    "enumDescriptions": ["All.", "Those of one source.", "Those of one folder."],
    "description": "Which assets share a bundle."},
  "compression": {"enum": ["none", "lz4", "zstd"], "default": "zstd",
    "enumDescriptions": ["Payloads are mapped in place.", "Decodes faster.", "Is smaller."],
    "description": "The codec of the bundles' blocks."},
  "level": {"type": "integer", "minimum": 1, "maximum": 22, "default": 9,
    "description": "The codec's. That of lz4 ends at 12, and its 1 is the fast mode."},
  "bundle_size": {"$ref": "#/definitions/size",
    "description": "A bundle with more payload is divided. One payload never is."},
  "budget": {"$ref": "#/definitions/size",
    "description": "The most that a group's bundles may take on the disk; in [pack], all bundles."}
})";

constexpr std::string_view group_keys = R"({
  "match": {"$ref": "#/definitions/strings",
    "description": "Patterns of its sources. One with a # takes fragments."},
  "exclude_from": {"anyOf": [{"$ref": "#/definitions/variant"},
                             {"type": "array", "items": {"$ref": "#/definitions/variant"}}],
    "description": "The variants whose packs leave it out."},
  "ship": {"type": "boolean", "default": true,
    "description": "If false, only a pack that is made with --group has it."},
  "remote": {"type": "boolean", "default": false,
    "description": "Whether the game downloads its bundles when it needs them."}
})";

constexpr std::string_view project_definitions = R"({
  "strings": {"type": ["string", "array"], "items": {"type": "string"}},
  "variant": {"enum": ["client", "server"]},
  "count": {"type": "integer", "minimum": 1, "maximum": 4294967295},
  "size": {"type": ["string", "integer"], "minimum": 0, "description": "Such as \"200 MiB\"."}
})";

DataNode table_of(DataNode keys) {
    return DataNode::object(
        {{"type", "object"}, {"additionalProperties", false}, {"properties", std::move(keys)}});
}

void set_default(DataNode& keys, std::string_view key, DataNode value) {
    keys.find(key)->set("default", std::move(value));
}

DataNode limits_schema() {
    const Limits defaults;
    DataNode keys = schema_literal(limit_keys);
    for (const auto& [key, limit] : source_limit_keys)
        set_default(keys, key, defaults.sources.*limit);
    set_default(keys, "source_size", size_text(defaults.source_size));
    set_default(keys, "action_seconds", defaults.action_seconds);
    return table_of(std::move(keys));
}

DataNode cache_schema() {
    DataNode keys = schema_literal(cache_keys);
    set_default(keys, "max_size", size_text(Project().cache_size));
    return table_of(std::move(keys));
}

DataNode pack_schema() {
    DataNode keys = schema_literal(packing_keys);
    set_default(keys, "bundle_size", size_text(Packing().bundle_size));
    return table_of(std::move(keys));
}

DataNode group_schema() {
    DataNode keys = schema_literal(group_keys);
    const DataNode packing = pack_schema();
    for (const DataNode::Member& member : packing.find("properties")->members())
        keys.set(member.key, member.value);
    DataNode group = table_of(std::move(keys));
    group.set("required", DataNode::array({"match"}));
    return group;
}

} // namespace

DataNode sidecar_schema(const Toolset& toolset) {
    DataNode keys = schema_literal(general_keys);
    DataNode processors = DataNode::array();
    DataNode sections = DataNode::object();
    for (const Handler& handler : toolset.handlers) {
        processors.push_back(handler.name);
        for (const SettingsSection& section : handler.settings)
            sections.set(std::string(section.name), schema_of(*section.type));
    }
    for (const DataNode::Member& section : sections.members()) keys.set(section.key, section.value);
    keys.find("processor")->set("enum", std::move(processors));

    DataNode variants = schema_literal(R"({
      "type": "object", "description": "Settings for one variant, such as variant.server.",
      "propertyNames": {"enum": ["client", "server"]}})");
    variants.set("additionalProperties", table_of(std::move(sections)));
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
    rule.find("properties")->set("match", schema_literal(R"({"$ref": "#/definitions/strings",
      "description": "Patterns of the sources that a rule is for. A sidecar has none."})"));
    rule.set("required", DataNode::array({"match"}));

    DataNode keys = schema_literal(project_keys);
    keys.find("rule")->set("items", std::move(rule));
    keys.find("group")->set("additionalProperties", group_schema());
    keys.set("limits", limits_schema());
    keys.set("cache", cache_schema());
    keys.set("pack", pack_schema());
    DataNode schema = table_of(std::move(keys));
    schema.set("definitions", schema_literal(project_definitions));
    return schema;
}

} // namespace galley

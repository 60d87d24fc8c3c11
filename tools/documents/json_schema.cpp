#include "documents/json_schema.h"

#include "documents/json.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

DataNode& part_of(DataNode& schema, std::string_view keyword) {
    DataNode* part = schema.find(keyword);
    return part != nullptr ? *part : schema.set(std::string(keyword), {});
}

DataNode requiring(std::string_view key) {
    return DataNode::object({{"required", DataNode::array({key})}});
}

/// Holds if there is a `key`, and it is one of `values`.
DataNode key_is(std::string_view key, DataNode values) {
    DataNode schema = requiring(key);
    part_of(schema, "properties").set(std::string(key), DataNode::object({{"enum", values}}));
    return schema;
}

/// Says that whoever gives `key` may not give `other`.
void exclude(DataNode& schema, std::string_view key, std::string_view other) {
    part_of(schema, "dependencies")
        .set(std::string(key), DataNode::object({{"not", requiring(other)}}));
}

DataNode integer_schema(const TypeInfo& type, NumberRange range) {
    const bool is_signed = type.kind == Kind::signed_integer;
    const std::uint64_t max = ~std::uint64_t{0} >> (64 - 8 * type.size + (is_signed ? 1 : 0));
    const std::int64_t min = is_signed ? -static_cast<std::int64_t>(max) - 1 : 0;
    const auto whole = [](double bound) -> DataNode {
        if (bound < 0) return static_cast<std::int64_t>(bound);
        return static_cast<std::uint64_t>(bound);
    };
    return DataNode::object(
        {{"type", "integer"},
         {"minimum", range.min > static_cast<double>(min) ? whole(std::ceil(range.min)) : min},
         {"maximum", range.max < static_cast<double>(max) ? whole(std::floor(range.max)) : max}});
}

DataNode float_schema(const TypeInfo& type, NumberRange range) {
    constexpr double largest_float = std::numeric_limits<float>::max();
    const double largest = type.size == sizeof(float) ? largest_float : HUGE_VAL;
    DataNode schema = DataNode::object({{"type", "number"}});
    for (const auto& [keyword, bound] : {std::pair("minimum", std::max(range.min, -largest)),
                                         std::pair("maximum", std::min(range.max, largest))}) {
        // In the field's precision, so that a bound of 0.1f is 0.1.
        if (std::isfinite(bound)) schema.set(keyword, *complete(type, bound));
    }
    return schema;
}

DataNode enum_schema(const TypeInfo& type) {
    DataNode schema = DataNode::object({{"enum", DataNode::array()}});
    for (const EnumValue& value : type.values) part_of(schema, "enum").push_back(value.name);
    if (std::ranges::any_of(type.values, [](const auto& value) { return !value.doc.empty(); })) {
        for (const EnumValue& value : type.values)
            part_of(schema, "enumDescriptions").push_back(value.doc);
    }
    return schema;
}

DataNode asset_schema(const TypeInfo& type) {
    DataNode schema = schema_literal(R"({"type": ["string", "null"]})");
    const std::string kind =
        type.asset_type == any_type ? "any type" : concat("the type ", type.asset_type.text());
    schema.set("title", concat("The path or address of an asset of ", kind));
    return schema;
}

/// Whether a document can give `value`. JSON has no infinity, and an entity is never a number.
bool can_be_written(const TypeInfo& type, const DataNode& value) {
    if (value.is_null()) return true;
    if (type.kind == Kind::optional) return can_be_written(*type.element, value);
    const auto item_can = [&](const DataNode& item) { return can_be_written(*type.element, item); };
    const auto field_can = [&](const FieldInfo& field) {
        return can_be_written(*field.type, *value.find(field.name));
    };
    return type.kind != Kind::entity && std::isfinite(value.as_number().value_or(0)) &&
           std::ranges::all_of(value.items(), item_can) &&
           std::ranges::all_of(type.fields, field_can);
}

class Describer {
public:
    explicit Describer(bool names_entities) : names_entities_(names_entities) {}

    /// `defaults` is what a document gets if it leaves the value out.
    [[nodiscard]] DataNode value(const TypeInfo& type, NumberRange range,
                                 const DataNode& defaults) const {
        switch (type.kind) {
        case Kind::boolean: return DataNode::object({{"type", "boolean"}});
        case Kind::string: return DataNode::object({{"type", "string"}});
        case Kind::signed_integer:
        case Kind::unsigned_integer: return integer_schema(type, range);
        case Kind::floating: return float_schema(type, range);
        case Kind::enumeration: return enum_schema(type);
        case Kind::asset: return asset_schema(type);
        case Kind::entity:
            return schema_literal(names_entities_ ? R"({"type": ["string", "null"]})"
                                                  : R"({"enum": [null, ""]})");
        case Kind::vector:
        case Kind::array: return items(type, range);
        case Kind::optional: {
            const DataNode& given = defaults.is_null() ? type.element->defaults : defaults;
            return DataNode::object(
                {{"anyOf", DataNode::array({value(*type.element, range, given),
                                            DataNode::object({{"type", "null"}})})}});
        }
        case Kind::structure: break;
        }
        return versions(type, type.version, defaults, DataNode::object());
    }

    /// The struct `type` or one before it. `latest` is the version that documents should have.
    [[nodiscard]] DataNode versions(const TypeInfo& type, std::uint32_t latest,
                                    const DataNode& defaults, const DataNode& other_keys) const {
        DataNode schema = fields(type, defaults, other_keys);
        DataNode version =
            DataNode::object({{"type", "integer"}, {"minimum", 1}, {"maximum", latest}});
        version.set("description",
                    concat("The version of ", type.name, " that this is written in: ",
                           "1 if it is left out. The latest is ", latest, '.'));
        version.set("default", latest);
        if (latest == 1) version.set("doNotSuggest", true);
        part_of(schema, "properties").set(std::string(version_key), std::move(version));
        if (type.previous == nullptr) return schema;
        return DataNode::object(
            {{"if", key_is(version_key, DataNode::array({type.version}))},
             {"then", std::move(schema)},
             {"else", versions(*type.previous, latest, type.previous->defaults, other_keys)}});
    }

private:
    [[nodiscard]] DataNode items(const TypeInfo& type, NumberRange range) const {
        DataNode schema = DataNode::object(
            {{"type", "array"}, {"items", value(*type.element, range, type.element->defaults)}});
        if (type.kind == Kind::array) {
            schema.set("minItems", type.length);
            schema.set("maxItems", type.length);
        }
        return schema;
    }

    [[nodiscard]] DataNode fields(const TypeInfo& type, const DataNode& defaults,
                                  const DataNode& other_keys) const {
        DataNode schema = DataNode::object({{"type", "object"}, {"additionalProperties", false}});
        DataNode properties = DataNode::object();
        for (const FieldInfo& field : type.fields) {
            const DataNode& preset = *defaults.find(field.name);
            const DataNode plain = value(*field.type, field.range, preset);
            DataNode& current = properties.set(field.name, plain);
            if (!field.doc.empty()) current.set("description", field.doc);
            if (can_be_written(*field.type, preset)) current.set("default", preset);
            for (const std::string& name : field.former_names) {
                DataNode& former = properties.set(name, plain);
                former.set("deprecated", true);
                former.set("deprecationMessage", concat("This is now called '", field.name, "'."));
                exclude(schema, name, field.name);
            }
        }
        for (const DataNode::Member& other : other_keys.members())
            properties.set(other.key, other.value);
        schema.set("properties", std::move(properties));
        return schema;
    }

    bool names_entities_;
};

/// For an object in which `key` names the type.
DataNode named_by(std::string_view key, std::span<const TypeInfo* const> types,
                  SchemaOptions options) {
    options.other_keys.set(std::string(key), true);
    DataNode schema = key_is(key, DataNode::array());
    DataNode current = DataNode::array();
    DataNode former = DataNode::array();
    for (const TypeInfo* type : types) {
        if (type->kind != Kind::structure) continue;
        DataNode names = DataNode::array({type->name});
        current.push_back(type->name);
        for (const std::string& name : type->former_names) former.push_back(names.push_back(name));
        part_of(schema, "allOf")
            .push_back(DataNode::object(
                {{"if", key_is(key, std::move(names))}, {"then", schema_of(*type, options)}}));
    }
    DataNode name = DataNode::object({{"enum", std::move(current)}});
    if (!former.items().empty()) {
        DataNode old = DataNode::object({{"enum", former}, {"deprecated", true}});
        old.set("deprecationMessage", "This type has a new name.");
        name = DataNode::object({{"anyOf", DataNode::array({std::move(name), std::move(old)})}});
    }
    name.set("description", "The name of a registered type.");
    part_of(schema, "properties").set(std::string(key), std::move(name));
    return schema;
}

} // namespace

DataNode schema_of(const TypeInfo& type, const SchemaOptions& options) {
    const Describer describer(options.names_entities);
    if (type.kind != Kind::structure) return describer.value(type, {}, type.defaults);
    return describer.versions(type, type.version, type.defaults, options.other_keys);
}

DataNode schema_of_any(std::span<const TypeInfo* const> types, const SchemaOptions& options) {
    return DataNode::object({{"type", "object"},
                             {"if", requiring("_type")},
                             {"then", named_by("_type", types, options)},
                             {"else", named_by("type", types, options)}});
}

DataNode schema_literal(std::string_view json) {
    return *read_json(bytes_of(json));
}

std::string schema_file(std::string_view title, const DataNode& schema) {
    DataNode file = DataNode::object(
        {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}});
    for (const DataNode::Member& member : schema.members()) file.set(member.key, member.value);
    return write_json(file, JsonStyle::indented) + '\n';
}

} // namespace galley

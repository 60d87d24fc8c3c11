#include "cook/extensions/type_schema.h"

#include "cook/project/values.h"
#include "documents/syntax.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace galley {
namespace {

using Member = DataNode::Member;
using Type = Result<const TypeInfo*>;

constexpr std::size_t most_depth = 256;

std::span<const TypeInfo* const> scalar_types() {
    static const TypeInfo* const types[] = {
        &type_of<bool>(),          &type_of<std::int8_t>(),   &type_of<std::int16_t>(),
        &type_of<std::int32_t>(),  &type_of<std::int64_t>(),  &type_of<std::uint8_t>(),
        &type_of<std::uint16_t>(), &type_of<std::uint32_t>(), &type_of<std::uint64_t>(),
        &type_of<float>(),         &type_of<double>(),        &type_of<std::string>(),
        &type_of<Entity>(),        &type_of<AssetRef<void>>()};
    return types;
}

const TypeInfo* scalar_named(std::string_view name) {
    if (name == "asset") return &type_of<AssetRef<void>>();
    const auto type = std::ranges::find(scalar_types(), name, &TypeInfo::name);
    return type == scalar_types().end() ? nullptr : *type;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The value of `key` in `table`, or `fallback`.
template <class T>
Result<T> value_or(const DataNode& table, std::string_view key, T fallback) {
    const DataNode* value = table.find(key);
    if (value == nullptr) return fallback;
    return from_node<T>(*value, key);
}

Result<double> bound_or(const DataNode& table, std::string_view key, double fallback) {
    const DataNode* value = table.find(key);
    if (value != nullptr && !value->as_number())
        return error_at(*value, concat('\'', key, "' takes a number"));
    return value == nullptr ? fallback : *value->as_number();
}

Result<std::vector<std::string>> former_names(const DataNode& table) {
    std::vector<std::string> names;
    if (const Member* formerly = table.find_member("formerly")) {
        GALLEY_LET(const auto items, strings_of(*formerly));
        for (const DataNode& item : items) names.emplace_back(*item.as_string());
    }
    return names;
}

/// `result`, with any error that has no place put at `place`.
Type at(Position place, Type result) {
    if (result || result.error().position.line != 0) return result;
    return Error{result.error().code, result.error().message, place};
}

/// `entry` is a number, or a table with one.
Result<EnumValue> read_value(const std::string& word, const DataNode& entry,
                             const TypeInfo& integer) {
    if (entry.is_object()) GALLEY_TRY(expect_keys(entry, {"value", "doc"}));
    const DataNode* number = entry.is_object() ? entry.find("value") : &entry;
    if (number == nullptr) return error_at(entry, concat('\'', word, "' needs a 'value'"));
    // A library gives the bits of a large unsigned value.
    if (integer.size < sizeof(std::int64_t) || !number->as_integer())
        GALLEY_TRY(complete(integer, *number, word));
    GALLEY_LET(std::string doc, value_or<std::string>(entry, "doc", {}));
    const auto bits = static_cast<std::int64_t>(number->as_unsigned().value_or(0));
    return EnumValue{word, number->as_integer().value_or(bits), std::move(doc)};
}

Result<std::vector<EnumValue>> read_values(const Member& member, const TypeInfo& integer) {
    std::vector<EnumValue> values;
    for (const Member& value : member.value.members()) {
        GALLEY_LET(values.emplace_back(), read_value(value.key, value.value, integer));
    }
    if (member.value.is_object()) return values;
    GALLEY_LET(const auto words, strings_of(member));
    for (const DataNode& item : words) {
        const std::string word(*item.as_string());
        if (std::ranges::count(values, word, &EnumValue::name) != 0)
            return error_at(item, concat('\'', word, "' is in this list twice"));
        DataNode number = values.size();
        number.set_position(item.position());
        GALLEY_LET(values.emplace_back(), read_value(word, number, integer));
    }
    return values;
}

/// A schema is read where no library's code runs, so a default cannot be migrated by it.
Result<void> check_needs_no_migration(const TypeInfo& type, const DataNode& value) {
    if (type.kind == TypeInfo::Kind::optional)
        return check_needs_no_migration(*type.element, value);
    for (const DataNode& item : value.items()) {
        if (type.element != nullptr) GALLEY_TRY(check_needs_no_migration(*type.element, item));
    }
    if (!value.is_object()) return {};
    const DataNode* given = value.find(version_key);
    const double version = given != nullptr ? given->as_number().value_or(1) : 1;
    const TypeInfo* written = &type;
    for (; written->previous != nullptr && written->version > version;
         written = written->previous) {
        if (!written->migrator) continue;
        return error_at(value, concat("a default is not migrated; write it as the latest ",
                                      type.name, ", with ", version_key, " = ", type.version));
    }
    for (const Member& member : value.members()) {
        if (const FieldInfo* field = written->field(member.key))
            GALLEY_TRY(check_needs_no_migration(*field->type, member.value));
    }
    return {};
}

/// Makes each type when it is first named, so the entries may come in any order.
class SchemaReader {
public:
    SchemaReader(const DataNode& schema, const TypeRegistry& known, TypeStore& store,
                 const Migrations& migrations)
        : schema_(schema), known_(known), store_(store), migrations_(migrations) {}

    Result<SchemaTypes> read() &&;

private:
    Type spelled(const DataNode& node);
    Type parse(std::string_view text, Position place);
    Type compound(std::string_view kind, std::string_view inside, Position place);
    Type asset(std::string_view code, std::string_view edge);
    Type named(std::string_view name, Position place);
    Type entry(const Member& member);
    Type enumeration(const DataNode& table, std::string name);
    Type structure(const Member& member, std::string name);
    Result<FieldInfo> field(const Member& member);

    const DataNode& schema_;
    const TypeRegistry& known_;
    TypeStore& store_;
    const Migrations& migrations_;
    SchemaTypes types_; ///< null for one that is being made
    std::set<const TypeInfo*> superseded_;
    std::size_t depth_ = 0;
};

Result<SchemaTypes> SchemaReader::read() && {
    if (!schema_.is_object()) return error_at(schema_, "a schema has a table for each type");
    for (const Member& member : schema_.members()) GALLEY_TRY(entry(member));
    for (const Member& member : schema_.members()) {
        const TypeInfo* type = types_.by_key.at(member.key);
        GALLEY_LET(const bool is_internal,
                   value_or(member.value, "internal", superseded_.contains(type)));
        if (is_internal) continue;
        if (type->name.empty()) return error_at(member.value, "a registered type needs a name");
        types_.registered.emplace_back(type, member.key_position);
    }
    return std::move(types_);
}

Type SchemaReader::spelled(const DataNode& node) {
    if (!node.as_string()) return error_at(node, "a type is named in quotes, such as \"f32\"");
    return parse(*node.as_string(), node.position());
}

Type SchemaReader::parse(std::string_view text, Position place) {
    if (depth_ == most_depth) return Error{ErrorCode::limit, "these types nest too deep", place};
    text = trimmed(text);
    const std::size_t open = text.find('<');
    ++depth_;
    const Type type = open == text.npos || !text.ends_with('>')
                          ? named(text, place)
                          : compound(trimmed(text.substr(0, open)),
                                     text.substr(open + 1, text.size() - open - 2), place);
    --depth_;
    return at(place, type);
}

Type SchemaReader::compound(std::string_view kind, std::string_view inside, Position place) {
    const std::size_t comma = std::min(inside.rfind(','), inside.size());
    const std::string_view first = trimmed(inside.substr(0, comma));
    const std::string_view last = trimmed(inside.substr(std::min(comma + 1, inside.size())));
    if (kind == "asset") return asset(first, last);
    if (kind == "vector" || kind == "optional") {
        GALLEY_LET(const TypeInfo* item, parse(inside, place));
        return kind == "vector" ? store_.vector_of(*item) : store_.optional_of(*item);
    }
    constexpr std::string_view kinds[] = {"array", "asset", "optional", "vector"};
    if (kind != "array") return unknown_word("container", kind, kinds, place);

    std::size_t length = 0;
    const char* const end = std::to_address(last.end());
    const auto [rest, fault] = std::from_chars(std::to_address(last.begin()), end, length);
    if (fault != std::errc() || rest != end)
        return Error{.message = "an array has its item and its length, as in array<f32, 3>"};
    GALLEY_LET(const TypeInfo* item, parse(first, place));
    return store_.array_of(*item, length);
}

Type SchemaReader::asset(std::string_view code, std::string_view edge) {
    TypeCode type;
    if (code.size() != type.letters.size())
        return Error{.message = "an asset's type has three letters, as in asset<T2D>"};
    std::ranges::copy(code, type.letters.begin());
    constexpr std::string_view edges[] = {"hard", "soft", "client_only"};
    const auto* chosen = edge.empty() ? edges : std::ranges::find(edges, edge);
    if (chosen == std::end(edges)) return unknown_word("kind of reference", edge, edges, {});
    return store_.asset(type, static_cast<EdgeKind>(chosen - edges));
}

Type SchemaReader::named(std::string_view name, Position place) {
    if (const TypeInfo* type = scalar_named(name)) return type;
    if (const Member* member = schema_.find_member(name)) return entry(*member);
    if (const TypeInfo* type = known_.find(name)) return type;
    std::vector<std::string> names;
    for (const Member& member : schema_.members()) names.push_back(member.key);
    for (const TypeInfo* type : scalar_types()) names.push_back(type->name);
    for (const TypeInfo* type : known_.types()) names.push_back(type->name);
    return Error{ErrorCode::not_found,
                 concat("unknown type '", name, '\'', type_suggestion(name, names)), place};
}

Type SchemaReader::entry(const Member& member) {
    const auto [made, is_new] = types_.by_key.try_emplace(member.key);
    if (!is_new && made->second != nullptr) return made->second;
    if (!is_new) return Error{.message = concat("the type ", member.key, " contains itself")};
    GALLEY_TRY(expect_table(member));
    if (scalar_named(member.key) != nullptr) {
        return Error{ErrorCode::invalid, concat("the name '", member.key, "' is Galley's own"),
                     member.key_position};
    }
    GALLEY_LET(std::string name, value_or(member.value, "name", member.key));
    const bool is_enum = member.value.find("values") != nullptr;
    GALLEY_LET(made->second,
               at(member.key_position, is_enum ? enumeration(member.value, std::move(name))
                                               : structure(member, std::move(name))));
    return made->second;
}

Type SchemaReader::enumeration(const DataNode& table, std::string name) {
    GALLEY_TRY(expect_keys(table, {"values", "integer", "name", "internal"}));
    const TypeInfo* integer = &type_of<std::int32_t>();
    if (const DataNode* spelling = table.find("integer")) {
        GALLEY_LET(integer, spelled(*spelling));
        if (integer->kind != TypeInfo::Kind::signed_integer &&
            integer->kind != TypeInfo::Kind::unsigned_integer) {
            return error_at(*spelling, "an enum's 'integer' is one of i8 to i64 and u8 to u64");
        }
    }
    GALLEY_LET(std::vector<EnumValue> values, read_values(*table.find_member("values"), *integer));
    if (values.empty()) return error_at(*table.find("values"), "an enum needs a value");
    return store_.enumeration(std::move(name), *integer, std::move(values));
}

Type SchemaReader::structure(const Member& member, std::string name) {
    const DataNode& table = member.value;
    GALLEY_TRY(expect_keys(
        table, {"fields", "values", "formerly", "version", "previous", "name", "internal"}));
    TypeInfo outline = {.name = std::move(name)};
    GALLEY_LET(outline.former_names, former_names(table));
    GALLEY_LET(outline.version, value_or<std::uint32_t>(table, "version", 1));
    if (const DataNode* previous = table.find("previous")) {
        GALLEY_LET(outline.previous, spelled(*previous));
        if (outline.previous->kind != TypeInfo::Kind::structure || table.find("version"))
            return error_at(*previous,
                            "'previous' names a struct, and the version follows from it");
        superseded_.insert(outline.previous);
        if (const auto code = migrations_.find(member.key); code != migrations_.end())
            outline.migrator = code->second;
    }
    if (const Member* fields = table.find_member("fields")) {
        GALLEY_TRY(expect_table(*fields));
        for (const Member& described : fields->value.members()) {
            GALLEY_LET(outline.fields.emplace_back(), field(described));
        }
    }
    return store_.structure(std::move(outline));
}

Result<FieldInfo> SchemaReader::field(const Member& member) {
    const DataNode& table = member.value;
    FieldInfo field = {.name = member.key};
    GALLEY_TRY(expect_keys(table, {"type", "default", "doc", "min", "max", "formerly"}));
    const DataNode* type = table.is_object() ? table.find("type") : &table;
    if (type == nullptr) return error_at(table, concat('\'', member.key, "' needs a 'type'"));
    GALLEY_LET(field.type, spelled(*type));
    GALLEY_LET(field.doc, value_or<std::string>(table, "doc", {}));
    GALLEY_LET(field.range.min, bound_or(table, "min", field.range.min));
    GALLEY_LET(field.range.max, bound_or(table, "max", field.range.max));
    if (!(field.range.min <= field.range.max)) return error_at(table, "'min' is above 'max'");
    GALLEY_LET(field.former_names, former_names(table));
    if (const DataNode* value = table.find("default")) field.default_value = *value;
    GALLEY_TRY(check_needs_no_migration(*field.type, field.default_value));
    return field;
}

} // namespace

Result<DataNode> parse_schema(Bytes text) {
    return read_tree(text, syntax_of(text).value_or(DocumentSyntax::toml));
}

Result<SchemaTypes> read_schema(const DataNode& schema, const TypeRegistry& known, TypeStore& store,
                                const Migrations& migrations) {
    return SchemaReader(schema, known, store, migrations).read();
}

bool has_foreign_migration(const TypeInfo& type) {
    std::vector<const TypeInfo*> parts = {&type};
    const auto add = [&](const TypeInfo* part) {
        if (part != nullptr && std::ranges::count(parts, part) == 0) parts.push_back(part);
    };
    for (std::size_t next = 0; next < parts.size();) { // it grows meanwhile
        const TypeInfo& part = *parts[next++];
        if (part.migrator) return true;
        add(part.element);
        add(part.previous);
        for (const FieldInfo& field : part.fields) add(field.type);
    }
    return false;
}

} // namespace galley

#include "processors/data/data_document.h"

#include "documents/json_schema.h"
#include "documents/xml_file.h"

#include <galley/core/text.h>
#include <galley/data/xml_values.h>
#include <galley_internal/data/nearest.h>
#include <galley_internal/data/suggestion.h>
#include <galley_internal/data/typed_node.h>

namespace galley {
namespace {

constexpr std::string_view if_foreign =
    "\nif this is another tool's file, set processor = \"raw\" for it";

/// `hint` is for a name that is like no known one.
Result<const TypeInfo*> type_named(std::string_view name, Position position,
                                   const KnownTypes& types, std::string_view hint = {}) {
    if (const TypeInfo* type = types.find(name)) {
        if (type->kind == TypeInfo::Kind::structure) return type;
        return Error{ErrorCode::wrong_type, concat("the type '", name, "' is no struct"), position};
    }
    std::string message =
        concat("unknown type '", name, '\'', type_suggestion(name, types.names()));
    if (!message.ends_with('?')) message += hint;
    return Error{ErrorCode::not_found, std::move(message), position};
}

/// Of a root that names its type by `key`.
std::string_view hint_for(std::string_view key) {
    return key == "type" ? "\nif 'type' is a field, name the type with '_type'" : "";
}

Error lacks_type(const DataNode& root) {
    constexpr std::string_view wanted[] = {"type"};
    for (const DataNode::Member& member : root.members()) {
        if (!nearest(member.key, wanted)) continue;
        return {ErrorCode::invalid,
                concat("the document names no type; did you mean 'type' for '", member.key, "'?"),
                member.key_position};
    }
    return {ErrorCode::invalid,
            concat("the document needs a key 'type' at its top, with the name of a registered type",
                   if_foreign),
            root.position()};
}

Result<DataDocument> from_tree(DataNode root, const KnownTypes& types) {
    const std::string_view key = type_key_of(root);
    const std::optional<DataNode> name = root.remove(key);
    if (!name) return lacks_type(root);
    if (!name->as_string()) {
        return Error{ErrorCode::invalid,
                     concat('\'', key, "' must be the name of a type, not ", name_of(name->kind()),
                            hint_for(key)),
                     name->position()};
    }
    GALLEY_LET(const TypeInfo* type,
               type_named(*name->as_string(), name->position(), types, hint_for(key)));
    root.remove("$schema");
    return DataDocument{type, std::move(root)};
}

/// The attribute of `<Data>` that names the type, unless that is a field of a type called `Data`.
std::optional<XmlAttribute> naming_attribute(XmlNode root, const KnownTypes& types) {
    if (root.name() != "Data") return std::nullopt;
    if (const std::optional<XmlAttribute> name = root.attribute("_type")) return name;
    const TypeInfo* namesake = types.find("Data");
    if (namesake != nullptr && namesake->field("type") != nullptr) return std::nullopt;
    return root.attribute("type");
}

Result<DataDocument> from_xml(const XmlDocument& document, const KnownTypes& types) {
    XmlLocator locator(document);
    const XmlNode root = document.root();
    const std::optional<XmlAttribute> name = naming_attribute(root, types);
    GALLEY_LET(const TypeInfo* type,
               name ? type_named(name->value(), locator.value_position(*name), types,
                                 hint_for(name->name()))
                    : type_named(root.name(), locator.position(root), types, if_foreign));
    GALLEY_LET(DataNode fields, read_xml_value(root, type, locator));
    if (name) fields.remove(name->name());
    // These are to XML what `$schema` is to JSON.
    for (const XmlAttribute attribute : root.attributes()) {
        const std::string_view prefix = attribute.name().substr(0, attribute.name().find(':'));
        if (prefix == "xmlns" || attribute.name().starts_with("xsi:"))
            fields.remove(attribute.name());
    }
    return DataDocument{type, std::move(fields)};
}

} // namespace

Result<DocumentSyntax> guess_syntax(Bytes source) {
    GALLEY_TRY(check_not_lfs_pointer(source));
    if (const std::optional<DocumentSyntax> syntax = syntax_of(source)) return *syntax;
    const Result<std::string> text = decode_text(source);
    if (!text)
        return Error{text.error().code, concat(text.error().message, if_foreign),
                     text.error().position};
    GALLEY_TRY(check_no_conflict_marker(*text));
    const std::size_t start = std::min(text->find_first_not_of(" \t\n"), text->size());
    const std::string_view stray = name_of_stray(std::string_view(*text).substr(start));
    return Error{ErrorCode::invalid,
                 !stray.empty() ? concat("found ", stray)
                                : concat("this does not start like JSON, TOML, YAML or XML; set "
                                         "data.syntax if it is one of them",
                                         if_foreign),
                 position_after(text->substr(0, start))};
}

Result<DataDocument> read_data_document(Bytes source, DocumentSyntax syntax, SourceLimits limits,
                                        const KnownTypes& types) {
    if (syntax == DocumentSyntax::xml) {
        GALLEY_LET(const XmlDocument document, read_xml(source, {limits.document_nesting}));
        return from_xml(document, types);
    }
    Result<DataNode> root = read_tree(source, syntax, {limits.document_nesting});
    if (root) return from_tree(*std::move(root), types);
    Error error = std::move(root).error();
    if (error.code == ErrorCode::invalid && !error.message.starts_with("merge conflict"))
        error.message +=
            concat("\nthis is read as ", name_of(syntax), "; data.syntax can change that");
    return error;
}

DataNode data_schema(const TypeRegistry& types) {
    return schema_of_any(types.types(), {.other_keys = DataNode::object({{"$schema", true}})});
}

} // namespace galley

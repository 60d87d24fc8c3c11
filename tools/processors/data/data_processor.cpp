#include "processors/data/data_processor.h"

#include "cook/interface/references.h"
#include "processors/data/data_document.h"
#include "processors/data/written_paths.h"

#include <galley/formats/data.h>

namespace galley {

extern const std::string_view data_documents_code_hash;

namespace {

enum class SyntaxChoice : std::uint8_t {
    json = static_cast<std::uint8_t>(DocumentSyntax::json),
    toml = static_cast<std::uint8_t>(DocumentSyntax::toml),
    yaml = static_cast<std::uint8_t>(DocumentSyntax::yaml),
    xml = static_cast<std::uint8_t>(DocumentSyntax::xml),
    automatic = 0xFF,
};

void describe(EnumType<SyntaxChoice>& type) {
    type.name("DataSyntax")
        .value("auto", SyntaxChoice::automatic, "By how the document starts.")
        .value("json", SyntaxChoice::json)
        .value("toml", SyntaxChoice::toml)
        .value("yaml", SyntaxChoice::yaml)
        .value("xml", SyntaxChoice::xml);
}

struct DataSettings {
    SyntaxChoice syntax = SyntaxChoice::automatic;
};

void describe(StructType<DataSettings>& type) {
    type.name("DataSettings").field("syntax", &DataSettings::syntax, "What it is written in.");
}

/// Stands for data whose type is in a module that is yet to be built.
struct Unknown {};

void describe(StructType<Unknown>& type) {
    type.name("(unknown)");
}

Result<DocumentSyntax> syntax_for(Bytes source, const DataNode& section) {
    GALLEY_LET(const DataSettings settings, from_node<DataSettings>(section));
    if (settings.syntax == SyntaxChoice::automatic) return guess_syntax(source);
    return static_cast<DocumentSyntax>(settings.syntax);
}

Result<void> process(Context& context) {
    const auto find = [&](std::string_view name) { return context.type(name); };
    const auto names = [&] { return context.type_names(); };
    GALLEY_LET(const DocumentSyntax syntax, syntax_for(context.source(), context.section("data")));
    const Result<DataDocument> document =
        read_data_document(context.source(), syntax, context.limits(), {find, names});
    if (document) return emit_data(context, "", *document->type, document->fields);
    if (document.error().code != ErrorCode::not_found || !context.awaits_types())
        return document.error();

    // What refers to it cooks too, and a game that reads it gets an error.
    const auto& [code, message, position] = document.error();
    context.report({Severity::warning, {}, position, message.substr(0, message.find('\n'))});
    return emit_data(context, "", type_of<Unknown>(), DataNode::object());
}

/// A tree takes up to a hundred bytes for each `0,`, and there are two: as written, and complete.
std::uint64_t estimate_memory(Bytes /*head*/, std::uint64_t size, const DataNode& /*settings*/) {
    return 128 * size;
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    const auto find = [&](std::string_view name) { return source.types.find(name); };
    const auto names = [] { return std::vector<std::string>(); };
    GALLEY_LET(const DocumentSyntax syntax,
               syntax_for(source.bytes, *source.settings.find("data")));
    GALLEY_LET(const DataDocument document,
               read_data_document(source.bytes, syntax, source.limits, {find, names}));
    PathLister lister;
    GALLEY_TRY(lister.add_all(*document.type, document.fields));
    return std::move(lister).finish(source.bytes, syntax);
}

} // namespace

Handler data_handler() {
    return {.name = "data",
            .code_hash = data_documents_code_hash,
            .libraries = std::string(document_libraries()),
            .extensions = {"data"},
            .settings = {{"data", &type_of<DataSettings>()}},
            .types = {DataView::type()},
            .is_foreign = [](Bytes head) { return !syntax_of(head); },
            .process = process,
            .estimate_memory = estimate_memory,
            .list_paths = list_paths,
            .spell_path = spell_reference};
}

} // namespace galley

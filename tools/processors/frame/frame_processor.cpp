#include "processors/frame/frame_processor.h"

#include "cook/interface/references.h"
#include "processors/data/written_paths.h"
#include "processors/frame/frame_wiring.h"

#include <galley/core/text.h>
#include <galley/data/any_value.h>
#include <galley/data/type_store.h>
#include <galley_internal/data/read_options.h>
#include <galley_internal/formats/frame_passes.h>

namespace galley {

extern const std::string_view frame_documents_code_hash;

namespace {

/// Every device has room for this many floats of push constants.
constexpr std::size_t most_effect_values = 32;

/// `fields` as a value of `type`, with an edge for each asset in it, defaults included.
Result<AnyValue> resolved(Context& context, const TypeInfo& type, const DataNode& fields,
                          std::string_view path) {
    const auto check = [](const TypeInfo& reference, const DataNode& text) -> Result<DataNode> {
        if (reference.kind == TypeInfo::Kind::asset) return text;
        return Error{ErrorCode::invalid, "only a prefab or a level has objects to refer to"};
    };
    GALLEY_LET(DataNode canonical, complete(type, fields, {.path = path, .resolve = check}));
    const auto resolve = [&](const TypeInfo& reference, const DataNode& text) {
        if (reference.kind != TypeInfo::Kind::asset) return Result<DataNode>(text);
        // A server draws nothing, and has no shaders.
        TypeInfo for_clients = reference;
        if (reference.edge == EdgeKind::hard) for_clients.edge = EdgeKind::client_only;
        return resolve_asset(context, for_clients, text);
    };
    GALLEY_TRY(resolve_references(type, canonical, resolve));
    AnyValue value(type);
    assign(type, canonical, value.get());
    return value;
}

Result<void> check_effect(const WrittenPass& pass) {
    const DataNode* shader = pass.settings.find("shader");
    if (shader == nullptr || shader->is_null() || shader->as_string() == "") {
        return Error{ErrorCode::invalid,
                     "the pass Effect needs a shader; name one under its 'settings'",
                     pass.position};
    }
    const DataNode* values = pass.settings.find("values");
    if (values == nullptr || values->items().size() <= most_effect_values) return {};
    return Error{ErrorCode::limit,
                 concat("the pass Effect takes at most ", most_effect_values, " values, not ",
                        values->items().size()),
                 values->position()};
}

/// For a pass whose module is yet to be built: a renderer refuses it by its name.
Result<Buffer> stand_in_record(const WrittenPass& pass) {
    TypeStore store;
    GALLEY_LET(const TypeInfo* type, store.structure({.name = concat(pass.name, "Pass")}));
    return to_record(*type, AnyValue(*type).get());
}

Result<Buffer> record_of(Context& context, const WrittenPass& pass) {
    if (pass.type == nullptr) return stand_in_record(pass);
    if (pass.type == &type_of<EffectPass>()) GALLEY_TRY(check_effect(pass));
    DataNode fields = pass.settings;
    for (const WrittenSlot& slot : pass.slots)
        fields.set(slot.name, DataNode::object({{"image", slot.image}}), slot.position);
    GALLEY_LET(const AnyValue value, resolved(context, *pass.type, fields, "settings"));
    return to_record(*pass.type, value.get());
}

Result<void> check_types(Context& context, const FrameDocument& document, const KnownTypes& types) {
    for (const WrittenPass& pass : document.passes) {
        if (pass.type != nullptr) continue;
        const Error error = unknown_pass(pass, types);
        if (!context.awaits_types()) return error;
        const std::string& message = error.message;
        context.report(
            {Severity::warning, {}, error.position, message.substr(0, message.find('\n'))});
    }
    return {};
}

Result<void> process(Context& context) {
    const auto find = [&](std::string_view name) { return context.type(name); };
    const auto names = [&] { return context.type_names(); };
    GALLEY_LET(const FrameDocument document,
               read_frame_document(context.source(), context.limits(), {find, names}));
    GALLEY_TRY(check_types(context, document, {find, names}));
    GALLEY_LET(const std::vector<Diagnostic> warnings, check_wiring(document));
    for (const Diagnostic& warning : warnings) context.report(warning);

    GALLEY_LET(AnyValue head, resolved(context, type_of<FrameOutline>(), document.outline, {}));
    FrameOutline& outline = *static_cast<FrameOutline*>(head.get());
    for (const WrittenImage& written : document.images) outline.images.push_back(written.image);
    std::vector<FramePassContent> passes;
    for (const WrittenPass& pass : document.passes) {
        GALLEY_LET(Buffer record, record_of(context, pass));
        passes.push_back({pass.enabled, std::move(record)});
    }
    context.emit("", FrameView::type().code, write_frame(outline, passes));
    return {};
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    const auto find = [&](std::string_view name) { return source.types.find(name); };
    const auto names = [] { return std::vector<std::string>(); };
    GALLEY_LET(const FrameDocument document,
               read_frame_document(source.bytes, source.limits, {find, names}));
    PathLister lister;
    GALLEY_TRY(lister.add_all(type_of<FrameOutline>(), document.outline));
    for (const WrittenPass& pass : document.passes) {
        if (pass.type == nullptr) return unknown_pass(pass, {find, names});
        GALLEY_TRY(lister.add_all(*pass.type, pass.settings));
    }
    return std::move(lister).finish(source.bytes, DocumentSyntax::yaml);
}

} // namespace

Handler frame_handler() {
    return {.name = "frame",
            .code_hash = frame_documents_code_hash,
            .libraries = std::string(document_libraries()),
            .extensions = {"frame"},
            .types = {FrameView::type()},
            .process = process,
            .list_paths = list_paths,
            .spell_path = spell_reference};
}

} // namespace galley

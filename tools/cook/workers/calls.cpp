#include "cook/workers/calls.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::workers {
namespace {

Result<void> answer(Link& worker, Bytes fields, Bytes payload = {}) {
    return worker.send(MessageKind::answer, fields, payload);
}

Result<void> answer_bytes(Link& worker, const Result<Bytes>& bytes) {
    return answer(worker, pack(error_of(bytes)), bytes ? *bytes : Bytes());
}

Result<void> serve_section(const Served& action, const Message& message, Link& worker) {
    std::string name;
    GALLEY_TRY(unpack(message, name));
    if (std::ranges::count(action.handler.settings, name, &SettingsSection::name) == 0) {
        return Error{ErrorCode::invalid, concat("the processor asked for the settings `",
                                                printable(name), "`, which it does not declare")};
    }
    return answer(worker, pack(action.context.section(name)));
}

Result<void> serve_read(Context& context, const Message& message, Link& worker) {
    std::string path;
    GALLEY_TRY(unpack(message, path));
    return answer_bytes(worker, context.read(path));
}

Result<void> serve_find(Context& context, const Message& message, Link& worker) {
    std::string name;
    std::vector<std::string> folders;
    GALLEY_TRY(unpack(message, name, folders));
    return answer(worker, pack(context.find(name, folders)));
}

Result<void> serve_list(Context& context, const Message& message, Link& worker) {
    std::string folder, pattern;
    GALLEY_TRY(unpack(message, folder, pattern));
    const Result<Listing> result = context.list(folder, pattern);
    const Listing listing = result ? *result : Listing();
    return answer(worker, pack(error_of(result), listing.folder, listing.names));
}

// A type is not sent, since it points to code. The worker uses its own, which must be the same.
Result<void> serve_type(Context& context, const Message& message, Link& worker) {
    std::string name;
    std::optional<Digest> definition;
    GALLEY_TRY(unpack(message, name, definition));
    const TypeInfo* type = context.type(name);
    if (type != nullptr && type->definition != definition) {
        return Error{ErrorCode::unsupported,
                     concat("the worker program is of another build: its type `", name, "` ",
                            definition ? "differs" : "is missing")};
    }
    return answer(worker, pack(type != nullptr));
}

Result<void> serve_require(Context& context, const Message& message, Link& worker) {
    Reference asset;
    GALLEY_TRY(unpack(message, asset));
    return answer_bytes(worker, context.require(asset));
}

Result<void> serve_refer(Context& context, const Message& message, Link& worker) {
    Reference asset;
    TypeCode type;
    EdgeKind kind = {};
    GALLEY_TRY(unpack(message, asset, type, kind));
    const Result<AssetUri> address = context.refer(asset, type, kind);
    return answer(worker, pack(error_of(address), address ? address->text() : std::string()));
}

Result<void> serve_tool(Context& context, const Message& message, Link& worker) {
    ToolCall call = {.input = message.payload};
    GALLEY_TRY(unpack(message, call.program, call.arguments, call.input_name, call.output_name));
    const Result<Buffer> output = context.run_tool(call);
    return answer(worker, pack(error_of(output)), output ? Bytes(*output) : Bytes());
}

Result<void> serve_command(Context& context, const Message& message, Link& worker) {
    CommandCall call;
    GALLEY_TRY(unpack(message, call.program, call.arguments, call.scripts, call.variables,
                      call.output_name));
    const Result<Buffer> output = context.run_command(call);
    return answer(worker, pack(error_of(output)), output ? Bytes(*output) : Bytes());
}

Result<void> serve_library(Context& context, const Message& message) {
    std::string name;
    GALLEY_TRY(unpack(message, name));
    context.note_library(name);
    return {};
}

Result<void> serve_recall(StepStore& steps, const Message& message, Link& worker) {
    Digest key;
    GALLEY_TRY(unpack(message, key));
    std::optional<StepOutput> output = steps.recall(key);
    const bool known = output.has_value();
    if (!known) output = StepOutput{};
    return answer(worker, pack(known, output->diagnostics), output->bytes);
}

Result<void> serve_remember(StepStore& steps, Message& message) {
    Digest key;
    StepOutput output = {std::move(message.payload)};
    GALLEY_TRY(unpack(message, key, output.diagnostics));
    steps.remember(key, output);
    return {};
}

Result<void> serve_claim(Served& action, const Message& message, Link& worker) {
    Digest key;
    GALLEY_TRY(unpack(message, key));
    const bool is_granted = action.steps.claim(key);
    if (is_granted) action.claims.insert(key);
    return answer(worker, pack(is_granted));
}

Result<void> serve_release(Served& action, const Message& message) {
    Digest key;
    GALLEY_TRY(unpack(message, key));
    if (action.claims.erase(key) > 0) action.steps.release(key);
    return {};
}

Result<void> serve_emit(Context& context, Message& message) {
    std::string fragment;
    TypeCode type;
    GALLEY_TRY(unpack(message, fragment, type));
    context.emit(fragment, type, std::move(message.payload));
    return {};
}

Result<void> serve_report(Context& context, const Message& message) {
    Diagnostic diagnostic;
    GALLEY_TRY(unpack(message, diagnostic));
    context.report(std::move(diagnostic));
    return {};
}

} // namespace

Result<void> serve_call(Served& action, Message message, Link& worker) {
    Context& context = action.context;
    switch (message.kind) {
    case MessageKind::source: return answer(worker, {}, context.source());
    case MessageKind::source_name: return answer(worker, pack(context.source_name()));
    case MessageKind::section: return serve_section(action, message, worker);
    case MessageKind::read: return serve_read(context, message, worker);
    case MessageKind::find: return serve_find(context, message, worker);
    case MessageKind::list: return serve_list(context, message, worker);
    case MessageKind::type: return serve_type(context, message, worker);
    case MessageKind::type_names: return answer(worker, pack(context.type_names()));
    case MessageKind::awaits_types: return answer(worker, pack(context.awaits_types()));
    case MessageKind::note_library: return serve_library(context, message);
    case MessageKind::limits: return answer(worker, pack(context.limits()));
    case MessageKind::cpu_class: return answer(worker, pack(context.cpu_class()));
    case MessageKind::require: return serve_require(context, message, worker);
    case MessageKind::refer: return serve_refer(context, message, worker);
    case MessageKind::run_tool: return serve_tool(context, message, worker);
    case MessageKind::run_command: return serve_command(context, message, worker);
    case MessageKind::recall: return serve_recall(action.steps, message, worker);
    case MessageKind::remember: return serve_remember(action.steps, message);
    case MessageKind::claim: return serve_claim(action, message, worker);
    case MessageKind::release: return serve_release(action, message);
    case MessageKind::emit: return serve_emit(context, message);
    case MessageKind::report: return serve_report(context, message);
    default: return garbled();
    }
}

} // namespace galley::workers

#include "cook/workers/remote_context.h"

#include <cstdlib>

namespace galley::workers {

void Cook::tell(MessageKind kind, Bytes fields, Bytes payload) {
    const std::scoped_lock lock(mutex_);
    insist(send(kind, fields, payload));
}

Result<void> Cook::send_bytes(Bytes bytes) {
    if (!parent_.send(bytes)) return Error{ErrorCode::io, "the cook has gone"};
    return {};
}

Result<void> Cook::receive_bytes(std::span<std::uint8_t> into) {
    if (!parent_.receive(into)) return Error{ErrorCode::io, "the cook has gone"};
    return {};
}

Message Cook::next(MessageKind kind) {
    Result<Message> message = receive();
    if (!message || message->kind != kind) std::_Exit(EXIT_FAILURE);
    return *std::move(message);
}

// Most calls of a context cannot fail, and there would be nobody to tell.
void Cook::insist(const Result<void>& result) {
    if (!result) std::_Exit(EXIT_FAILURE);
}

Bytes RemoteContext::source() {
    if (!source_) source_ = cook_->ask(MessageKind::source, {});
    return *source_;
}

std::string_view RemoteContext::source_name() {
    if (!source_name_) cook_->ask(MessageKind::source_name, {}, source_name_.emplace());
    return *source_name_;
}

const DataNode& RemoteContext::section(std::string_view name) {
    const auto [section, is_new] = sections_.try_emplace(std::string(name));
    if (is_new) cook_->ask(MessageKind::section, pack(name), section->second);
    return section->second;
}

Result<Bytes> RemoteContext::fetch(Files& known, Files::key_type key, MessageKind kind,
                                   Bytes fields) {
    if (const auto file = known.find(key); file != known.end()) return Bytes(file->second);
    std::optional<Error> error;
    Buffer bytes = cook_->ask(kind, fields, error);
    if (error) return *std::move(error);
    return Bytes(known.emplace(std::move(key), std::move(bytes)).first->second);
}

Result<Bytes> RemoteContext::read(std::string_view path) {
    return fetch(read_, {std::string(path), {}}, MessageKind::read, pack(path));
}

Result<Bytes> RemoteContext::require(const Reference& asset) {
    return fetch(required_, {asset.path, asset.fragment}, MessageKind::require, pack(asset));
}

std::optional<Found> RemoteContext::find(std::string_view name,
                                         std::span<const std::string> search_folders) {
    std::optional<Found> found;
    cook_->ask(MessageKind::find, pack(name, search_folders), found);
    return found;
}

Result<Listing> RemoteContext::list(std::string_view folder, std::string_view pattern) {
    std::optional<Error> error;
    Listing listing;
    cook_->ask(MessageKind::list, pack(folder, pattern), error, listing.folder, listing.names);
    if (error) return *std::move(error);
    return listing;
}

const TypeInfo* RemoteContext::type(std::string_view name) {
    const TypeInfo* ours = types_->find(name);
    const std::optional<Digest> definition = ours ? std::optional(ours->definition) : std::nullopt;
    bool is_registered = false;
    cook_->ask(MessageKind::type, pack(name, definition), is_registered);
    return is_registered ? ours : nullptr;
}

std::vector<std::string> RemoteContext::type_names() {
    std::vector<std::string> names;
    cook_->ask(MessageKind::type_names, {}, names);
    return names;
}

bool RemoteContext::awaits_types() {
    bool awaits = false;
    cook_->ask(MessageKind::awaits_types, {}, awaits);
    return awaits;
}

void RemoteContext::note_library(std::string_view name) {
    cook_->tell(MessageKind::note_library, pack(name));
}

SourceLimits RemoteContext::limits() {
    SourceLimits limits;
    cook_->ask(MessageKind::limits, {}, limits);
    return limits;
}

std::string RemoteContext::cpu_class() {
    std::string name;
    cook_->ask(MessageKind::cpu_class, {}, name);
    return name;
}

Result<AssetUri> RemoteContext::refer(const Reference& asset, TypeCode type, EdgeKind kind) {
    std::optional<Error> error;
    std::string address;
    cook_->ask(MessageKind::refer, pack(asset, type, kind), error, address);
    if (error) return *std::move(error);
    return AssetUri::parse(address);
}

Result<StepOutput> RemoteContext::memoize(const Step& step, std::span<const Bytes> inputs) {
    return memoize_in(*this, *handler_, step, inputs, *step_jobs_);
}

Result<Buffer> RemoteContext::run_tool(const ToolCall& call) {
    const Buffer fields = pack(call.program, call.arguments, call.input_name, call.output_name);
    std::optional<Error> error;
    Buffer output = cook_->ask_about(call.input, MessageKind::run_tool, fields, error);
    if (error) return *std::move(error);
    return output;
}

Result<Buffer> RemoteContext::run_command(const CommandCall& call) {
    const Buffer fields =
        pack(call.program, call.arguments, call.scripts, call.variables, call.output_name);
    std::optional<Error> error;
    Buffer output = cook_->ask(MessageKind::run_command, fields, error);
    if (error) return *std::move(error);
    return output;
}

std::optional<StepOutput> RemoteContext::recall(const Digest& key) {
    bool is_known = false;
    StepOutput output;
    output.bytes = cook_->ask(MessageKind::recall, pack(key), is_known, output.diagnostics);
    if (!is_known) return std::nullopt;
    return output;
}

void RemoteContext::remember(const Digest& key, const StepOutput& output) {
    cook_->tell(MessageKind::remember, pack(key, output.diagnostics), output.bytes);
}

bool RemoteContext::claim(const Digest& key) {
    bool is_granted = false;
    cook_->ask(MessageKind::claim, pack(key), is_granted);
    return is_granted;
}

void RemoteContext::release(const Digest& key) {
    cook_->tell(MessageKind::release, pack(key));
}

void RemoteContext::emit(std::string_view fragment, TypeCode type, Buffer payload) {
    cook_->tell(MessageKind::emit, pack(fragment, type), payload);
}

void RemoteContext::report(Diagnostic diagnostic) {
    cook_->tell(MessageKind::report, pack(diagnostic));
}

} // namespace galley::workers

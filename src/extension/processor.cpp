#include <galley/extension/processor.h>

#include <galley_internal/extension/crossing.h>

namespace galley::extension {
namespace {

using abi::from_c;
using abi::to_c;

GalleyReference reference_for(const Reference& asset) {
    return {to_c(asset.path), to_c(asset.fragment), to_c(asset.position)};
}

/// For a context or a step's output. Notes cross as further lines of the message.
template <class Table>
void report_to(Table* table, const Diagnostic& diagnostic) {
    std::string message = diagnostic.message;
    for (const std::string& note : diagnostic.notes) message.append("\n").append(note);
    const GalleyReport report = {to_c(message), to_c(diagnostic.file), to_c(diagnostic.help),
                                 to_c(diagnostic.position), diagnostic.severity == Severity::error};
    table->report(table, &report);
}

void run_step(void* step, const GalleyBytes* inputs, std::uint32_t count,
              GalleyStepOutput* output) {
    std::vector<Bytes> views(count);
    for (std::uint32_t i = 0; i < count; ++i) views[i] = from_c(inputs[i]);
    std::vector<Diagnostic> warnings;
    const Result<Buffer> bytes = (*static_cast<Step*>(step))(views, warnings);
    for (const Diagnostic& warning : warnings) report_to(output, warning);
    if (!bytes) return report_to(output, to_diagnostic(bytes.error(), ""));
    output->write(output, to_c(*bytes));
}

} // namespace

Result<void> Context::check(GalleyStatus status) {
    if (status == GALLEY_OK) return {};
    GalleyPosition position = {};
    const std::string_view message = from_c(table_->failure(table_, &position));
    return Error{abi::error_from_c(status), std::string(message), from_c(position)};
}

Bytes Context::source() {
    return from_c(table_->source(table_));
}

std::string_view Context::source_name() {
    return from_c(table_->source_name(table_));
}

DataNode Context::settings_tree() {
    return *from_c(table_->settings(table_));
}

Result<Bytes> Context::read(std::string_view path) {
    GalleyBytes content = {};
    GALLEY_TRY(check(table_->read(table_, to_c(path), &content)));
    return from_c(content);
}

std::optional<Found> Context::find(std::string_view name,
                                   std::span<const std::string> search_folders) {
    const std::vector<GalleyText> folders = abi::each_to_c(search_folders);
    const auto count = static_cast<std::uint32_t>(folders.size());
    GalleyText path = {};
    GalleyBool is_exact = 0;
    if (table_->find(table_, to_c(name), folders.data(), count, &path, &is_exact) != GALLEY_OK)
        return std::nullopt;
    return Found{std::string(from_c(path)), is_exact != 0};
}

Result<std::vector<std::string>> Context::list(std::string_view folder, std::string_view pattern) {
    const GalleyDataNode* listed = nullptr;
    GALLEY_TRY(check(table_->list(table_, to_c(folder), to_c(pattern), &listed)));
    std::vector<std::string> paths(listed->count);
    for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = from_c(listed->children[i].string);
    return paths;
}

Result<DataNode> Context::type(std::string_view name) {
    const GalleyDataNode* schema = nullptr;
    GALLEY_TRY(check(table_->type(table_, to_c(name), &schema)));
    return from_c(schema);
}

Result<Bytes> Context::require(const Reference& asset) {
    const GalleyReference reference = reference_for(asset);
    GalleyBytes payload = {};
    GALLEY_TRY(check(table_->require(table_, &reference, &payload)));
    return from_c(payload);
}

Result<std::string_view> Context::refer(const Reference& asset, TypeCode type, EdgeKind kind) {
    const GalleyReference reference = reference_for(asset);
    const auto need = static_cast<GalleyNeed>(kind);
    GalleyText address = {};
    GALLEY_TRY(check(table_->refer(table_, &reference, to_c(type), need, &address)));
    return from_c(address);
}

Result<Bytes> Context::memoize(std::string_view name, Step step, std::span<const Bytes> inputs) {
    const std::vector<GalleyBytes> views = abi::each_to_c(inputs);
    GalleyBytes output = {};
    GALLEY_TRY(
        check(table_->memoize(table_, to_c(name), run_step, static_cast<void*>(&step), views.data(),
                              static_cast<std::uint32_t>(views.size()), &output)));
    return from_c(output);
}

Result<Bytes> Context::run_tool(const ToolCall& call) {
    const std::vector<GalleyText> arguments = abi::each_to_c(call.arguments);
    const GalleyToolCall crossing = {to_c(call.program),     arguments.data(),
                                     arguments.size(),       to_c(call.input_name),
                                     to_c(call.output_name), to_c(call.input)};
    GalleyBytes output = {};
    GALLEY_TRY(check(table_->run_tool(table_, &crossing, &output)));
    return from_c(output);
}

void Context::emit(std::string_view fragment, TypeCode type, Bytes payload) {
    table_->emit(table_, to_c(fragment), to_c(type), to_c(payload));
}

Result<void> Context::emit_data(std::string_view fragment, std::string_view type, DataNode value) {
    const abi::NodeTree tree(std::move(value));
    return check(table_->emit_data(table_, to_c(fragment), to_c(type), tree.root()));
}

void Context::report(const Diagnostic& diagnostic) {
    report_to(table_, diagnostic);
}

void Context::parallel_for(std::size_t count, std::size_t grain,
                           FunctionRef<void(std::size_t, std::size_t)> body) {
    const auto call = [](void* user, std::uint64_t begin, std::uint64_t end) {
        (*static_cast<decltype(body)*>(user))(static_cast<std::size_t>(begin),
                                              static_cast<std::size_t>(end));
    };
    table_->parallel_for(table_, count, grain, call, &body);
}

std::string_view Context::cpu_class() {
    return from_c(table_->cpu_class(table_));
}

} // namespace galley::extension

#include "cook/host/library_processor.h"

#include "cook/interface/notes.h"
#include "cook/interface/references.h"

#include <galley/core/text.h>
#include <galley/extension/schema_writer.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/extension/crossing.h>

#include <deque>
#include <mutex>

namespace galley {
namespace {

using abi::from_c;
using abi::to_c;

Diagnostic diagnostic_for(const GalleyReport& report) {
    Diagnostic diagnostic = with_notes(from_c(report.message));
    diagnostic.severity = report.is_error != 0 ? Severity::error : Severity::warning;
    diagnostic.file = from_c(report.file);
    diagnostic.position = from_c(report.position);
    diagnostic.help = from_c(report.help);
    return diagnostic;
}

Reference reference_for(const GalleyReference& asset) {
    return {std::string(from_c(asset.path)), std::string(from_c(asset.fragment)),
            from_c(asset.position)};
}

/// A `Step` is a plain function, and runs on the thread that asks for it.
thread_local Callback<GalleyStep> step_to_run;

/// What `GalleyContext::failure` gives.
thread_local std::optional<Error> last_failure;

struct StepTable : GalleyStepOutput {
    StepOutput output = {};
    std::optional<Error> error = {};

    static void take_bytes(GalleyStepOutput* table, GalleyBytes bytes) {
        ByteWriter(static_cast<StepTable*>(table)->output.bytes).raw(from_c(bytes));
    }

    static void take_report(GalleyStepOutput* table, const GalleyReport* report) {
        auto& self = *static_cast<StepTable*>(table);
        if (report->is_error == 0)
            return self.output.diagnostics.push_back(diagnostic_for(*report));
        if (self.error) return;
        self.error = {ErrorCode::invalid, std::string(from_c(report->message)),
                      from_c(report->position)};
    }
};

Result<StepOutput> run_step(std::span<const Bytes> inputs, JobSystem& /*jobs*/) {
    StepTable table = {{sizeof(GalleyStepOutput), StepTable::take_bytes, StepTable::take_report}};
    const std::vector<GalleyBytes> views = abi::each_to_c(inputs);
    const auto [step, user] = step_to_run;
    step(user, views.data(), static_cast<std::uint32_t>(views.size()), &table);
    if (table.error) return *std::move(table.error);
    return std::move(table.output);
}

/// Stands behind the table, and keeps alive what it gives out.
class ContextTable : public GalleyContext {
public:
    ContextTable(const Handler& handler, Context& context);

private:
    /// The table's function for a member. One that can fail gives a status.
    template <auto Member, class... Arguments>
    static auto entry(GalleyContext* table, Arguments... arguments) {
        auto& self = *static_cast<ContextTable*>(table);
        if constexpr (std::is_same_v<decltype((self.*Member)(arguments...)), Result<void>>) {
            return status_of((self.*Member)(arguments...));
        } else {
            return (self.*Member)(arguments...);
        }
    }

    static GalleyStatus status_of(const Result<void>& result) {
        return result ? GalleyStatus{GALLEY_OK} : to_c(last_failure.emplace(result.error()).code);
    }

    GalleyBytes on_source() { return to_c(context_.source()); }
    GalleyText on_source_name() { return to_c(context_.source_name()); }
    const GalleyDataNode* on_settings();
    Result<void> on_read(GalleyText path, GalleyBytes* content);
    Result<void> on_find(GalleyText name, const GalleyText* folders, std::uint32_t folder_count,
                         GalleyText* path, GalleyBool* is_exact);
    Result<void> on_list(GalleyText folder, GalleyText pattern, const GalleyDataNode** paths);
    Result<void> on_type(GalleyText name, const GalleyDataNode** schema);
    Result<void> on_require(const GalleyReference* asset, GalleyBytes* payload);
    Result<void> on_refer(const GalleyReference* asset, GalleyType code, GalleyNeed need,
                          GalleyText* address);
    Result<void> on_memoize(GalleyText name, GalleyStep step, void* user, const GalleyBytes* inputs,
                            std::uint32_t count, GalleyBytes* output);
    Result<void> on_run_tool(const GalleyToolCall* call, GalleyBytes* output);
    void on_emit(GalleyText fragment, GalleyType code, GalleyBytes payload);
    Result<void> on_emit_data(GalleyText fragment, GalleyText name, const GalleyDataNode* value);
    void on_report(const GalleyReport* given) { context_.report(diagnostic_for(*given)); }
    void on_parallel_for(std::uint64_t count, std::uint64_t grain,
                         void (*body)(void*, std::uint64_t, std::uint64_t), void* user);
    GalleyText on_cpu_class() { return keep(context_.cpu_class()); }
    static GalleyText on_failure(GalleyContext* table, GalleyPosition* position);
    static GalleyStatus on_fail(GalleyContext* table, GalleyStatus status, GalleyText message,
                                GalleyPosition position);

    Result<const TypeInfo*> type_named(GalleyText name);
    GalleyBytes keep(Buffer bytes);
    GalleyText keep(const std::string& text);
    const GalleyDataNode* keep_tree(DataNode tree);

    const Handler& handler_;
    Context& context_;
    std::mutex mutex_;
    std::deque<Buffer> buffers_;
    std::deque<abi::NodeTree> trees_;
};

ContextTable::ContextTable(const Handler& handler, Context& context)
    : GalleyContext{sizeof(GalleyContext)}, handler_(handler), context_(context) {
    source = entry<&ContextTable::on_source>;
    source_name = entry<&ContextTable::on_source_name>;
    settings = entry<&ContextTable::on_settings>;
    read = entry<&ContextTable::on_read>;
    find = entry<&ContextTable::on_find>;
    list = entry<&ContextTable::on_list>;
    type = entry<&ContextTable::on_type>;
    require = entry<&ContextTable::on_require>;
    refer = entry<&ContextTable::on_refer>;
    memoize = entry<&ContextTable::on_memoize>;
    run_tool = entry<&ContextTable::on_run_tool>;
    emit = entry<&ContextTable::on_emit>;
    emit_data = entry<&ContextTable::on_emit_data>;
    report = entry<&ContextTable::on_report>;
    parallel_for = entry<&ContextTable::on_parallel_for>;
    cpu_class = entry<&ContextTable::on_cpu_class>;
    failure = on_failure;
    fail = on_fail;
}

GalleyBytes ContextTable::keep(Buffer bytes) {
    const std::scoped_lock lock(mutex_);
    return to_c(Bytes(buffers_.emplace_back(std::move(bytes))));
}

GalleyText ContextTable::keep(const std::string& text) {
    return to_c(text_of(from_c(keep(to_buffer(bytes_of(text))))));
}

const GalleyDataNode* ContextTable::keep_tree(DataNode tree) {
    return trees_.emplace_back(std::move(tree)).root();
}

const GalleyDataNode* ContextTable::on_settings() {
    return keep_tree(handler_.settings.empty() ? DataNode::object()
                                               : context_.section(handler_.name));
}

Result<void> ContextTable::on_read(GalleyText path, GalleyBytes* content) {
    *content = {};
    GALLEY_LET(const Bytes bytes, context_.read(from_c(path)));
    *content = to_c(bytes);
    return {};
}

Result<void> ContextTable::on_find(GalleyText name, const GalleyText* folders,
                                   std::uint32_t folder_count, GalleyText* path,
                                   GalleyBool* is_exact) {
    const std::optional<Found> found = context_.find(from_c(name), from_c(folders, folder_count));
    *path = keep(found ? found->path : std::string());
    if (is_exact != nullptr) *is_exact = found && found->exact ? 1 : 0;
    if (found) return {};
    return Error{ErrorCode::not_found, concat("there is no '", from_c(name), '\'')};
}

Result<void> ContextTable::on_list(GalleyText folder, GalleyText pattern,
                                   const GalleyDataNode** paths) {
    *paths = nullptr;
    GALLEY_LET(const Listing listing, context_.list(from_c(folder), from_c(pattern)));
    DataNode all = DataNode::array();
    for (const std::string& name : listing.names) all.push_back(listing.folder.path + name);
    *paths = keep_tree(std::move(all));
    return {};
}

Result<const TypeInfo*> ContextTable::type_named(GalleyText name) {
    if (const TypeInfo* found = context_.type(from_c(name))) return found;
    return Error{ErrorCode::not_found,
                 concat("nobody has registered a type '", from_c(name), '\'')};
}

Result<void> ContextTable::on_type(GalleyText name, const GalleyDataNode** schema) {
    *schema = nullptr;
    GALLEY_LET(const TypeInfo* found, type_named(name));
    SchemaWriter writer;
    writer.add_registered(*found);
    *schema = keep_tree(writer.schema());
    return {};
}

Result<void> ContextTable::on_require(const GalleyReference* asset, GalleyBytes* payload) {
    *payload = {};
    GALLEY_LET(const Bytes bytes, context_.require(reference_for(*asset)));
    *payload = to_c(bytes);
    return {};
}

Result<void> ContextTable::on_refer(const GalleyReference* asset, GalleyType code, GalleyNeed need,
                                    GalleyText* address) {
    *address = to_c("");
    if (need > GALLEY_NEED_CLIENT_ONLY) return Error{.message = "there is no such kind of need"};
    GALLEY_LET(const AssetUri uri, context_.refer(reference_for(*asset), abi::type_from_c(code),
                                                  static_cast<EdgeKind>(need)));
    *address = keep(uri.text());
    return {};
}

Result<void> ContextTable::on_memoize(GalleyText name, GalleyStep step, void* user,
                                      const GalleyBytes* inputs, std::uint32_t count,
                                      GalleyBytes* output) {
    *output = {};
    std::vector<Bytes> views(count);
    for (std::uint32_t i = 0; i < count; ++i) views[i] = from_c(inputs[i]);
    step_to_run = {step, user};
    GALLEY_LET(StepOutput made, context_.memoize({from_c(name), run_step}, views));
    for (Diagnostic& warning : made.diagnostics) context_.report(std::move(warning));
    *output = keep(std::move(made.bytes));
    return {};
}

Result<void> ContextTable::on_run_tool(const GalleyToolCall* call, GalleyBytes* output) {
    *output = {};
    GALLEY_LET(Buffer bytes,
               context_.run_tool({std::string(from_c(call->program)),
                                  from_c(call->arguments, call->argument_count),
                                  std::string(from_c(call->input_name)),
                                  std::string(from_c(call->output_name)), from_c(call->input)}));
    *output = keep(std::move(bytes));
    return {};
}

void ContextTable::on_emit(GalleyText fragment, GalleyType code, GalleyBytes payload) {
    context_.emit(from_c(fragment), abi::type_from_c(code), to_buffer(from_c(payload)));
}

Result<void> ContextTable::on_emit_data(GalleyText fragment, GalleyText name,
                                        const GalleyDataNode* value) {
    GALLEY_LET(const TypeInfo* found, type_named(name));
    GALLEY_LET(const DataNode fields, from_c(value));
    return galley::emit_data(context_, from_c(fragment), *found, fields);
}

void ContextTable::on_parallel_for(std::uint64_t count, std::uint64_t grain,
                                   void (*body)(void*, std::uint64_t, std::uint64_t), void* user) {
    context_.jobs().parallel_for(
        count, grain, [&](std::size_t begin, std::size_t end) { body(user, begin, end); });
}

GalleyText ContextTable::on_failure(GalleyContext* /*table*/, GalleyPosition* position) {
    if (position != nullptr) *position = to_c(last_failure ? last_failure->position : Position());
    return to_c(last_failure ? std::string_view(last_failure->message) : "");
}

GalleyStatus ContextTable::on_fail(GalleyContext* /*table*/, GalleyStatus status,
                                   GalleyText message, GalleyPosition position) {
    last_failure = Error{abi::error_from_c(status), std::string(from_c(message)), from_c(position)};
    return status;
}

} // namespace

Result<void> run_library_processor(const LoadedLibrary& library, const Handler& handler,
                                   Context& context) {
    const auto [process, user] = library.processors.find(handler.name)->second;
    ContextTable table(handler, context);
    last_failure.reset();
    const GalleyStatus status = process(user, &table);
    if (status == GALLEY_OK) return {};
    if (last_failure && last_failure->code == abi::error_from_c(status)) return *last_failure;
    return Error{ErrorCode::invalid,
                 concat("the processor '", handler.name, "' failed with the status ", status)};
}

} // namespace galley

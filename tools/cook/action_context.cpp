#include "cook/action_context.h"

#include "cook/command_run.h"
#include "cook/extensions/extensions.h"
#include "cook/extensions/type_schema.h"
#include "cook/interface/notes.h"
#include "cook/step_cache.h"
#include "documents/text_file.h"
#include "documents/unicode.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

class ActionContext final : public Context {
public:
    ActionContext(CookState& cook, Action& action, Bytes source, const Digest& hash, bool isolated,
                  std::vector<Action*>& needed)
        : cook_(cook), action_(action), handler_(*action.recipe->handler), inquiry_(cook, action),
          steps_(cook.transience != nullptr ? cook.transience->cache : cook.cache, &cook.steps),
          source_(source), source_hash_(hash), isolated_(isolated), needed_(needed) {}

    Result<Product> run();

    Bytes source() override { return source_; }
    std::string_view source_name() override;
    const DataNode& section(std::string_view name) override;
    Result<Bytes> read(std::string_view path) override;
    std::optional<Found> find(std::string_view name,
                              std::span<const std::string> search_folders) override;
    Result<Listing> list(std::string_view folder, std::string_view pattern) override;
    const TypeInfo* type(std::string_view name) override;
    std::vector<std::string> type_names() override;
    bool awaits_types() override { return !ask({Question::awaits_types}).empty(); }
    void note_library(std::string_view name) override {
        ask({Question::library, std::string(name)});
    }
    Result<Bytes> require(const Reference& asset) override;
    Result<AssetUri> refer(const Reference& asset, TypeCode type, EdgeKind kind) override;
    Result<StepOutput> memoize(const Step& step, std::span<const Bytes> inputs) override {
        return memoize_in(steps_, handler_, step, inputs, cook_.steps.jobs_like(cook_.jobs));
    }
    Result<Buffer> run_tool(const ToolCall& call) override;
    Result<Buffer> run_command(const CommandCall& call) override;
    void emit(std::string_view fragment, TypeCode type, Buffer payload) override;
    void report(Diagnostic diagnostic) override;
    Result<void> need_memory(std::uint64_t bytes) override;
    JobSystem& jobs() override { return cook_.jobs; }
    SourceLimits limits() override;
    std::string cpu_class() override { return ask({Question::cpu_class}); }

private:
    using Asked = std::tuple<Question, std::string, std::string>;

    Result<void> process();
    std::uint32_t record(Input input);
    std::string ask(Input question);
    Result<Bytes> fetch(const Asked& asked, FunctionRef<Result<Content>()> get);
    [[nodiscard]] std::optional<std::string> fault_in_output(std::string_view fragment,
                                                             TypeCode type);
    void report_error(const Error& error);
    void name_libraries(Diagnostic& failure) const;
    void add_help_for_cycle();

    CookState& cook_;
    Action& action_;
    const Handler& handler_;
    Inquiry inquiry_;
    StepCache steps_;
    Bytes source_;
    Digest source_hash_;
    bool isolated_;
    std::vector<Action*>& needed_;

    Product product_;
    std::mutex inputs_mutex_; ///< the processor's jobs may run tools, and ask for limits
    std::map<Asked, std::uint32_t> input_numbers_;
    std::map<Asked, Result<Buffer>> fetched_; ///< so that asking twice gives one answer
    std::set<std::string> folded_fragments_;
    std::map<std::pair<TypeCode, Digest>, std::uint32_t> first_with_; ///< of the outputs to share
    std::vector<Edge> edges_;                                         ///< of the next output
    std::optional<Error> fatal_; ///< counts whatever the processor made of it
    bool failed_ = false;
    bool needs_worker_ = false;
};

Result<Product> ActionContext::run() {
    const Result<void> processed = process();
    if (!needs_worker_ && fatal_ && fatal_->code == ErrorCode::pending) return *fatal_;
    if (needs_worker_ ||
        (!processed && processed.error().code == ErrorCode::pending && !isolated_)) {
        // It awaits no asset, so what it lacks is a library that only a worker has.
        return ActionContext(cook_, action_, source_, source_hash_, true, needed_).run();
    }
    if (!processed) report_error(processed.error());
    if (!failed_ && fatal_) report_error(*fatal_);
    if (action_.cycle && fatal_) add_help_for_cycle();
    const bool lacks_output = product_.payloads.empty() && handler_.no_output_means.empty();
    if (!failed_ && (lacks_output || !edges_.empty())) {
        report({.message = concat("the processor '", handler_.name, "' ",
                                  edges_.empty() ? "gave no output"
                                                 : "made a reference after its last output")});
    }
    if (failed_) {
        product_.derivation.outputs.clear();
        product_.payloads.clear();
    }
    product_.derivation.steps = steps_.keys();
    return std::move(product_);
}

Result<void> ActionContext::process() {
    if (source_.empty() && !handler_.takes_empty_source)
        return Error{ErrorCode::invalid, "the file is empty"};
    GALLEY_TRY(check_not_lfs_pointer(source_));
    if (!isolated_) return handler_.process(*this);

    // A worker has the core of the thread that waits for it, and its share of those with no action.
    const Progress progress = cook_.reporter.progress();
    const std::size_t unfinished = std::max<std::size_t>(progress.total - progress.done, 1);
    const std::size_t cores = std::max<std::size_t>(cook_.jobs.worker_count() / unfinished, 1);
    return cook_.workers.process(handler_, *this, steps_, static_cast<std::uint32_t>(cores));
}

std::uint32_t ActionContext::record(Input input) {
    const std::scoped_lock lock(inputs_mutex_);
    std::vector<Input>& inputs = product_.derivation.inputs;
    const auto [entry, is_new] = input_numbers_.try_emplace(
        {input.question, input.subject, input.detail}, static_cast<std::uint32_t>(inputs.size()));
    if (is_new) inputs.push_back(std::move(input));
    return entry->second;
}

/// Records a question that cannot be pending, and gives its answer.
std::string ActionContext::ask(Input question) {
    question.answer = *inquiry_.answer(question);
    record(question);
    return question.answer;
}

Result<Bytes> ActionContext::fetch(const Asked& asked, FunctionRef<Result<Content>()> get) {
    auto entry = fetched_.find(asked);
    if (entry == fetched_.end()) {
        Result<Content> content = get();
        const auto& [question, subject, detail] = asked;
        std::string answer = content ? as_answer(content->hash) : as_answer(content.error());
        if (question == Question::require && answer == no_such_thing)
            answer = inquiry_.refusal(subject, detail, content.error());
        record({question, subject, detail, std::move(answer)});
        entry = content ? fetched_.emplace(asked, std::move(content->bytes)).first
                        : fetched_.emplace(asked, content.error()).first;
    }
    if (entry->second) return Bytes(*entry->second);
    // A file that exists and cannot be had is no fact about the content, so nothing may build on
    // it.
    const Error& error = entry->second.error();
    const bool is_fatal = std::get<Question>(asked) == Question::require
                              ? error.code != ErrorCode::not_found
                              : error.code == ErrorCode::io || error.code == ErrorCode::limit;
    if (is_fatal && !fatal_) fatal_ = error;
    return error;
}

std::string_view ActionContext::source_name() {
    const std::string_view name = action_.source->file->name();
    record({.question = Question::name, .answer = std::string(name)});
    return name;
}

const DataNode& ActionContext::section(std::string_view name) {
    const DataNode* section = action_.recipe->settings.find(name);
    assert(section != nullptr && "the handler does not declare this section");
    return *section;
}

Result<Bytes> ActionContext::read(std::string_view path) {
    return fetch({Question::read, std::string(path), {}}, [&]() -> Result<Content> {
        GALLEY_LET(const SourceFile* file, inquiry_.file(path));
        Result<Content> content =
            cook_.transience != nullptr ? cook_.hashes.peek(*file) : cook_.hashes.read(*file);
        if (!content) return Error{ErrorCode::io, content.error().message};
        return content;
    });
}

std::optional<Found> ActionContext::find(std::string_view name,
                                         std::span<const std::string> search_folders) {
    std::optional<Found> found = inquiry_.find(name, search_folders);
    record({Question::find, std::string(name), as_detail(search_folders), as_answer(found)});
    return found;
}

Result<Listing> ActionContext::list(std::string_view folder, std::string_view pattern) {
    Result<Listing> listing = inquiry_.list(folder, pattern);
    record({Question::list, std::string(folder), std::string(pattern), as_answer(listing)});
    return listing;
}

const TypeInfo* ActionContext::type(std::string_view name) {
    const TypeInfo* type = cook_.project.toolset->types.find(name);
    record({Question::type, std::string(name), {}, as_answer(type)});
    if (type != nullptr && !isolated_ && cook_.project.extensions && has_foreign_migration(*type)) {
        needs_worker_ = true;
        fatal_ = Error{ErrorCode::pending, {}}; // so that it gives up soon
    }
    return type;
}

std::vector<std::string> ActionContext::type_names() {
    ask({Question::type_names});
    return inquiry_.type_names();
}

SourceLimits ActionContext::limits() {
    record({.question = Question::limits, .answer = as_answer(cook_.project.limits.sources)});
    return cook_.project.limits.sources;
}

Result<Bytes> ActionContext::require(const Reference& asset) {
    // The action goes on waiting for the first, so that a cycle is the same however it is come
    // upon. But the others are started, or a level would be read once for each of its prefabs.
    if (fatal_) {
        const Result<Maker> other = inquiry_.maker(asset.path, asset.fragment);
        if (other && fatal_->code == ErrorCode::pending) needed_.push_back(other->action);
        return *fatal_;
    }
    return fetch({Question::require, asset.path, asset.fragment}, [&]() -> Result<Content> {
        Result<Required> output = inquiry_.require(asset.path, asset.fragment);
        if (!output) return Error{output.error().code, output.error().message, asset.position};
        if (cook_.transience != nullptr && cook_.transience->payloads.contains(output->hash))
            return Content{cook_.transience->payloads.at(output->hash), output->hash};
        Result<Buffer> payload =
            CookedTree(cook_.cooked_folder).read(cooked_path(output->address), output->hash);
        if (payload) return Content{*std::move(payload), output->hash};
        cook_.met_damage = true;
        return Error{ErrorCode::io, payload.error().message, asset.position};
    });
}

Result<AssetUri> ActionContext::refer(const Reference& asset, TypeCode type, EdgeKind kind) {
    Result<AssetUri> address = inquiry_.address(asset.path, asset.fragment);
    const std::uint32_t input = record({Question::refer, asset.path, asset.fragment,
                                        address ? address->text() : as_answer(address.error())});
    if (!address) return Error{address.error().code, address.error().message, asset.position};
    edges_.push_back({input, type, kind, asset.position});
    return address;
}

Result<Buffer> ActionContext::run_tool(const ToolCall& call) {
    record({Question::tool, call.program, {}, inquiry_.tool(call.program)});
    Result<Buffer> output = cook_.tools.run_once(call, steps_);
    // A crash or a full disk is no fact about the content, so nothing may build on it.
    if (!output && output.error().code != ErrorCode::not_found) {
        const std::scoped_lock lock(inputs_mutex_);
        if (!fatal_) fatal_ = output.error();
    }
    return output;
}

Result<Buffer> ActionContext::run_command(const CommandCall& call) {
    if (cook_.transience != nullptr)
        return Error{ErrorCode::unsupported,
                     "a command reads only saved files, and has no preview"};
    ask({Question::path});
    const auto note_tool = [&](const std::string& name) { ask({Question::tool, name}); };
    return galley::run_command(cook_, *action_.source->file, source_hash_, call,
                               {note_tool, *this});
}

Result<void> ActionContext::need_memory(std::uint64_t bytes) {
    constexpr std::uint64_t not_worth_a_second_run = std::uint64_t{1} << 20;
    if (!fatal_ && bytes > action_.memory + not_worth_a_second_run) {
        action_.memory = bytes;
        action_.awaited = nullptr;
        fatal_ = Error{ErrorCode::pending, {}};
    }
    if (fatal_) return *fatal_;
    return {};
}

std::optional<std::string> ActionContext::fault_in_output(std::string_view fragment,
                                                          TypeCode type) {
    if (handler_.type_named(type) == nullptr) {
        const auto& extensions = cook_.project.extensions;
        const bool is_unknown = extensions && !extensions->payload_type(type);
        return concat("has the type ", printable(type.text()), ", which ",
                      is_unknown ? "nobody has registered" : "the processor does not declare");
    }
    if (fragment.empty() && product_.payloads.empty()) {
        folded_fragments_.emplace();
        return std::nullopt;
    }
    if (!folded_fragments_.insert(fold_case(fragment)).second)
        return "has the name of another, letter case aside";
    if (!is_utf8(fragment) || to_nfc(fragment) != fragment) return "is not named in UTF-8 and NFC";
    if (handler_.guess_role != nullptr && fragment.starts_with(role_prefix))
        return "has a name that is kept for roles";
    return std::nullopt;
}

void ActionContext::emit(std::string_view fragment, TypeCode type, Buffer payload) {
    if (const std::optional<std::string> fault = fault_in_output(fragment, type)) {
        return report({.message = concat("the output '", fragment, "' of the processor '",
                                         handler_.name, "' ", *fault)});
    }
    const Digest hash = text_of(payload) == text_of(source_) ? source_hash_ : sha256(payload);
    Output output = {std::string(fragment),
                     {*handler_.type_named(type), handler_.version, hash},
                     payload.size(),
                     std::exchange(edges_, {})};
    if (handler_.shares_equal_outputs && output.edges.empty()) {
        const auto [first, is_new] =
            first_with_.try_emplace({type, hash}, product_.payloads.size());
        if (!is_new) output.alias_of = first->second;
    }
    product_.payloads.push_back(output.alias_of ? Buffer() : std::move(payload));
    product_.derivation.outputs.push_back(std::move(output));
}

void ActionContext::report(Diagnostic diagnostic) {
    failed_ |= diagnostic.severity == Severity::error;
    product_.derivation.diagnostics.push_back(std::move(diagnostic));
}

/// To the processor's words for the error, whatever it has put around them.
void ActionContext::add_help_for_cycle() {
    for (Diagnostic& diagnostic : product_.derivation.diagnostics) {
        if (diagnostic.help.empty() && diagnostic.message.find(*action_.cycle) != std::string::npos)
            diagnostic.help = "no asset can be built from itself; remove one link of this chain";
    }
}

/// A crash or a hang is likely the fault of the project's own code, if any was running.
void ActionContext::name_libraries(Diagnostic& failure) const {
    const auto& extensions = cook_.project.extensions;
    if (!extensions || extensions->stands_in(handler_)) return;
    if (const AddOn* add_on = extensions->add_on_of(handler_))
        failure.notes.push_back(
            concat("the processor '", handler_.name, "' is of ", add_on->title()));
    for (const Input& input : product_.derivation.inputs) {
        if (input.question == Question::library)
            failure.notes.push_back(
                concat("a migration of the library '", input.subject, "' had begun"));
    }
}

/// Lines after the message's first, such as a dead worker's last output, become notes.
void ActionContext::report_error(const Error& error) {
    Diagnostic diagnostic = with_notes(error.message);
    diagnostic.position = error.position;
    if (error.code == ErrorCode::io || error.code == ErrorCode::limit) name_libraries(diagnostic);
    report(std::move(diagnostic));
}

} // namespace

Result<Product> run_processor(CookState& cook, Action& action, const Content& source,
                              std::vector<Action*>& needed) {
    const bool isolated = action.recipe->handler->isolated || cook.options.isolate;
    return ActionContext(cook, action, source.bytes, source.hash, isolated, needed).run();
}

} // namespace galley

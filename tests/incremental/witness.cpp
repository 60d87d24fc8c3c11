#include "incremental/witness.h"

#include "documents/json.h"
#include "testbed/testbed.h"

#include <galley/core/text.h>

#include <map>
#include <set>

namespace galley {
namespace {

using End = Sighting::End;

std::string fingerprint(Bytes bytes) {
    return sha256(bytes).hex().substr(0, 16);
}

std::string tools_of(const Handler& handler) {
    return concat(handler.name, ' ', handler.version, ' ', handler.code_hash.substr(0, 16), ' ',
                  handler.libraries);
}

/// A step is a plain function, so its stand-in finds the real one here.
struct StepCall {
    const Step* step = nullptr;
    bool has_run = false;
};
thread_local StepCall* step_call = nullptr;

/// Every clean cook asks for every step, and compiling shaders that often would take all the time.
/// So each runs once, and from then on only seems to.
Result<StepOutput> run_watched_step(std::span<const Bytes> inputs, JobSystem& jobs) {
    static std::mutex mutex;
    static std::map<std::string, Result<StepOutput>> known;
    step_call->has_run = true;
    const Step& step = *step_call->step;
    std::string key(step.name);
    for (const Bytes input : inputs) key += fingerprint(input);
    std::unique_lock lock(mutex);
    if (const auto found = known.find(key); found != known.end()) return found->second;
    lock.unlock();
    Result<StepOutput> output = step.run(inputs, jobs);
    lock.lock();
    return known.try_emplace(key, std::move(output)).first->second;
}

class WatchedContext final : public Context {
public:
    WatchedContext(Witness& witness, const Handler& handler, Context& real)
        : witness_(witness), handler_(handler), real_(real), run_{.processor = handler.name} {
        note(tools_of(handler), fingerprint(real.source()));
        for (const SettingsSection& section : handler.settings)
            note(section.name, write_json(real.section(section.name)));
    }

    void end(bool succeeded) {
        if (!succeeded) fail();
        witness_.add(std::move(run_));
    }

    Bytes source() override { return real_.source(); }
    const DataNode& section(std::string_view name) override { return real_.section(name); }
    JobSystem& jobs() override { return real_.jobs(); }
    std::string cpu_class() override { return real_.cpu_class(); }

    SourceLimits limits() override {
        const SourceLimits limits = real_.limits();
        std::call_once(limits_noted_,
                       [&] { note("limits", fingerprint(bytes_of(std::span(&limits, 1)))); });
        return limits;
    }

    std::string_view source_name() override {
        const std::string_view name = real_.source_name();
        note("name", name);
        return name;
    }

    Result<Bytes> read(std::string_view path) override {
        return noted(concat("read ", path), real_.read(path));
    }

    std::optional<Found> find(std::string_view name,
                              std::span<const std::string> search_folders) override {
        std::optional<Found> found = real_.find(name, search_folders);
        std::string question = concat("find ", name);
        for (const std::string& folder : search_folders) question += ' ' + folder;
        note(question, found ? concat(found->path, found->exact ? "" : ", mended") : "nothing");
        return found;
    }

    Result<Listing> list(std::string_view folder, std::string_view pattern) override {
        Result<Listing> listing = real_.list(folder, pattern);
        const std::string question = concat("list ", folder, pattern);
        note(question, listing ? listing->folder.path : listing.error().message);
        for (std::size_t i = 0; listing && i < listing->names.size(); ++i)
            note(question, listing->names[i]);
        return listing;
    }

    const TypeInfo* type(std::string_view name) override {
        const TypeInfo* type = real_.type(name);
        note(concat("type ", name), type != nullptr ? type->definition.hex() : "nothing");
        return type;
    }

    std::vector<std::string> type_names() override {
        std::vector<std::string> names = real_.type_names();
        for (const std::string& name : names) note("type name", name);
        return names;
    }

    Result<Bytes> require(const Reference& asset) override {
        return noted(concat("require ", asset.path, '#', asset.fragment), real_.require(asset));
    }

    Result<AssetUri> refer(const Reference& asset, TypeCode type, EdgeKind kind) override {
        Result<AssetUri> address = real_.refer(asset, type, kind);
        note(concat("refer ", asset.path, '#', asset.fragment),
             address ? address->text() : address.error().message);
        return address;
    }

    Result<Buffer> run_tool(const ToolCall& call) override { return real_.run_tool(call); }

    Result<Buffer> run_command(const CommandCall& call) override {
        Result<Buffer> output = real_.run_command(call);
        note("command", output ? fingerprint(*output) : output.error().message);
        return output;
    }

    Result<StepOutput> memoize(const Step& step, std::span<const Bytes> inputs) override {
        StepCall call = {&step};
        StepCall* const outer = std::exchange(step_call, &call);
        Result<StepOutput> output = real_.memoize({step.name, run_watched_step}, inputs);
        step_call = outer;
        if (!call.has_run) return output;

        std::string transcript = concat("step ", step.name, " of ", tools_of(handler_));
        for (const Bytes input : inputs) transcript += ' ' + fingerprint(input);
        witness_.add({transcript, output ? End::succeeded : End::failed, handler_.name, true});
        return output;
    }

    void emit(std::string_view fragment, TypeCode type, Buffer payload) override {
        if (!fragments_.emplace(fragment).second) fail();
        real_.emit(fragment, type, std::move(payload));
    }

    void report(Diagnostic diagnostic) override {
        if (diagnostic.severity == Severity::error) fail();
        real_.report(std::move(diagnostic));
    }

private:
    void note(std::string_view question, std::string_view answer) {
        run_.transcript += concat(question, ": ", answer, '\n');
    }

    Result<Bytes> noted(std::string_view question, Result<Bytes> answer) {
        if (answer || answer.error().code != ErrorCode::pending) {
            note(question, answer ? fingerprint(*answer) : answer.error().message);
        } else {
            run_.transcript += concat(question, ": ");
            run_.end = End::parked;
        }
        return answer;
    }

    void fail() {
        if (run_.end != End::parked) run_.end = End::failed;
    }

    Witness& witness_;
    const Handler& handler_;
    Context& real_;
    Sighting run_;
    std::once_flag limits_noted_; ///< the processor's jobs may ask too
    std::set<std::string> fragments_;
};

} // namespace

Witness::Witness(const Toolset& toolset) {
    testbed::observe({[this, &toolset](const Handler& handler, Context& context) {
        WatchedContext watched(*this, *toolset.handler_named(handler.name), context);
        Result<void> result = handler.process(watched);
        watched.end(bool(result));
        return result;
    }});
}

Witness::~Witness() {
    testbed::observe({});
}

std::vector<Sighting> Witness::take() {
    return std::exchange(sightings_, {});
}

void Witness::add(Sighting sighting) {
    const std::scoped_lock lock(mutex_);
    sightings_.push_back(std::move(sighting));
}

} // namespace galley

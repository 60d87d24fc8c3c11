// The worker's side of a context: each call is sent to the cook, which records it.

#pragma once

#include "cook/interface/step_store.h"
#include "cook/workers/messages.h"
#include "os/child_process.h"

#include <map>
#include <mutex>

namespace galley::workers {

/// The way to the cook. If the cook has gone, any call ends this process without a word.
class Cook final : private Link {
public:
    explicit Cook(ParentProcess parent) : parent_(std::move(parent)) {}

    /// Sends a message that has no answer. For any thread.
    void tell(MessageKind kind, Bytes fields, Bytes payload = {});

    /// Sends a message, fills `answer` with the fields of the reply, and gives its payload. For any
    /// thread.
    template <class... Fields>
    Buffer ask(MessageKind kind, Bytes fields, Fields&... answer) {
        return ask_about({}, kind, fields, answer...);
    }

    /// The same for a message that has a payload.
    template <class... Fields>
    Buffer ask_about(Bytes payload, MessageKind kind, Bytes fields, Fields&... answer) {
        const std::scoped_lock lock(mutex_);
        insist(send(kind, fields, payload));
        return await(MessageKind::answer, answer...);
    }

    /// The same for a message that comes unasked, while no other thread uses this.
    template <class... Fields>
    Buffer await(MessageKind kind, Fields&... fields) {
        Message message = next(kind);
        insist(unpack(message, fields...));
        return std::move(message.payload);
    }

private:
    Result<void> send_bytes(Bytes bytes) override;
    Result<void> receive_bytes(std::span<std::uint8_t> into) override;

    [[nodiscard]] Message next(MessageKind kind);
    static void insist(const Result<void>& result);

    ParentProcess parent_;
    std::mutex mutex_;
};

/// The context of one action. What it has been given it keeps, and does not ask for again.
class RemoteContext final : public Context, private StepStore {
public:
    /// All of these must outlive it.
    RemoteContext(Cook& cook, const Handler& handler, const TypeRegistry& types, JobSystem& jobs,
                  JobSystem& step_jobs)
        : cook_(&cook), handler_(&handler), types_(&types), jobs_(&jobs), step_jobs_(&step_jobs) {}

    Bytes source() override;
    std::string_view source_name() override;
    const DataNode& section(std::string_view name) override;
    Result<Bytes> read(std::string_view path) override;
    std::optional<Found> find(std::string_view name,
                              std::span<const std::string> search_folders) override;
    Result<Listing> list(std::string_view folder, std::string_view pattern) override;
    const TypeInfo* type(std::string_view name) override;
    std::vector<std::string> type_names() override;
    bool awaits_types() override;
    void note_library(std::string_view name) override;
    Result<Bytes> require(const Reference& asset) override;
    Result<AssetUri> refer(const Reference& asset, TypeCode type, EdgeKind kind) override;
    Result<StepOutput> memoize(const Step& step, std::span<const Bytes> inputs) override;
    Result<Buffer> run_tool(const ToolCall& call) override;
    Result<Buffer> run_command(const CommandCall& call) override;
    void emit(std::string_view fragment, TypeCode type, Buffer payload) override;
    void report(Diagnostic diagnostic) override;
    JobSystem& jobs() override { return *jobs_; }
    SourceLimits limits() override;
    std::string cpu_class() override;

private:
    using Files = std::map<std::pair<std::string, std::string>, Buffer>; ///< by path and fragment

    std::optional<StepOutput> recall(const Digest& key) override;
    void remember(const Digest& key, const StepOutput& output) override;
    bool claim(const Digest& key) override;
    void release(const Digest& key) override;

    Result<Bytes> fetch(Files& known, Files::key_type key, MessageKind kind, Bytes fields);

    Cook* cook_;
    const Handler* handler_;
    const TypeRegistry* types_;
    JobSystem* jobs_;
    JobSystem* step_jobs_;

    std::optional<Buffer> source_;
    std::optional<std::string> source_name_;
    std::map<std::string, DataNode> sections_;
    Files read_;
    Files required_;
};

} // namespace galley::workers

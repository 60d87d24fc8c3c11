// What the tests of this folder share.

#pragma once

#include "cook/interface/step_store.h"
#include "cook/project/toolset.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <thread>

namespace galley {

inline constexpr std::size_t mib = std::size_t{1} << 20;

struct Buoy {
    float mass = 2;
};
inline void describe(StructType<Buoy>& type) {
    type.name("Buoy").field("mass", &Buoy::mass, "In kilograms.");
}

inline DataNode all_kinds_of_setting() {
    DataNode node = DataNode::object({{"list", DataNode::array({{}, true, -3, 0.1, "é"})},
                                      {"most", UINT64_MAX},
                                      {"empty", DataNode::object()}});
    node.set("mass", 7.5).set_position({3, 9});
    return node;
}

/// Answers from fixed data, and writes down each call.
class NotingContext : public Context, public StepStore {
public:
    std::string source_text = "the source";
    std::vector<std::string> calls;
    std::map<std::string, std::string> outputs;
    std::vector<Diagnostic> diagnostics;
    std::map<Digest, StepOutput> steps;
    const TypeInfo* buoy = &type_of<Buoy>();
    const Handler* handler = nullptr; ///< for running a processor in this process
    std::function<void()> on_read = [] {};
    std::function<bool(const Digest&)> on_claim = [](const Digest&) { return true; };
    std::function<void(const Digest&)> on_release = [](const Digest&) {};

    Bytes source() override { return bytes_of(source_text); }
    std::string_view source_name() override {
        note("name");
        return "a.buoy";
    }
    const DataNode& section(std::string_view) override { return settings_; }
    Result<Bytes> read(std::string_view path) override {
        note("read ", path);
        on_read();
        if (path == "absent") return Error{ErrorCode::not_found, "no such file"};
        return bytes_of(path == "empty" ? "" : "content");
    }
    std::optional<Found> find(std::string_view name, std::span<const std::string> in) override {
        note("find ", name, " in ", in.size());
        if (in.empty()) return std::nullopt;
        return Found{concat(in.back(), '/', name), false};
    }
    Result<Listing> list(std::string_view folder, std::string_view pattern) override {
        note("list ", pattern, " in ", folder);
        if (pattern == "[") return Error{ErrorCode::invalid, "malformed"};
        return Listing{{"Icons/", false}, {"a.png", "b/c.png"}};
    }
    const TypeInfo* type(std::string_view name) override {
        note("type ", name);
        return name == "Buoy" ? buoy : nullptr;
    }
    std::vector<std::string> type_names() override {
        note("type names");
        return {"Boat", "Buoy"};
    }
    Result<Bytes> require(const Reference& asset) override {
        note("require ", asset.path, '#', asset.fragment, ':', asset.position.column);
        if (asset.path == "later") return Error{ErrorCode::pending, "not yet", asset.position};
        return bytes_of(asset.fragment.empty() ? "whole" : "part");
    }
    Result<Buffer> run_tool(const ToolCall& call) override {
        note("run ", call.program);
        return to_buffer(call.input);
    }
    Result<AssetUri> refer(const Reference& asset, TypeCode type, EdgeKind kind) override {
        note("refer ", asset.path, ':', asset.position.line, type.text(), name_of(kind));
        return AssetUri::parse(concat("assets:/", asset.path));
    }
    Result<StepOutput> memoize(const Step& step, std::span<const Bytes> inputs) override {
        return memoize_in(*this, *handler, step, inputs, jobs());
    }
    void emit(std::string_view fragment, TypeCode type, Buffer payload) override {
        note("emit ", fragment, type.text());
        outputs[std::string(fragment)] = text_of(payload);
    }
    void report(Diagnostic diagnostic) override { diagnostics.push_back(std::move(diagnostic)); }
    JobSystem& jobs() override { return jobs_ ? *jobs_ : jobs_.emplace(JobSystemOptions{1}); }
    SourceLimits limits() override { return {640, 12}; }
    std::string cpu_class() override { return "abacus"; }

    std::optional<StepOutput> recall(const Digest& key) override {
        note("recall ", key.hex());
        if (!steps.contains(key)) return std::nullopt;
        return steps.at(key);
    }
    void remember(const Digest& key, const StepOutput& output) override {
        note("remember ", key.hex());
        steps[key] = output;
    }
    bool claim(const Digest& key) override {
        note("claim ", key.hex());
        return on_claim(key);
    }
    void release(const Digest& key) override {
        note("release ", key.hex());
        on_release(key);
    }

private:
    void note(const auto&... pieces) {
        EXPECT_EQ(std::this_thread::get_id(), owner_);
        calls.push_back(concat(pieces...));
    }

    std::thread::id owner_ = std::this_thread::get_id();
    DataNode settings_ = all_kinds_of_setting();
    std::optional<JobSystem> jobs_;
};

/// Processors that behave and misbehave in every way.
[[nodiscard]] const Toolset& test_toolset();

} // namespace galley

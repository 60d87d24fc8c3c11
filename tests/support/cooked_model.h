// For tests: runs the model processor on files in memory.

#pragma once

#include "documents/json.h"
#include "processors/model/model_processor.h"
#include "processors/texture/texture_settings.h"

#include "support/results.h"

#include <galley/core/text.h>
#include <galley/formats/material_instance.h>
#include <galley/formats/mesh.h>
#include <galley/formats/model.h>
#include <galley/formats/texture.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

#include <functional>
#include <map>
#include <mutex>
#include <set>

namespace galley {

/// What lies around a source. Its own address is `assets:/Game/Model`.
struct Surroundings {
    std::map<std::string, Buffer> files = {};
    std::string folder = {}; ///< on disk, for files that are not among those
    TextureSettings texture = {};
    unsigned workers = 1;
    std::map<std::string, std::string> settings = {}; ///< other sections by name, as JSON
};

/// All that one run of the processor did.
class CookedModel final : private Context {
public:
    struct Output {
        TypeCode type;
        Buffer payload;
        std::map<std::string, EdgeKind> edges;

        friend bool operator==(const Output&, const Output&) = default;
    };

    /// `process` may be another importer, or give `emit_model` a model that the test has made.
    explicit CookedModel(
        Bytes source, Surroundings around = {},
        const std::function<Result<void>(Context&)>& process = model_handler().process)
        : source_(source), around_(std::move(around)), jobs_({.workers = around_.workers}) {
        sections_["texture"] = to_node(around_.texture);
        for (const auto& [name, json] : around_.settings) {
            sections_[name] = must(read_json(bytes_of(json)));
        }
        result = process(*this);
    }

    [[nodiscard]] ModelView model() const { return view<ModelView>(""); }

    /// By fragment, or by address.
    template <class View>
    [[nodiscard]] View view(std::string_view name) const {
        must(result);
        const Output& output = outputs.at(std::string(name.substr(name.find('#') + 1)));
        EXPECT_EQ(output.type, View::type().code);
        return must(View::open(output.payload));
    }

    [[nodiscard]] MeshView first_mesh() const { return view<MeshView>(model().mesh(0).address); }

    /// Those that start with `prefix`, in order.
    [[nodiscard]] std::vector<std::string> fragments(std::string_view prefix) const {
        std::vector<std::string> names;
        for (const auto& [name, output] : outputs) {
            if (name.starts_with(prefix)) names.push_back(name);
        }
        return names;
    }

    Result<void> result;
    std::map<std::string, Output> outputs;
    std::string warnings;      ///< a line each
    std::set<Buffer> memoized; ///< the inputs of each step, joined

private:
    Bytes source() override { return source_; }
    std::string_view source_name() override { throw std::logic_error("the name may not matter"); }
    const DataNode& section(std::string_view name) override {
        return sections_.try_emplace(std::string(name), DataNode::object()).first->second;
    }
    const TypeInfo* type(std::string_view /*name*/) override { return nullptr; }
    std::vector<std::string> type_names() override { return {}; }
    JobSystem& jobs() override { return jobs_; }
    SourceLimits limits() override { return {}; }
    std::string cpu_class() override { return "any"; }

    Result<Bytes> read(std::string_view path) override {
        const std::string name(path);
        if (!around_.files.contains(name)) {
            if (around_.folder.empty()) return Error{ErrorCode::not_found, "no file " + name};
            GALLEY_LET(around_.files[name], read_file(around_.folder + name));
        }
        return around_.files[name];
    }

    std::optional<Found> find(std::string_view name,
                              std::span<const std::string> /*search_folders*/) override {
        if (read(name)) return Found{std::string(name)};
        for (const auto& [path, bytes] : around_.files) {
            if (ascii_lower(path) == ascii_lower(name)) return Found{path, false};
        }
        return std::nullopt;
    }

    Result<Bytes> require(const Reference& /*asset*/) override {
        throw std::logic_error("a model needs no cooked asset");
    }

    Result<Listing> list(std::string_view /*folder*/, std::string_view /*pattern*/) override {
        throw std::logic_error("a model lists no folder");
    }

    Result<Buffer> run_tool(const ToolCall& /*call*/) override {
        throw std::logic_error("these models need no other program");
    }

    Result<AssetUri> refer(const Reference& asset, TypeCode /*type*/, EdgeKind kind) override {
        std::string path = asset.path.substr(0, asset.path.rfind('.'));
        if (path.starts_with("./")) path.erase(0, 2);
        const std::string address =
            concat("assets:/Game/", path.empty() ? "Model" : path, '#', asset.fragment);
        edges_[address] = kind;
        return AssetUri::parse(address);
    }

    Result<StepOutput> memoize(const Step& step, std::span<const Bytes> inputs) override {
        {
            const std::scoped_lock lock(mutex_);
            Buffer joined;
            for (const Bytes input : inputs)
                joined.insert(joined.end(), input.begin(), input.end());
            memoized.insert(std::move(joined));
        }
        return step.run(inputs, jobs_);
    }

    void emit(std::string_view fragment, TypeCode code, Buffer payload) override {
        Output output = {code, std::move(payload), std::exchange(edges_, {})};
        EXPECT_TRUE(outputs.emplace(fragment, std::move(output)).second) << fragment;
    }

    void report(Diagnostic diagnostic) override {
        EXPECT_EQ(diagnostic.severity, Severity::warning);
        warnings += diagnostic.message + '\n';
    }

    Bytes source_;
    Surroundings around_;
    std::map<std::string, DataNode> sections_;
    JobSystem jobs_;
    std::mutex mutex_;
    std::map<std::string, EdgeKind> edges_;
};

} // namespace galley

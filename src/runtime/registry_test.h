// Content in memory, a feed and an executor that do just what a test says.

#pragma once

#include <galley/runtime/registry.h>

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_writer.h>

#include "support/results.h"

#include <algorithm>
#include <deque>
#include <map>

namespace galley::sample {

inline constexpr std::string_view root = "assets:/Game/";

inline std::string at(std::string_view name) {
    return concat(root, name);
}

struct Need {
    std::string name;
    EdgeKind kind = EdgeKind::hard;
    TypeCode type = any_type;
};

struct Asset {
    std::string payload;
    std::vector<Need> needs = {};
    AssetType type = raw_type();
    std::string alias_of = {};
    std::string labels = {};
    std::string source = {};
    BundlePlace place = {};
};

/// By name, which is an address without `root`.
using Assets = std::map<std::string, Asset, std::less<>>;

inline Buffer catalog_of(const Assets& assets) {
    CatalogWriter catalog;
    for (const auto& [name, asset] : assets) {
        std::deque<std::string> targets;
        std::vector<CatalogEdge> edges;
        edges.reserve(asset.needs.size());
        for (const Need& need : asset.needs)
            edges.push_back({targets.emplace_back(at(need.name)), need.type, need.kind});
        catalog.add({at(name), at(asset.alias_of.empty() ? name : asset.alias_of), asset.type,
                     sha256(bytes_of(asset.payload)), asset.payload.size(), asset.labels,
                     asset.source, asset.place},
                    edges);
    }
    return must(catalog.finish_file());
}

/// It cannot read a payload that says "unreadable". Names that start with "far" are far.
class Source final : public ContentSource {
public:
    explicit Source(Assets assets)
        : assets_(std::move(assets)), file_(catalog_of(assets_)),
          catalog_(must(CatalogReader::open(file_))) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return catalog_; }

    [[nodiscard]] Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                       Allocator& allocator) const override {
        const auto& [name, asset] = *assets_.find(entry.address.substr(root.size()));
        if (before_read) GALLEY_TRY(before_read(name));
        if (asset.payload == "unreadable") return Error{ErrorCode::io, "the disk is scratched"};
        GALLEY_LET(Payload payload, Payload::allocate(allocator, range.size));
        std::copy_n(asset.payload.data() + range.offset, range.size, payload.block().begin());
        return payload;
    }

    [[nodiscard]] bool is_far(const CatalogEntry& entry) const override {
        return entry.address.substr(root.size()).starts_with("far");
    }

    void interrupt() const override {
        if (on_interrupt) on_interrupt();
    }

    std::function<Result<void>(const std::string& name)> before_read;
    std::function<void()> on_interrupt;

private:
    Assets assets_;
    Buffer file_;
    CatalogReader catalog_;
};

struct Feed final : ChangeFeed {
    void start(std::shared_ptr<const ContentSource> /*base*/) override { started = true; }

    [[nodiscard]] std::optional<ContentChange> take() override {
        if (changes.empty()) return std::nullopt;
        ContentChange change = std::move(changes.front());
        changes.pop_front();
        return change;
    }

    void note_request(std::string_view address) override { last_request = address; }

    bool started = false;
    std::deque<ContentChange> changes;
    std::string last_request;
};

/// Does its work when it is told to, on the caller's thread.
struct Chores final : Executor {
    ~Chores() override { run_all(); }

    void run(void (*work)(void*), void* data) override { waiting.emplace_back(work, data); }
    [[nodiscard]] unsigned concurrency() const override { return 1; }

    void run_all() {
        for (const auto& [work, data] : std::exchange(waiting, {})) work(data);
    }

    std::vector<std::pair<void (*)(void*), void*>> waiting;
};

struct Log final : Logger {
    void log(const Diagnostic& diagnostic) override { lines.push_back(to_text(diagnostic)); }

    std::vector<std::string> lines;
};

using Names = std::vector<std::string>;

inline testing::AssertionResult failed_with(const AnyRef& ref, ErrorCode code,
                                            std::string_view part) {
    if (!ref.failed()) return testing::AssertionFailure() << "it has not failed";
    if (ref.error().code != code) return testing::AssertionFailure() << ref.error().message;
    return mentions(ref.error().message, part);
}

/// A registry whose reads happen only when the test says so.
class Game : public testing::Test {
protected:
    /// Notes what is read from it.
    std::shared_ptr<Source> source_of(Assets assets) {
        auto source = std::make_shared<Source>(std::move(assets));
        source->before_read = [this](const std::string& name) -> Result<void> {
            reads.push_back(name);
            return {};
        };
        return source;
    }

    void open(Assets assets, RegistryOptions options = {}) {
        open(source_of(std::move(assets)), std::move(options));
    }

    void open(const std::shared_ptr<Source>& source, RegistryOptions options) {
        options.executor = &chores;
        options.logger = &log;
        options.changes.reset(feed = new Feed);
        registry.emplace(must(Registry::open(source, std::move(options))));
    }

    template <class T = Raw>
    Ref<T> load(std::string_view name, Priority priority = Priority::normal) {
        return registry->load<T>(at(name), priority);
    }

    template <class T = Raw>
    Ref<T> loaded(std::string_view name) {
        Ref<T> ref = load<T>(name);
        settle();
        return ref;
    }

    void change(Assets assets, Names removed = {}, std::vector<AssetDiagnostic> diagnostics = {}) {
        for (std::string& name : removed) name = at(name);
        feed->changes.push_back({assets.empty() ? nullptr : source_of(std::move(assets)), false,
                                 std::move(removed), std::move(diagnostics)});
    }

    /// One update. Gives its events as "kind name", sorted.
    Names update() {
        constexpr const char* kinds[] = {"reloaded", "dependency", "mended", "failed",
                                         "removed",  "cook",       "warning"};
        registry->update();
        Names events;
        for (const AssetEvent& event : registry->events()) {
            events.push_back(concat(kinds[static_cast<std::size_t>(event.kind)], ' ',
                                    event.address.substr(event.address.rfind('/') + 1)));
        }
        std::sort(events.begin(), events.end());
        return events;
    }

    /// Reads and updates until nothing is left to read. Gives the events of all those updates.
    Names settle() {
        Names events;
        do {
            chores.run_all();
            for (std::string& event : update()) events.push_back(std::move(event));
        } while (!chores.waiting.empty());
        return events;
    }

    Names reads;
    Log log;
    Chores chores;
    Feed* feed = nullptr;
    std::optional<Registry> registry;
};

} // namespace galley::sample

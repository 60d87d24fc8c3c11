#include <galley/runtime/remote.h>

#include "runtime/loose_source.h"
#include "runtime/packed_source.h"
#include "runtime/remote_bundles.h"
#include "runtime/remote_catalog.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

using Need = RemoteBundles::Need;

struct ChosenCatalog {
    OpenCatalog catalog;
    CatalogOrigin origin = CatalogOrigin::shipped;
    std::optional<Error> fault = {};
};

ChosenCatalog newest_catalog(const OpenCatalog& shipped, const RemoteOptions& options) {
    ChosenCatalog best = {shipped};
    if (std::optional<OpenCatalog> cached = cached_catalog(shipped.reader, *options.cache))
        best = {*std::move(cached), CatalogOrigin::cached};
    if (options.catalog_patience.count() <= 0) return best;

    const auto start = std::chrono::steady_clock::now();
    Result<OpenCatalog> remote = download_catalog(shipped, best.catalog, *options.transport, [&] {
        return time_since(start) < options.catalog_patience;
    });
    if (!remote) {
        best.fault = std::move(remote).error();
        if (best.fault->code == ErrorCode::cancelled) {
            best.fault = Error{ErrorCode::io, concat("it did not come within ",
                                                     options.catalog_patience.count(), " ms")};
        }
        return best;
    }
    // If the cache is full or read-only, the catalog is still good for this run.
    if (remote->reader.hash() != best.catalog.reader.hash())
        (void)keep_catalog(*remote, shipped.reader, *options.cache);
    return {*std::move(remote), CatalogOrigin::remote};
}

Diagnostic warning_of(const ChosenCatalog& chosen) {
    const std::string_view used = chosen.origin == CatalogOrigin::cached ? "last good" : "shipped";
    return {.severity = Severity::warning,
            .file = std::string(catalog_file_name),
            .message = concat("the remote's catalog is not used: ", chosen.fault->message),
            .notes = {concat("the game runs on the ", used, " one")}};
}

class RemoteSource final : public RemoteContent {
public:
    RemoteSource(std::shared_ptr<const Directory> folder, OpenCatalog shipped, ChosenCatalog chosen,
                 const BundleTable& table, RemoteOptions options)
        : options_(std::move(options)), shipped_(std::move(shipped)), chosen_(std::move(chosen)),
          table_(table), bundles_(std::make_shared<RemoteBundles>(folder, options_)),
          loose_(std::move(folder), shipped_, options_.content.verify_payloads),
          packed_(bundles_, chosen_.catalog, table_, options_.content) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return chosen_.catalog.reader; }
    [[nodiscard]] CatalogOrigin catalog_origin() const override { return chosen_.origin; }
    [[nodiscard]] const std::optional<Error>& catalog_fault() const override {
        return chosen_.fault;
    }

    [[nodiscard]] bool is_far(const CatalogEntry& entry) const override {
        if (is_loose()) return false;
        const Result<BundleRecord> bundle = table_.find(entry.place.bundle);
        return bundle && bundle->remote && !bundles_->is_here(*bundle);
    }

    void interrupt() const override { ++interruptions_; }

    [[nodiscard]] Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                       Allocator& allocator) const override;
    [[nodiscard]] Result<std::vector<std::string>> groups() const override;
    [[nodiscard]] Result<FetchProgress> status(std::string_view group) const override;
    [[nodiscard]] Result<void>
    fetch(std::string_view group, FunctionRef<bool(const FetchProgress&)> proceed) const override;
    [[nodiscard]] Result<bool> fetch_catalog(FunctionRef<bool()> proceed) const override;
    [[nodiscard]] Result<std::uint64_t> drop_stale() const override;

private:
    struct Survey {
        FetchProgress progress;
        std::vector<std::pair<BundleRecord, std::uint64_t>> missing; ///< with the bytes so far
    };

    [[nodiscard]] bool is_loose() const { return shipped_.reader.bundle_table().empty(); }
    [[nodiscard]] Result<Survey> survey(std::string_view group) const;

    RemoteOptions options_;
    OpenCatalog shipped_;
    ChosenCatalog chosen_;
    BundleTable table_;
    std::shared_ptr<RemoteBundles> bundles_;
    LooseSource loose_;
    PackedSource packed_;
    mutable std::atomic<std::uint64_t> interruptions_ = 0;
    mutable std::mutex keeping_catalog_;
};

Result<Payload> RemoteSource::read(const CatalogEntry& entry, ByteRange range,
                                   Allocator& allocator) const {
    if (is_loose()) return loose_.read(entry, range, allocator);
    GALLEY_LET(const BundleRecord bundle, table_.find(entry.place.bundle));
    if (!bundle.remote) return packed_.read(entry, range, allocator);

    const auto proceed = [this, before = interruptions_.load()](std::uint64_t /*bytes_here*/) {
        return interruptions_ == before;
    };
    if (!bundles_->is_here(bundle)) GALLEY_TRY(bundles_->bring(bundle, Need::read, proceed));
    Result<Payload> payload = packed_.read(entry, range, allocator);
    if (payload || payload.error().code == ErrorCode::limit) return payload;

    // The cache's file may have been damaged or cleared away since it came.
    packed_.forget(bundle.id);
    GALLEY_TRY(bundles_->bring(bundle, Need::repair, proceed));
    packed_.forget(bundle.id); // another thread may have opened the old file meanwhile
    return packed_.read(entry, range, allocator);
}

Result<std::vector<std::string>> RemoteSource::groups() const {
    GALLEY_LET(const std::vector<BundleRecord> all, table_.records());
    std::set<std::string_view> names;
    for (const BundleRecord& bundle : all) {
        if (!bundle.remote) continue;
        for (const std::string_view group : bundle.groups()) names.insert(group);
    }
    return std::vector<std::string>(names.begin(), names.end());
}

Result<RemoteSource::Survey> RemoteSource::survey(std::string_view group) const {
    GALLEY_LET(std::vector<BundleRecord> all, table_.records());
    std::erase_if(all, [&](const BundleRecord& bundle) {
        return std::ranges::count(bundle.groups(), group) == 0;
    });
    if (all.empty() && !is_loose())
        return Error{ErrorCode::not_found, concat("the pack has no group '", group, "'")};
    Survey found;
    for (const BundleRecord& bundle : all) {
        if (!bundle.remote) continue;
        const bool is_here = bundles_->is_on_disk(bundle);
        const std::uint64_t bytes = is_here ? bundle.size : bundles_->partial_size(bundle);
        if (!is_here) found.missing.emplace_back(bundle, bytes);
        found.progress.bytes_done += bytes;
        found.progress.bytes_total += bundle.size;
        ++found.progress.bundles_total;
    }
    found.progress.bundles_done = found.progress.bundles_total - found.missing.size();
    return found;
}

Result<FetchProgress> RemoteSource::status(std::string_view group) const {
    GALLEY_LET(const Survey found, survey(group));
    return found.progress;
}

Result<void> RemoteSource::fetch(std::string_view group,
                                 FunctionRef<bool(const FetchProgress&)> proceed) const {
    GALLEY_LET(Survey found, survey(group));
    FetchProgress& progress = found.progress;
    for (const auto& [bundle, bytes_before] : found.missing) {
        const std::uint64_t of_others = progress.bytes_done - bytes_before;
        GALLEY_TRY(bundles_->bring(bundle, Need::fetch, [&](std::uint64_t bytes_here) {
            progress.bytes_done = of_others + bytes_here;
            return proceed(progress);
        }));
        progress.bytes_done = of_others + bundle.size;
        ++progress.bundles_done;
    }
    proceed(progress);
    return {};
}

Result<bool> RemoteSource::fetch_catalog(FunctionRef<bool()> proceed) const {
    if (is_loose()) return false;
    const Result<OpenCatalog> remote =
        download_catalog(shipped_, chosen_.catalog, *options_.transport, proceed);
    if (!remote) {
        return Error{remote.error().code,
                     concat("cannot take the remote's catalog: ", remote.error().message)};
    }
    const std::lock_guard lock(keeping_catalog_);
    GALLEY_TRY(keep_catalog(*remote, shipped_.reader, *options_.cache));
    return remote->reader.hash() != catalog().hash();
}

Result<std::uint64_t> RemoteSource::drop_stale() const {
    std::uint64_t dropped = 0;
    if (is_loose()) return dropped;
    GALLEY_LET(const std::vector<BundleRecord> all, table_.records());
    std::set<std::string, std::less<>> in_use = {cached_catalog_name(shipped_.reader)};
    for (const BundleRecord& bundle : all) {
        if (bundle.remote) in_use.insert(bundle.file_name());
    }
    GALLEY_LET(const std::vector<std::string> files, options_.cache->list(""));
    for (const std::string& file : files) {
        const std::string_view name = finished_name(file);
        const bool is_ours =
            is_named_by_hash(name, ".bundle") || is_named_by_hash(name, ".catalog");
        if (!is_ours || in_use.contains(name)) continue;
        dropped += size_in(*options_.cache, file).value_or(0);
        GALLEY_TRY(options_.cache->remove(file));
    }
    return dropped;
}

} // namespace

Result<std::shared_ptr<RemoteContent>> RemoteContent::open(const Vfs& vfs, std::string_view root,
                                                           RemoteOptions options) {
    if (!options.transport || !options.cache)
        return Error{ErrorCode::invalid, "remote content needs a transport and a cache"};
    GALLEY_LET(OpenCatalog shipped, open_catalog(vfs, root));
    const bool update = options.update_catalog && !shipped.reader.bundle_table().empty();
    ChosenCatalog chosen = update ? newest_catalog(shipped, options) : ChosenCatalog{shipped};
    if (chosen.fault && options.logger != nullptr) options.logger->log(warning_of(chosen));
    GALLEY_LET(const BundleTable table, BundleTable::open(chosen.catalog.reader.bundle_table()));
    return std::make_shared<RemoteSource>(vfs.below(root), std::move(shipped), std::move(chosen),
                                          table, std::move(options));
}

} // namespace galley

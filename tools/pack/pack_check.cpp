#include "pack/pack_check.h"

#include "os/disk.h"
#include "os/path.h"
#include "pack/bundle_file.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/formats/bundle_table.h>

#include <set>

namespace galley {
namespace {

Result<void> check_bundle(const BundleRecord& record, const std::string& path) {
    GALLEY_LET(const BundleFile file, BundleFile::open(path));
    const Error another = {ErrorCode::invalid, "this is not the bundle that the catalog names"};
    if (file.index().name() != record.name) return another;
    GALLEY_TRY(file.check_blocks());
    if (!record.remote) return {};
    GALLEY_LET(const Digest hash, file.hash());
    if (hash != record.hash) return another;
    return {};
}

/// Returns the ids of those that are damaged, or not installed.
std::set<std::uint32_t> check_bundles(std::span<const BundleRecord> records,
                                      const std::string& folder, JobSystem& jobs,
                                      std::vector<Diagnostic>& errors) {
    const bool has_remote = !!file_status(join_path(folder, remote_bundle_folder));
    std::set<std::uint32_t> unread;
    for (const BundleRecord& record : records) {
        if (record.remote && !has_remote) unread.insert(record.id);
    }
    if (!unread.empty()) {
        errors.push_back(
            {.severity = Severity::warning,
             .message = concat(folder, " has no folder '", remote_bundle_folder, "', so ",
                               counted(unread.size(), "remote bundle"), " went unchecked")});
    }
    std::vector<Result<void>> results(records.size());
    jobs.parallel_for(records.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        if (unread.contains(records[i].id)) return;
        results[i] = check_bundle(records[i], join_path(folder, records[i].path()));
    });
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (results[i]) continue;
        errors.push_back(to_diagnostic(results[i].error(), join_path(folder, records[i].path())));
        unread.insert(records[i].id);
    }
    return unread;
}

Result<void> check_edges(const CatalogView& catalog, std::size_t index, const CatalogView* base) {
    for (const CatalogEdge& edge : catalog.edges(index)) {
        if (catalog.find(edge.address) || (base != nullptr && base->find(edge.address))) continue;
        return Error{ErrorCode::not_found,
                     concat(catalog.entry(index).address, " needs ", edge.address, ", which ",
                            base != nullptr
                                ? "neither pack has"
                                : "the pack lacks; if it has a base, name that with --over")};
    }
    return {};
}

} // namespace

std::vector<Diagnostic> check_pack(const CookedContent& content, const std::string& folder,
                                   const CatalogView* base, JobSystem& jobs) {
    const CatalogView& catalog = content.catalog();
    const std::string catalog_file = join_path(folder, catalog_file_name);
    const Result<BundleTable> table = BundleTable::open(catalog.reader().bundle_table());
    const Result<std::vector<BundleRecord>> records = table ? table->records() : table.error();
    if (!records) return {to_diagnostic(records.error(), catalog_file)};
    std::vector<Diagnostic> errors;
    const std::set<std::uint32_t> unread = check_bundles(*records, folder, jobs, errors);

    std::vector<Result<void>> results(catalog.size());
    jobs.parallel_for(catalog.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const CatalogEntry entry = catalog.entry(i);
            results[i] = check_edges(catalog, i, base);
            if (results[i] && !unread.contains(entry.place.bundle))
                results[i] = content.check_payload(entry);
        }
    });
    for (const Result<void>& result : results) {
        if (!result) errors.push_back(to_diagnostic(result.error(), catalog_file));
    }
    return errors;
}

} // namespace galley

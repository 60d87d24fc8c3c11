#include "cook/queries/verify.h"

#include "cook/project/claims.h"
#include "cook/project_lock.h"
#include "cook/queries/cooked_content.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

Result<CookReport> cook_aside(const Project& project, const CookOptions& options, JobSystem& jobs,
                              CookRunner run) {
    Cook cook(project, options, jobs);
    GALLEY_LET(CookReport report, run(cook));
    if (!cook.reporter().aborted()) return report;
    // What stops a cook is about no source, so it comes before the errors that are.
    const auto error =
        std::ranges::find(report.diagnostics, Severity::error, &Diagnostic::severity);
    return Error{ErrorCode::io, concat("the clean cook could not finish: ", error->message)};
}

/// A cook trusts a file while its stamp is as the receipt says. No file has a stamp of zeros.
void distrust_damaged_files(RecordedTree& tree, std::span<const Difference> differences) {
    std::map<std::string_view, Receipt> receipts;
    for (const Difference& difference : differences) {
        const LastRun* run = tree.receipts.find(difference.action);
        if (difference.fault != Fault::damaged || run == nullptr) continue;
        const Output* output = run->output(difference.fragment);
        if (output == nullptr) continue;
        Receipt& receipt = receipts.try_emplace(run->key, run->receipt).first->second;
        receipt.stamps[run->index_of(*output)] = {};
    }
    for (const auto& [key, receipt] : receipts)
        tree.ledger.put(Ledger::Table::actions, key, encode_record(receipt));
}

/// A source can change behind its stamp too, as one does that is written through a memory map.
void distrust_other_hashes(Ledger& ledger, const Ledger& clean) {
    clean.for_each(Ledger::Table::files, [&](std::string_view uri, Bytes now) {
        const Bytes before = ledger.find(Ledger::Table::files, uri);
        if (!before.empty() && !std::ranges::equal(before, now))
            ledger.put(Ledger::Table::files, uri, {});
    });
}

Result<void> prepare_mending(RecordedTree& tree, const RecordedTree& clean,
                             std::span<const Difference> differences) {
    if (differences.empty()) return {};
    distrust_damaged_files(tree, differences);
    distrust_other_hashes(tree.ledger, clean.ledger);
    const std::string catalog(catalog_file_name);
    if (differences.back().file != catalog) return tree.ledger.flush();
    return tree.ledger.intend({&catalog, 1}); // which makes the next cook link, and compare it
}

Result<Verification> verify_tree(const Project& project, const CookOptions& options,
                                 JobSystem& jobs, CookRunner run) {
    GALLEY_LET(CookReport report, cook_aside(project, options, jobs, run));
    RecordedTree tree(project.cooked_folder(options.flavor), project.ledger_file(options.flavor));
    const RecordedTree clean(join_path(*options.aside, "cooked"),
                             join_path(*options.aside, "ledger"));
    GALLEY_LET(Comparison comparison, compare_trees(tree, clean));
    if (!comparison.differences.empty()) GALLEY_TRY(forget_claims(project));
    GALLEY_TRY(prepare_mending(tree, clean, comparison.differences));
    std::erase_if(report.diagnostics, [](const Diagnostic& diagnostic) {
        return diagnostic.severity != Severity::error;
    });
    return Verification{std::move(comparison), report.failed, std::move(report.diagnostics)};
}

Result<void> verify_cache(const Project& project, Verification& verification) {
    if (!file_status(project.cache_folder)) return {};
    Cache cache({project.cache_folder}); // without a cap: checking is no reason to evict
    verification.cache_entries = cache.size().entries;
    verification.cache_faults = cache.remove_faulty();
    verification.damaged_index = cache.was_rebuilt();
    if (std::optional<Error> failure = cache.failure()) return *std::move(failure);
    return {};
}

} // namespace

Result<Verification> verify(const Project& project, CookOptions options, JobSystem& jobs,
                            CookRunner run) {
    GALLEY_LET(const FileLock lock,
               lock_project(project, concat("a verification of ", options.flavor.name()),
                            options.on_wait));
    options.aside = aside_folder(project);
    GALLEY_TRY(remove_tree(*options.aside));
    if (!file_status(project.cooked_folder(options.flavor))) return never_cooked(options.flavor);

    Result<Verification> verification = verify_tree(project, options, jobs, run);
    const Result<void> removed = remove_tree(*options.aside);
    if (!verification) return verification;
    GALLEY_TRY(removed);
    GALLEY_TRY(verify_cache(project, *verification));
    return verification;
}

std::string aside_folder(const Project& project) {
    return join_path(project.state_folder(), "verify");
}

} // namespace galley

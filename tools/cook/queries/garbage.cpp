#include "cook/queries/garbage.h"

#include "cook/project_lock.h"
#include "cook/queries/verify.h"
#include "cook/step_cache.h"
#include "cook/store/checkouts.h"
#include "cook/store/derivations.h"
#include "os/folder.h"
#include "os/path.h"

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// Adds every key that it takes to restore the tree of one ledger, or to redo part of an action.
void add_needs(const std::string& ledger_file, Cache& cache, std::set<Digest>& keys) {
    Ledger ledger(ledger_file);
    ledger.load();
    Derivations derivations(cache);
    const StepCache steps(cache);
    Receipt receipt;
    ledger.for_each(Ledger::Table::actions, [&](std::string_view, Bytes stored) {
        if (!decode_record(stored, receipt)) return;
        const Derivation& derivation = receipt.derivation;
        const Digest root = root_key(receipt.recipe, receipt.source);
        for (const Digest& key : derivations.path_to(root, derivation)) keys.insert(key);
        for (const Output& output : derivation.outputs) keys.insert(output.header.hash);
        for (const Digest& step : derivation.steps) {
            keys.insert(step);
            if (const std::optional<Digest> blob = steps.blob_of(step)) keys.insert(*blob);
        }
    });
}

Result<std::set<Digest>> needs_of(const std::set<std::string>& state_folders,
                                  const std::string& cache_folder) {
    Cache cache({.folder = cache_folder, .read_only = true}); // looking is no use of an entry
    std::set<Digest> keys;
    for (const std::string& folder : state_folders) {
        for (const std::string& path : paths_in(folder)) {
            if (extension_of(path) == "ledger") add_needs(path, cache, keys);
        }
    }
    if (std::optional<Error> failure = cache.failure()) return *std::move(failure);
    return keys;
}

std::int64_t days_ago(std::uint32_t days) {
    constexpr std::int64_t day = 86'400'000'000'000;
    const std::int64_t now = wall_clock();
    return now - day * std::min<std::int64_t>(days, now / day);
}

} // namespace

Result<GarbageReport> collect_garbage(const Project& project, const GarbageOptions& options) {
    GALLEY_LET(const FileLock lock, lock_project(project, "galley gc", options.on_wait));
    GALLEY_TRY(remove_tree(aside_folder(project)));
    if (!file_status(project.cache_folder)) return GarbageReport{.checkouts = {project.root}};

    // Before the ledgers are read, so that what other cooks use from now on is safe.
    const std::int64_t recent = days_ago(options.keep_days);
    std::set<std::string> state_folders = {project.state_folder()};
    for (std::string& folder : living_checkouts(project.cache_folder))
        state_folders.insert(std::move(folder));
    GALLEY_LET(const std::set<Digest> needed, needs_of(state_folders, project.cache_folder));

    Cache cache({project.cache_folder, project.cache_size, false, project.state_folder()});
    GarbageReport report;
    report.removed = cache.collect([&](const Digest& key) { return needed.contains(key); }, recent);
    report.kept = cache.size();
    if (std::optional<Error> failure = cache.failure()) return *std::move(failure);
    for (const std::string& folder : state_folders)
        report.checkouts.emplace_back(folder_of(folder));
    return report;
}

} // namespace galley

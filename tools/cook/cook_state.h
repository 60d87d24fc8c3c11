// What the parts of a cook share. Not for use outside this folder.

#pragma once

#include "cook/action.h"
#include "cook/cook.h"
#include "cook/cooked_tree.h"
#include "cook/external_tools.h"
#include "cook/file_hashes.h"
#include "cook/store/derivations.h"
#include "cook/suggestions.h"
#include "cook/workers/worker_pool.h"

#include <unordered_set>

namespace galley {

/// A set that any thread may add to.
template <class T>
class SharedSet {
public:
    /// Whether it is new.
    bool add(T item) {
        const std::scoped_lock lock(mutex_);
        return items_.insert(std::move(item)).second;
    }
    [[nodiscard]] bool contains(const T& item) const {
        const std::scoped_lock lock(mutex_);
        return items_.contains(item);
    }

    /// For when the threads have ended.
    [[nodiscard]] const std::unordered_set<T>& items() const { return items_; }

private:
    mutable std::mutex mutex_;
    std::unordered_set<T> items_;
};

struct CookState {
    /// Plans the cook and loads the ledger.
    CookState(const Project& the_project, const CookOptions& the_options, JobSystem& the_jobs,
              Reporter& the_reporter);

    const Project& project;
    const CookOptions& options;
    JobSystem& jobs;
    Reporter& reporter;
    const std::int64_t start; ///< by the steady clock
    const std::string cooked_folder;

    Ledger ledger;
    const Plan plan;
    Actions actions;
    FileHashes hashes;
    Suggestions suggestions;
    Cache cache;
    Derivations derivations;
    WorkerPool workers;
    ExternalTools tools;

    SharedSet<const Recipe*> described;       ///< recipes that the ledger has been told of
    SharedSet<std::uint64_t> new_derivations; ///< checksums of those that this cook has made
    SharedSet<std::string> retired;           ///< files of the tree that may now be nobody's
    std::atomic<bool> tree_changed = false;
};

/// What one thread reuses from action to action.
struct Scratch {
    explicit Scratch(const CookState& cook) : tree(cook.cooked_folder) {}

    CookedTree tree;
    Receipt receipt;
    Buffer bytes;
    std::vector<Action*> needed; ///< by the actions that have ended; the scheduler empties it
    unsigned lane = 0;
};

} // namespace galley

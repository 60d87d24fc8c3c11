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

class SharedCache;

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

    /// Lets go of the buckets too, or each later call would wipe as many as there ever were.
    void clear() { items_ = std::unordered_set<T>(); }

private:
    mutable std::mutex mutex_;
    std::unordered_set<T> items_;
};

/// The addresses that others have asked for while the actions run. For any number of threads.
class Requests {
public:
    void add(std::string address) {
        const std::scoped_lock lock(mutex_);
        addresses_.push_back(std::move(address));
        has_any_ = true;
    }
    [[nodiscard]] bool empty() const { return !has_any_; }
    [[nodiscard]] std::vector<std::string> take() {
        const std::scoped_lock lock(mutex_);
        has_any_ = false;
        return std::exchange(addresses_, {});
    }

private:
    std::mutex mutex_;
    std::vector<std::string> addresses_;
    std::atomic<bool> has_any_ = false;
};

/// What stands in for the cache and the tree while a preview is cooked.
struct Transience {
    Cache cache = Cache({.read_only = true});
    std::map<Digest, Buffer> payloads;
};

struct CookState {
    /// Plans the cook and loads the ledger.
    CookState(const Project& the_project, const CookOptions& the_options, JobSystem& the_jobs,
              Reporter& the_reporter);

    /// Forgets what holds for only one cook, for a state that outlasts it.
    void begin_again();

    const Project& project;
    const CookOptions& options;
    JobSystem& jobs;
    Reporter& reporter;
    std::int64_t start; ///< by the steady clock
    const std::string cooked_folder;

    Ledger ledger;
    Plan plan;
    Actions actions;
    FileHashes hashes;
    Suggestions suggestions;
    Cache cache;
    Derivations derivations;
    std::shared_ptr<SharedCache> shared; ///< null if there is none
    WorkerPool workers;
    ExternalTools tools;
    RunningSteps steps;

    SharedSet<const Recipe*> described;       ///< recipes that the ledger has been told of
    SharedSet<std::uint64_t> new_derivations; ///< checksums of those that this cook has made
    SharedSet<std::string> retired;           ///< files of the tree that may now be nobody's
    std::atomic<bool> tree_changed = false;
    std::atomic<bool> met_damage = false; ///< an output that was required is not as it was written
    bool told_of_rebuilt_cache = false;

    /// A whole cook wants all of the project's assets anyway, so it need not.
    bool follows_all_references = !options.selection.empty() && !options.shard;

    Requests requests;
    Transience* transience = nullptr;
};

/// What one thread reuses from action to action.
struct Scratch {
    explicit Scratch(const CookState& cook) : tree(cook.cooked_folder) {}

    CookedTree tree;
    Receipt receipt;
    Buffer bytes;
    Buffer unpacked;             ///< fresh pages for each payload would cost as much as zstd does
    std::vector<Action*> needed; ///< by the actions that have ended; the scheduler empties it
    unsigned lane = 0;
};

} // namespace galley

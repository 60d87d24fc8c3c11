#pragma once

#include "cook/cook.h"
#include "cook/queries/differences.h"
#include "cook/store/cache.h"

namespace galley {

struct Verification {
    Comparison tree;
    std::size_t failed = 0;              ///< source assets that fail in a clean cook
    std::vector<Diagnostic> errors = {}; ///< of that cook, broken references included

    std::uint64_t cache_entries = 0; ///< that were checked
    CacheFaults cache_faults;        ///< those entries have been removed
    bool damaged_index = false;      ///< if so, the cache has been started afresh

    [[nodiscard]] bool passed() const {
        return tree.differences.empty() && errors.empty() && cache_faults.damaged.empty() &&
               !damaged_index;
    }
};

/// Calls `cook.run()`, and may watch it meanwhile.
using CookRunner = FunctionRef<Result<CookReport>(Cook& cook)>;

/// Under the project's lock, cooks everything afresh in `aside_folder`, compares the target's tree
/// with that, and checks the cache. It changes no cooked file, but makes the ledger forget what it
/// was wrong about, so that the next cook mends it. `not_found` if there is no tree to compare.
[[nodiscard]] Result<Verification> verify(const Project& project, CookOptions options,
                                          JobSystem& jobs, CookRunner run);

/// Exists while a verification runs, or after one was killed. Whoever holds the project's lock may
/// remove it.
[[nodiscard]] std::string aside_folder(const Project& project);

} // namespace galley

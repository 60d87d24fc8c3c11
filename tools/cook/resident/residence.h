#pragma once

#include "cook/resident/dependents.h"

namespace galley {

/// What a resident cook keeps from turn to turn, until it plans from the start again. Between
/// turns each of the project's own actions is done, as are those on demand that they need, and the
/// ledger has caught up with their receipts.
struct Residence {
    Residence(const Project& project, const CookOptions& options, JobSystem& jobs,
              Reporter& reporter)
        : walked_at(options.clock()), cook(project, options, jobs, reporter) {}

    /// Notes what `actions`, which are done, depend on.
    void index(std::span<Action* const> actions);

    /// Ends a turn in which `actions` were checked, once they are counted.
    Result<void> come_to_rest(std::span<Action* const> actions);

    /// Those of `source`, an asset, that are done.
    void add_done_actions(const Source& source, std::vector<Action*>& actions);

    std::int64_t walked_at; ///< by the wall clock: when the last look at every file began
    CookState cook;
    Dependents dependents;
    std::vector<Diagnostic> plan_diagnostics; ///< as they were last reported
};

} // namespace galley

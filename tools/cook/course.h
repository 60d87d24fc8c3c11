// The steps of a cook that `Cook` and `ResidentCook` both take.

#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Times the phases of a cook, each from the end of the one before.
class Phases {
public:
    Phases(std::int64_t start, std::vector<PhaseReport>& phases) : start_(start), phases_(phases) {}

    void end(std::string_view name) {
        const std::int64_t now = steady_clock() - start_;
        phases_.push_back({name, {last_, now - last_}});
        last_ = now;
    }

private:
    std::int64_t start_;
    std::int64_t last_ = 0;
    std::vector<PhaseReport>& phases_;
};

/// Where a caller may end some actions ahead of the others.
struct Precedence {
    std::function<void()> at_start = {};   ///< before any is checked
    std::function<void()> on_request = {}; ///< see `Scheduler::finish`
};

/// Takes a new state through all phases, and fills in all of `report` that the reporter does not.
/// The error is `Cook::run`'s.
Result<void> cook_from_start(CookState& cook, CookHandle& handle, CookReport& report,
                             const Precedence& precedence = {});

/// The warnings about the project file, and all that the plan has found.
[[nodiscard]] std::vector<Diagnostic> plan_diagnostics(const Plan& plan);

/// Warns of each file that has changed under the cook's hands.
void report_changed_files(CookState& cook);

/// Says what has befallen the cache, which may abort the cook.
void report_cache_trouble(CookState& cook);

/// Counts the sources of `actions`, which has all of a source's actions or none.
void count_outcomes(CookState& cook, std::span<Action* const> actions, CookReport& report);

/// Counts the files that no processor takes.
void count_unclaimed(const Plan& plan, CookReport& report);

} // namespace galley

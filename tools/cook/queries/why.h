// Why an asset last cooked.
//
// A receipt holds the causes of its own run, and may name a required action whose output had
// changed. The ledger has only the last receipt of that action, which can be of another run than
// the one that made the change. So the chain goes on only if that run ended first and altered the
// very fragment that was required.

#pragma once

#include "cook/queries/history.h"

namespace galley {

/// The last time that one action had to do something.
struct Occasion {
    std::string name; ///< as `Action::name`
    std::string address;
    Outcome outcome = Outcome::failed;
    std::vector<std::string> causes;
    std::vector<Diagnostic> diagnostics;  ///< files are relative to the project
    std::optional<std::int64_t> finished; ///< by the wall clock; nothing if it could not start
    std::int64_t duration = 0;            ///< nanoseconds
};

/// An edge of the catalog.
struct Referral {
    std::string from; ///< an address
    std::string to;   ///< the asset's address, or that of one of its fragments or roles
    EdgeKind kind = EdgeKind::hard;
};

struct Explanation {
    std::string address;         ///< of what was asked about
    std::vector<Occasion> chain; ///< its own first; each was caused by the next

    /// If the chain ends early: the action that it leads to, whose receipt is of a later run.
    std::optional<std::string> overwritten;

    std::vector<Referral> referrals; ///< by referrer
};

/// `name` is as for `History::find`. An error if it is no asset, or has not been cooked yet.
[[nodiscard]] Result<Explanation> explain(const History& history, std::string_view name);

} // namespace galley

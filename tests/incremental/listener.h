#pragma once

#include "cook/resident_cook.h"

#include <set>

namespace galley {

/// Does with a resident cook's changes what a game would, and holds each to its contract. Its
/// verdicts are failures of the current test.
class Listener {
public:
    /// Starts from the catalog that `cook` has now. `tree` is its cooked folder.
    Listener(ResidentCook& cook, std::string tree);

    /// Runs `turn`, and takes what it publishes.
    Result<CookReport> hear(Turn turn = {});

    /// Those of the last turn.
    [[nodiscard]] const std::vector<CookedChange>& changes() const { return changes_; }

    /// Whether a diagnostic at the place of `diagnostic` has ever been published.
    [[nodiscard]] bool has_heard_of(const Diagnostic& diagnostic) const;

private:
    using Entries = std::map<std::string, Buffer, std::less<>>; ///< each as a catalog of its own

    [[nodiscard]] static Entries entries_in(Bytes catalog);
    void apply(const CookedChange& change);

    ResidentCook& cook_;
    std::string tree_;
    Entries entries_;
    std::vector<CookedChange> changes_;
    std::set<std::string> places_;
};

/// `file:line:column: severity`.
[[nodiscard]] std::string place_of(const Diagnostic& diagnostic);

/// The addresses of the entries in a catalog file, which may be empty.
[[nodiscard]] std::vector<std::string> addresses_in(Bytes catalog);

} // namespace galley

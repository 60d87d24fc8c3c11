#pragma once

#include "incremental/witness.h"

#include <set>

namespace galley {

/// Knows what a cook had to run, from what earlier cooks were seen to run. Its verdicts are
/// failures of the current test.
class Oracle {
public:
    /// Nothing that ran may have succeeded before while the cache could keep it. Twins that run at
    /// once cannot know of each other, so they are excused unless `one_at_a_time`.
    void expect_no_waste(std::span<const Sighting> runs, bool one_at_a_time);

    /// No run may end that a clean cook has no use for, or more often than there.
    static void expect_all_wanted(std::span<const Sighting> runs, std::span<const Sighting> clean);

    /// All that succeeds in a clean cook must have run at some time. This sees a missed input even
    /// where the output happens to be the same.
    void expect_none_missed(std::span<const Sighting> clean) const;

    /// Notes what has succeeded.
    void remember(std::span<const Sighting> runs);

    /// Notes that the cache may have lost anything.
    void forget() { cached_.clear(); }

private:
    [[nodiscard]] bool could_have_known(const Sighting& run) const;

    std::set<std::string> cached_;
    std::set<std::string> ever_;
};

} // namespace galley

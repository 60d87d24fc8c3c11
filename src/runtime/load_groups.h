// When versions may be shown.
//
// A pending version waits for its read, and for the pending versions of what it needs. Those that
// wait for each other form a *group*, a strongly connected component of that graph, and settle
// together once the group waits for nothing else. Most groups have one member.
//
// The reloads of one change are chained into a ring of *peers*, which makes them one group: so they
// swap together, after their new dependencies, by the same rule that serves cycles. When a later
// change replaces a version, all groups that lead to it are dissolved and formed anew, and rings
// that it touches become one. The cost follows what is on its way, and never what is held.

#pragma once

#include "runtime/load_reads.h"

namespace galley {

/// The groups of a registry's pending versions.
class Groups {
public:
    /// Settles the group of a leader. It calls `release_dependants` before any member's stage
    /// changes.
    using Settle = FunctionRef<void(Version& leader)>;

    explicit Groups(Reads& reads) : reads_(&reads) {}

    /// Groups a new version and the new ones that it needs, and asks for their reads. Those that
    /// wait for nothing are settled at once.
    void add(Version& version, Settle settle) { form(version, settle); }

    /// Comes before `asset` gets another version, or its version is hurried. `regroup` must follow
    /// before any other call.
    void dissolve(HeldAsset& asset);

    /// Groups all that was dissolved, and whatever new versions that needs.
    void regroup();

    /// For a version that has become `read`.
    void note_read(const Version& version) { count_down(*version.leader); }

    /// Lets those go on that wait for the group of `leader`, and ends the group.
    void release_dependants(Version& leader);

    /// Settles what waits for nothing; without `may_swap`, only groups that have no reload. Assets
    /// may be freed only right after this.
    void settle_due(bool may_swap, Settle settle);

    /// After `settle_due`, whether a reload is waiting for its swap.
    [[nodiscard]] bool has_due() const { return !due_.empty(); }

private:
    struct Step {
        Version* version;
        std::uint32_t next_link;
        std::uint32_t lowest; ///< the least depth that it leads back to
    };

    void form(Version& start, Settle due);
    void close(Version& leader, Settle due);
    void count_down(Version& leader);

    Reads* reads_;
    std::vector<HeldAsset*> dissolved_;
    std::vector<HeldAsset*> due_; ///< of leaders; a later change may have outdated an entry
    std::vector<Version*> open_;
    std::vector<Step> path_;
};

} // namespace galley

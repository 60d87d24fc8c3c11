// The quick turn. What has changed *reopens* the actions that it may concern, and with them all
// that require those. The scheduler then checks and performs them as in any cook, in *waves*: an
// action that is on demand waits until one that is done needs it, so nothing runs that a clean cook
// would leave out. Last, the assets that were touched are linked, and those that refer to one whose
// shape has changed.

#pragma once

#include "cook/resident/publisher.h"

namespace galley {

/// One turn. All of these must outlive it.
class Update {
public:
    Update(Residence& residence, Publisher& publisher, const Turn& turn)
        : residence_(residence), cook_(residence.cook), dependents_(residence.dependents),
          publisher_(publisher), turn_(turn) {}

    /// Reopens what the files at `paths` concern. If it `looks_everywhere`, also what has changed
    /// unnoted, is damaged or has diagnostics. False if the project must be planned again.
    [[nodiscard]] bool prepare(std::set<std::string> paths, bool looks_everywhere);

    /// Cooks, publishes and sweeps. False if the cook was aborted or has met damage; the residence
    /// is then of no more use.
    [[nodiscard]] bool run(CookHandle& handle, CookReport& report);

    /// Whether it has had anything to look at.
    [[nodiscard]] bool was_busy() const { return !keys_.empty() || !assets_.empty(); }

private:
    [[nodiscard]] bool add_unnoted(std::set<std::string>& paths);
    void follow(const Revision& revision);
    void follow(const Revision::Replanned& replanned);
    void follow(const FileChange& change);
    void report_plan(bool is_news);
    void reopen_doubtful();
    void reopen(Action& action);
    void drop(Action& action, std::string key, std::string_view address);
    void set_demands(Action& action, Demands demands);

    [[nodiscard]] bool run_waves();
    [[nodiscard]] bool run_wave(std::vector<Action*> wave,
                                const std::function<void()>& attend = {});
    void attend_to_requests();
    void record(std::span<Action* const> done);
    [[nodiscard]] std::vector<Action*> ready();
    void drop_unneeded();
    Result<void> link_and_sweep(CookReport& report);

    Residence& residence_;
    CookState& cook_;
    Dependents& dependents_;
    Publisher& publisher_;
    const Turn& turn_;

    std::unordered_map<Action*, std::uint64_t> old_shapes_; ///< of all that it has checked or will
    std::vector<Action*> reopened_;                         ///< some may be done by now
    std::set<std::string> keys_;       ///< of the actions that it has ended or dropped
    std::vector<std::string> doubted_; ///< the keys of those that nothing may need any more
    CatalogMirror::Assets assets_;     ///< those to link
};

} // namespace galley

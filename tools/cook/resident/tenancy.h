// A resident cook's hold on its project: the lock, and what it owes the disk before it gives that
// back. Writing a large catalog takes longer than a save may wait, so it is made from a copy of the
// mirror and without the mutex. A turn that comes meanwhile goes ahead and keeps the lock; the
// catalog is then out of date when it lands, and no seal vouches for it.

#pragma once

#include "cook/resident/publisher.h"

#include <condition_variable>
#include <thread>

namespace galley {

class Tenancy {
public:
    /// Keeps the thread that settles away from the publisher and the residence. Each member but
    /// `guard` needs one, and those that take it may let go of it for a while.
    using Guard = std::unique_lock<std::recursive_mutex>;

    /// What others have done since the last turn.
    enum class Absence : std::uint8_t {
        quiet,
        sources_may_differ, ///< another command than a cook has had the lock
        tree_differs,       ///< the ledger, the catalog or the cache is not as it was left
    };

    explicit Tenancy(Publisher& publisher) : publisher_(publisher) {}

    /// Settles.
    ~Tenancy();

    [[nodiscard]] Guard guard() const { return Guard(mutex_); }

    /// Has the lock from now until it settles. The error is `lock_project`'s.
    [[nodiscard]] Result<Absence> begin_turn(const Project& project, const CookOptions& options,
                                             const std::atomic<bool>& stopped, Guard& guard);

    /// Takes on a residence whose catalog is on the disk, and whose ledger is sealed.
    void move_in(Residence& residence);

    /// Says that a quick turn has ended well.
    void end_turn(bool was_busy);

    /// Leaves the residence, if there is one. Unless it is in mid-turn, its catalog is written
    /// first.
    void move_out(bool is_in_mid_turn, Guard& guard);

    [[nodiscard]] bool has_residence() const { return residence_ != nullptr; }

    Result<void> settle(Guard& guard);
    void settle_in_background();

    /// What went wrong while it settled, if nobody has been told yet.
    [[nodiscard]] Result<void> take_failure() { return std::exchange(failure_, {}); }

private:
    /// How the files were left that another process would change.
    struct Marks {
        std::optional<FileStamp> ledger, catalog, cache;
    };

    [[nodiscard]] Marks marks() const;
    [[nodiscard]] bool is_disturbed();
    void await_writer(Guard& guard);
    void pay_and_unlock(Guard& guard);
    Result<void> write_catalog(Guard& guard);
    Result<void> seal();

    Publisher& publisher_;
    mutable std::recursive_mutex mutex_;
    std::optional<FileLock> lock_;
    Residence* residence_ = nullptr;

    Marks left_;
    bool was_disturbed_ = false;
    std::uint64_t written_edition_ = 0;
    bool is_sealed_ = true;

    std::thread writer_;
    std::condition_variable_any writer_ended_;
    bool is_writing_ = false;
    bool should_settle_ = false;
    Result<void> failure_;
};

} // namespace galley

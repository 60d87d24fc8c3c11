// Where the registry's thread and those that read meet. Reads go in and come out in batches, so no
// lock is taken and nobody is woken for a single one of many.
//
// Nothing is ever taken out of the middle. To change a priority the registry adds another ticket,
// and to cancel it claims the version itself; a ticket whose version has another priority, or is
// claimed, comes back unused.

#pragma once

#include "runtime/held_asset.h"

namespace galley {

inline constexpr std::size_t priority_count = 4;

/// Asks for a version to be read and decoded.
struct Ticket {
    Version* version = nullptr;
    std::uint64_t place = 0;
    std::uint32_t size = 0; ///< roughly
    bool is_far = false;
    bool was_used = false;
};

/// Its calls are for the registry's thread.
class LoadQueue {
public:
    /// Near reads go to the executor or the job system of `options`, or to a thread of its own. Far
    /// ones have their own, since they would hold up any other.
    explicit LoadQueue(const RegistryOptions& options);
    ~LoadQueue();

    /// They are read in this order, once `wake` is called.
    void add(std::span<const Ticket> tickets, Priority priority);

    /// Sets threads to work. If the caller is about to `help`, it counts as one.
    void wake(bool will_help);

    /// Reads a batch of near tickets of at least that priority; if there is none, waits until a
    /// ticket has come back. Some must be out.
    void help(Priority least);

    /// Exchanges `tickets`, which is empty, for those that have come back.
    void take_finished(std::vector<Ticket>& tickets);

    /// Has all tickets come back, and waits only for reads that have begun.
    void close();

private:
    class Shared;

    /// A game's executor may start its work after the registry has gone.
    std::shared_ptr<Shared> shared_;
    std::unique_ptr<Executor> own_near_, far_;
    Executor* near_;
};

} // namespace galley

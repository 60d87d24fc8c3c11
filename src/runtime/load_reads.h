// The reads of a registry, as its own thread sees them. They gather here until an update, are let
// through by the memory budget in the order of asking, which has what an asset needs before it, and
// then go to the queue in the order of their places.

#pragma once

#include "runtime/held_assets.h"
#include "runtime/load_queue.h"

namespace galley {

/// Takes versions from `unread` to `read`.
class Reads {
public:
    /// Hears of each version that has become `read`, with or without a failure.
    using Done = FunctionRef<void(Version&)>;

    Reads(HeldAssets& held, const RegistryOptions& options);

    /// For an `unread` version that has a source.
    void ask(Version& version);

    /// For any pending version. `ask_again` must follow.
    static void set_priority(Version& version, Priority priority);

    /// For `owner` and what it needs, as far as they were given another priority. Needs come first
    /// again: an owner that came before them would hold its part of the budget while they wait.
    void ask_again(Version& owner);

    /// Passes on what the budget lets through, and fails what it never will. Returns whether it
    /// has failed any. What is due must have been settled, so that its bytes are gone.
    bool start(Done done);

    /// If many were asked for in the order of their places, sorting would gain nothing: this has
    /// them read while the game asks for more.
    void start_early();

    /// Sets threads to work on what was passed on.
    void wake(bool will_help);

    /// Takes back the tickets that are finished. `pause` follows every few and the last, to go on
    /// with their versions while those are in the CPU's cache. It may ask for reads, and discard.
    void receive(Done done, FunctionRef<void()> pause);

    /// Whether any tickets are in the queue.
    [[nodiscard]] bool is_busy() const { return in_queue_ != 0; }

    /// Reads some of at least that priority, or waits for those who do. Needs `is_busy()`.
    void help(Priority least);

    /// Takes all tickets back. Versions stay `asked` unless they were read.
    void close();

private:
    enum class Verdict : std::uint8_t { fits, waits, refused };

    [[nodiscard]] Verdict judge(const Version& version) const;
    void refuse(Version& version) const;
    void take_back(Version& version, bool was_used, Done done);

    HeldAssets* held_;
    std::uint64_t budget_;
    LoadQueue queue_;
    std::array<std::deque<Ticket>, priority_count> asked_;
    std::vector<Ticket> batch_, returned_;
    std::vector<std::pair<Version*, std::uint32_t>> path_; ///< each with its next link
    std::size_t in_queue_ = 0;
    bool is_held_up_ = false; ///< by the budget

    // Since the last `start`.
    std::size_t newly_asked_ = 0;
    std::uint64_t last_place_ = 0;
    bool is_in_order_ = true;
};

} // namespace galley

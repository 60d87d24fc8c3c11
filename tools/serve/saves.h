// Decides when what the watcher has seen is worth a cook. A file that its writer has closed is
// cooked at once. What waits is only what looks like the middle of something:
//
//   a file that is open for writing, or empty     until it is closed, or has been quiet a while
//   a file that has gone                          a moment, in case an editor puts another there
//   many files in quick succession                until they stop coming, as after a checkout
//
// The first two hold up other files only briefly, since one of those may include them, but a log
// that a game keeps open must not slow every save.

#pragma once

#include "os/watcher.h"

#include <map>
#include <set>

namespace galley::serve {

/// Since any fixed moment.
using Time = std::chrono::nanoseconds;

class Saves {
public:
    static constexpr std::chrono::milliseconds longest_gap_in_save{500};
    static constexpr std::chrono::milliseconds longest_gap_in_writing{1000};
    static constexpr std::chrono::milliseconds longest_holdup{100};
    static constexpr std::chrono::milliseconds longest_gap_in_burst{100};
    static constexpr std::chrono::milliseconds longest_burst{3000};

    /// How many files make a burst. One save touches up to four.
    static constexpr std::size_t least_burst = 8;

    /// Events come in their order. An empty file counts as still being written.
    void note(const FileEvent& event, Time now);

    /// When `take_due` may next give something, if nothing more is noted.
    [[nodiscard]] std::optional<Time> next_due() const;

    /// The paths to cook now, sorted.
    [[nodiscard]] std::vector<std::string> take_due(Time now);

    /// All that was noted, due or not.
    [[nodiscard]] std::vector<std::string> take_all();

private:
    struct Pending {
        Time due = {};
        Time holds_others_until = {};
        bool is_backup = false;
    };

    void note_burst(const std::string& path, Time now);

    std::map<std::string, Pending> pending_;
    std::string just_removed_; ///< by the last event, which makes it half of a rename

    std::set<std::string> burst_; ///< at most `least_burst`
    Time last_event_ = {};
    Time first_pending_ = {};
};

} // namespace galley::serve

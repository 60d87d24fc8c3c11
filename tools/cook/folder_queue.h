#pragma once

#include "cook/action.h"

#include <list>

namespace galley {

/// A queue of actions that keeps each lane to a folder of its own while there are enough folders.
/// The system locks a folder to add a file, so two lanes in one would mostly wait for each other.
class FolderQueue {
public:
    [[nodiscard]] bool empty() const { return runs_.empty(); }

    void push(Action& action);

    /// The queue may not be empty.
    [[nodiscard]] Action& take(unsigned lane);

private:
    /// Actions of one folder that were pushed one after another.
    struct Run {
        std::vector<Action*> actions;
        std::size_t taken = 0;
        std::optional<unsigned> lane;
    };

    std::list<Run> runs_; ///< none is empty, and those with a lane come first
};

} // namespace galley

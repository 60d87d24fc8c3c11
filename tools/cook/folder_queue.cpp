#include "cook/folder_queue.h"

#include <algorithm>

namespace galley {

void FolderQueue::push(Action& action) {
    const SourceFolder* folder = action.source->file->folder;
    if (runs_.empty() || runs_.back().actions.front()->source->file->folder != folder)
        runs_.emplace_back();
    runs_.back().actions.push_back(&action);
}

Action& FolderQueue::take(unsigned lane) {
    auto run = std::ranges::find_if(runs_, [&](const Run& r) { return !r.lane || r.lane == lane; });
    if (run == runs_.end()) run = runs_.begin();
    if (!run->lane) run->lane = lane;
    Action& action = *run->actions[run->taken++];
    if (run->taken == run->actions.size()) runs_.erase(run);
    return action;
}

} // namespace galley

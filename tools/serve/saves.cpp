#include "serve/saves.h"

#include "cook/project/skips.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::serve {
namespace {

bool is_dropping(std::string_view path) {
    const Skip skip = skip_for_file(name_of_file(path), ascii_lower(extension_of(path)));
    return skip == Skip::editor_dropping || skip == Skip::hidden;
}

/// Whether a rename only puts a file aside, to make room for its next version.
bool is_backup_of(std::string_view from, std::string_view to) {
    return is_dropping(to) || (to.starts_with(from) && to.size() > from.size());
}

} // namespace

void Saves::note(const FileEvent& event, Time now) {
    note_burst(event.path, now);
    const std::string from = std::exchange(just_removed_, {});
    const bool is_renamed = event.touch == Touch::saved && !from.empty() && from != event.path;
    const auto [entry, is_new] = pending_.try_emplace(event.path);
    Pending& file = entry->second;
    if (event.touch == Touch::removed) just_removed_ = event.path;

    file.is_backup |= is_dropping(event.path) || (is_renamed && is_backup_of(from, event.path));
    if (file.is_backup) {
        file.due = now + longest_gap_in_save;
    } else if (event.touch == Touch::saved) {
        file = {.due = now};
        if (is_renamed && pending_.contains(from)) pending_[from] = file;
    } else {
        const bool was_whole = is_new || file.holds_others_until == Time();
        if (was_whole) file.holds_others_until = now + longest_holdup;
        file.due =
            now + (event.touch == Touch::removed ? longest_gap_in_save : longest_gap_in_writing);
    }
}

void Saves::note_burst(const std::string& path, Time now) {
    if (pending_.empty()) first_pending_ = now;
    if (now - last_event_ > longest_gap_in_burst) burst_.clear();
    // A file that is written on and on keeps no burst going.
    if (pending_.contains(path)) return;
    last_event_ = now;
    if (burst_.size() < least_burst) burst_.insert(path);
}

std::optional<Time> Saves::next_due() const {
    if (pending_.empty()) return std::nullopt;
    Time first = Time::max();
    Time held = burst_.size() == least_burst ? last_event_ + longest_gap_in_burst : Time();
    for (const auto& [path, file] : pending_) {
        first = std::min(first, file.due);
        held = std::max(held, file.holds_others_until);
    }
    return std::max(first, std::min(held, first_pending_ + longest_burst));
}

std::vector<std::string> Saves::take_due(Time now) {
    std::vector<std::string> paths;
    if (now < next_due().value_or(Time::max())) return paths;
    std::erase_if(pending_, [&](const auto& entry) {
        if (entry.second.due <= now) paths.push_back(entry.first);
        return entry.second.due <= now;
    });
    first_pending_ = now;
    return paths;
}

std::vector<std::string> Saves::take_all() {
    std::vector<std::string> paths;
    for (const auto& [path, file] : std::exchange(pending_, {})) paths.push_back(path);
    return paths;
}

} // namespace galley::serve

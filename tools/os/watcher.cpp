// Whenever a name appears or goes, all that was known at and below its path is forgotten and found
// out again, and only then is the path told of. So whatever happened in a new folder before it was
// watched is covered by the event for that folder.

#include "os/watcher.h"

#include "os/links.h"
#include "os/notifier.h"
#include "os/path.h"
#include "os/poller.h"

#include <algorithm>
#include <set>

namespace galley {
namespace {

using Clock = std::chrono::steady_clock;

/// Why a folder is watched: for all that it holds, or for the one name that a root or a link needs.
struct Interest {
    std::string path; ///< the folder's own, or that of the root or link
    std::string name; ///< empty for all

    friend auto operator<=>(const Interest&, const Interest&) = default;
};

/// Calls `erase` with each entry of `map` whose key is `path` or lies below it.
template <class Map, class Erase>
void at_and_below(Map& map, const std::string& path, Erase erase) {
    for (auto entry = map.lower_bound(path);
         entry != map.end() && entry->first.starts_with(path);) {
        const auto current = entry++;
        if (path_below(path, current->first)) erase(current);
    }
}

} // namespace

class Watcher::State {
public:
    State(WatchOptions options, Notifier system)
        : notifier(std::move(system)), options_(std::move(options)) {
        track_roots();
    }

    void digest(const std::vector<Notice>& notices, FileEvents& found);
    void poll(FileEvents& found, bool must_be_complete);

    Notifier notifier;
    std::string polling_reason;
    Clock::time_point next_poll = Clock::time_point::max();

private:
    [[nodiscard]] bool ignores(std::string_view path) const;
    void track_roots();
    void track(const std::string& top);
    [[nodiscard]] bool follow_name(const std::string& path);
    [[nodiscard]] bool watch(const std::string& folder, const Interest& interest);
    void start_polling(const std::string& path, std::string reason);
    void forget(const std::string& top);
    [[nodiscard]] Touch digest(Notice::Kind kind, const std::string& path);

    const WatchOptions options_;
    std::map<WatchId, std::set<Interest>> interests_;
    std::multimap<std::string, std::pair<WatchId, std::string>> watches_; ///< the same, by path
    std::map<std::string, Poller> pollers_;
    std::set<std::string> unclosed_; ///< files that someone is writing
};

bool Watcher::State::ignores(std::string_view path) const {
    return options_.ignores && options_.ignores(path) &&
           std::ranges::find(options_.roots, path) == options_.roots.end();
}

void Watcher::State::track_roots() {
    for (const std::string& root : options_.roots) {
        forget(root);
        track(root);
    }
}

void Watcher::State::track(const std::string& top) {
    if (options_.always_poll) return start_polling(top, "polling was asked for");
    std::set<std::string> open = {top};
    for (const std::string& root : options_.roots) {
        if (path_below(top, root)) open.insert(root); // it may lie in an ignored folder
    }
    while (!open.empty()) {
        const std::string path = std::move(open.extract(open.begin()).value());
        if (ignores(path) || is_link_loop(path) || !follow_name(path)) continue;
        const Result<FileStatus> status = file_status(path);
        if (!status || status->kind != FileKind::folder || !watch(path, {path, ""})) continue;
        for (std::string& inner : folders_and_links_in(path)) open.insert(std::move(inner));
    }
}

/// A root, and each step of a link, can be replaced in a folder that nothing else watches.
bool Watcher::State::follow_name(const std::string& path) {
    constexpr int most_steps = 40;
    const bool is_root = std::ranges::find(options_.roots, path) != options_.roots.end();
    std::optional<std::string> step = is_root ? path : link_target(path);
    for (int count = 0; step && count < most_steps; ++count, step = link_target(*step)) {
        if (!watch(std::string(folder_of(*step)), {path, std::string(name_of_file(*step))}))
            return false;
    }
    return true;
}

/// Whether the system will tell. If not, the interest's path is polled.
bool Watcher::State::watch(const std::string& folder, const Interest& interest) {
    const Result<WatchId> id = notifier.watch(folder);
    if (!id) {
        const bool has_gone = id.error().code == ErrorCode::not_found && interest.name.empty();
        if (!has_gone) start_polling(interest.path, id.error().message);
        return false;
    }
    if (interests_[*id].insert(interest).second)
        watches_.emplace(interest.path, std::pair(*id, interest.name));
    return true;
}

void Watcher::State::start_polling(const std::string& path, std::string reason) {
    if (pollers_.empty()) {
        polling_reason = std::move(reason);
        next_poll = Clock::now() + options_.poll_interval;
    }
    pollers_.try_emplace(path, path, options_);
}

void Watcher::State::forget(const std::string& top) {
    at_and_below(watches_, top, [&](auto entry) {
        const auto& [id, name] = entry->second;
        std::set<Interest>& left = interests_[id];
        left.erase({entry->first, name});
        if (left.empty()) {
            notifier.forget(id);
            interests_.erase(id);
        }
        watches_.erase(entry);
    });
    at_and_below(pollers_, top, [&](auto entry) { pollers_.erase(entry); });
    if (!pollers_.empty()) return;
    polling_reason.clear();
    next_poll = Clock::time_point::max();
}

Touch Watcher::State::digest(Notice::Kind kind, const std::string& path) {
    using enum Notice::Kind;
    // Setting a folder's times changes nothing, but its permissions may have kept it from us.
    if (kind != written && kind != closed && !(kind == described && watches_.contains(path))) {
        forget(path);
        track(path);
    }
    // No writer closes a new folder or link.
    const auto is_plain_file = [&] {
        const Result<FileStatus> status = file_status(path);
        return !link_target(path) && (!status || status->kind == FileKind::file);
    };
    if (kind == written || (kind == created && is_plain_file())) unclosed_.insert(path);
    if (kind == closed || kind == moved_in || kind == gone) unclosed_.erase(path);
    if (kind == gone) return Touch::removed;
    return unclosed_.contains(path) ? Touch::writing : Touch::saved;
}

void Watcher::State::digest(const std::vector<Notice>& notices, FileEvents& found) {
    if (std::ranges::find(notices, Notice::Kind::overflow, &Notice::kind) != notices.end()) {
        found.lost = true;
        unclosed_.clear();
        return track_roots();
    }
    // First by the paths as they were: tracking one again may give its folder another id.
    std::vector<std::pair<Notice::Kind, std::string>> touched;
    for (const Notice& notice : notices) {
        const auto interests = interests_.find(notice.folder);
        if (interests == interests_.end()) continue;
        for (const auto& [path, name] : interests->second) {
            // A folder of the tree is told of by the one above; that of a link's target is not.
            const bool has_left = notice.kind == Notice::Kind::left;
            if (has_left ? name.empty() : !name.empty() && name != notice.name) continue;
            std::pair touch(notice.kind, name.empty() ? join_path(path, notice.name) : path);
            if (ignores(touch.second) || (!touched.empty() && touched.back() == touch)) continue;
            touched.push_back(std::move(touch));
        }
    }
    for (auto& [kind, path] : touched) {
        const Touch touch = digest(kind, path);
        FileEvent event = {std::move(path), touch};
        if (found.events.empty() || found.events.back() != event)
            found.events.push_back(std::move(event));
    }
}

void Watcher::State::poll(FileEvents& found, bool must_be_complete) {
    if (pollers_.empty()) return;
    const Clock::time_point start = Clock::now();
    for (auto& [path, poller] : pollers_) poller.poll(found.events, must_be_complete);
    const Clock::time_point end = Clock::now();
    next_poll = end + std::max<Clock::duration>(options_.poll_interval, (end - start) * 9);
}

Result<Watcher> Watcher::start(WatchOptions options) {
    GALLEY_LET(Notifier notifier, Notifier::open());
    return Watcher(std::make_unique<State>(std::move(options), std::move(notifier)));
}

Watcher::Watcher(std::unique_ptr<State> state) : state_(std::move(state)) {}
Watcher::Watcher(Watcher&&) noexcept = default;
Watcher& Watcher::operator=(Watcher&&) noexcept = default;
Watcher::~Watcher() = default;

FileEvents Watcher::wait(std::chrono::milliseconds patience) {
    const auto until_poll =
        std::chrono::ceil<std::chrono::milliseconds>(state_->next_poll - Clock::now());
    FileEvents found;
    state_->digest(state_->notifier.take(std::min(patience, until_poll)), found);
    if (Clock::now() >= state_->next_poll) state_->poll(found, false);
    return found;
}

FileEvents Watcher::catch_up() {
    FileEvents found;
    state_->digest(state_->notifier.take_queued(), found);
    state_->poll(found, true);
    return found;
}

void Watcher::wake() {
    state_->notifier.wake();
}

const std::string& Watcher::polling_reason() const {
    return state_->polling_reason;
}

} // namespace galley

#include "os/poller.h"

#include "os/folder.h"
#include "os/links.h"
#include "os/system.h"

#include <cstdlib>

namespace galley {
namespace {

constexpr std::int64_t millisecond = 1'000'000;

/// FAT and some shares date files to the second or two; others to the system's tick.
bool has_coarse_time(const FileStamp& stamp) {
    return stamp.changed % (10 * millisecond) == 0;
}

bool is_fresh(const FileStamp& stamp, std::int64_t now) {
    return std::abs(now - stamp.changed) < (has_coarse_time(stamp) ? 2000 : 20) * millisecond;
}

} // namespace

Poller::Poller(std::string root, const WatchOptions& options)
    : root_(std::move(root)), options_(&options), sights_(look()) {}

Poller::Sights Poller::look() const {
    Sights sights;
    for (std::vector<std::string> open = {root_}; !open.empty();) {
        std::string path = std::move(open.back());
        open.pop_back();
        if (path != root_ && options_->ignores && options_->ignores(path)) continue;
        const std::int64_t now = wall_clock();
        const Result<FileStatus> status = file_status(path);
        if (!status) continue;
        Sight sight = {status->kind, {}, false};
        if (status->kind != FileKind::folder) {
            sight.stamp = status->stamp;
            sight.is_fresh = is_fresh(status->stamp, now);
        } else if (!is_link_loop(path)) {
            for (std::string& inner : paths_in(path)) open.push_back(std::move(inner));
        }
        sights.emplace(std::move(path), sight);
    }
    return sights;
}

void Poller::poll(std::vector<FileEvent>& events, bool must_be_complete) {
    const Sights before = std::exchange(sights_, look());
    for (const auto& [path, sight] : before) {
        if (!sights_.contains(path)) events.push_back({path, Touch::removed});
    }
    for (const auto& [path, sight] : sights_) {
        const auto old = before.find(path);
        const bool differs = old == before.end() || old->second.kind != sight.kind ||
                             old->second.stamp != sight.stamp;
        if (differs || (old->second.is_fresh && (must_be_complete || !sight.is_fresh))) {
            const bool may_go_on = sight.is_fresh && !has_coarse_time(sight.stamp);
            events.push_back(
                {path, may_go_on && !must_be_complete ? Touch::writing : Touch::saved});
        }
    }
}

} // namespace galley

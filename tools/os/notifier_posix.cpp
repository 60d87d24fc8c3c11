#include "os/notifier.h"

#include <galley/core/bytes.h>
#include <galley/core/text.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace galley {
namespace {

using Kind = Notice::Kind;

constexpr std::pair<std::uint32_t, Kind> kinds[] = {
    {IN_Q_OVERFLOW | IN_UNMOUNT, Kind::overflow},
    {IN_CREATE, Kind::created},
    {IN_MODIFY, Kind::written},
    {IN_CLOSE_WRITE, Kind::closed},
    {IN_ATTRIB, Kind::described},
    {IN_MOVED_TO, Kind::moved_in},
    {IN_DELETE | IN_MOVED_FROM, Kind::gone},
    {IN_DELETE_SELF | IN_MOVE_SELF, Kind::left},
};

constexpr std::uint32_t wanted_events = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB |
                                        IN_MOVE | IN_DELETE | IN_DELETE_SELF | IN_MOVE_SELF |
                                        IN_ONLYDIR | IN_EXCL_UNLINK;

/// Watching these succeeds, and then tells only of what this machine does to them.
constexpr std::pair<std::uint32_t, std::string_view> remote_file_systems[] = {
    {0x00006969, "an NFS share"},
    {0x0000517B, "an SMB share"},
    {0xFF534D42, "an SMB share"},
    {0xFE534D42, "an SMB share"},
    {0x01021997, "a 9P share, such as a Windows drive under WSL"},
    {0x53464846, "a Windows drive under WSL"},
    {0x65735546, "a FUSE file system"},
    {0x786F4256, "a VirtualBox share"},
    {0x00C36400, "a Ceph share"},
    {0x5346414F, "an AFS share"},
    {0x6B414653, "an AFS share"},
    {0x0BD00BD0, "a Lustre share"},
    {0x47504653, "a GPFS share"},
};

void decode(Bytes events, std::vector<Notice>& notices) {
    while (!events.empty()) {
        const auto* event = reinterpret_cast<const inotify_event*>(events.data());
        events = events.subspan(sizeof(inotify_event) + event->len);
        const auto* kind = std::ranges::find_if(
            kinds, [&](const auto& each) { return (event->mask & each.first) != 0; });
        if (kind == std::end(kinds)) continue;
        // What else happens to a folder itself is also told by the folder that holds it.
        if (event->len == 0 && kind->second != Kind::overflow && kind->second != Kind::left)
            continue;
        notices.push_back({kind->second, WatchId{event->wd}, event->len == 0 ? "" : event->name});
    }
}

} // namespace

Result<Notifier> Notifier::open() {
    Descriptor bell(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (!bell) return system_error("watch", "the project");
    return Notifier(Descriptor(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)), std::move(bell));
}

Result<WatchId> Notifier::watch(const std::string& folder) {
    struct statfs system = {};
    if (::statfs(folder.c_str(), &system) != 0) return system_error("watch", folder);
    for (const auto& [magic, name] : remote_file_systems) {
        if (static_cast<std::uint32_t>(system.f_type) == magic)
            return Error{ErrorCode::unsupported, concat(folder, " is on ", name)};
    }
    if (!queue_) {
        return Error{ErrorCode::limit,
                     "too many programs watch files (raise fs.inotify.max_user_instances)"};
    }
    const int id = ::inotify_add_watch(queue_.get(), folder.c_str(), wanted_events);
    if (id >= 0) return WatchId{id};
    if (errno != ENOSPC && errno != ENOMEM) return system_error("watch", folder);
    return Error{ErrorCode::limit,
                 "the system watches no more folders (raise fs.inotify.max_user_watches)"};
}

void Notifier::forget(WatchId folder) {
    ::inotify_rm_watch(queue_.get(), static_cast<int>(folder));
}

std::vector<Notice> Notifier::take(std::chrono::milliseconds patience) {
    pollfd sources[] = {{queue_.get(), POLLIN, 0}, {bell_.get(), POLLIN, 0}};
    ::poll(sources, 2, static_cast<int>(std::clamp<std::int64_t>(patience.count(), 0, INT_MAX)));
    eventfd_t rings = 0;
    if (sources[1].revents != 0) ::eventfd_read(bell_.get(), &rings);
    return take_queued();
}

std::vector<Notice> Notifier::take_queued() {
    constexpr std::size_t longest_event = sizeof(inotify_event) + NAME_MAX + 1;
    std::vector<Notice> notices;
    alignas(inotify_event) std::array<std::uint8_t, 16384> buffer;
    while (queue_) {
        const ssize_t count = ::read(queue_.get(), buffer.data(), buffer.size());
        if (count <= 0) break;
        const Bytes events = Bytes(buffer).first(static_cast<std::size_t>(count));
        decode(events, notices);
        if (events.size() + longest_event <= buffer.size()) break; // so the queue was empty
    }
    return notices;
}

void Notifier::wake() {
    ::eventfd_write(bell_.get(), 1);
}

} // namespace galley

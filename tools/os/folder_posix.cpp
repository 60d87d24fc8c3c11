#include "os/folder.h"

#include "os/files_posix.h"
#include "os/path.h"
#include "os/system.h"

#include <cerrno>
#include <cstdio>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace galley {
namespace {

constexpr std::int64_t second = 1'000'000'000;

bool set_modified(const Descriptor& file, std::int64_t time) {
    const timespec times[2] = {{0, UTIME_OMIT}, {time / second, time % second}};
    return ::futimens(file.get(), times) == 0;
}

/// A write within the clock tick of ours would leave the stamp as it is. So we date the file to a
/// moment that the system will not hand out again: an odd nanosecond of the past, or, where the
/// file system rounds that away, a tick before now.
std::optional<FileStatus> backdate(const Descriptor& file) {
    const std::int64_t moment = (wall_clock() - 1000) | 1;
    if (!set_modified(file, moment)) return status_of(file); // some shares do not allow it
    const auto status = status_of(file);
    if (status && status->stamp.modified != moment && set_modified(file, moment - 2 * second)) {
        return status_of(file);
    }
    return status;
}

} // namespace

Result<Folder> Folder::open(std::string path) {
    Descriptor handle(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!handle) return system_error("open the folder", path);
    return Folder(std::move(handle), std::move(path));
}

Result<std::vector<std::string>> Folder::names() const {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(path_.c_str()), ::closedir);
    if (!stream) return system_error("list", path_);
    std::vector<std::string> names;
    for (;;) {
        errno = 0;
        const dirent* entry = ::readdir(stream.get());
        if (entry == nullptr && errno != 0) return system_error("list", path_);
        if (entry == nullptr) return names;
        const std::string_view name = entry->d_name;
        if (name != "." && name != "..") names.emplace_back(name);
    }
}

Result<FileStatus> Folder::status(const char* name) const {
    if (const auto status = status_at(handle_.get(), name)) return *status;
    return system_error("look at", join_path(path_, name));
}

Result<FileStamp> Folder::publish(const std::string& name, const std::string& temporary,
                                  std::span<const Bytes> parts) const {
    const int folder = handle_.get();
    constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    const Descriptor file(::openat(folder, temporary.c_str(), flags, 0666));
    if (file && write_all(file, parts) &&
        ::renameat(folder, temporary.c_str(), folder, name.c_str()) == 0) {
        if (const auto status = backdate(file)) return status->stamp;
    }
    Error error = system_error("write", join_path(path_, name));
    ::unlinkat(folder, temporary.c_str(), 0);
    return error;
}

} // namespace galley

#include "os/folder_use.h"

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <sys/file.h>

namespace galley {

Result<std::optional<Descriptor>> try_lock_folder(const std::string& path) {
    Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) return system_error("open", path);
    if (::flock(folder.get(), LOCK_EX | LOCK_NB) == 0) return std::optional(std::move(folder));
    if (errno == EWOULDBLOCK) return std::nullopt;
    return system_error("lock", path);
}

Result<WatchedFile> WatchedFile::open(const std::string& path) {
    Descriptor handle(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!handle) return system_error("read", path);
    return WatchedFile(std::move(handle));
}

bool WatchedFile::has_readers() const {
#ifdef F_SETLEASE
    // A lease for writing is granted only to a file's sole user. Its holder gets a signal if
    // another comes, and the usual one would end the process.
    ::fcntl(handle_.get(), F_SETSIG, SIGURG);
    if (::fcntl(handle_.get(), F_SETLEASE, F_WRLCK) != 0) return errno == EAGAIN;
    ::fcntl(handle_.get(), F_SETLEASE, F_UNLCK);
#endif
    return false;
}

} // namespace galley

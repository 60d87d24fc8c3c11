#include "os/open_file.h"

#include "os/files_posix.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace galley {

Result<InputFile> InputFile::open(std::string path) {
    // Without O_NONBLOCK, a file that has become a pipe would keep us here for ever.
    Descriptor handle(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!handle) return system_error("read", path);
    return InputFile(std::move(handle), std::move(path));
}

Result<FileStamp> InputFile::stamp() const {
    if (const auto status = status_of(handle_)) return status->stamp;
    return system_error("look at", path_);
}

Result<std::size_t> InputFile::read(std::span<std::uint8_t> into) {
    std::size_t filled = 0;
    while (filled < into.size()) {
        const ssize_t count = ::read(handle_.get(), into.data() + filled, into.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return system_error("read", path_);
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
}

Result<AppendFile> AppendFile::open(std::string path) {
    Descriptor handle(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!handle) return system_error("write", path);
    return AppendFile(std::move(handle), std::move(path));
}

Result<void> AppendFile::append(Bytes bytes) {
    if (!write_all(handle_, {&bytes, 1})) return system_error("write", path_);
    return {};
}

Result<MappedFile> MappedFile::open(const std::string& path) {
    const Descriptor handle(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    const auto status = handle ? status_of(handle) : std::nullopt;
    if (!status) return system_error("read", path);

    MappedFile file;
    const std::size_t size = file.size_ = status->stamp.size;
    if (size == 0) return file;
    void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, handle.get(), 0);
    if (start == MAP_FAILED) return system_error("read", path);
    file.start_.reset(static_cast<const std::uint8_t*>(start),
                      [start, size](const std::uint8_t*) { ::munmap(start, size); });
    return file;
}

Result<FileLock> FileLock::open(std::string path) {
    Descriptor handle(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!handle) return system_error("write", path);
    return FileLock(std::move(handle), std::move(path));
}

Result<bool> FileLock::try_lock() {
    if (::flock(handle_.get(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno == EWOULDBLOCK) return false;
    return system_error("lock", path_);
}

Result<void> FileLock::lock() {
    while (::flock(handle_.get(), LOCK_EX) != 0) {
        if (errno != EINTR) return system_error("lock", path_);
    }
    return {};
}

void FileLock::describe_holder(std::string_view text) {
    // Only a courtesy, so a full disk is not this function's to report.
    [[maybe_unused]] const bool written =
        ::pwrite(handle_.get(), text.data(), text.size(), 0) >= 0 &&
        ::ftruncate(handle_.get(), off_t(text.size())) == 0;
}

} // namespace galley

#include <galley_internal/core/host_file.h>

#include <galley/core/text.h>

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace galley {
namespace {

/// For the call that has just failed.
Error failure(std::string_view verb, std::string_view path) {
    const int code = errno;
    return {code == ENOENT || code == ENOTDIR ? ErrorCode::not_found : ErrorCode::io,
            concat("cannot ", verb, ' ', path, ": ", std::generic_category().message(code))};
}

int descriptor(std::intptr_t handle) {
    return static_cast<int>(handle);
}

} // namespace

Result<HostFile> HostFile::open(std::string path, Mode mode) {
    const int flags = mode == Mode::read ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND;
    const int file = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
    if (file < 0) return failure(mode == Mode::read ? "read" : "write", path);
    return HostFile(file, std::move(path));
}

HostFile::~HostFile() {
    if (handle_ != closed) ::close(descriptor(handle_));
}

Result<std::uint64_t> HostFile::size() const {
    struct stat status = {};
    if (::fstat(descriptor(handle_), &status) != 0) return failure("read", path_);
    return static_cast<std::uint64_t>(status.st_size);
}

Result<std::size_t> HostFile::read(std::uint64_t offset, std::span<std::uint8_t> into) const {
    std::size_t filled = 0;
    while (filled < into.size()) {
        const ssize_t count = ::pread(descriptor(handle_), &into[filled], into.size() - filled,
                                      static_cast<off_t>(offset + filled));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return failure("read", path_);
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
}

Result<SharedBytes> HostFile::map() const {
    GALLEY_LET(const std::uint64_t whole, size());
    if (whole == 0) return SharedBytes();
    const auto length = static_cast<std::size_t>(whole);
    if (length != whole) return Error{ErrorCode::limit, concat(path_, " is too large to map")};
    void* start = ::mmap(nullptr, length, PROT_READ, MAP_PRIVATE, descriptor(handle_), 0);
    if (start == MAP_FAILED) return failure("map", path_);
    return SharedBytes{{static_cast<const std::uint8_t*>(start), length},
                       std::shared_ptr<void>(start, [length](void* at) { ::munmap(at, length); })};
}

Result<void> HostFile::append(Bytes bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor(handle_), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return failure("write", path_);
        if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return {};
}

Result<void> HostFile::sync() {
    if (::fsync(descriptor(handle_)) != 0) return failure("write", path_);
    return {};
}

} // namespace galley

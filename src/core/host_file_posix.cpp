#include <galley/core/file.h>

#include <galley/core/text.h>

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace galley {
namespace {

/// Zero, or the `errno` of the failure.
int read_all(int file, Buffer& bytes) {
    struct stat status = {};
    if (::fstat(file, &status) != 0) return errno;
    bytes.resize(static_cast<std::size_t>(status.st_size));
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t count = ::read(file, bytes.data() + filled, bytes.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    bytes.resize(filled);
    return 0;
}

} // namespace

Result<Buffer> read_file(const std::string& path) {
    Buffer bytes;
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const int failure = file < 0 ? errno : read_all(file, bytes);
    if (file >= 0) ::close(file);
    if (failure == 0) return bytes;
    return Error{failure == ENOENT || failure == ENOTDIR ? ErrorCode::not_found : ErrorCode::io,
                 concat("cannot read ", path, ": ", std::generic_category().message(failure))};
}

} // namespace galley

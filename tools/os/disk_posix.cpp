#include "os/disk.h"

#include "os/files_posix.h"
#include "os/folder.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace galley {
namespace {

constexpr std::string_view temporary_prefix = ".galley-";

std::int64_t nanoseconds(timespec time) {
    // Wraps for dates past the year 2262, which a stamp only needs to tell apart.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                     static_cast<std::uint64_t>(time.tv_nsec));
}

FileStatus convert(const struct stat& status) {
    const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::file
                          : S_ISDIR(status.st_mode) ? FileKind::folder
                          : S_ISLNK(status.st_mode) ? FileKind::broken_link
                                                    : FileKind::special;
    return {kind,
            {static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim),
             nanoseconds(status.st_ctim), status.st_ino},
            status.st_dev};
}

} // namespace

std::optional<FileStatus> status_at(int folder, const char* name) {
    struct stat status;
    if (::fstatat(folder, name, &status, 0) == 0) return convert(status);
    const bool may_be_link = errno == ENOENT || errno == ELOOP || errno == ENOTDIR;
    if (may_be_link && ::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        return convert(status);
    }
    return std::nullopt;
}

std::optional<FileStatus> status_of(const Descriptor& file) {
    struct stat status;
    if (::fstat(file.get(), &status) != 0) return std::nullopt;
    return convert(status);
}

bool write_all(const Descriptor& file, std::span<const Bytes> parts) {
    std::size_t written = 0; // of the first part
    while (!parts.empty()) {
        std::array<iovec, 4> batch = {};
        const std::size_t count = std::min(parts.size(), batch.size());
        for (std::size_t i = 0; i < count; ++i) {
            const Bytes rest = parts[i].subspan(i == 0 ? written : 0);
            batch[i] = {const_cast<std::uint8_t*>(rest.data()), rest.size()};
        }
        const ssize_t taken = ::writev(file.get(), batch.data(), static_cast<int>(count));
        if (taken < 0 && errno != EINTR) return false;
        if (taken > 0) written += static_cast<std::size_t>(taken);
        for (; !parts.empty() && written >= parts[0].size(); parts = parts.subspan(1)) {
            written -= parts[0].size();
        }
    }
    return true;
}

Result<FileStatus> file_status(const std::string& path) {
    if (const auto status = status_at(AT_FDCWD, path.c_str())) return *status;
    return system_error("look at", path);
}

Result<std::string> real_path(const std::string& path) {
    const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr), std::free);
    if (!real) return system_error("find", path);
    return std::string(real.get());
}

Result<void> create_folders(const std::string& path) {
    const auto create = [&] { return ::mkdir(path.c_str(), 0777) == 0 || errno == EEXIST; };
    if (create()) return {};
    if (errno == ENOENT && !folder_of(path).empty()) {
        GALLEY_TRY(create_folders(std::string(folder_of(path))));
        if (create()) return {};
    }
    return system_error("create the folder", path);
}

Result<void> replace_file(const std::string& path, Bytes content) {
    struct stat old;
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        const Descriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
        if (!device || !write_all(device, {&content, 1})) return system_error("write", path);
        return {};
    }

    std::string target = path;
    if (exists) {
        GALLEY_LET(target, real_path(path)); // a link stays a link
    }
    static std::atomic<unsigned> serial = 0;
    const std::string temporary =
        join_path(folder_of(target), concat(temporary_prefix, ::getpid(), '-', serial++, ".tmp"));
    const Descriptor file(
        ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file && (!exists || ::fchmod(file.get(), old.st_mode & 07777) == 0) &&
        write_all(file, {&content, 1}) && ::rename(temporary.c_str(), target.c_str()) == 0) {
        return {};
    }
    Error error = system_error("write", path);
    ::unlink(temporary.c_str());
    return error;
}

void remove_unfinished_files(const std::string& folder) {
    const Result<Folder> opened = Folder::open(folder);
    const Result<std::vector<std::string>> names = opened ? opened->names() : opened.error();
    if (!names) return;
    for (const std::string& name : *names) {
        if (name.starts_with(temporary_prefix)) (void)remove_file(join_path(folder, name));
    }
}

Result<void> overwrite_file(const std::string& path, Bytes content) {
    constexpr int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    const Descriptor file(::open(path.c_str(), flags, 0666));
    if (!file) return replace_file(path, content); // another user's, or a link
    if (write_all(file, {&content, 1}) && ::ftruncate(file.get(), off_t(content.size())) == 0)
        return {};
    Error error = system_error("write", path);
    ::unlink(path.c_str());
    return error;
}

Result<void> move_file(const std::string& from, const std::string& to) {
    if (::rename(from.c_str(), to.c_str()) == 0) return {};
    return system_error("move", concat(from, " to ", to));
}

Result<void> remove_file(const std::string& path) {
    if (::unlink(path.c_str()) == 0 || errno == ENOENT || errno == ENOTDIR) return {};
    return system_error("remove", path);
}

bool remove_empty_folder(const std::string& path) {
    return ::rmdir(path.c_str()) == 0;
}

Result<void> remove_tree(const std::string& path) {
    std::error_code error;
    std::filesystem::remove_all(path, error);
    if (error) return Error{ErrorCode::io, concat("cannot remove ", path, ": ", error.message())};
    return {};
}

} // namespace galley

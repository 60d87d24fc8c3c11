#include "os/read_only.h"

#include "os/descriptor.h"

#include <galley/core/text.h>

#include <sys/stat.h>

namespace galley {

bool is_read_only(const std::string& path) {
    struct stat status;
    return ::stat(path.c_str(), &status) == 0 && (status.st_mode & S_IWUSR) == 0;
}

Result<void> check_not_read_only(const std::string& path) {
    if (!is_read_only(path)) return {};
    return Error{ErrorCode::io, concat(path, " is read-only; check it out, or make it writable")};
}

Result<void> make_writable(const std::string& path) {
    struct stat status;
    if (::stat(path.c_str(), &status) == 0 &&
        ::chmod(path.c_str(), (status.st_mode & 07777) | S_IWUSR) == 0) {
        return {};
    }
    return system_error("change the permissions of", path);
}

} // namespace galley

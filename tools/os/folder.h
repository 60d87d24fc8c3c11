#pragma once

#include "os/descriptor.h"
#include "os/disk.h"

#include <vector>

namespace galley {

/// An open folder. The system does not walk its path again for each name in it, which nearly halves
/// the cost of looking at many files. May be used from several threads.
class Folder {
public:
    [[nodiscard]] static Result<Folder> open(std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }

    /// What it holds, in no order.
    [[nodiscard]] Result<std::vector<std::string>> names() const;

    /// Follows symbolic links.
    [[nodiscard]] Result<FileStatus> status(const char* name) const;

    /// Writes `parts` to the file `temporary` and renames that to `name`. Any later write to the
    /// file, however soon, changes the stamp that this returns.
    [[nodiscard]] Result<FileStamp> publish(const std::string& name, const std::string& temporary,
                                            std::span<const Bytes> parts) const;

private:
    Folder(Descriptor handle, std::string path)
        : handle_(std::move(handle)), path_(std::move(path)) {}

    Descriptor handle_;
    std::string path_;
};

/// The paths of what the folder at `path` holds, sorted. None if it cannot be listed.
[[nodiscard]] std::vector<std::string> paths_in(const std::string& path);

} // namespace galley

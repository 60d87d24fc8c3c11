// Files that a cook depends on and that are no sources: libraries, programs, what a command reads.

#pragma once

#include "os/disk.h"

namespace galley {

/// That of the file at `path`; zeros if there is none.
[[nodiscard]] FileStamp stamp_of(const std::string& path);

/// A file as it was at some time.
struct StampedFile {
    std::string path;
    FileStamp stamp = {};

    /// The file as it is. That may take a moment's wait, so that any later write changes the stamp.
    [[nodiscard]] static StampedFile settled(std::string path);

    [[nodiscard]] bool existed() const { return stamp != FileStamp(); }
    [[nodiscard]] bool is_current() const { return stamp_of(path) == stamp; }
};

} // namespace galley

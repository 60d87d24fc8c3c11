// Whether other processes are using a folder, found out without leaving a file in it.

#pragma once

#include "os/descriptor.h"

namespace galley {

/// Keeps other callers out of the folder at `path` until the result is destroyed or the process
/// dies. Nothing if another has it.
[[nodiscard]] Result<std::optional<Descriptor>> try_lock_folder(const std::string& path);

/// A file whose other readers can be noticed, even after it has been replaced.
class WatchedFile {
public:
    [[nodiscard]] static Result<WatchedFile> open(const std::string& path);

    /// Whether it is open or mapped through any other handle. False where the system will not say,
    /// as for another user's file.
    [[nodiscard]] bool has_readers() const;

private:
    explicit WatchedFile(Descriptor handle) : handle_(std::move(handle)) {}

    Descriptor handle_;
};

} // namespace galley

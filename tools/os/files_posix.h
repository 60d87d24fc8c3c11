// What the POSIX implementations of this folder's headers share.

#pragma once

#include "os/descriptor.h"
#include "os/disk.h"

namespace galley {

/// Nothing on failure, with `errno` set. `folder` may be `AT_FDCWD`.
[[nodiscard]] std::optional<FileStatus> status_at(int folder, const char* name);

/// Nothing on failure, with `errno` set.
[[nodiscard]] std::optional<FileStatus> status_of(const Descriptor& file);

/// False on failure, with `errno` set.
[[nodiscard]] bool write_all(const Descriptor& file, std::span<const Bytes> parts);

} // namespace galley

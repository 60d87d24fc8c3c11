#pragma once

#include "c/arguments.h"

#include <galley/c/content.h>
#include <galley/runtime/content.h>

namespace galley {
class RemoteContent;
}

struct GalleyDirectory {
    std::shared_ptr<const galley::Directory> readable;
    std::shared_ptr<galley::WritableDirectory> writable = {}; ///< the same, if it can be written to
};

struct GalleySource {
    std::shared_ptr<const galley::ContentSource> source;
    const galley::RemoteContent* remote = nullptr; ///< the same, if it was opened as that
};

namespace galley::c {

/// Fails unless `directory` is there, and can be written to.
[[nodiscard]] GalleyStatus check_writable(const GalleyDirectory* directory, GalleyError* error);

/// `directory`, as a file system that refuses paths that would lead out of it.
[[nodiscard]] Vfs vfs_of(const GalleyDirectory& directory);

} // namespace galley::c

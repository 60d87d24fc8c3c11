#pragma once

#include <galley/runtime/content_source.h>
#include <galley/runtime/vfs.h>

namespace galley {

/// How a cooked or packed folder is read.
struct ContentOptions {
    /// Whether each whole payload of a loose tree is hashed and compared with the catalog. Without
    /// it, damage that leaves a payload well-formed goes unseen. Bundles always check their blocks.
    bool verify_payloads = false;
};

/// The loose tree or the pack in the folder `root` of `vfs`, in a time that does not depend on the
/// number of its assets. If nothing was cooked there, the error's code is `not_found`. The source
/// keeps the directories that are mounted now, and may outlive `vfs`.
[[nodiscard]] Result<std::shared_ptr<const ContentSource>>
open_content(const Vfs& vfs, std::string_view root, const ContentOptions& options = {});

} // namespace galley

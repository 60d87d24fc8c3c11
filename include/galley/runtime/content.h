#pragma once

#include <galley/runtime/content_source.h>
#include <galley/runtime/vfs.h>

namespace galley {

/// How a cooked or packed folder is read.
struct ContentOptions {
    /// Whether each whole payload of a loose tree is hashed and compared with the catalog. Without
    /// it, damage that leaves a payload well-formed goes unseen. Bundles always check their blocks.
    bool verify_payloads = false;

    /// How many bytes of decompressed blocks a pack keeps, for the assets that share them.
    std::size_t block_cache_size = std::size_t{8} << 20;

    /// How many bundles of a pack stay open between reads.
    std::size_t open_bundles = 32;

    /// How many uncompressed bundles of a pack may be mapped. Further ones are read.
    std::size_t mapped_bundles = 1024;
};

/// The loose tree or the pack in the folder `root` of `vfs`, in a time that does not depend on the
/// number of its assets. If nothing was cooked there, the error's code is `not_found`. The source
/// keeps the directories that are mounted now, and may outlive `vfs`.
[[nodiscard]] Result<std::shared_ptr<const ContentSource>>
open_content(const Vfs& vfs, std::string_view root, const ContentOptions& options = {});

} // namespace galley

// Updates an installed pack with a file that `galley patch` has made.
//
//     auto folder = galley::host_directory("content");
//     auto outcome = galley::apply_patch(*downloaded, *folder);
//     ...
//     // At the next start, before the content is opened:
//     auto removed = galley::remove_unused_bundles(*folder);
//
// New bundles are written beside the old ones and verified, and then the catalog is replaced in one
// step. So the folder holds one whole build at every moment, however the process ends.

#pragma once

#include <galley/core/hash.h>
#include <galley/runtime/vfs.h>

#include <functional>

namespace galley {

/// How far a patch has come, in uncompressed bytes of the bundles that it writes.
struct PatchProgress {
    std::uint64_t done = 0;
    std::uint64_t total = 0; ///< zero until it is known; about the most disk space that is needed
};

/// How a patch is applied.
struct PatchOptions {
    /// Called on the applying thread, after a few MiB of work at most. If it returns false, the
    /// patch ends with the error `cancelled`.
    std::function<bool(PatchProgress)> on_progress = {};
};

/// What `apply_patch` found.
enum class PatchOutcome : std::uint8_t {
    patched,         ///< the folder held the old build
    already_patched, ///< it held the new one, and nothing was done
};

/// The two builds of a patch, each by its `CatalogReader::hash`.
struct PatchBuilds {
    Digest from; ///< the one that it applies to
    Digest to;   ///< the one that it makes
};

/// Reads only the start of `patch`, which may be untrusted.
[[nodiscard]] Result<PatchBuilds> read_patch_builds(const File& patch);

/// Makes the pack at the top of `folder` the patch's new build: its catalog byte for byte, and each
/// payload that is written checked against it. Blocks that have changed are stored plain. Blocks
/// the calling thread. Only one call at a time, in any process, may change a folder.
///
/// Nothing of the old build is touched but its catalog, so a game may go on running on it. After an
/// error, it is still the installed build; bundles that were finished stay, for the next try. The
/// error's code is `wrong_type` if the folder holds neither of the patch's builds, and `invalid` if
/// it or the patch is damaged. `patch` may be untrusted, but checksums are no signature: it is the
/// caller's to know who made it.
[[nodiscard]] Result<PatchOutcome> apply_patch(const File& patch, WritableDirectory& folder,
                                               const PatchOptions& options = {});

/// Removes the bundles that the installed build does not use, and what an unfinished patch has
/// left. Other files stay. Bundles are opened on demand, so no game may still be running on an
/// earlier build. Returns the number of bundles removed.
[[nodiscard]] Result<std::size_t> remove_unused_bundles(WritableDirectory& folder);

} // namespace galley

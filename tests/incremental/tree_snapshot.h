// A cooked tree held in memory, and what must be true of one. The verdicts are failures of the
// current test.

#pragma once

#include "os/disk.h"

#include <map>

namespace galley {

struct SnapshotFile {
    Buffer bytes;
    FileStamp stamp;
};

/// Files by their paths in the tree. An empty folder counts as a file whose path ends in `/`.
using TreeSnapshot = std::map<std::string, SnapshotFile>;

/// Empty if there is no such folder.
[[nodiscard]] TreeSnapshot snapshot_of(const std::string& folder);

void expect_same_bytes(const TreeSnapshot& tree, const TreeSnapshot& clean);

/// The tree holds its catalog and exactly the files that this lists, each with the listed hash.
void expect_true_catalog(const TreeSnapshot& tree);

/// The assets of the source at `uri` are as in `clean`; with `follow_edges`, so is all that they
/// need in the game.
void expect_same_assets(const TreeSnapshot& tree, const TreeSnapshot& clean, std::string_view uri,
                        bool follow_edges);

/// Each source that was cooked in `last_cook` still is in `tree`, unless it is not in `clean`, or
/// is a built-in one that nothing in `tree` refers to.
void expect_no_source_lost(const TreeSnapshot& last_cook, const TreeSnapshot& tree,
                           const TreeSnapshot& clean);

/// No asset's file was written again with the bytes and the source that it had `before`, since a
/// running game would load it for nothing. One that has been touched since `last_cook` may be.
void expect_no_needless_write(const TreeSnapshot& last_cook, const TreeSnapshot& before,
                              const TreeSnapshot& tree);

} // namespace galley

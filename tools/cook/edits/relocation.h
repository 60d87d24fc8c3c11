#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// A file with its sidecar, or a folder with all in it, going from one URI to another.
struct Relocation {
    std::string from; ///< without a `/` at the end
    std::string to;

    /// Where the file or folder at `uri` ends up.
    [[nodiscard]] std::string operator()(std::string_view uri) const;

    [[nodiscard]] Relocation reversed() const { return {to, from}; }
};

/// The folders of `tree`, supposing that all which is still to move had moved. `path()` and
/// `shown()` of each file still say where it really lies.
[[nodiscard]] SourceFolders relocated(const SourceTree& tree, const Relocation& relocation);

/// Why the folder at `uri`, which ends in `/`, is skipped, or would be if it were made.
[[nodiscard]] Skip skip_of_folder(const SourceTree& tree, std::string_view uri);

/// How the source at `from` names `uri`: by a relative path if they share a mount.
[[nodiscard]] std::string path_between(std::string_view from, std::string_view uri);

} // namespace galley

#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// Every folder in the project's mounts, in no order, each with its files. Symbolic links are
/// followed. Adds to `diagnostics`, in an order that does not depend on the threads.
[[nodiscard]] std::vector<std::unique_ptr<SourceFolder>>
walk_mounts(const Project& project, JobSystem& jobs, std::vector<Diagnostic>& diagnostics);

/// Whether the absolute `path` is one of Galley's own folders, or lies in one that the walk passes
/// over by its name. Such a folder itself counts: its files can be read once a walk has seen it.
[[nodiscard]] bool is_never_walked(const Project& project, std::string_view path);

} // namespace galley

#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// Nothing in the cache's folder is cooked. So this refuses one that is a mount, or that lies among
/// the sources and holds anything but a cache.
[[nodiscard]] Result<void> check_cache_place(const Project& project, const SourceTree& tree);

} // namespace galley

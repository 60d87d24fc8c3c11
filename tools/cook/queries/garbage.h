#pragma once

#include "cook/project/project.h"
#include "cook/store/cache.h"

#include <functional>

namespace galley {

struct GarbageOptions {
    /// What has been used within so many days stays, needed or not.
    std::uint32_t keep_days = 0;

    /// As `CookOptions::on_wait`.
    std::function<void(std::string_view holder)> on_wait = {};
};

struct GarbageReport {
    CacheSize removed;
    CacheSize kept;
    std::vector<std::string> checkouts; ///< the projects whose needs were heeded
};

/// Takes the entries out of the project's cache that no cooked tree was last made from, of any
/// target in any checkout that uses this cache, and then what is over the cap. Also removes what a
/// killed verification left. It locks this project alone: a cook elsewhere may lose an entry that
/// it has just added, and nothing worse.
[[nodiscard]] Result<GarbageReport> collect_garbage(const Project& project,
                                                    const GarbageOptions& options);

} // namespace galley

// The checkouts that use a cache, so that one of them can tell what the others still need.
//
// Each has a file in the cache's `checkouts/` that holds the path of its state folder. They are not
// rows of the index, since they must outlast its loss, and a cook should not wait to add one.

#pragma once

#include <string>
#include <vector>

namespace galley {

/// Both paths are absolute and normal. A failure is not reported: it costs that checkout some
/// entries at worst.
void note_checkout(const std::string& cache_folder, const std::string& state_folder);

/// The state folders that have been noted and still exist. It forgets the others.
[[nodiscard]] std::vector<std::string> living_checkouts(const std::string& cache_folder);

} // namespace galley

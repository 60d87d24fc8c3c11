#pragma once

#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// What each entry takes of the pack in `folder`, whose catalog this is. Small payloads are
/// compressed together, so they divide their blocks by their sizes, and all divide the bundle's
/// tables: the entries of a bundle add up to its size exactly. Of entries that have one payload,
/// the first takes all.
[[nodiscard]] Result<std::vector<std::uint64_t>> packed_sizes(const std::string& folder,
                                                              const CatalogView& catalog);

} // namespace galley

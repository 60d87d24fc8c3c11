#pragma once

#include "cook/queries/cooked_content.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// Reads all of the pack in `folder`, which `content` was opened on: every byte of its bundles, and
/// every payload against its hash. Each edge must lead to an asset of it, or of `base` if that is
/// not null. It returns what is wrong. An installed game has no folder of remote bundles: those
/// are then left out, with a warning.
[[nodiscard]] std::vector<Diagnostic> check_pack(const CookedContent& content,
                                                 const std::string& folder, const CatalogView* base,
                                                 JobSystem& jobs);

} // namespace galley

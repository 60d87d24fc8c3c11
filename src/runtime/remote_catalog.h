// The cache keeps the last good catalog that the remote had, named after the shipped catalog that
// it replaces. So once the game itself is updated, what was fetched for the old one is not used.

#pragma once

#include "runtime/open_catalog.h"

#include <galley/runtime/remote.h>

namespace galley {

/// What that file is called.
[[nodiscard]] std::string cached_catalog_name(const CatalogReader& shipped);

/// That catalog, if it is there and undamaged.
[[nodiscard]] std::optional<OpenCatalog> cached_catalog(const CatalogReader& shipped,
                                                        const Directory& cache);

/// The remote's catalog, checked whole and found to fit the install. If its header says that it is
/// `shipped` or `known`, the rest is not fetched.
[[nodiscard]] Result<OpenCatalog> download_catalog(const OpenCatalog& shipped,
                                                   const OpenCatalog& known,
                                                   const Transport& transport,
                                                   FunctionRef<bool()> proceed);

/// Makes `catalog` the last good one.
[[nodiscard]] Result<void> keep_catalog(const OpenCatalog& catalog, const CatalogReader& shipped,
                                        WritableDirectory& cache);

} // namespace galley

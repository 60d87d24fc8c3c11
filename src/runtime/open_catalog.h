#pragma once

#include <galley/formats/catalog.h>
#include <galley/runtime/vfs.h>

namespace galley {

/// A catalog, and the memory that it lies in.
struct OpenCatalog {
    SharedBytes file;
    CatalogReader reader;

    /// `file` may be untrusted.
    [[nodiscard]] static Result<OpenCatalog> open(SharedBytes file);
};

/// The catalog in the folder `root`. If there is none, the error's code is `not_found`.
[[nodiscard]] Result<OpenCatalog> open_catalog(const Vfs& vfs, std::string_view root);

} // namespace galley

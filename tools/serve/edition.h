#pragma once

#include <galley/formats/catalog.h>
#include <galley_internal/core/host_file.h>

namespace galley::serve {

/// What one cook has done to the catalog.
struct Amendment {
    SharedBytes catalog; ///< a file of the entries that are new or different; may be empty
    std::vector<std::string> removed;
};

/// The catalog as an older one and what has changed since, so that a save costs nothing in step
/// with the project's size. A copy shares the bytes.
struct Edition {
    SharedBytes base; ///< a catalog file; may be empty
    std::vector<std::shared_ptr<const Amendment>> amendments = {};

    /// One catalog file of it all: the bytes that a cook would write.
    [[nodiscard]] Result<SharedBytes> whole() const;
};

} // namespace galley::serve

#pragma once

#include "cook/project/project.h"

#include <galley/formats/catalog.h>

namespace galley {

/// The error for a flavor that has no cooked tree.
[[nodiscard]] Error never_cooked(const Flavor& flavor);

/// One flavor's cooked tree, for commands that read it.
class CookedContent {
public:
    /// `not_found` if the flavor has never been cooked. `project` must outlive it.
    [[nodiscard]] static Result<CookedContent> open(const Project& project, const Flavor& flavor);

    CookedContent(CookedContent&&) = default;

    [[nodiscard]] const CatalogView& catalog() const { return catalog_; }

    /// The entry that `name` means: an address, or a source's URI with or without a fragment. The
    /// error suggests a near one.
    [[nodiscard]] Result<std::size_t> find(std::string_view name) const;

    /// The entry's file, relative to the project.
    [[nodiscard]] std::string file_of(const CatalogEntry& entry) const;

    /// Checked against the catalog's hash.
    [[nodiscard]] Result<Buffer> payload_of(const CatalogEntry& entry) const;

private:
    CookedContent(const Project& project, std::string folder, Buffer bytes, CatalogView catalog)
        : project_(&project), folder_(std::move(folder)), bytes_(std::move(bytes)),
          catalog_(catalog) {}

    const Project* project_;
    std::string folder_;
    Buffer bytes_; ///< what the catalog views
    CatalogView catalog_;
};

} // namespace galley

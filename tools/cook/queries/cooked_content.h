#pragma once

#include "cook/project/project.h"

#include <galley/runtime/content_source.h>
#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// The error for a flavor that has no cooked tree.
[[nodiscard]] Error never_cooked(const Flavor& flavor);

/// A cooked tree or a pack, for commands that read it.
class CookedContent {
public:
    /// `not_found` if the flavor has never been cooked. `project` must outlive it.
    [[nodiscard]] static Result<CookedContent> open(const Project& project, const Flavor& flavor);

    /// What `folder` holds, read as a game would. `project` may be null, and must outlive it.
    [[nodiscard]] static Result<CookedContent> open_folder(const std::string& folder,
                                                           const Project* project);

    CookedContent(CookedContent&&) = default;

    [[nodiscard]] const CatalogView& catalog() const { return catalog_; }

    /// The entry that `name` means: an address, or a source's URI with or without a fragment. The
    /// error suggests a near one.
    [[nodiscard]] Result<std::size_t> find(std::string_view name) const;

    /// The entry's file or bundle, relative to the project if there is one.
    [[nodiscard]] std::string file_of(const CatalogEntry& entry) const;

    /// Checked against the catalog's hash.
    [[nodiscard]] Result<Buffer> payload_of(const CatalogEntry& entry) const;

    /// The same check, with little of the payload in memory at a time. Needs `open_folder`.
    [[nodiscard]] Result<void> check_payload(const CatalogEntry& entry) const;

private:
    CookedContent(const Project* project, std::string folder, SharedBytes bytes,
                  CatalogView catalog)
        : project_(project), folder_(std::move(folder)), bytes_(std::move(bytes)),
          catalog_(catalog) {}

    [[nodiscard]] static Result<CookedContent> open_catalog(const Project* project,
                                                            std::string folder);
    [[nodiscard]] Result<void> read_pieces(const CatalogEntry& entry,
                                           FunctionRef<void(Bytes)> take) const;

    const Project* project_;
    std::string folder_;
    SharedBytes bytes_; ///< what the catalog views
    CatalogView catalog_;
    std::shared_ptr<const ContentSource> source_; ///< null for the project's own tree
};

} // namespace galley

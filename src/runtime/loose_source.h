#pragma once

#include "runtime/open_catalog.h"

#include <galley/runtime/content_source.h>

namespace galley {

/// A cooked tree with a file for each asset. The catalog is the authority: a cook may be replacing
/// files meanwhile, and what it writes belongs with its own catalog.
class LooseSource final : public ContentSource {
public:
    LooseSource(std::shared_ptr<const Directory> tree, OpenCatalog catalog, bool verify_payloads)
        : tree_(std::move(tree)), catalog_(std::move(catalog)), verify_(verify_payloads) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return catalog_.reader; }

    /// Needs nothing of `entry` to be in the catalog, so it reads what a later cook wrote, too.
    [[nodiscard]] Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                       Allocator& allocator) const override;

private:
    std::shared_ptr<const Directory> tree_;
    OpenCatalog catalog_;
    bool verify_;
};

} // namespace galley

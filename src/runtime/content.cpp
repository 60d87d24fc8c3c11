#include <galley/runtime/content.h>

#include "runtime/loose_source.h"
#include "runtime/packed_source.h"

namespace galley {

Result<std::shared_ptr<const ContentSource>> open_content(const Vfs& vfs, std::string_view root,
                                                          const ContentOptions& options) {
    GALLEY_LET(OpenCatalog catalog, open_catalog(vfs, root));
    if (catalog.reader.bundle_table().empty()) {
        return std::make_shared<LooseSource>(vfs.below(root), std::move(catalog),
                                             options.verify_payloads);
    }
    GALLEY_LET(const BundleTable table, BundleTable::open(catalog.reader.bundle_table()));
    return std::make_shared<PackedSource>(vfs.below(root), std::move(catalog), table, options);
}

} // namespace galley

#include <galley/runtime/content.h>

#include "runtime/packed_source.h"

#include <galley/core/text.h>

namespace galley {

Result<OpenCatalog> open_catalog(const Vfs& vfs, std::string_view root) {
    const std::string path = concat(root, '/', catalog_file_name);
    const Result<std::unique_ptr<File>> file = vfs.open(path);
    if (!file && file.error().code == ErrorCode::not_found) {
        return Error{ErrorCode::not_found,
                     concat(root, " was never cooked (", file.error().message,
                            "): run `galley cook`, and mount cooked/<target>")};
    }
    if (!file) return file.error();
    GALLEY_LET(SharedBytes bytes, (*file)->map_or_read());
    Result<OpenCatalog> catalog = OpenCatalog::open(std::move(bytes));
    if (!catalog) return Error{catalog.error().code, concat(path, ": ", catalog.error().message)};
    return catalog;
}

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

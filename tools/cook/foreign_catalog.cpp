#include "cook/foreign_catalog.h"

#include "os/path.h"

#include <galley_internal/core/file.h>
#include <galley_internal/formats/catalog_view.h>

namespace galley {

void for_each_foreign_entry(const CookState& cook, FunctionRef<void(const CatalogEntry&)> visit) {
    const std::optional<Seal>& seal = cook.ledger.seal();
    const std::optional<FileStamp> stamp = CookedTree(cook.cooked_folder).stamp(catalog_file_name);
    if (!stamp || (seal && seal->catalog == *stamp)) return;
    const Result<Buffer> bytes = read_file(join_path(cook.cooked_folder, catalog_file_name));
    const Result<CatalogView> catalog = bytes ? CatalogView::open(*bytes) : bytes.error();
    for (std::size_t i = 0; catalog && i < catalog->size(); ++i) visit(catalog->entry(i));
}

} // namespace galley

#include "runtime/open_catalog.h"

#include <galley/core/text.h>
#include <galley_internal/core/host_folder.h>

namespace galley {
namespace {

/// Windows replaces no mapped file in one step, as a patch or a cook must do with the catalog.
Result<SharedBytes> replaceable_content(const File& file) {
    if constexpr (!host::is_windows) return file.map_or_read();
    GALLEY_LET(Buffer bytes, file.read_all());
    return share(std::move(bytes));
}

} // namespace

Result<OpenCatalog> OpenCatalog::open(SharedBytes file) {
    GALLEY_LET(const CatalogReader reader, CatalogReader::open(file.bytes));
    return OpenCatalog{std::move(file), reader};
}

Result<OpenCatalog> open_catalog(const Vfs& vfs, std::string_view root) {
    const std::string path = concat(root, '/', catalog_file_name);
    const Result<std::unique_ptr<File>> file = vfs.open(path);
    if (!file && file.error().code == ErrorCode::not_found) {
        return Error{ErrorCode::not_found,
                     concat(root.empty() ? "the folder" : root, " was never cooked (",
                            file.error().message,
                            "): run `galley cook`, and mount cooked/<target>")};
    }
    if (!file) return file.error();
    GALLEY_LET(SharedBytes bytes, replaceable_content(**file));
    Result<OpenCatalog> catalog = OpenCatalog::open(std::move(bytes));
    if (!catalog) return Error{catalog.error().code, concat(path, ": ", catalog.error().message)};
    return catalog;
}

} // namespace galley

#include "runtime/loose_tree.h"

#include <galley/core/text.h>
#include <galley/formats/cooked_file.h>

namespace galley {

Result<LooseTree> LooseTree::open(const Vfs& vfs, std::string_view root) {
    const std::string path = concat(root, '/', catalog_file_name);
    Result<Buffer> file = vfs.read(path);
    if (!file && file.error().code == ErrorCode::not_found) {
        return Error{ErrorCode::not_found,
                     concat(root, " was never cooked (", file.error().message,
                            "): run `galley cook`, and mount cooked/<target>")};
    }
    if (!file) return file.error();

    const Result<CatalogView> catalog = CatalogView::open(*file);
    if (!catalog) return Error{catalog.error().code, concat(path, ": ", catalog.error().message)};
    return LooseTree(vfs, root, *std::move(file), *catalog);
}

Result<LoadedBytes> LooseTree::read(const CatalogEntry& entry, bool verify_payload) const {
    GALLEY_LET(Buffer bytes, vfs_->read(concat(root_, '/', cooked_path(entry.stored_as))));
    GALLEY_LET(const CookedFile file, CookedFile::open(bytes));
    if (file.header.type != entry.type || file.header.hash != entry.hash) {
        return Error{ErrorCode::invalid, "its file is not the one in the catalog: a cook is under "
                                         "way, or has run since the registry was opened"};
    }
    if (file.payload.size() != entry.size) {
        return Error{ErrorCode::invalid, concat("its file is damaged: the payload has ",
                                                file.payload.size(), " bytes, not ", entry.size)};
    }
    if (verify_payload && sha256(file.payload) != entry.hash) {
        return Error{ErrorCode::invalid, "its file is damaged: the payload's hash does not match"};
    }
    return LoadedBytes{std::move(bytes), file.payload};
}

} // namespace galley

#include "pack/patch/opened_build.h"

#include <galley/core/text.h>
#include <galley/runtime/content.h>

namespace galley {
namespace {

template <class T>
Result<T> naming(std::string_view folder, Result<T> result) {
    if (result) return result;
    return Error{result.error().code, concat(folder, ": ", result.error().message)};
}

} // namespace

Result<OpenedBuild> OpenedBuild::open(std::shared_ptr<const Directory> directory,
                                      std::string name) {
    Vfs vfs;
    vfs.mount("/", std::move(directory));
    Result<Buffer> file = vfs.read(concat('/', catalog_file_name));
    if (!file && file.error().code == ErrorCode::not_found) {
        return Error{ErrorCode::not_found,
                     concat(name, " is not a packed folder: it has no ", catalog_file_name)};
    }
    if (!file) return std::move(file).error();
    GALLEY_LET(PackedBuild build, naming(name, PackedBuild::open(*std::move(file))));
    GALLEY_LET(auto source, naming(name, open_content(vfs, "/")));
    if (source->catalog().hash() != build.hash())
        return Error{ErrorCode::io, concat(name, " has changed while it was being read")};
    return OpenedBuild{std::move(name), std::move(build), std::move(source)};
}

Result<Payload> OpenedBuild::read(std::size_t index, ByteRange range) const {
    Result<Payload> payload = source->read(build.catalog().entry(index), range, heap_allocator());
    if (!payload && payload.error().code == ErrorCode::not_found)
        payload = Error{ErrorCode::invalid, payload.error().message};
    return naming(name, std::move(payload));
}

} // namespace galley

#include "runtime/loose_source.h"

#include <galley/core/text.h>
#include <galley_internal/core/uri.h>
#include <galley_internal/formats/cooked_file.h>

namespace galley {
namespace {

Result<void> check_header(Bytes start, const CatalogEntry& entry) {
    GALLEY_LET(const CookedFile file, CookedFile::open(start));
    if (file.header.type == entry.type && file.header.hash == entry.hash) return {};
    return Error{ErrorCode::invalid, "its file is not the one in the catalog: a cook is under "
                                     "way, or has run since the registry was opened"};
}

Error cut_short(const CatalogEntry& entry) {
    return {ErrorCode::invalid,
            concat("its file is damaged: the payload has less than ", counted(entry.size, "byte"))};
}

/// The header comes with it, in one read.
Result<Payload> read_start(const File& file, const CatalogEntry& entry, std::uint64_t size,
                           Allocator& allocator) {
    if (!fits(payload_offset, size, UINT64_MAX)) return cut_short(entry);
    GALLEY_LET(Payload payload, Payload::allocate(allocator, payload_offset + size));
    GALLEY_LET(const std::size_t count, file.read(0, payload.block()));
    GALLEY_TRY(check_header(payload.bytes().first(count), entry));
    if (count != payload.bytes().size()) return cut_short(entry);
    payload.narrow(payload_offset, count - payload_offset);
    return payload;
}

Result<Payload> read_inside(const File& file, const CatalogEntry& entry, ByteRange range,
                            Allocator& allocator) {
    std::array<std::uint8_t, payload_offset> header = {};
    GALLEY_LET(const std::size_t header_size, file.read(0, header));
    GALLEY_TRY(check_header(Bytes(header).first(header_size), entry));
    GALLEY_LET(Payload payload, Payload::allocate(allocator, range.size));
    GALLEY_LET(const std::size_t count, file.read(payload_offset + range.offset, payload.block()));
    if (count != range.size) return cut_short(entry);
    return payload;
}

} // namespace

Result<Payload> LooseSource::read(const CatalogEntry& entry, ByteRange range,
                                  Allocator& allocator) const {
    if (!entry.stored_as.starts_with(AssetUri::scheme))
        return Error{ErrorCode::invalid, "the catalog names no file for it"};
    GALLEY_LET(const std::unique_ptr<File> file, tree_->open(cooked_path(entry.stored_as)));
    if (range.offset != 0) return read_inside(*file, entry, range, allocator);
    GALLEY_LET(Payload payload, read_start(*file, entry, range.size, allocator));
    if (verify_ && range.size == entry.size && sha256(payload.bytes()) != entry.hash)
        return Error{ErrorCode::invalid, "its file is damaged: the payload's hash does not match"};
    return payload;
}

} // namespace galley

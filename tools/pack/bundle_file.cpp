#include "pack/bundle_file.h"

#include <galley_internal/core/host_file.h>

#include <algorithm>

namespace galley {
namespace {

Result<void> read_block(const HostFile& file, const BundleBlock& block, Buffer& stored) {
    stored.resize(block.extent());
    GALLEY_TRY(read_exactly(file, block.offset, stored));
    GALLEY_TRY(block.check(stored));
    stored.resize(block.stored_size);
    return {};
}

} // namespace

Result<BundleFile> BundleFile::open(std::string path) {
    GALLEY_LET(const HostFile file, HostFile::open(path));
    GALLEY_LET(const std::uint64_t size, file.size());
    const auto read = [&](std::uint64_t offset, std::span<std::uint8_t> into) {
        return read_exactly(file, offset, into);
    };
    GALLEY_LET(BundleIndex index, BundleIndex::read(size, read));
    return BundleFile(std::move(path), size, std::move(index));
}

Result<Buffer> BundleFile::read(const BundleBlock& block) const {
    GALLEY_LET(const HostFile file, HostFile::open(path_));
    Buffer stored;
    GALLEY_TRY(read_block(file, block, stored));
    return stored;
}

Result<void> BundleFile::check_blocks() const {
    GALLEY_LET(const HostFile file, HostFile::open(path_));
    Buffer stored;
    for (const BundleBlock& block : index_.blocks()) GALLEY_TRY(read_block(file, block, stored));
    return {};
}

Result<Digest> BundleFile::hash() const {
    GALLEY_LET(const HostFile file, HostFile::open(path_));
    return hash_range(file, 0, size_);
}

Result<void> read_exactly(const HostFile& file, std::uint64_t offset,
                          std::span<std::uint8_t> into) {
    GALLEY_LET(const std::size_t size, file.read(offset, into));
    if (size != into.size()) return Error{ErrorCode::io, "the file is cut short"};
    return {};
}

Result<Digest> hash_range(const HostFile& file, std::uint64_t offset, std::uint64_t size) {
    Sha256 hasher;
    Buffer piece;
    for (std::uint64_t done = 0; done < size; done += piece.size()) {
        piece.resize(std::min<std::uint64_t>(size - done, bundle_block_size));
        GALLEY_TRY(read_exactly(file, offset + done, piece));
        hasher.update(piece);
    }
    return hasher.finish();
}

} // namespace galley

#include "cook/store/packed_blob.h"

#include "os/system.h"

#include <zstd.h>

namespace galley {
namespace {

constexpr int compression_level = 3;

/// Zstandard needs four bytes for a run of 128 KiB.
constexpr std::uint64_t most_growth = 32768;

} // namespace

Buffer pack_blob(Buffer payload) {
    // zstd gives up when it has filled this, and unpacking would cost more than it saved.
    Buffer packed(payload.size() - payload.size() / 16);
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), payload.data(),
                                           payload.size(), compression_level);
    if (ZSTD_isError(size) != 0) return payload;
    packed.resize(size);
    return packed;
}

std::optional<std::uint64_t> claimed_size(Bytes frame) {
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR) return std::nullopt;
    return size;
}

std::optional<Bytes> unpack_blob(Bytes stored, const Digest& hash, std::uint64_t size,
                                 Buffer& room) {
    Bytes payload = stored;
    if (stored.size() != size) {
        // Before its word costs memory.
        if (claimed_size(stored) != size || size / most_growth > stored.size() ||
            size > machine_memory() / 2) {
            return std::nullopt;
        }
        if (room.size() < size) room = Buffer(size);
        if (ZSTD_decompress(room.data(), size, stored.data(), stored.size()) != size)
            return std::nullopt;
        payload = Bytes(room).first(size);
    }
    return sha256(payload) == hash ? std::optional(payload) : std::nullopt;
}

} // namespace galley

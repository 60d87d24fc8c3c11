// The records of a bundle, which bundle.h describes.

#pragma once

#include <galley_internal/formats/bundle.h>

#include <cstddef>

namespace galley::bundle_records {

inline constexpr std::uint32_t version = 1;
inline constexpr std::array<char, 4> magic = {'G', 'B', 'D', 'L'};

/// Tables are read before they are checked, and a damaged count must not cost gigabytes. This is
/// enough for 128 GiB of small payloads, or 4 TiB of large ones.
inline constexpr std::uint64_t most_for_tables = std::uint64_t{256} << 20;

struct Run {
    Digest content;
    std::uint64_t size;
    std::uint32_t key;
    std::uint32_t zero;
};

struct Block {
    std::uint64_t checksum;
    std::uint32_t stored_size;
    std::uint32_t codec;
};

struct Footer {
    Digest name;
    Digest settings;
    std::uint32_t runs;
    std::uint32_t blocks;
    std::uint64_t checksum;
    std::uint32_t version;
    std::array<char, 4> magic;
};

static_assert(sizeof(Run) == 48 && sizeof(Block) == 16 && sizeof(Footer) == 88);

/// `tables` ends with the footer.
[[nodiscard]] inline std::uint64_t tables_checksum(Bytes tables) {
    return checksum(tables.first(tables.size() - sizeof(Footer) + offsetof(Footer, checksum)));
}

/// What the next block holds of a run that has `left` bytes to go.
[[nodiscard]] inline std::uint32_t next_block_size(std::uint64_t left) {
    return static_cast<std::uint32_t>(left < bundle_block_size ? left : bundle_block_size);
}

/// Whether a block of `size` bytes may be stored in `stored_size`.
[[nodiscard]] inline bool may_store(Codec codec, std::uint64_t stored_size, std::uint32_t size) {
    return stored_size != 0 && (codec == Codec::none ? stored_size == size : stored_size < size);
}

} // namespace galley::bundle_records

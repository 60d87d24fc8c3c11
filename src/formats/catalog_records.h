// The records of a catalog, which catalog.h describes.

#pragma once

#include <galley/core/text.h>
#include <galley/formats/catalog.h>

namespace galley::catalog_records {

struct Head {
    std::uint64_t table_checksum;
    std::uint64_t types_checksum;

    friend bool operator==(const Head&, const Head&) = default;
};

struct Type {
    Digest signature;
    std::uint16_t version;
    TypeCode code;
    std::array<std::uint8_t, 3> zero;
};

/// What a record of ENTR starts with.
struct Entry {
    std::uint64_t checksum;
    Digest hash;
    std::uint64_t size;
    std::uint64_t position;
    std::uint32_t bundle;
    std::uint32_t type;
};

struct Slot {
    std::uint32_t tag;
    std::uint32_t entry; ///< its index plus one; zero in a free slot
};

struct Bucket {
    std::uint64_t checksum;
    std::array<Slot, 7> slots;
};

static_assert(sizeof(Type) == 40 && sizeof(Entry) == 64 && sizeof(Bucket) == 64);

[[nodiscard]] inline std::uint32_t tag_of(std::uint64_t key) {
    return static_cast<std::uint32_t>(key >> 32);
}

/// Where the search for `key` starts among `count` buckets.
[[nodiscard]] inline std::size_t home_of(std::uint64_t key, std::size_t count) {
    return static_cast<std::size_t>((key & UINT32_MAX) * count >> 32);
}

[[nodiscard]] inline std::uint64_t address_key(std::string_view address) {
    return checksum(bytes_of(address));
}

[[nodiscard]] inline std::uint64_t source_key(std::string_view uri) {
    return checksum(bytes_of(ascii_lower(uri)));
}

[[nodiscard]] inline std::uint64_t bucket_checksum(const Bucket& bucket, std::size_t number) {
    return checksum(bytes_of(std::span(bucket.slots))) ^ number;
}

/// `record` holds an `Entry` at least.
[[nodiscard]] inline std::uint64_t entry_checksum(Bytes record) {
    return checksum(record.subspan(sizeof(Entry::checksum)));
}

/// What the chunk `head` of `payload` must hold. It is the first, so the table lies before it.
[[nodiscard]] inline Head head_for(Bytes payload, Bytes head, Bytes types) {
    return {checksum(payload.first(static_cast<std::size_t>(head.data() - payload.data()))),
            checksum(types)};
}

} // namespace galley::catalog_records

// The entries of a shared cache. A *blob* is a payload as store/packed_blob.h says, and is named by
// the SHA-256 of what is stored, so a server can check it. A *record* lies under a key of
// store/derivations.h:
//
//   "GSR1"  key[32]  varint nanoseconds  derivation
//   for each output:  varint size of its blob, and unless that is 0, name[32]
//   u64 XXH3 of all that
//
// The derivation has each payload's own hash and size, by which a reader checks it. An output has
// no blob if it is empty, an alias, or its source.

#pragma once

#include "cook/store/records.h"

namespace galley {

struct StoredBlob {
    Digest name;
    std::uint64_t size = 0; ///< 0 for none
};

struct SharedRecord {
    /// No record is longer.
    static constexpr std::uint64_t max_size = std::uint64_t{64} << 20;

    std::int64_t duration = 0; ///< of the cook that made it
    Derivation derivation;
    std::vector<StoredBlob> blobs = {}; ///< one for each output
};

[[nodiscard]] Buffer encode_shared_record(const Digest& key, const SharedRecord& record);

/// Nothing unless `bytes` are a whole record of a success under `key`. They may be untrusted.
[[nodiscard]] std::optional<SharedRecord> decode_shared_record(const Digest& key, Bytes bytes);

} // namespace galley

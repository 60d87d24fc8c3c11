// The catalog lists what a cooked tree holds. It is itself a cooked file, of type `CAT`, and is
// searched in place. A game maps it and touches only what it asks for, so one hash over the whole
// would not do: each piece that a look-up reads has a checksum of its own.
//
//   HEAD  XXH3 of the table of chunks, and of TYPE
//   TYPE  the distinct asset types
//   NAME  a hash table from address to index, in buckets: XXH3 xor the bucket's number, and seven
//         of { u32 upper half of the key's XXH3, u32 index + 1 }. A full bucket spills into the
//         next
//   SRCE  the same from the URI of a source, with A to Z in lower case, to its default fragment
//   ORDR  u32 where each record starts in ENTR, and where the last one ends
//   ENTR  one record an asset, in the byte order of the addresses: XXH3 of the rest of the record,
//         hash, u64 size, u64 position, u32 bundle, u32 type; address, stored_as (empty if the
//         same), labels and source, each after its length in LEB128; then its edges, each
//         { type[3], u8 kind, address }
//   BNDL  only in a pack: its bundles, as bundle_table.h says
//
// An edge holds an address and not an index, since it stays when its target fails to cook.

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

#include <optional>
#include <vector>

namespace galley {

/// The catalog's name in a cooked tree.
inline constexpr std::string_view catalog_file_name = "galley.catalog";

/// Something that an asset needs. The target may be missing from the catalog.
struct CatalogEdge {
    std::string_view address;
    TypeCode type; ///< may be `any_type`
    EdgeKind kind = EdgeKind::hard;

    friend bool operator==(const CatalogEdge&, const CatalogEdge&) = default;
};

/// Where a packed asset lies, as bundle.h says. Zero for a loose one.
struct BundlePlace {
    std::uint32_t bundle = 0;
    std::uint64_t position = 0;

    friend auto operator<=>(const BundlePlace&, const BundlePlace&) = default;
};

/// One asset. Its text points into the catalog.
struct CatalogEntry {
    std::string_view address;
    std::string_view stored_as; ///< the address that names its file: its own, but for an alias
    AssetType type;
    Digest hash;             ///< of the payload
    std::uint64_t size = 0;  ///< of the payload
    std::string_view labels; ///< separated by newlines
    std::string_view source; ///< the URI of the file that it was cooked from
    BundlePlace place = {};

    friend bool operator==(const CatalogEntry&, const CatalogEntry&) = default;
};

/// An entry with its edges, found to be undamaged. It points into the catalog.
struct CatalogRecord {
    std::size_t index = 0;
    CatalogEntry entry;
    Bytes encoded_edges;

    /// What the asset refers to. Allocates nothing if there are none.
    [[nodiscard]] std::vector<CatalogEdge> edges() const;
};

/// A catalog that is checked piece by piece, as it is read: damage is an error of the call that
/// meets it. Valid while the bytes that it was opened on live. For any number of threads.
class CatalogReader {
public:
    /// Takes the whole file, which may be untrusted, in a time that does not depend on the number
    /// of entries. Allocates nothing.
    [[nodiscard]] static Result<CatalogReader> open(Bytes file);

    /// The number of entries.
    [[nodiscard]] std::size_t size() const { return count_; }

    /// The hash in its header, which names this state of the content.
    [[nodiscard]] const Digest& hash() const { return hash_; }

    /// Empty for a loose tree. Not checked here.
    [[nodiscard]] Bytes bundle_table() const { return bundles_; }

    /// `index` must be below `size()`.
    [[nodiscard]] Result<CatalogRecord> record(std::size_t index) const;

    /// The entry with exactly this address, if there is one.
    [[nodiscard]] Result<std::optional<CatalogRecord>> find(std::string_view address) const;

    /// The default fragment of the source at `uri`; failing that, of one whose URI differs only in
    /// the case of A to Z.
    [[nodiscard]] Result<std::optional<CatalogRecord>> find_source(std::string_view uri) const;

private:
    friend class CatalogView;
    friend class CatalogAmender;

    CatalogReader() = default;
    [[nodiscard]] static Result<CatalogReader> open_payload(Bytes payload);
    [[nodiscard]] Bytes bytes_at(std::size_t index) const;
    [[nodiscard]] std::optional<CatalogRecord> decode(std::size_t index) const;

    std::size_t count_ = 0;
    Digest hash_;
    Bytes types_, by_address_, by_source_, order_, entries_, bundles_;
};

} // namespace galley

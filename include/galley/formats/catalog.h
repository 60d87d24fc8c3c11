// The catalog lists what a cooked tree holds. It is itself a cooked file, of type `CAT`, and is
// searched in place: opening one checks it and allocates nothing.
//
//   TYPE  the distinct asset types
//   ENTR  one record an asset, in the byte order of the addresses
//   EDGE  what the assets refer to; each entry owns a run
//   TEXT  the characters of all addresses and labels
//   SRCE  for each entry, the URI of its source, and STXT, their characters. Optional: only tools
//         read them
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

/// The type in the catalog's own header.
[[nodiscard]] AssetType catalog_type();

/// Something that an asset needs. The target may be missing from the catalog.
struct CatalogEdge {
    std::string_view address;
    TypeCode type; ///< may be `any_type`
    EdgeKind kind = EdgeKind::hard;

    friend bool operator==(const CatalogEdge&, const CatalogEdge&) = default;
};

/// One asset. Its text points into the catalog.
struct CatalogEntry {
    std::string_view address;
    std::string_view stored_as; ///< the address that names its file: its own, but for an alias
    AssetType type;
    Digest hash;             ///< of the payload
    std::uint64_t size = 0;  ///< of the payload
    std::string_view labels; ///< separated by newlines
    std::string_view source; ///< empty where the catalog was written without sources

    friend bool operator==(const CatalogEntry&, const CatalogEntry&) = default;
};

/// A catalog, viewed in place. Valid while the bytes that it was opened on live.
class CatalogView {
public:
    /// Takes the whole file, which may be untrusted: its hash, and every offset, address and index
    /// are checked.
    [[nodiscard]] static Result<CatalogView> open(Bytes file);

    /// The number of entries.
    [[nodiscard]] std::size_t size() const { return count_; }

    /// The index of the entry with exactly this address.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view address) const;

    /// `index` must be below `size()`.
    [[nodiscard]] CatalogEntry entry(std::size_t index) const;

    /// What the entry at `index` refers to.
    [[nodiscard]] std::vector<CatalogEdge> edges(std::size_t index) const;

private:
    CatalogView() = default;
    [[nodiscard]] Result<void> check() const;

    std::size_t count_ = 0;
    Bytes types_, entries_, edges_, text_, sources_, source_text_;
};

/// Makes a catalog's payload from entries that come in the byte order of their addresses.
class CatalogWriter {
public:
    /// `expected_entries` only saves allocations.
    explicit CatalogWriter(std::size_t expected_entries = 0);

    /// Copies what it needs of both.
    void add(const CatalogEntry& entry, std::span<const CatalogEdge> edges);

    /// Fails only if the addresses take more than 4 GiB.
    [[nodiscard]] Result<Buffer> finish() const;

private:
    std::vector<AssetType> types_;
    Buffer entries_, edges_, text_, sources_, source_text_;
};

/// Changes entries of a catalog's payload where they lie, which is far quicker than writing it
/// anew.
class CatalogAmender {
public:
    /// `payload` must outlive the amender. It is not checked as `CatalogView` would, but nothing
    /// outside it is touched.
    [[nodiscard]] static Result<CatalogAmender> open(std::span<std::uint8_t> payload);

    /// Does nothing if no entry has `address`.
    void set(std::string_view address, const Digest& hash, std::uint64_t size);

private:
    CatalogAmender(std::span<std::uint8_t> entries, Bytes text) : entries_(entries), text_(text) {}

    std::span<std::uint8_t> entries_;
    Bytes text_;
};

} // namespace galley

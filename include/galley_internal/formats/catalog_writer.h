#pragma once

#include <galley/formats/catalog.h>

namespace galley {

/// Makes a catalog's payload from entries that come in the byte order of their addresses.
class CatalogWriter {
public:
    /// `expected_entries` only saves allocations.
    explicit CatalogWriter(std::size_t expected_entries = 0);

    /// Copies what it needs of both.
    void add(const CatalogEntry& entry, std::span<const CatalogEdge> edges);

    /// The payload. Fails only if the entries take more than 4 GiB.
    [[nodiscard]] Result<Buffer> finish(Bytes bundle_table = {}) const;

    /// The same after its header, as `open` takes it.
    [[nodiscard]] Result<Buffer> finish_file(Bytes bundle_table = {}) const;

private:
    std::vector<AssetType> types_;
    Buffer entries_;
    std::vector<std::uint32_t> order_ = {0};
    std::vector<std::pair<std::uint64_t, std::uint32_t>> address_keys_, source_keys_;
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
    CatalogAmender(std::span<std::uint8_t> payload, const CatalogReader& reader)
        : payload_(payload), reader_(reader) {}

    std::span<std::uint8_t> payload_;
    CatalogReader reader_;
};

} // namespace galley

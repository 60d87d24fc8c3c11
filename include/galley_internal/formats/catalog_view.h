#pragma once

#include <galley/formats/catalog.h>

namespace galley {

/// The type in the catalog's own header.
[[nodiscard]] AssetType catalog_type();

/// A catalog that has been checked whole, for those who go through all of it. Valid while the bytes
/// that it was opened on live.
class CatalogView {
public:
    /// Takes the whole file, which may be untrusted: its hash, and every offset, address and index
    /// are checked.
    [[nodiscard]] static Result<CatalogView> open(Bytes file);

    /// The number of entries.
    [[nodiscard]] std::size_t size() const { return reader_.size(); }

    /// The same catalog.
    [[nodiscard]] const CatalogReader& reader() const { return reader_; }

    /// The index of the entry with exactly this address.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view address) const;

    /// `index` must be below `size()`.
    [[nodiscard]] CatalogEntry entry(std::size_t index) const;

    /// What the entry at `index` refers to.
    [[nodiscard]] std::vector<CatalogEdge> edges(std::size_t index) const;

private:
    explicit CatalogView(const CatalogReader& reader) : reader_(reader) {}

    CatalogReader reader_;
};

} // namespace galley

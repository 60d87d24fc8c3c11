#pragma once

#include <galley/formats/catalog.h>
#include <galley/runtime/vfs.h>

namespace galley {

/// An asset's payload, and the memory that holds it. A move keeps the payload where it is.
struct LoadedBytes {
    Buffer storage;
    Bytes payload;
};

/// A cooked tree with a file for each asset. The catalog is read once, and is the authority: a
/// cook may be replacing files meanwhile, and what it writes belongs with its own catalog.
class LooseTree {
public:
    [[nodiscard]] static Result<LooseTree> open(const Vfs& vfs, std::string_view root);

    LooseTree(LooseTree&&) = default; // a copy's view would point into the original

    [[nodiscard]] const CatalogView& catalog() const { return catalog_; }

    /// The payload of `entry`, if its file says what the catalog does. Any thread may call.
    [[nodiscard]] Result<LoadedBytes> read(const CatalogEntry& entry, bool verify_payload) const;

private:
    LooseTree(const Vfs& vfs, std::string_view root, Buffer file, const CatalogView& catalog)
        : vfs_(&vfs), root_(root), catalog_file_(std::move(file)), catalog_(catalog) {}

    const Vfs* vfs_;
    std::string root_;
    Buffer catalog_file_;
    CatalogView catalog_;
};

} // namespace galley

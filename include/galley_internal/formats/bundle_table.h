// The chunk BNDL of a pack's catalog lists its bundles. As in the rest of a catalog, each record is
// checked when it is touched.
//
//   u64 count  u64 XXH3 of that
//   count x { u64 XXH3 of the rest of the record, xor that of its groups' names
//             name[32]  hash[32]  u64 size  u32 id  u32 flags: 1 if remote, the others ignored
//             u32 offset and u32 length of its groups' names }, sorted by id
//   the names: a bundle's own group, and each of its `other_groups` after a zero byte
//
// A packed folder holds:
//
//   galley.catalog
//   bundles/NAME.bundle    what is installed with the game
//   remote/NAME.bundle     what it downloads. This folder is uploaded, and not installed
//   remote/galley.catalog  the catalog again, if any bundle is remote

#pragma once

#include <galley/core/hash.h>
#include <galley/core/result.h>

namespace galley {

/// The folders of a pack that hold bundles.
inline constexpr std::string_view local_bundle_folder = "bundles";
inline constexpr std::string_view remote_bundle_folder = "remote";

/// One bundle of a pack.
struct BundleRecord {
    std::uint32_t id = 0;   ///< what `BundlePlace::bundle` holds; it stays when the content changes
    Digest name;            ///< from `bundle_name`
    std::string_view group; ///< empty for assets that are in none
    std::uint64_t size = 0; ///< of the file as it was packed; a patched one may be larger
    bool remote = false;
    Digest hash = {}; ///< SHA-256 of that file if it is remote, and otherwise zero

    /// The other remote groups that have a payload in it, each after a zero byte. Equal payloads
    /// are stored once, so a group is not whole without these bundles.
    std::string_view other_groups = {};

    /// Its own group, and then those.
    [[nodiscard]] std::vector<std::string_view> groups() const;

    /// The first half of `name` in hexadecimal, and `.bundle`.
    [[nodiscard]] std::string file_name() const;

    /// Where it lies in a packed folder.
    [[nodiscard]] std::string path() const;

    friend bool operator==(const BundleRecord&, const BundleRecord&) = default;
};

/// What `CatalogWriter::finish` takes; never empty. The ids, in any order, must be distinct.
[[nodiscard]] Buffer write_bundle_table(std::span<const BundleRecord> bundles);

/// The bundles of a pack. It and its records are valid while the catalog's bytes live.
class BundleTable {
public:
    /// Takes `CatalogReader::bundle_table()`, which may be untrusted, in constant time. That of a
    /// loose tree gives a table without bundles.
    [[nodiscard]] static Result<BundleTable> open(Bytes table);

    /// The number of bundles.
    [[nodiscard]] std::size_t size() const;

    /// `index` must be below `size()`.
    [[nodiscard]] Result<BundleRecord> record(std::size_t index) const;

    /// The bundle that an entry names. That there is none is damage.
    [[nodiscard]] Result<BundleRecord> find(std::uint32_t id) const;

    /// Every record, in the order of the ids.
    [[nodiscard]] Result<std::vector<BundleRecord>> records() const;

private:
    BundleTable(Bytes records, Bytes groups) : records_(records), groups_(groups) {}

    Bytes records_, groups_;
};

} // namespace galley

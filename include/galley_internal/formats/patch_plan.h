// What a patch must carry follows from the two catalogs alone. Its maker and whoever applies it
// both ask here, so the rules of `plan_patch` are a part of the format.

#pragma once

#include <galley/core/shared_bytes.h>
#include <galley_internal/formats/bundle.h>
#include <galley_internal/formats/bundle_table.h>
#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// The catalog of a pack, checked whole, with its bundles. Pointers to those outlast a move.
class PackedBuild {
public:
    /// `file` may be untrusted. The catalog of a loose tree is an error.
    [[nodiscard]] static Result<PackedBuild> open(Buffer file);

    /// What it was opened on.
    [[nodiscard]] Bytes file() const { return file_.bytes; }

    /// Its entries.
    [[nodiscard]] const CatalogView& catalog() const { return catalog_; }

    /// Names the build.
    [[nodiscard]] const Digest& hash() const { return catalog_.reader().hash(); }

    /// In the order of their ids.
    [[nodiscard]] std::span<const BundleRecord> bundles() const { return bundles_; }

    /// Where `entry`, of this catalog, lies.
    [[nodiscard]] const BundleRecord& bundle_of(const CatalogEntry& entry) const;

private:
    PackedBuild(SharedBytes file, const CatalogView& catalog, std::vector<BundleRecord> bundles)
        : file_(std::move(file)), catalog_(catalog), bundles_(std::move(bundles)) {}

    SharedBytes file_;
    CatalogView catalog_;
    std::vector<BundleRecord> bundles_;
};

/// Where a payload can be read in an install.
struct InstalledPlace {
    const BundleRecord* bundle = nullptr;
    std::uint64_t position = 0;
};

/// A payload of a bundle that is to be written.
struct PayloadToWrite {
    std::size_t entry = 0; ///< the first in the new catalog that lies here
    Digest hash;
    std::uint64_t size = 0;
    std::uint64_t position = 0;

    /// In a local bundle of the old build, or in one that the plan has before. If there is neither,
    /// the patch carries the payload.
    std::optional<InstalledPlace> held = {};
};

/// A run, with its payloads in the order of their positions. None overlaps another.
struct RunToWrite {
    BundleRun run;
    std::vector<PayloadToWrite> payloads;
};

/// A bundle, with its runs in the order in which the catalog first names them.
struct BundleToWrite {
    const BundleRecord* record = nullptr;
    std::vector<RunToWrite> runs;
};

/// The local bundles of `to` whose files an install of `from` lacks, in the order of their first
/// entries. Remote bundles are neither written nor read: the game downloads those. The plan points
/// into both builds.
[[nodiscard]] Result<std::vector<BundleToWrite>> plan_patch(const PackedBuild& from,
                                                            const PackedBuild& to);

/// For hash tables whose keys are digests.
struct DigestHash {
    [[nodiscard]] std::size_t operator()(const Digest& digest) const {
        return load<std::size_t>(digest.bytes.data());
    }
};

} // namespace galley

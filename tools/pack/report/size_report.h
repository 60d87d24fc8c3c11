// Where the bytes of a build are: what `galley report` shows.

#pragma once

#include "pack/pack_plan.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley {

struct Sizes {
    std::size_t assets = 0;
    std::uint64_t size = 0;   ///< uncompressed; a payload that several have counts once
    std::uint64_t packed = 0; ///< in bundles

    Sizes& operator+=(const Sizes& other);
};

/// An entry of the catalog. Its text points into that.
struct ReportedAsset {
    CatalogEntry entry;
    std::string group;
    std::string left_out = {};           ///< why it does not ship; empty if it does
    std::uint32_t needed_by = unplanned; ///< the next asset on a shortest way to a root
    std::uint32_t stored_by = unplanned; ///< the asset that its payload is counted for, if it ships
    Sizes sizes = {};                    ///< zero unless it ships
};

/// The assets that ship and have something in common.
struct ReportedSum {
    std::string name;
    Sizes sizes;
    std::optional<std::uint64_t> budget = {};
};

/// Equal payloads that are not mere aliases. A pack stores them once, but a game that loads two has
/// both in memory.
struct Duplicate {
    std::uint64_t size = 0;
    std::vector<std::uint32_t> assets;
};

/// A source that no root reaches; or, without roots, that no other refers to.
struct UnreferencedSource {
    std::string_view source;
    std::uint64_t size = 0;
    bool ships = false;
};

/// All lists but the first have the largest first.
struct SizeReport {
    std::vector<ReportedAsset> assets; ///< in the catalog's order
    ReportedSum total;
    std::vector<ReportedSum> groups, types;
    std::vector<ReportedSum> folders;  ///< of sources, each with all below it
    std::vector<ReportedSum> left_out; ///< by reason, at their full sizes
    std::vector<Duplicate> duplicates;
    std::vector<UnreferencedSource> unreferenced;

    /// Assets that the last pack lacks or has otherwise. They count as if they did not compress.
    std::size_t not_yet_packed = 0;

    /// That of the last pack, which no sum counts; zero if there is none.
    std::uint64_t catalog_size = 0;
};

/// What packing the cooked `catalog` would give. Packed sizes come from the flavor's last pack, so
/// there is a report also when a budget keeps a new one from being written.
[[nodiscard]] Result<SizeReport> report_on_project(const Project& project, const Flavor& flavor,
                                                   const CatalogView& catalog);

/// What the pack in `folder`, whose catalog this is, holds.
[[nodiscard]] Result<SizeReport> report_on_pack(const std::string& folder,
                                                const CatalogView& catalog);

/// All of it, for `--json` and the page.
[[nodiscard]] DataNode to_json(const SizeReport& report);

} // namespace galley

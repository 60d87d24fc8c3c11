#pragma once

#include "pack/patch/make_patch.h"

namespace galley {

/// What has become of an address. The first that applies counts.
enum class ChangeKind : std::uint8_t {
    added,
    removed,
    changed,   ///< its payload or its type differs
    moved,     ///< it is new, and has the payload of an address that is gone
    regrouped, ///< it is in another group, or its group has become remote or local
    relinked,  ///< its dependencies, labels or source differ
};

/// The enumerator's name.
[[nodiscard]] std::string_view name_of(ChangeKind change);

/// One address that differs. What a build lacks is empty or zero.
struct AssetChange {
    ChangeKind change = ChangeKind::added;
    std::string_view address;
    std::string_view old_address = {}; ///< another only if it has moved
    TypeCode type;
    std::string_view group = {}, old_group = {};
    std::uint64_t size = 0, old_size = 0;
    bool remote = false;
    std::uint64_t patch_bytes = 0;
};

/// What players would download for a group.
struct GroupDownload {
    std::uint64_t patch_bytes = 0;
    std::uint64_t bundles = 0, bundle_bytes = 0; ///< the new local bundles, in place of the patch
    std::uint64_t remote_bundles = 0, remote_bytes = 0; ///< the new remote ones, in either case
};

/// How two builds differ. Its text points into them.
struct BuildDiff {
    std::vector<AssetChange> assets; ///< by address
    std::map<std::string_view, GroupDownload> groups;
    GroupDownload total; ///< of the groups, so without the catalog
};

/// `costs` are those of the patch between the two.
[[nodiscard]] BuildDiff diff_builds(const PackedBuild& from, const PackedBuild& to,
                                    const PatchCosts& costs);

} // namespace galley

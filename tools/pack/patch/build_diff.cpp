#include "pack/patch/build_diff.h"

#include <galley_internal/formats/catalog_view.h>

#include <algorithm>
#include <unordered_set>

namespace galley {
namespace {

/// The indices of one asset in the two catalogs.
struct Pair {
    std::optional<std::size_t> before, after;
};

/// By address; and of the rest, by payload, each in the order of the addresses.
std::vector<Pair> pair_entries(const CatalogView& from, const CatalogView& to) {
    std::multimap<Digest, std::size_t> gone;
    for (std::size_t index = 0; index < from.size(); ++index) {
        const CatalogEntry entry = from.entry(index);
        if (!to.find(entry.address)) gone.emplace(entry.hash, index);
    }
    std::vector<Pair> pairs;
    for (std::size_t index = 0; index < to.size(); ++index) {
        const CatalogEntry entry = to.entry(index);
        Pair& pair = pairs.emplace_back(from.find(entry.address), index);
        const auto twin = gone.lower_bound(entry.hash);
        if (pair.before || twin == gone.end() || twin->first != entry.hash) continue;
        pair.before = gone.extract(twin).mapped();
    }
    for (const auto& [hash, index] : gone) pairs.emplace_back(index, std::nullopt);
    return pairs;
}

std::optional<ChangeKind> change_of(Pair pair, const PackedBuild& from, const PackedBuild& to) {
    if (!pair.before) return ChangeKind::added;
    if (!pair.after) return ChangeKind::removed;
    const CatalogEntry before = from.catalog().entry(*pair.before);
    CatalogEntry after = to.catalog().entry(*pair.after);
    if (before.address != after.address) return ChangeKind::moved;
    if (before.hash != after.hash || before.type != after.type) return ChangeKind::changed;
    const BundleRecord& was_in = from.bundle_of(before);
    const BundleRecord& is_in = to.bundle_of(after);
    if (was_in.group != is_in.group || was_in.remote != is_in.remote) return ChangeKind::regrouped;
    after.place = before.place;
    if (before != after || from.catalog().edges(*pair.before) != to.catalog().edges(*pair.after))
        return ChangeKind::relinked;
    return std::nullopt;
}

AssetChange describe(ChangeKind change, Pair pair, const PackedBuild& from, const PackedBuild& to) {
    AssetChange asset = {.change = change};
    if (pair.before) {
        const CatalogEntry entry = from.catalog().entry(*pair.before);
        asset.address = asset.old_address = entry.address;
        asset.type = entry.type.code;
        asset.old_group = from.bundle_of(entry).group;
        asset.old_size = entry.size;
    }
    if (pair.after) {
        const CatalogEntry entry = to.catalog().entry(*pair.after);
        asset.address = entry.address;
        asset.type = entry.type.code;
        asset.group = to.bundle_of(entry).group;
        asset.remote = to.bundle_of(entry).remote;
        asset.size = entry.size;
    }
    return asset;
}

void count_bundles(const PackedBuild& from, const PackedBuild& to, BuildDiff& diff) {
    std::unordered_set<std::string> files;
    for (const BundleRecord& bundle : from.bundles()) files.insert(bundle.path());
    for (const BundleRecord& bundle : to.bundles()) {
        if (!files.insert(bundle.path()).second) continue;
        for (GroupDownload* download : {&diff.groups[bundle.group], &diff.total}) {
            ++(bundle.remote ? download->remote_bundles : download->bundles);
            (bundle.remote ? download->remote_bytes : download->bundle_bytes) += bundle.size;
        }
    }
}

} // namespace

std::string_view name_of(ChangeKind change) {
    constexpr std::string_view names[] = {"added", "removed",   "changed",
                                          "moved", "regrouped", "relinked"};
    return names[static_cast<std::size_t>(change)];
}

BuildDiff diff_builds(const PackedBuild& from, const PackedBuild& to, const PatchCosts& costs) {
    BuildDiff diff;
    for (const Pair pair : pair_entries(from.catalog(), to.catalog())) {
        const std::optional<ChangeKind> change = change_of(pair, from, to);
        if (!change) continue;
        AssetChange& asset = diff.assets.emplace_back(describe(*change, pair, from, to));
        if (!pair.after) continue;
        if (const auto cost = costs.payloads.find(*pair.after); cost != costs.payloads.end()) {
            asset.patch_bytes = cost->second;
            diff.groups[asset.group].patch_bytes += cost->second;
            diff.total.patch_bytes += cost->second;
        }
    }
    std::ranges::sort(diff.assets, {}, &AssetChange::address);
    count_bundles(from, to, diff);
    return diff;
}

} // namespace galley

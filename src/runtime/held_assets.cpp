#include "runtime/held_assets.h"

#include <mutex>

namespace galley {
namespace {

/// Assets that may be garbage, each with how many of its dependants are among them.
using Suspects = std::unordered_map<HeldAsset*, std::size_t>;

/// `released` and all that they reach. The search stops at an asset that is leased.
Suspects suspects_from(std::span<HeldAsset* const> released) {
    Suspects suspects;
    std::vector<HeldAsset*> open;
    const auto suspect = [&](HeldAsset* asset, std::size_t dependants) {
        if (!asset->lease.expired()) return;
        const auto [found, is_new] = suspects.try_emplace(asset, 0);
        found->second += dependants;
        if (is_new) open.push_back(asset);
    };
    for (HeldAsset* asset : released) suspect(asset, 0);
    while (!open.empty()) {
        const HeldAsset* asset = open.back();
        open.pop_back();
        for (HeldAsset* dependency : asset->dependencies) suspect(dependency, 1);
    }
    return suspects;
}

/// Takes out those that have a dependant elsewhere, and all that these reach.
void clear_needed(Suspects& suspects) {
    std::vector<HeldAsset*> needed;
    for (const auto& [asset, dependants] : suspects) {
        if (asset->dependants > dependants) needed.push_back(asset);
    }
    while (!needed.empty()) {
        HeldAsset* asset = needed.back();
        needed.pop_back();
        if (suspects.erase(asset) == 0) continue;
        needed.insert(needed.end(), asset->dependencies.begin(), asset->dependencies.end());
    }
}

} // namespace

/// The entries whose lease has ended, on whichever thread.
struct HeldAssets::Releases {
    void add(std::size_t entry) {
        const std::lock_guard lock(mutex);
        entries.push_back(entry);
    }

    std::vector<std::size_t> take() {
        const std::lock_guard lock(mutex);
        return std::exchange(entries, {});
    }

    std::mutex mutex;
    std::vector<std::size_t> entries;
};

HeldAssets::HeldAssets() : releases_(std::make_shared<Releases>()) {}

HeldAsset* HeldAssets::find(std::size_t entry) const {
    const auto found = assets_.find(entry);
    return found == assets_.end() ? nullptr : found->second.get();
}

HeldAsset& HeldAssets::add(std::size_t entry) {
    HeldAsset& asset = *(assets_[entry] = std::make_shared<HeldAsset>());
    asset.entry = entry;
    return asset;
}

std::shared_ptr<const detail::LoadOutcome> HeldAssets::lease(std::size_t entry) {
    const std::shared_ptr<HeldAsset>& asset = assets_[entry];
    if (auto current = asset->lease.lock()) return current;

    // The asset's weak pointer keeps this deleter alive, so it lets go of the asset by hand.
    auto end = [kept = asset, releases = releases_, entry](const detail::LoadOutcome*) mutable {
        releases->add(entry);
        kept.reset();
    };
    std::shared_ptr<const detail::LoadOutcome> fresh(asset.get(), std::move(end));
    asset->lease = fresh;
    return fresh;
}

void HeldAssets::collect() {
    std::vector<HeldAsset*> released;
    for (const std::size_t entry : releases_->take()) {
        if (HeldAsset* asset = find(entry)) released.push_back(asset);
    }
    if (released.empty()) return;

    Suspects garbage = suspects_from(released);
    clear_needed(garbage);
    for (const auto& [asset, dependants] : garbage) {
        for (HeldAsset* dependency : asset->dependencies) --dependency->dependants;
    }
    for (const auto& [asset, dependants] : garbage) assets_.erase(std::size_t{asset->entry});
}

} // namespace galley

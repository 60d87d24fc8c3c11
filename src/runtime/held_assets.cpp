#include "runtime/held_assets.h"

namespace galley {
namespace {

std::uint32_t key_of(std::string_view address) {
    return static_cast<std::uint32_t>(checksum(bytes_of(address)));
}

/// A reload holds its assets, so that its group stays whole.
bool is_root(const HeldAsset& asset) {
    return asset.refs.load(std::memory_order_acquire) != 0 || (asset.current && asset.pending());
}

} // namespace

std::pair<HeldAsset*, bool> HeldAssets::hold(std::string_view address, const AnyLoader& loader) {
    const std::uint32_t key = key_of(address);
    for (std::size_t at = home(key); table_[at].asset; at = home(at + 1)) {
        HeldAsset* asset = table_[at].asset;
        if (table_[at].key == key && asset->loader == &loader && asset->is_listed &&
            asset->address() == address) {
            return {asset, false};
        }
    }
    return {&add(address, loader, key), true};
}

void HeldAssets::prepare(std::string_view address) const {
    prefetch(&table_[home(key_of(address))]);
}

HeldAsset& HeldAssets::hold_unlisted(std::string_view address, const AnyLoader& loader) {
    // Many ranges of one address would crowd one place of the table.
    HeldAsset& asset = add(address, loader, unlisted_keys_ += 0x9E3779B9);
    asset.is_listed = false;
    return asset;
}

void HeldAssets::each_at(std::string_view address, FunctionRef<void(HeldAsset&)> visit) const {
    const std::uint32_t key = key_of(address);
    for (std::size_t at = home(key); table_[at].asset; at = home(at + 1)) {
        HeldAsset& asset = *table_[at].asset;
        if (table_[at].key == key && asset.is_listed && asset.address() == address) visit(asset);
    }
}

void HeldAssets::each(FunctionRef<void(HeldAsset&)> visit) const {
    for (const Place& place : table_) {
        if (place.asset) visit(*place.asset);
    }
}

HeldAsset& HeldAssets::add(std::string_view address, const AnyLoader& loader, std::uint32_t key) {
    auto* asset = ::new (pool_.allocate(sizeof(HeldAsset) + address.size() + 1)) HeldAsset;
    auto* text = reinterpret_cast<char*>(asset + 1);
    text[address.copy(text, address.size())] = '\0';
    asset->address_size = static_cast<std::uint32_t>(address.size());
    asset->key = key;
    asset->owner = this;
    asset->loader = &loader;
    if (++count_ > table_.size() / 2) {
        for (const Place& place : std::exchange(table_, std::vector<Place>(table_.size() * 2))) {
            if (place.asset) insert(place);
        }
    }
    insert({asset, key});
    return *asset;
}

void HeldAssets::insert(Place place) {
    std::size_t at = home(place.key);
    while (table_[at].asset) at = home(at + 1);
    table_[at] = place;
}

/// Moves later entries up, so that no tombstones gather.
void HeldAssets::erase(const HeldAsset& asset) {
    std::size_t gap = home(asset.key);
    while (table_[gap].asset != &asset) gap = home(gap + 1);
    for (std::size_t at = home(gap + 1); table_[at].asset; at = home(at + 1)) {
        if (home(at - table_[at].key) < home(at - gap)) continue;
        table_[std::exchange(gap, at)] = table_[at];
    }
    table_[gap] = {};
    --count_;
}

Version& HeldAssets::add_version(HeldAsset& asset, std::span<HeldAsset* const> targets,
                                 Priority priority) {
    auto* version = ::new (pool_.allocate(sizeof(Version) + asset.loader->object_size)) Version;
    version->asset = &asset;
    version->loader = asset.loader;
    version->priority.store(priority, std::memory_order_relaxed);
    if (!targets.empty())
        version->first_link = static_cast<Link*>(pool_.allocate(targets.size() * sizeof(Link)));
    for (HeldAsset* target : targets) {
        auto* link = ::new (version->first_link + version->link_count++)
            Link{version, target, target->dependants, &target->dependants};
        if (link->next) link->next->previous = &link->next;
        target->dependants = link;
    }
    if (Version* overtaken = std::exchange(asset.next, version)) discard(*overtaken);
    return *version;
}

void HeldAssets::discard(Version& version) {
    for (const Link& link : version.links()) {
        *link.previous = link.next;
        if (link.next) link.next->previous = link.previous;
        suspect(*link.to);
    }
    if (version.first_link) pool_.deallocate(version.first_link, version.links().size_bytes());
    version.asset = nullptr;
    if (version.stage != Version::Stage::asked || !version.claimed.exchange(true)) {
        finish_discarding(version);
    } else if (!std::exchange(version.leaving, true)) {
        memory_leaving_ += version.range.size;
    }
}

void HeldAssets::finish_discarding(Version& version) {
    version.stage = Version::Stage::failed;
    clear(version);
    if (version.tickets != 0) return;
    const std::size_t size = sizeof(Version) + version.loader->object_size;
    version.~Version();
    pool_.deallocate(&version, size);
}

void HeldAssets::clear(Version& version) {
    if (std::exchange(version.decoded, false) && version.loader->destroy)
        version.loader->destroy(version.object(), version.uploaded);
    drop_bytes(version);
}

void HeldAssets::drop_bytes(Version& version) {
    version.payload = {};
    uncharge(version);
}

void HeldAssets::charge(Version& version) {
    version.charged = true;
    version.leaving = !version.loader->keeps_bytes;
    memory_used_ += version.range.size;
    if (version.leaving) memory_leaving_ += version.range.size;
}

void HeldAssets::uncharge(Version& version) {
    if (std::exchange(version.charged, false)) memory_used_ -= version.range.size;
    if (std::exchange(version.leaving, false)) memory_leaving_ -= version.range.size;
}

void HeldAssets::suspect(HeldAsset& asset) {
    if (!std::exchange(asset.is_suspect, true)) suspects_.push_back(&asset);
}

void HeldAssets::note_release(HeldAsset& asset) {
    HeldAsset* first = released_.load(std::memory_order_relaxed);
    while (first != &closed_) {
        asset.next_released = first;
        if (released_.compare_exchange_weak(first, &asset, std::memory_order_release,
                                            std::memory_order_relaxed)) {
            return;
        }
    }
    collect_closed(&asset);
}

void HeldAssets::collect() {
    // What a loader made may hold Refs, so freeing may release more.
    do {
        free_unneeded(released_.exchange(nullptr, std::memory_order_acquire));
    } while (released_.load(std::memory_order_relaxed));
}

/// `released` starts a list.
void HeldAssets::free_unneeded(HeldAsset* released) {
    HeldAsset* ahead = released;
    for (std::size_t lead = 0; released; --lead) {
        for (; ahead && lead < prefetch_distance; ++lead, ahead = ahead->next_released) {
            prefetch(&table_[home(ahead->key)]);
            prefetch(ahead->current);
        }
        HeldAsset& asset = *std::exchange(released, released->next_released);
        asset.refs.fetch_and(~HeldAsset::released, std::memory_order_acq_rel);
        if (asset.dependants || asset.is_suspect) {
            suspect(asset);
        } else if (!is_root(asset)) {
            free_assets(std::array{&asset}); // the usual case, while it is in the cache
        }
    }
    const std::uint64_t needed = new_mark();
    while (!suspects_.empty()) {
        HeldAsset& asset = *suspects_.back();
        suspects_.pop_back();
        asset.is_suspect = false;
        if (asset.is_freed) {
            deallocate(asset);
        } else if (!is_needed(asset, needed)) {
            free_assets(garbage_);
        }
    }
}

/// If it is not, `garbage_` has it after all that leads to it. If it is, the way to it gets the
/// mark `needed`, where later walks stop.
bool HeldAssets::is_needed(HeldAsset& asset, std::uint64_t needed) {
    const std::uint64_t seen = new_mark();
    garbage_.clear();
    path_.clear();
    for (HeldAsset* met = &asset; met || !path_.empty();) {
        if (met && met->mark != seen) {
            if (met->mark == needed || is_root(*met)) {
                for (const Step& step : path_) step.asset->mark = needed;
                return true;
            }
            met->mark = seen;
            path_.push_back({met, met->dependants});
        }
        Step& step = path_.back();
        met = step.next ? std::exchange(step.next, step.next->next)->from->asset : nullptr;
        if (met) continue;
        garbage_.push_back(step.asset);
        path_.pop_back();
    }
    return false;
}

void HeldAssets::free_assets(std::span<HeldAsset* const> garbage) {
    for (HeldAsset* asset : garbage) {
        erase(*asset);
        asset->is_freed = true;
        if (asset->next) discard(*asset->next);
        if (asset->current) discard(*asset->current);
    }
    for (HeldAsset* asset : garbage) {
        if (!asset->is_suspect) deallocate(*asset);
    }
}

void HeldAssets::deallocate(HeldAsset& asset) {
    pool_.deallocate(&asset, sizeof(HeldAsset) + asset.address_size + 1);
}

/// Null closes.
void HeldAssets::collect_closed(HeldAsset* released) {
    std::unique_lock lock(closed_mutex_);
    if (released) {
        released->next_released = std::exchange(closed_.next_released, released);
    } else {
        closed_.next_released = released_.exchange(&closed_, std::memory_order_acquire);
    }
    if (std::exchange(collecting_, true)) return;
    do {
        free_unneeded(std::exchange(closed_.next_released, nullptr));
    } while (closed_.next_released);
    collecting_ = false;
    const bool is_last = count_ == 0;
    lock.unlock();
    if (is_last) delete this;
}

void HeldAssets::Close::operator()(HeldAssets* held) const {
    held->collect_closed(nullptr);
}

} // namespace galley

// Who keeps which asset in memory.
//
// Refs count, and the last to go puts its asset on a list without a lock. Assets hold each other by
// links. Counts alone would never free a cycle, so `collect` asks of each asset that has lost a Ref
// or a link whether any Ref still leads to it, by walking up through its dependants. If none does,
// all that the walk met is freed, owners first. The cost follows what was let go and not what is
// held, and nothing recurses, so a chain may be as long as the catalog.

#pragma once

#include "runtime/block_pool.h"
#include "runtime/held_asset.h"
#include "runtime/loaders.h"
#include "runtime/prefetch.h"

#include <galley/core/function_ref.h>

#include <mutex>

namespace galley {

/// The assets of a registry, by address. It lives until the registry and all Refs have gone.
class HeldAssets {
public:
    /// Gives up the registry's share. No version may be pending or have tickets.
    struct Close {
        void operator()(HeldAssets* held) const;
    };

    [[nodiscard]] Loaders& loaders() { return loaders_; }
    [[nodiscard]] std::size_t size() const { return count_; }

    /// The asset, and whether it is new. The caller then gives it a version, and a Ref or a link,
    /// before the next `collect`.
    [[nodiscard]] std::pair<HeldAsset*, bool> hold(std::string_view address,
                                                   const AnyLoader& loader);

    /// Makes a `hold` of `address` quicker, if other work comes between.
    void prepare(std::string_view address) const;

    /// As `hold`, but always new, and never found again.
    [[nodiscard]] HeldAsset& hold_unlisted(std::string_view address, const AnyLoader& loader);

    /// Visits the listed assets at `address`: one for each loader at most.
    void each_at(std::string_view address, FunctionRef<void(HeldAsset&)> visit) const;

    /// Visits all, in no particular order.
    void each(FunctionRef<void(HeldAsset&)> visit) const;

    /// A value that no asset has as its `mark`.
    [[nodiscard]] std::uint64_t new_mark() { return ++last_mark_; }

    /// Gives `asset` a new next version that needs `targets`, and discards any that it had.
    Version& add_version(HeldAsset& asset, std::span<HeldAsset* const> targets, Priority priority);

    /// Ends a version that its asset no longer points to. If a thread is reading it, or tickets
    /// point to it, `finish_discarding` does the rest.
    void discard(Version& version);

    /// For a discarded version that no thread is reading.
    void finish_discarding(Version& version);

    /// Destroys what the loader made, and frees the bytes.
    void clear(Version& version);

    /// Frees only the bytes.
    void drop_bytes(Version& version);

    /// Counts the version's range as used, and `uncharge` no longer.
    void charge(Version& version);
    void uncharge(Version& version);

    [[nodiscard]] std::uint64_t memory_used() const { return memory_used_; }

    /// The part of that which will be given back without the game's doing.
    [[nodiscard]] std::uint64_t memory_leaving() const { return memory_leaving_; }

    /// Has the next `collect` look at `asset`.
    void suspect(HeldAsset& asset);

    /// Frees the assets that no Ref needs any longer, but for those that are being reloaded.
    void collect();

    /// From any thread, for the asset whose `released` it has set.
    void note_release(HeldAsset& asset);

private:
    struct alignas(16) Place {
        HeldAsset* asset = nullptr;
        std::uint32_t key = 0;
    };

    struct Step {
        HeldAsset* asset;
        const Link* next;
    };

    [[nodiscard]] std::size_t home(std::size_t key) const { return key & (table_.size() - 1); }
    HeldAsset& add(std::string_view address, const AnyLoader& loader, std::uint32_t key);
    void insert(Place place);
    void erase(const HeldAsset& asset);

    void free_unneeded(HeldAsset* released);
    [[nodiscard]] bool is_needed(HeldAsset& asset, std::uint64_t needed);
    void free_assets(std::span<HeldAsset* const> garbage);
    void deallocate(HeldAsset& asset);
    void collect_closed(HeldAsset* released);

    Loaders loaders_;
    BlockPool pool_;
    std::vector<Place> table_ = std::vector<Place>(64); ///< open addressing; a power of two
    std::size_t count_ = 0;
    std::uint32_t unlisted_keys_ = 0;
    std::uint64_t last_mark_ = 0;
    std::uint64_t memory_used_ = 0;
    std::uint64_t memory_leaving_ = 0;

    std::vector<HeldAsset*> suspects_, garbage_;
    std::vector<Step> path_;

    /// The first of a list; `&closed_` once the registry has gone. From then on whoever drops a
    /// last Ref collects, under the mutex, which is recursive since what a loader made may hold
    /// Refs.
    std::atomic<HeldAsset*> released_ = nullptr;
    HeldAsset closed_;
    std::recursive_mutex closed_mutex_;
    bool collecting_ = false;
};

} // namespace galley

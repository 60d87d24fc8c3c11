// Who keeps which asset in memory.
//
// All Refs to an asset share one lease, and the last to go notes the asset in a list. Assets hold
// each other by plain pointers, with a count of their dependants. Counts alone would never free a
// cycle, so `collect` looks at all that the noted assets reach: whatever in there is neither leased
// nor needed from outside, directly or through others, is freed. The cost follows what was let go,
// not what is held, and nothing recurses, so a chain may be as long as the catalog.

#pragma once

#include "runtime/loose_tree.h"

#include <galley/runtime/ref.h>

#include <unordered_map>

namespace galley {

/// The asset that could not be loaded, and why.
struct Failure {
    std::string address;
    Error error;
};

struct HeldAsset : detail::LoadOutcome {
    std::size_t entry = 0; ///< in the catalog
    LoadedBytes bytes;
    std::shared_ptr<const void> view;
    std::optional<Failure> cause; ///< its own, or that of something it needs

    std::vector<HeldAsset*> dependencies;
    std::size_t dependants = 0;
    std::weak_ptr<const detail::LoadOutcome> lease;

    void depend_on(HeldAsset& other) {
        dependencies.push_back(&other);
        ++other.dependants;
    }
};

/// The assets of a registry, by their entries in the catalog.
class HeldAssets {
public:
    HeldAssets();

    [[nodiscard]] std::size_t size() const { return assets_.size(); }

    /// Null if it is not held.
    [[nodiscard]] HeldAsset* find(std::size_t entry) const;

    /// A new asset, which the caller must lease or make a dependency before the next `collect`.
    HeldAsset& add(std::size_t entry);

    /// What a Ref holds. Keeps the asset's own memory valid even after this object is gone.
    [[nodiscard]] std::shared_ptr<const detail::LoadOutcome> lease(std::size_t entry);

    /// Frees the assets that no lease needs any longer.
    void collect();

private:
    struct Releases;

    std::unordered_map<std::size_t, std::shared_ptr<HeldAsset>> assets_;
    std::shared_ptr<Releases> releases_;
};

} // namespace galley

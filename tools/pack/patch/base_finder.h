// Chooses the base of each segment. The same range of the same address is the obvious part. But an
// insertion shifts a large payload by more than a base can hold, and an asset may be renamed and
// edited at once. So the payloads that the new build drops are sampled at *landmarks*, places that
// their own bytes choose, and a segment's landmarks vote for the pages that have them too.

#pragma once

#include "pack/patch/opened_build.h"

#include <galley_internal/formats/patch.h>

namespace galley {

class JobSystem;

/// Knows what the old build has that resembles new bytes. Its memory is limited, whatever the
/// builds' sizes. Any thread may call.
class BaseFinder {
public:
    /// Reads the local payloads of `from` that `to` has dropped or replaced. Both must outlive it.
    [[nodiscard]] static Result<BaseFinder> make(const OpenedBuild& from, const PackedBuild& to,
                                                 JobSystem& jobs);

    /// The ranges for the segment that makes `bytes`, which are `piece` of an entry of `to`. The
    /// likeliest comes first.
    [[nodiscard]] std::vector<PatchRange> ranges_for(const PatchRange& piece, Bytes bytes) const;

private:
    struct Landmark {
        std::uint32_t key = 0;
        std::uint32_t page = 0;

        friend auto operator<=>(const Landmark&, const Landmark&) = default;
    };

    BaseFinder(const PackedBuild& from, const PackedBuild& to) : from_(&from), to_(&to) {}
    [[nodiscard]] std::optional<PatchRange> counterpart(const PatchRange& piece) const;
    [[nodiscard]] std::vector<std::uint32_t> votes_for(Bytes bytes, const PatchRange& known) const;

    const PackedBuild *from_, *to_;
    std::uint64_t spacing_ = 0;       ///< of landmarks, on average
    std::vector<PatchRange> pages_;   ///< by entry and offset
    std::vector<Landmark> landmarks_; ///< sorted
};

} // namespace galley

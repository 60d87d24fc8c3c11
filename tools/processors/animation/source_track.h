#pragma once

#include "processors/geometry/imported_rig.h"

#include <galley/formats/animation.h>

namespace galley {

/// A track with all the keys that its source has.
struct SourceTrack {
    std::uint32_t node = 0;
    AnimationTrack kind;

    /// No time is negative. Unless the track is cubic, neighbouring rotations have the signs that
    /// make the arc between them the shorter one.
    std::vector<AnimationKey> keys;

    /// `key` as a view would give it.
    [[nodiscard]] AnimationKey as_read(AnimationKey key) const;

    /// Values whose convex hull holds the whole curve, before any rotation is normalised.
    [[nodiscard]] std::vector<Float4> hull() const;
};

/// The two inner Bezier points of a cubic track between neighbouring keys.
[[nodiscard]] std::array<Float4, 2> handles_between(const AnimationKey& from,
                                                    const AnimationKey& to);

/// In doubles.
[[nodiscard]] double dot(const Float4& a, const Float4& b);

/// The tracks of a clip in the order of their nodes, whatever that of its channels. A clip that
/// starts before 0 is moved to start there.
[[nodiscard]] Result<std::vector<SourceTrack>> tracks_of(const ImportedAnimation& clip);

} // namespace galley

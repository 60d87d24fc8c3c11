// Makes one track smaller. Its error is a bound for all times, not a sample:
//
// - Two polylines are farthest apart at a key of either.
// - Two arcs are at most 1 / cos(half their angle) times farther apart than at their ends.
// - The difference of two cubics is a cubic, which lies in the hull of its Bezier points.
//
// Values are rounded first, and keys are dropped by what the rounded ones give, so the two errors
// are never merely added.

#pragma once

#include "processors/animation/source_track.h"

namespace galley {

/// What is left of a track.
struct FittedTrack {
    std::vector<AnimationKey> keys; ///< not yet rounded
    decltype(TrackContent::grids) grids = {};

    /// A distance between values; for a rotation, how far it moves a point at distance 1.
    double error = 0;
};

/// `track` held at its first key, whatever the error of that.
[[nodiscard]] FittedTrack held_still(const SourceTrack& track);

/// `track` in few bits, with an error of at most `tolerance`. It keeps both end keys. `clip_times`
/// counts the distinct times of all moving tracks of its clip.
[[nodiscard]] FittedTrack fit_track(const SourceTrack& track, double tolerance,
                                    std::size_t clip_times);

} // namespace galley

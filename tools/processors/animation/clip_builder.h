// Shares one error, a distance in the model's space, among the tracks of a clip.
//
// A track's *lever* is how far a unit of its own error can move anything that its node carries, at
// any time of the clip: a hip's rotation has the length of the leg, a toe's that of the toe. A
// point is off by no more than the sum of error times lever over the tracks above it, so each track
// gets an even part of the error by the longest chain that it is in. That bound needs no poses, and
// holds between keys as well as at them.

#pragma once

#include "processors/animation/animation_settings.h"
#include "processors/geometry/imported_rig.h"

#include <galley/core/bytes.h>

namespace galley {

class JobSystem;

/// What clips move. Someone else owns what it is made from.
struct Rig {
    Rig(std::span<const ImportedNode> the_nodes, std::span<const std::string> the_names,
        std::span<const double> the_radii);

    std::span<const ImportedNode> nodes;
    std::span<const std::string> names; ///< from `distinct_names`
    std::span<const double> radii;      ///< from `carried_radii`
    std::vector<std::vector<std::uint32_t>> children;
};

/// The `ANM` payload of `clip`.
[[nodiscard]] Result<Buffer> build_clip(const ImportedAnimation& clip, const Rig& rig,
                                        const AnimationSettings& settings, JobSystem& jobs);

} // namespace galley

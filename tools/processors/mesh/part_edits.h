// Changes to an imported part that keep its streams and morph targets in step.

#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/mesh/indexing.h"

namespace galley {

/// Makes `vertices`, which may repeat, the part's vertices. Its indices are the caller's to mend.
void keep_vertices(ImportedPart& part, std::span<const std::uint32_t> vertices);

/// Takes out the streams that `is_unwanted`, and what morph targets add to them.
void drop_streams(ImportedPart& part, FunctionRef<bool(const VertexStream&)> is_unwanted);

/// Takes out the triangles that have two corners at one place, in every pose, and counts them.
/// Those with three corners on a line stay, since they close cracks. The part may be left empty.
[[nodiscard]] std::uint32_t drop_degenerates(ImportedPart& part, JobSystem& jobs);

/// Moves each vertex's strongest joints to the first `sets` sets, where they then weigh one in all.
void keep_strongest_joints(ImportedPart& part, std::size_t sets);

/// Rounds weights to multiples of `1 / steps` that still sum to one. Gives the largest distance by
/// which a set of four moved.
[[nodiscard]] float round_weights(ImportedPart& part, double steps);

} // namespace galley

#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/geometry/point.h"

#include <galley/formats/collision.h>

namespace galley {

/// The bare shape of a mesh. No two positions are equal and each is used; each triangle has an area
/// and occurs once.
struct Surface {
    std::vector<Float3> positions;
    std::vector<CollisionTriangle> triangles;

    [[nodiscard]] Corners corners(std::size_t triangle) const {
        const auto& [a, b, c] = triangles[triangle];
        return {Point::of(positions[a]), Point::of(positions[b]), Point::of(positions[c])};
    }

    [[nodiscard]] Bounds bounds() const;
};

/// The surface that `indices`, three a triangle, make of `positions`, which need not be welded.
[[nodiscard]] Surface weld_surface(std::span<const Float3> positions,
                                   std::span<const std::uint32_t> indices);

/// That of all the triangles of `mesh`. It may have none.
[[nodiscard]] Surface surface_of(const ImportedMesh& mesh);

/// For each position, the index of one that stands for all that are equal to it.
[[nodiscard]] std::vector<std::uint32_t> first_of_equals(std::span<const Float3> positions);

} // namespace galley

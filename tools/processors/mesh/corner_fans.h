// Normals and tangents are both averages over a fan: the corners around one vertex that are joined
// across edges. A corner's number is its place in the index buffer.

#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/mesh/indexing.h"

namespace galley {

/// The corner that follows `corner` in its triangle.
[[nodiscard]] constexpr std::size_t next_corner(std::size_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// The corner before `corner` in its triangle.
[[nodiscard]] constexpr std::size_t previous_corner(std::size_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// The fans of a part, numbered from 0.
struct Fans {
    std::size_t count = 0;
    Indices of_corner;
    Indices of_vertex;
};

/// The part's indices, with each vertex replaced by the first that equals it in `columns`.
[[nodiscard]] Indices welded_indices(const ImportedPart& part, std::span<const Column> columns,
                                     JobSystem& jobs);

/// Finds the fans of `welded`, in which two triangles that share an edge are joined if `joins` says
/// so, and copies each vertex of `part` that lies in several.
[[nodiscard]] Fans split_into_fans(ImportedPart& part, std::span<const std::uint32_t> welded,
                                   FunctionRef<bool(std::size_t, std::size_t)> joins,
                                   JobSystem& jobs);

} // namespace galley

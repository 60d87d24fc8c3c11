// From a primitive's corners to a plain list, and to the vertices that it uses.

#pragma once

#include <galley/formats/mesh.h>

#include <vector>

namespace galley {

/// A primitive's `mode`, by glTF's codes.
enum class PrimitiveMode : std::uint32_t {
    points,
    lines,
    line_loop,
    line_strip,
    triangles,
    triangle_strip,
    triangle_fan
};

/// What `as_list` gives for it.
[[nodiscard]] Topology topology_of(PrimitiveMode mode);

/// Loops, strips and fans as lists. Their triangles all wind the way of the first.
[[nodiscard]] std::vector<std::uint32_t> as_list(std::vector<std::uint32_t> corners,
                                                 PrimitiveMode mode);

/// Some elements of an accessor, in rising order.
struct Elements {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::vector<std::uint32_t> listed = {}; ///< empty if they follow each other

    [[nodiscard]] std::uint32_t operator[](std::size_t i) const {
        return listed.empty() ? first + static_cast<std::uint32_t>(i) : listed[i];
    }

    /// Which of them `element` is, if any.
    [[nodiscard]] std::optional<std::size_t> find(std::uint32_t element) const;
};

/// The lowest and the highest of some indices.
struct IndexRange {
    std::uint32_t lowest = 0;
    std::uint32_t highest = 0;
};

/// There must be at least one.
[[nodiscard]] IndexRange range_of(std::span<const std::uint32_t> indices);

/// The vertices that `indices` use. The indices then count among those.
[[nodiscard]] Elements keep_used_vertices(std::span<std::uint32_t> indices, IndexRange range);

} // namespace galley

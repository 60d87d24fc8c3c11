// Positions and UVs are rounded to a grid whose step is a power of two and which has a point at
// zero. So whole numbers and halves stay exact, a vertex goes to the same point in every part and
// in every mesh that has the same step, and floats can hold the grid where 16 bits cannot.

#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/mesh/mesh_settings.h"

namespace galley {

/// What a mesh's grid depends on besides the mesh.
struct MeshPlacement {
    double scale = 1;        ///< the most metres that one of its units stands for in its model
    double largest_side = 0; ///< of any mesh in the model, in metres
    double uv_scale = 1;     ///< the most widths of a texture that one unit of its UVs stands for
};

/// One attribute of the mesh or of a morph target, and how its values are rounded.
struct Channel {
    VertexAttribute attribute;
    std::optional<std::uint32_t> target = {};
    double step = 0; ///< values become multiples of it; 0 leaves them alone

    /// The floats that a vertex has for it in the source.
    [[nodiscard]] std::size_t width() const {
        return target ? delta_width_of(attribute.semantic) : width_of(attribute.semantic);
    }

    /// Empty if `part` lacks it.
    [[nodiscard]] std::span<const float> values_in(const ImportedPart& part) const;

    /// What a part that lacks it gets, since that changes nothing.
    [[nodiscard]] Float4 neutral() const {
        return attribute.semantic == Semantic::color && !target ? Float4{1, 1, 1, 1} : Float4{};
    }
};

/// Whether it is a normal or a tangent.
[[nodiscard]] constexpr bool is_direction(Semantic semantic) {
    return semantic == Semantic::normal || semantic == Semantic::tangent;
}

/// The integer that stands for 1 in a normalised format; 0 for any other.
[[nodiscard]] double steps_in(VertexFormat format);

/// The box around the positions of `mesh`.
[[nodiscard]] Bounds bounds_of(const ImportedMesh& mesh);

/// The length of the longest side of `box`.
[[nodiscard]] double longest_side(const Bounds& box);

/// The error that `settings` allow, in the units of `semantic`.
[[nodiscard]] double allowed_error(Semantic semantic, const MeshSettings& settings,
                                   const MeshPlacement& placement);

/// Every attribute that any part has or the layout requires, positions first and morph targets
/// last, without offsets. The error is a named format that cannot hold the values at all.
[[nodiscard]] Result<std::vector<Channel>> choose_channels(const ImportedMesh& mesh,
                                                           const MeshSettings& settings,
                                                           const MeshPlacement& placement);

/// Sets offsets and strides, and gives the size of the buffer. They are void if that passes 32
/// bits.
[[nodiscard]] std::uint64_t place_channels(std::span<Channel> channels, VertexStreams streams,
                                           std::uint64_t vertex_count);

} // namespace galley

// Nodes, and what moves them, between an importer and their cooked forms. Every index is in range
// and every number finite.

#pragma once

#include "processors/geometry/placement.h"

#include <cstdint>
#include <string>
#include <vector>

namespace galley {

/// It has the same index in the cooked model.
struct ImportedNode {
    std::string name;
    std::optional<std::uint32_t> parent; ///< below the node's own index
    std::optional<std::uint32_t> mesh;
    Transform local;
    Affine to_parent; ///< as `local`, with any shear that the source has

    std::optional<std::uint32_t> skin = {}; ///< it has a joint for each that the mesh names
    std::optional<std::uint32_t> camera = {};
    std::optional<std::uint32_t> light = {};
    std::vector<float> morph_weights = {}; ///< empty, or in place of all of the mesh's own
};

/// A skinned vertex is placed by its joints alone, whatever the transform of its mesh's node.
struct ImportedSkin {
    std::string name;
    std::vector<std::uint32_t> joints;  ///< nodes, in any order, at least one and none twice
    std::vector<Matrix4> inverse_binds; ///< for each joint, from the mesh's space to its own
};

/// One property of one node over time. Before its first key and after its last, that key holds.
struct ImportedChannel {
    enum class Property : std::uint8_t { translation, rotation, scale, morph_weights };

    /// As in glTF: rotations go along the shorter arc, and `cubic` is a Hermite spline.
    enum class Interpolation : std::uint8_t { step, linear, cubic };

    std::uint32_t node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::uint32_t width = 3;  ///< floats in a value: 3, 4, or the number of the mesh's targets
    std::vector<float> times; ///< in seconds, rising strictly; at least one

    /// A value a key; for `cubic`, three: the incoming tangent, the value, the outgoing tangent.
    std::vector<float> values;
};

struct ImportedAnimation {
    std::string name;
    std::vector<ImportedChannel> channels; ///< no two for one property of one node
};

} // namespace galley

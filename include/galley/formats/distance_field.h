// The `RAW` fragment `#sdf/Name`: the signed distance to a mesh, at the points of a grid. The game
// reads it as plain bytes, and can upload the samples as a 3D texture of R16_SNORM.
//
//   DistanceFieldHeader
//   size[0] x size[1] x size[2] samples of i16; x runs fastest, then y

#pragma once

#include <galley/formats/geometry.h>

#include <cstdint>

namespace galley {

/// Sample (x, y, z) lies at `origin + spacing * (x, y, z)` in the mesh's space. Its distance is
/// `sample / 32767.0 * range`, and is negative inside.
struct DistanceFieldHeader {
    std::array<char, 4> magic = {'G', 'S', 'D', 'F'};
    std::uint32_t version = 1;
    std::array<std::uint32_t, 3> size = {};
    Float3 origin = {};
    float spacing = 0;
    float range = 0;                            ///< the largest distance of any sample
    std::array<std::uint32_t, 2> reserved = {}; ///< zeros
};

static_assert(sizeof(DistanceFieldHeader) == 48);

} // namespace galley

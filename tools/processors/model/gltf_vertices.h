// Makes the values that a file has for its vertices fit for cooking. What has an evident remedy is
// mended, with a warning unless exporters' rounding explains it. The rest is a fault.

#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/model/gltf_accessor.h"

namespace galley {

/// Sets those that are not finite to 0.
void mend_numbers(GltfFile& file, std::span<float> values, JsonValue where);

/// Leaves all finite, normals and tangents at unit length, and joints whole. `vertices` are the
/// accessor's elements that it was read from.
void mend_stream(GltfFile& file, VertexStream& stream, const Elements& vertices, JsonValue where);

/// Leaves joints and weights in pairs, each vertex's weights summing to one, and joint 0 wherever
/// the weight is 0.
void mend_skinning(GltfFile& file, ImportedPart& part, JsonValue where);

} // namespace galley

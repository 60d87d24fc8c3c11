#pragma once

#include "processors/geometry/imported_mesh.h"

namespace galley {

class JobSystem;

/// Gives tangents to a part of triangles that has normals and the UVs `uv_set`, but no tangents.
/// They are those of MikkTSpace, in which normal maps are baked. Vertices are copied where they
/// need several, as on a mirror seam.
void make_tangents(ImportedPart& part, std::uint16_t uv_set, JobSystem& jobs);

} // namespace galley

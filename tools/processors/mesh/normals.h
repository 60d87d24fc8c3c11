#pragma once

#include "processors/geometry/imported_mesh.h"

namespace galley {

class JobSystem;

/// Gives normals to a part of triangles that has none, and to each morph target that moves it. They
/// are smooth across edges that bend by at most `smooth_angle` degrees, UV seams included; at 0
/// they are flat. Vertices are copied where they need several.
void make_normals(ImportedPart& part, float smooth_angle, JobSystem& jobs);

} // namespace galley

#pragma once

#include "processors/derived/surface.h"

#include <galley/jobs/job_system.h>

namespace galley {

/// A `COL` payload of `surface`, with as few triangles as are found that lie within `max_error` of
/// it. `surface` must have a triangle.
[[nodiscard]] Buffer build_collision(const Surface& surface, float max_error, JobSystem& jobs);

} // namespace galley

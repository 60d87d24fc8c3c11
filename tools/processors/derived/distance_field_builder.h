#pragma once

#include "processors/derived/derived_settings.h"
#include "processors/derived/surface.h"

#include <galley/jobs/job_system.h>

namespace galley {

/// The bytes that `formats/distance_field.h` describes. `surface` must have a triangle. The error
/// is for one whose grid floats cannot describe.
[[nodiscard]] Result<Buffer> build_distance_field(const Surface& surface,
                                                  const DistanceFieldSettings& settings,
                                                  JobSystem& jobs);

} // namespace galley

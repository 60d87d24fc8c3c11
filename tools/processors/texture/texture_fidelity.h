#pragma once

#include <galley/formats/texture.h>

#include "cook/interface/tool_runner.h"

namespace galley {

class JobSystem;

/// What encoding has cost the largest mip of `texture`: its PSNR in decibels against `reference`,
/// which is the same source cooked with `texture.encode = false`, over all slices and the channels
/// in use. Floats count as `x / (1 + |x|)`. Infinite if nothing was lost.
[[nodiscard]] Result<double> measure_psnr(const TextureView& texture, const TextureView& reference,
                                          JobSystem& jobs, ToolRunner& tools);

} // namespace galley

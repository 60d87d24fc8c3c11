#pragma once

#include "cook/interface/tool_runner.h"
#include "processors/texture/texture_settings.h"

namespace galley {

class JobSystem;

/// What encoding has cost the largest mip of `payload`, which was cooked from `file` with
/// `settings`: the PSNR in decibels, over all slices and the channels in use, against the pixels
/// that the encoder was given. Floats count as `x / (1 + |x|)`. Infinite if nothing was lost.
[[nodiscard]] Result<double> measure_psnr(Bytes payload, Bytes file, TextureSettings settings,
                                          std::uint32_t side_limit, JobSystem& jobs,
                                          ToolRunner& tools);

} // namespace galley

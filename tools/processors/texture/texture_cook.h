// From an image file to a `T2D` payload: decode, plan, make the mips, treat alpha, encode. Only
// decoding is serial.
//
// Each mip is filtered from the one before and kept at the source's depth. Rounding does not pile
// up, since the next filter averages it away, and the whole chain takes 4/3 of the image's memory
// where floats would take four times that.

#pragma once

#include "cook/interface/context.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// The payload, and any warnings. The role "auto" means "color". `file` may be untrusted.
[[nodiscard]] Result<StepOutput> cook_texture(Bytes file, const TextureSettings& settings,
                                              std::uint32_t side_limit, JobSystem& jobs);

} // namespace galley

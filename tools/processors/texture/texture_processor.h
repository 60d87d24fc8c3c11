#pragma once

#include "cook/interface/handler.h"
#include "processors/texture/texture_memory.h"

namespace galley {

/// Cooks image files into `T2D` assets, by the settings of the section "texture".
[[nodiscard]] Handler texture_handler();

/// The `T2D` payload of an image file that lies inside another source, through `context.memoize`.
/// The role "auto" means "color" here. May be called from the processor's own jobs. The caller
/// reports the diagnostics, and must have the texture handler's `libraries` among its own.
[[nodiscard]] Result<StepOutput> cook_embedded_image(Context& context, Bytes encoded,
                                                     const TextureSettings& settings);

} // namespace galley

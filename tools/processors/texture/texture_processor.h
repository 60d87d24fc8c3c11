#pragma once

#include "cook/interface/handler.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// Cooks PNG and JPEG files into `T2D` assets, by the settings of the section "texture".
[[nodiscard]] Handler texture_handler();

/// The `T2D` payload of an image file that lies inside another source, through `context.memoize`.
/// The role "auto" means "color" here. May be called from the processor's own jobs. The caller
/// reports the diagnostics, and must have the texture handler's `libraries` among its own.
[[nodiscard]] Result<StepOutput> cook_embedded_image(Context& context, Bytes encoded,
                                                     const TextureSettings& settings);

/// The most memory that cooking an image file takes under any settings, the file and the payload
/// included, judged by its first bytes and its size.
[[nodiscard]] std::uint64_t estimate_texture_memory(Bytes head, std::uint64_t size);

} // namespace galley

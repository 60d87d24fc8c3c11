#pragma once

#include <galley/formats/texture.h>

#include "processors/texture/resize.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// What is to be done to one image: the settings, with nothing left to the role or to "auto".
struct TexturePlan {
    TextureShape shape;
    Filtering filtering;
    bool bleed = false;
    std::uint8_t cutoff = 0; ///< the least alpha that passes a cutout's test; 0 for no cutout
    EncodeQuality quality = EncodeQuality::normal;
};

/// The most precision that `settings` can keep, and so the most that is worth decoding.
[[nodiscard]] Depth depth_needed(const TextureSettings& settings);

/// `image` is no deeper than `depth_needed`. The role "auto" means "color".
[[nodiscard]] TexturePlan plan_texture(const TextureSettings& settings, const Image& image,
                                       const ImageSurvey& contents);

} // namespace galley

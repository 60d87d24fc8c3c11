#pragma once

#include "processors/font/distance_field.h"
#include "processors/font/font_settings.h"

#include <galley/core/bytes.h>
#include <galley/formats/font.h>

namespace galley {

class JobSystem;

/// The distance fields of some glyphs, on one texture.
struct GlyphAtlas {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<Glyph> glyphs; ///< with their quads and rectangles, and nothing else yet
    Buffer texture;            ///< a `T2D` payload
};

/// `outlines` are in texels of `settings.size`. An atlas that would be too large is refused before
/// anything is drawn, by the name of `font.max_size` or of the limit `image_side`.
[[nodiscard]] Result<GlyphAtlas> make_glyph_atlas(std::span<const GlyphOutline> outlines,
                                                  const FontSettings& settings,
                                                  std::uint32_t image_side, JobSystem& jobs);

} // namespace galley

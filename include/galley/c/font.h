// Fonts. Lengths are in ems, from the pen on the baseline, with y up: multiply them by the size of
// the text.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What places lines, and where the glyphs' shapes are.
typedef struct GalleyFontInfo {
    /// The address of the distance field. A sample `s` from 0 to 1 lies `(2 s - 1) * spread` texels
    /// inside the outline.
    GalleyText texture;
    GalleyText file; ///< the address of the font file itself, as `RAW`
    GalleyText family;
    uint32_t texture_width;
    uint32_t texture_height;
    float texels_per_em;
    float spread;
    float ascent;
    float descent; ///< negative below the baseline
    float line_height;
    float underline_position;
    float underline_thickness;
    uint32_t character_count;
} GalleyFontInfo;

/// A quad, and the rectangle of the texture that fills it.
typedef struct GalleyGlyph {
    float advance; ///< how far the pen moves on, before kerning
    float left;    ///< of the quad, whose size is the rectangle's over `texels_per_em`
    float top;
    uint32_t x; ///< in texels from the top left
    uint32_t y;
    uint32_t width; ///< 0 if there is nothing to draw
    uint32_t height;
    GalleyBool missing; ///< the font lacks the character, and this is its sign for that
} GalleyGlyph;

/// Describes a font.
GalleyStatus galley_font_info(const GalleyAsset* font, GalleyFontInfo* info, uint32_t size);

/// The characters that it has, by rising code point.
GalleyStatus galley_font_character(const GalleyAsset* font, uint32_t index, uint32_t* code_point);

/// What to draw for any character.
GalleyStatus galley_font_glyph(const GalleyAsset* font, uint32_t code_point, GalleyGlyph* glyph,
                               uint32_t size);

/// What to add to the advance of the character `first` when `second` follows.
GalleyStatus galley_font_kerning(const GalleyAsset* font, uint32_t first, uint32_t second,
                                 float* kerning);

#ifdef __cplusplus
}
#endif

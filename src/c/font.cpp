#include <galley/c/font.h>

#include "c/views.h"

#include <galley/formats/font.h>

using namespace galley;
using namespace galley::c;

GalleyStatus galley_font_info(const GalleyAsset* font, GalleyFontInfo* info, uint32_t size) {
    return ask<FontView>(font, info, size, [](const FontView& view) {
        const FontAtlas& atlas = view.atlas();
        const FontMetrics& metrics = view.metrics();
        return GalleyFontInfo{.texture = to_c(atlas.texture),
                              .file = to_c(view.origin().address),
                              .family = to_c(view.origin().family),
                              .texture_width = atlas.width,
                              .texture_height = atlas.height,
                              .texels_per_em = atlas.texels_per_em,
                              .spread = atlas.spread,
                              .ascent = metrics.ascent,
                              .descent = metrics.descent,
                              .line_height = metrics.line_height,
                              .underline_position = metrics.underline_position,
                              .underline_thickness = metrics.underline_thickness,
                              .character_count = u32(view.characters().size())};
    });
}

GalleyStatus galley_font_character(const GalleyAsset* font, uint32_t index, uint32_t* code_point) {
    const auto count = [](const FontView& view) { return view.characters().size(); };
    const auto make = [&](const FontView& view) { return view.characters()[index].code_point; };
    return ask_at<FontView>(font, index, count, code_point, sizeof *code_point, make);
}

GalleyStatus galley_font_glyph(const GalleyAsset* font, uint32_t code_point, GalleyGlyph* glyph,
                               uint32_t size) {
    return ask<FontView>(font, glyph, size, [&](const FontView& view) {
        const Glyph& found = view.glyph(code_point);
        return GalleyGlyph{.advance = found.advance,
                           .left = found.left,
                           .top = found.top,
                           .x = found.x,
                           .y = found.y,
                           .width = found.width,
                           .height = found.height,
                           .missing = view.find(code_point) == nullptr};
    });
}

GalleyStatus galley_font_kerning(const GalleyAsset* font, uint32_t first, uint32_t second,
                                 float* kerning) {
    return ask<FontView>(font, kerning, sizeof *kerning, [&](const FontView& view) {
        return view.kerning(view.glyph(first), view.glyph(second));
    });
}

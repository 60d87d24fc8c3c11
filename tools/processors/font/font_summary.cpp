#include "processors/font/font_summary.h"

#include <galley/formats/font.h>

#include <cmath>

namespace galley {

Result<DataNode> describe_font(Bytes payload) {
    GALLEY_LET(const FontView font, FontView::open(payload));
    const FontOrigin& origin = font.origin();
    const FontAtlas& atlas = font.atlas();
    const auto in_ems = [](double length) { return std::round(length * 10000) / 10000; };
    return DataNode::object({{"family", origin.family},
                             {"outlines", origin.outlines},
                             {"units_per_em", origin.units_per_em},
                             {"glyphs", origin.glyph_count},
                             {"mapped_code_points", origin.character_count},
                             {"hhea_ascent", origin.hhea_ascent},
                             {"hhea_descent", origin.hhea_descent},
                             {"cooked_characters", font.characters().size()},
                             {"cooked_glyphs", font.glyphs().size()},
                             {"ascent", in_ems(font.metrics().ascent)},
                             {"descent", in_ems(font.metrics().descent)},
                             {"line_height", in_ems(font.metrics().line_height)},
                             {"atlas", atlas.texture},
                             {"width", atlas.width},
                             {"height", atlas.height}});
}

} // namespace galley

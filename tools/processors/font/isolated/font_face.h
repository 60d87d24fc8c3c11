#pragma once

#include "processors/font/distance_field.h"
#include "processors/font/font_settings.h"

#include <galley/core/bytes.h>
#include <galley/formats/font.h>

#include <freetype/freetype.h>

#include <memory>

namespace galley {

/// One font as FreeType reads it, unhinted. For one thread at a time.
class FontFace {
public:
    /// The font that `settings` choose, at their place on its axes. `file` must outlive it.
    [[nodiscard]] static Result<FontFace> open(Bytes file, const FontSettings& settings);

    /// By rising code point, with the font's own numbers of glyphs.
    [[nodiscard]] std::vector<FontCharacter> characters() const;

    /// Normalised, one for each axis; none unless the font is variable.
    [[nodiscard]] const std::vector<double>& coordinates() const { return coordinates_; }

    /// In ems.
    [[nodiscard]] FontMetrics metrics() const;

    /// All but the address, the kind of outlines and the number of characters. The family is in
    /// ASCII.
    [[nodiscard]] FontOrigin origin() const;

    /// Adds the contours of `glyph` to `outline`, and gives its advance in ems.
    [[nodiscard]] Result<float> load(std::uint32_t glyph, std::uint32_t texels_per_em,
                                     GlyphOutline& outline);

private:
    FontFace() = default;
    [[nodiscard]] Result<void> set_axes(std::span<const FontAxisSetting> settings);

    std::shared_ptr<FT_LibraryRec_> library_; ///< owns the face
    FT_Face face_ = nullptr;
    std::vector<double> coordinates_;
    std::int32_t hhea_ascent_ = 0;
    std::int32_t hhea_descent_ = 0;
};

} // namespace galley

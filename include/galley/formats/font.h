// A `FNT` payload: what it takes to lay out text and to draw it from a distance field, which is a
// texture of its own. Lengths are in ems, from the pen on the baseline, with y up: multiply them by
// the size of the text.
//
//   FONT  one record: the metrics, the addresses, and what the source said of itself
//   CHAR  one record a character, by code point: its glyph
//   GLYF  one record a glyph; the first stands in for every character that is missing
//   KERN  i16 font units for each pair of classes, a row for each class of the first glyph
//   TEXT  the characters of names and addresses
//
// Glyphs that kern alike share a class. A list of pairs would need a search, and grows with the
// square of the accented letters; this takes one look-up.

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

#include <optional>

namespace galley {

/// A shape to draw: a quad, and the rectangle of the atlas that fills it.
struct Glyph {
    float advance = 0; ///< how far the pen moves on, before kerning
    float left = 0;    ///< of the quad, whose size is the rectangle's over `texels_per_em`
    float top = 0;

    /// In texels from the top left. Empty if there is nothing to draw, as for a space.
    std::uint16_t x = 0;
    std::uint16_t y = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;

    std::uint16_t kerning_row = 0;    ///< its class as the first of a pair
    std::uint16_t kerning_column = 0; ///< and as the second

    friend bool operator==(const Glyph&, const Glyph&) = default;
};

/// A character that a font has.
struct FontCharacter {
    std::uint32_t code_point = 0;
    std::uint32_t glyph = 0; ///< an index of `FontView::glyphs`
};

/// What places lines and decorations.
struct FontMetrics {
    float ascent = 0;
    float descent = 0;            ///< negative below the baseline
    float line_height = 0;        ///< from one baseline to the next
    float underline_position = 0; ///< of its middle
    float underline_thickness = 0;

    friend bool operator==(const FontMetrics&, const FontMetrics&) = default;
};

/// The distance field, an `r8` texture. A sample `s` from 0 to 1 lies `(2 s - 1) * spread` texels
/// inside the outline, so the edge is at 0.5.
struct FontAtlas {
    std::string_view texture; ///< its address
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    float texels_per_em = 0;
    float spread = 0;

    friend bool operator==(const FontAtlas&, const FontAtlas&) = default;
};

/// The font file, of which a cooked font may hold only some characters.
struct FontOrigin {
    std::string_view address; ///< of the file itself as `RAW`, which is not loaded with the font
    std::string_view family;
    std::string_view outlines; ///< "glyf", "CFF" or "CFF2", and then " variable" if it has axes
    std::uint32_t index = 0;   ///< in a collection
    std::uint32_t units_per_em = 1;
    std::uint32_t glyph_count = 0;
    std::uint32_t character_count = 0;
    std::int32_t hhea_ascent = 0; ///< in font units
    std::int32_t hhea_descent = 0;

    friend bool operator==(const FontOrigin&, const FontOrigin&) = default;
};

/// All that a font is written from. Someone else owns it.
struct FontContent {
    FontMetrics metrics;
    FontAtlas atlas;
    FontOrigin origin;
    std::span<const FontCharacter> characters; ///< by rising code point
    std::span<const Glyph> glyphs;             ///< at least one
    std::span<const std::int16_t> kerning;     ///< at least one row
    std::uint32_t kerning_columns = 1;
};

/// A cooked font, viewed in place. Valid while the bytes that it was opened on live.
class FontView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset, index and rectangle, so `payload` may be untrusted.
    [[nodiscard]] static Result<FontView> open(Bytes payload);

    /// Of the font as a whole.
    [[nodiscard]] const FontMetrics& metrics() const { return content_.metrics; }
    /// Where the glyphs' rectangles lie.
    [[nodiscard]] const FontAtlas& atlas() const { return content_.atlas; }
    /// What it was cooked from.
    [[nodiscard]] const FontOrigin& origin() const { return content_.origin; }

    /// By rising code point.
    [[nodiscard]] std::span<const FontCharacter> characters() const { return content_.characters; }
    /// Never empty.
    [[nodiscard]] std::span<const Glyph> glyphs() const { return content_.glyphs; }

    /// Null if that character was not cooked.
    [[nodiscard]] const Glyph* find(char32_t character) const;
    /// The same, but the font's sign for a missing character in place of null.
    [[nodiscard]] const Glyph& glyph(char32_t character) const;

    /// What to add to the advance of `first` when `second` follows. Both must be this font's.
    [[nodiscard]] float kerning(const Glyph& first, const Glyph& second) const;

private:
    explicit FontView(const FontContent& content) : content_(content) {}

    FontContent content_;
};

/// A payload for `FontView`.
[[nodiscard]] Buffer write_font(const FontContent& font);

} // namespace galley

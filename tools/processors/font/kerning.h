// Pair kerning, from the feature `kern` of the table GPOS, or else from the table `kern`. FreeType
// reads only a part of the first, and not how it varies in a variable font.

#pragma once

#include "processors/font/font_tables.h"

namespace galley {

/// What one glyph adds to its advance before some others: their places among the glyphs that were
/// asked for, rising, each with an amount in font units that is not 0.
using KerningRow = std::vector<std::pair<std::uint16_t, std::int16_t>>;

/// A row for each of `glyphs`, which are the font's own numbers, rising. `coordinates` are those of
/// a variable font's axes, normalised to lie from -1 to 1.
[[nodiscard]] Result<std::vector<KerningRow>> read_kerning(const FontDirectory& font,
                                                           std::span<const std::uint16_t> glyphs,
                                                           std::span<const double> coordinates);

/// The same amounts, with one row for all glyphs whose rows are equal, and likewise the columns.
struct KerningClasses {
    std::vector<std::uint16_t> row_of;    ///< for each glyph
    std::vector<std::uint16_t> column_of; ///< for each glyph
    std::uint32_t columns = 0;
    std::vector<std::int16_t> amounts = {};
};

/// `rows` may not be empty. The error is for a matrix of more than 256 MiB.
[[nodiscard]] Result<KerningClasses> classes_of(std::span<const KerningRow> rows);

} // namespace galley

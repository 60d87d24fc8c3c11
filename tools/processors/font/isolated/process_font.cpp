#include "processors/font/isolated/process_font.h"

#include "processors/font/character_choice.h"
#include "processors/font/glyph_atlas.h"
#include "processors/font/isolated/font_face.h"
#include "processors/font/kerning.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>

#include <algorithm>

namespace galley {
namespace {

/// The font's numbers of the glyphs that `characters` need, rising from 0, the sign for a missing
/// one. `characters` are changed to index those.
std::vector<std::uint16_t> renumber_glyphs(std::span<FontCharacter> characters) {
    std::vector<std::uint16_t> numbers = {0};
    for (const FontCharacter character : characters)
        numbers.push_back(static_cast<std::uint16_t>(character.glyph));
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    for (FontCharacter& character : characters) {
        const auto found = std::ranges::lower_bound(numbers, character.glyph);
        character.glyph = static_cast<std::uint32_t>(found - numbers.begin());
    }
    return numbers;
}

Result<GlyphAtlas> draw_glyphs(Context& context, const FontSettings& settings, FontFace& face,
                               std::span<const std::uint16_t> numbers) {
    std::vector<GlyphOutline> outlines(numbers.size());
    std::vector<float> advances(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        GALLEY_LET(advances[i], face.load(numbers[i], settings.size, outlines[i]));
    }
    GALLEY_LET(GlyphAtlas atlas,
               make_glyph_atlas(outlines, settings, context.limits().image_side, context.jobs()));
    for (std::size_t i = 0; i < numbers.size(); ++i) atlas.glyphs[i].advance = advances[i];
    return atlas;
}

Result<KerningClasses> kern_glyphs(const FontDirectory& directory, const FontFace& face,
                                   std::span<const std::uint16_t> numbers,
                                   std::span<Glyph> glyphs) {
    GALLEY_LET(const auto rows, read_kerning(directory, numbers, face.coordinates()));
    GALLEY_LET(KerningClasses classes, classes_of(rows));
    for (std::size_t i = 0; i < glyphs.size(); ++i) {
        glyphs[i].kerning_row = classes.row_of[i];
        glyphs[i].kerning_column = classes.column_of[i];
    }
    return classes;
}

std::string kind_of_outlines(const FontDirectory& directory) {
    const auto has = [&](std::string_view tag) { return !directory.table(tag).empty(); };
    return concat(has("CFF2")   ? "CFF2"
                  : has("CFF ") ? "CFF"
                                : "glyf",
                  has("fvar") ? " variable" : "");
}

void warn_of_colour(Context& context, const FontDirectory& directory) {
    for (const std::string_view tag : {"COLR", "SVG ", "sbix", "CBDT"}) {
        if (directory.table(tag).empty()) continue;
        context.report({.severity = Severity::warning,
                        .message = concat("a distance field has no colour, so the pictures of the "
                                          "table '",
                                          tag, "' are left out")});
    }
}

/// Emits the two fragments, and then the font with their addresses.
Result<void> emit_all(Context& context, FontContent font, Buffer texture) {
    context.emit("atlas", texture_type().code, std::move(texture));
    context.emit("source", raw_type().code, to_buffer(context.source()));
    GALLEY_LET(const AssetUri atlas,
               context.refer({"", "atlas"}, texture_type().code, EdgeKind::client_only));
    GALLEY_LET(const AssetUri source,
               context.refer({"", "source"}, raw_type().code, EdgeKind::soft));
    font.atlas.texture = atlas.text();
    font.origin.address = source.text();
    context.emit("", FontView::type().code, write_font(font));
    return {};
}

} // namespace

Result<void> process_font(Context& context) {
    const auto settings = context.settings<FontSettings>(FontSettings::section);
    GALLEY_LET(const auto directory, FontDirectory::open(context.source(), settings.index));
    GALLEY_LET(FontFace face, FontFace::open(context.source(), settings));
    const std::vector<FontCharacter> available = face.characters();
    GALLEY_LET(CharacterChoice choice, choose_characters(available, settings));
    for (Diagnostic& warning : choice.warnings) context.report(std::move(warning));
    warn_of_colour(context, directory);

    const std::vector<std::uint16_t> numbers = renumber_glyphs(choice.characters);
    GALLEY_LET(GlyphAtlas atlas, draw_glyphs(context, settings, face, numbers));
    GALLEY_LET(const KerningClasses kerning, kern_glyphs(directory, face, numbers, atlas.glyphs));

    const std::string family = directory.family();
    const std::string outlines = kind_of_outlines(directory);
    FontContent font = {.metrics = face.metrics(),
                        .atlas = {.width = atlas.width,
                                  .height = atlas.height,
                                  .texels_per_em = static_cast<float>(settings.size),
                                  .spread = static_cast<float>(settings.spread)},
                        .origin = face.origin(),
                        .characters = choice.characters,
                        .glyphs = atlas.glyphs,
                        .kerning = kerning.amounts,
                        .kerning_columns = kerning.columns};
    if (!family.empty()) font.origin.family = family;
    font.origin.outlines = outlines;
    font.origin.character_count = static_cast<std::uint32_t>(available.size());
    return emit_all(context, font, std::move(atlas.texture));
}

} // namespace galley

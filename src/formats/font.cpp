#include <galley/formats/font.h>

#include "formats/records.h"

#include <algorithm>
#include <cmath>

namespace galley {

// Beside their types, where `type_of` looks for them.
static void describe(StructType<Glyph>& type) {
    type.field("advance", &Glyph::advance, {})
        .field("left", &Glyph::left, {})
        .field("top", &Glyph::top, {})
        .field("x", &Glyph::x, {})
        .field("y", &Glyph::y, {})
        .field("width", &Glyph::width, {})
        .field("height", &Glyph::height, {})
        .field("kerning_row", &Glyph::kerning_row, {})
        .field("kerning_column", &Glyph::kerning_column, {});
}

static void describe(StructType<FontCharacter>& type) {
    type.field("code_point", &FontCharacter::code_point, {})
        .field("glyph", &FontCharacter::glyph, {});
}

static void describe(StructType<FontMetrics>& type) {
    type.field("ascent", &FontMetrics::ascent, {})
        .field("descent", &FontMetrics::descent, {})
        .field("line_height", &FontMetrics::line_height, {})
        .field("underline_position", &FontMetrics::underline_position, {})
        .field("underline_thickness", &FontMetrics::underline_thickness, {});
}

namespace {

using namespace records;

struct HeadRecord {
    FontMetrics metrics;
    TextRun texture;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    float texels_per_em = 0;
    float spread = 0;
    TextRun source;
    TextRun family;
    TextRun outlines;
    std::uint32_t index = 0;
    std::uint32_t units_per_em = 0;
    std::uint32_t glyph_count = 0;
    std::uint32_t character_count = 0;
    std::int32_t hhea_ascent = 0;
    std::int32_t hhea_descent = 0;
    std::uint32_t kerning_columns = 0;
};

static_assert(sizeof(HeadRecord) == 96 && sizeof(Glyph) == 24 && sizeof(FontCharacter) == 8);

struct Records {
    HeadRecord head;
    FontCharacter character;
    Glyph glyph;
    std::int16_t kerning = 0;
};

void describe(StructType<HeadRecord>& type) {
    type.field("metrics", &HeadRecord::metrics, {})
        .field("texture", &HeadRecord::texture, {})
        .field("width", &HeadRecord::width, {})
        .field("height", &HeadRecord::height, {})
        .field("texels_per_em", &HeadRecord::texels_per_em, {})
        .field("spread", &HeadRecord::spread, {})
        .field("source", &HeadRecord::source, {})
        .field("family", &HeadRecord::family, {})
        .field("outlines", &HeadRecord::outlines, {})
        .field("index", &HeadRecord::index, {})
        .field("units_per_em", &HeadRecord::units_per_em, {})
        .field("glyph_count", &HeadRecord::glyph_count, {})
        .field("character_count", &HeadRecord::character_count, {})
        .field("hhea_ascent", &HeadRecord::hhea_ascent, {})
        .field("hhea_descent", &HeadRecord::hhea_descent, {})
        .field("kerning_columns", &HeadRecord::kerning_columns, {});
}

void describe(StructType<Records>& type) {
    type.field("FONT", &Records::head, {})
        .field("CHAR", &Records::character, {})
        .field("GLYF", &Records::glyph, {})
        .field("KERN", &Records::kerning, {});
}

Result<FontContent> content_of(const HeadRecord& head, Bytes text) {
    for (const TextRun run : {head.texture, head.source, head.family, head.outlines}) {
        if (!run.within(text)) return damaged("font", "a name lies outside its text");
    }
    if (head.units_per_em == 0 || !(head.texels_per_em >= 1) || !(head.spread > 0) ||
        !std::isfinite(head.texels_per_em + head.spread)) {
        return damaged("font", "its scale is malformed");
    }
    return FontContent{
        .metrics = head.metrics,
        .atlas = {head.texture.in(text), head.width, head.height, head.texels_per_em, head.spread},
        .origin = {head.source.in(text), head.family.in(text), head.outlines.in(text), head.index,
                   head.units_per_em, head.glyph_count, head.character_count, head.hhea_ascent,
                   head.hhea_descent},
        .kerning_columns = head.kerning_columns};
}

Result<void> check(const FontContent& font) {
    if (font.glyphs.empty() || font.kerning_columns == 0)
        return damaged("font", "it has no glyphs");
    const std::size_t rows = font.kerning.size() / font.kerning_columns;
    for (std::size_t i = 0; i < font.glyphs.size(); ++i) {
        const Glyph& glyph = font.glyphs[i];
        if (!fits(glyph.x, glyph.width, font.atlas.width) ||
            !fits(glyph.y, glyph.height, font.atlas.height) || glyph.kerning_row >= rows ||
            glyph.kerning_column >= font.kerning_columns ||
            !std::isfinite(glyph.advance + glyph.left + glyph.top)) {
            return damaged("font", concat("glyph ", i, " is malformed"));
        }
    }
    for (std::size_t i = 0; i < font.characters.size(); ++i) {
        const FontCharacter character = font.characters[i];
        if (character.glyph >= font.glyphs.size() ||
            (i > 0 && character.code_point <= font.characters[i - 1].code_point)) {
            return damaged("font", concat("character ", i, " is malformed"));
        }
    }
    return {};
}

} // namespace

AssetType FontView::type() {
    return {"FNT", 1, type_of<Records>().signature};
}

Result<FontView> FontView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "FONT", "font"));
    GALLEY_LET(FontContent font, content_of(head, chunks.find("TEXT").value_or(Bytes())));
    GALLEY_LET(font.characters, chunks.array<FontCharacter>("CHAR"));
    GALLEY_LET(font.glyphs, chunks.array<Glyph>("GLYF"));
    GALLEY_LET(font.kerning, chunks.array<std::int16_t>("KERN"));
    GALLEY_TRY(check(font));
    return FontView(font);
}

const Glyph* FontView::find(char32_t character) const {
    const std::span<const FontCharacter> all = content_.characters;
    const auto found = std::partition_point(
        all.begin(), all.end(), [&](FontCharacter each) { return each.code_point < character; });
    if (found == all.end() || found->code_point != character) return nullptr;
    return &content_.glyphs[found->glyph];
}

const Glyph& FontView::glyph(char32_t character) const {
    const Glyph* found = find(character);
    return found != nullptr ? *found : content_.glyphs.front();
}

float FontView::kerning(const Glyph& first, const Glyph& second) const {
    const std::size_t row = std::size_t{first.kerning_row} * content_.kerning_columns;
    return static_cast<float>(content_.kerning[row + second.kerning_column]) /
           static_cast<float>(content_.origin.units_per_em);
}

Buffer write_font(const FontContent& font) {
    Buffer text;
    const HeadRecord head = {.metrics = font.metrics,
                             .texture = TextRun::append(text, font.atlas.texture),
                             .width = font.atlas.width,
                             .height = font.atlas.height,
                             .texels_per_em = font.atlas.texels_per_em,
                             .spread = font.atlas.spread,
                             .source = TextRun::append(text, font.origin.address),
                             .family = TextRun::append(text, font.origin.family),
                             .outlines = TextRun::append(text, font.origin.outlines),
                             .index = font.origin.index,
                             .units_per_em = font.origin.units_per_em,
                             .glyph_count = font.origin.glyph_count,
                             .character_count = font.origin.character_count,
                             .hhea_ascent = font.origin.hhea_ascent,
                             .hhea_descent = font.origin.hhea_descent,
                             .kerning_columns = font.kerning_columns};
    const Chunk chunks[] = {{"FONT", bytes_of_record(head)},
                            {"CHAR", bytes_of(font.characters)},
                            {"GLYF", bytes_of(font.glyphs)},
                            {"KERN", bytes_of(font.kerning)},
                            {"TEXT", text}};
    return write_chunks(chunks);
}

} // namespace galley

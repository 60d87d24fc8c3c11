#include <galley/formats/font.h>

#include "support/damage.h"
#include "support/results.h"

namespace galley {
namespace {

constexpr FontCharacter characters[] = {{'A', 1}, {'V', 2}, {0x1F6A2, 1}};
constexpr Glyph glyphs[] = {
    {0.5F}, {0.75F, -0.125F, 1, 0, 0, 10, 16, 1, 0}, {0.625F, 0, 1, 10, 2, 22, 14, 0, 1}};
constexpr std::int16_t kerning[] = {0, 0, 0, -125};

constexpr FontContent sample = {
    .metrics = {0.75F, -0.25F, 1.25F, -0.125F, 0.0625F},
    .atlas = {"assets:/Game/f#atlas", 32, 16, 12, 2},
    .origin = {"assets:/Game/f#source", "Quay", "glyf", 1, 1000, 9, 8, 750, -250},
    .characters = characters,
    .glyphs = glyphs,
    .kerning = kerning,
    .kerning_columns = 2};

TEST(Font, GivesBackWhatWasWritten) {
    const Buffer payload = write_font(sample);
    const FontView font = must(FontView::open(payload));
    EXPECT_EQ(font.metrics(), sample.metrics);
    EXPECT_EQ(font.atlas(), sample.atlas);
    EXPECT_EQ(font.origin(), sample.origin);
    EXPECT_EQ(font.glyph(U'V'), glyphs[2]);
    EXPECT_EQ(font.glyph(0x1F6A2), glyphs[1]);
    EXPECT_EQ(font.kerning(font.glyph(U'A'), font.glyph(U'V')), -0.125F);
    EXPECT_EQ(font.kerning(font.glyph(U'V'), font.glyph(U'A')), 0);
    for (const char32_t absent : {U' ', U'B', U'\U0010FFFF'}) {
        EXPECT_EQ(font.find(absent), nullptr);
        EXPECT_EQ(font.glyph(absent), glyphs[0]);
    }
}

TEST(Font, IsSafeOnDamage) {
    expect_safe_on_damage<FontView>(write_font(sample), [](const FontView& font, Bytes payload) {
        for (const std::string_view text : {font.atlas().texture, font.origin().address,
                                            font.origin().family, font.origin().outlines}) {
            expect_within(text, payload);
        }
        for (const FontCharacter character : font.characters()) {
            ASSERT_LT(character.glyph, font.glyphs().size());
            const Glyph& glyph = font.glyph(character.code_point);
            EXPECT_EQ(&glyph, &font.glyphs()[character.glyph]);
            EXPECT_TRUE(fits(glyph.x, glyph.width, font.atlas().width));
            EXPECT_TRUE(fits(glyph.y, glyph.height, font.atlas().height));
            EXPECT_LE(font.kerning(glyph, glyph), 32767);
        }
    });
}

} // namespace
} // namespace galley

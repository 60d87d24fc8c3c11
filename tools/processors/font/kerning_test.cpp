#include "processors/font/kerning.h"

#include "support/results.h"

namespace galley {
namespace {

/// A font whose one lookup lists the same subtable `repeats` times. That covers glyph 1, and has a
/// row of `classes` with the value `fields`, of which only the first value is there: 7.
Result<std::vector<KerningRow>> kerning_of(unsigned repeats, unsigned classes, unsigned fields) {
    constexpr unsigned la = 0x6C61, tn = 0x746E, ke = 0x6B65, rn = 0x726E;
    std::vector<unsigned> gpos = {1, 0,  10, 30, 44,                         // header
                                  1, la, tn, 8,  4,      0, 0, 0xFFFF, 1, 0, // scripts
                                  1, ke, rn, 8,  0,      1, 0,               // features
                                  1, 4,  2,  0,  repeats};                   // lookups
    gpos.insert(gpos.end(), repeats, 6 + 2 * repeats);
    gpos.insert(gpos.end(), {2, 18, fields, 0, 0, 0, 1, classes, 7, 1, 1, 1});

    std::vector<unsigned> words = {1, 0, 1, 0, 0, 0, 0x4750, 0x4F53, 0, 0, 0, 28, 0};
    words.push_back(static_cast<unsigned>(2 * gpos.size()));
    words.insert(words.end(), gpos.begin(), gpos.end());
    Buffer file;
    for (const unsigned word : words)
        file.insert(file.end(), {std::uint8_t(word >> 8), std::uint8_t(word)});
    constexpr std::uint16_t glyphs[] = {1};
    return read_kerning(must(FontDirectory::open(file, 0)), glyphs, {});
}

constexpr unsigned x_advance = 4;

TEST(Kerning, TakesAPairFromTheFirstSubtableThatHasIt) {
    EXPECT_EQ(must(kerning_of(100, 1, x_advance)).at(0), (KerningRow{{0, 7}}));
}

TEST(Kerning, StopsAtTheEndOfItsTable) {
    EXPECT_TRUE(fails_with(kerning_of(30000, 65535, x_advance), "'GPOS' points past its end"));
}

TEST(Kerning, RefusesWorkOutOfAllProportionToItsTable) {
    EXPECT_TRUE(fails_with(kerning_of(30000, 65535, 0), "'GPOS' repeats itself endlessly"));
}

} // namespace
} // namespace galley

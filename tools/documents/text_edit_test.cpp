#include "documents/text_edit.h"

#include "support/results.h"

namespace galley {
namespace {

std::string edited(std::string_view file, std::vector<TextEdit> edits) {
    return std::string(text_of(must(edit_text(bytes_of(file), std::move(edits)))));
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
    }
    return bytes;
}

const std::vector<TextEdit> two_edits = {{{4, 1}, "z", "é木😀"}, {{2, 4}, "old", "x"}};

TEST(EditText, KeepsTheMarkAndEachLineEnd) {
    EXPECT_EQ(edited("\uFEFFa\r\né😀 old\r\rz\n", two_edits), "\uFEFFa\r\né😀 x\r\ré木😀\n");
}

TEST(EditText, WritesUtf16InItsByteOrder) {
    for (const bool big : {false, true}) {
        for (const std::u16string mark : {u"", u"\uFEFF"}) {
            EXPECT_EQ(edited(utf16(mark + u"a\r\né😀 old\n\r\nz", big), two_edits),
                      utf16(mark + u"a\r\né😀 x\n\r\né木😀", big));
        }
    }
}

TEST(EditText, RefusesAnEditThatDoesNotFit) {
    EXPECT_TRUE(fails_with(edit_text(bytes_of("abc"), {{{1, 2}, "c", ""}}), "expected c"));
    EXPECT_TRUE(fails_with(edit_text(bytes_of("abc"), {{{2, 1}, "a", ""}}), "expected a"));
    EXPECT_FALSE(edit_text(bytes_of("abc"), {{{1, 1}, "ab", ""}, {{1, 2}, "b", ""}}));
}

TEST(TextCursor, GivesTheStringAtAPlaceInAnyOrder) {
    TextCursor cursor("é = 'a\\'\nb = \"c\\\"d\" # '''");
    EXPECT_EQ(cursor.string_at({2, 5}), "\"c\\\"d\"");
    EXPECT_EQ(cursor.string_at({1, 5}), "'a\\'");
    EXPECT_EQ(cursor.string_at({2, 1}), "");
    EXPECT_EQ(cursor.string_at({9, 1}), "");
}

} // namespace
} // namespace galley

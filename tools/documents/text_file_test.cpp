#include "documents/text_file.h"

#include "documents/unicode.h"
#include "support/results.h"

#include <galley/core/text.h>

#include <random>

namespace galley {
namespace {

Buffer utf16(std::u16string_view text, std::endian order) {
    Buffer bytes = to_buffer(bytes_of(std::span(text)));
    for (std::size_t i = 0; order == std::endian::big && i < bytes.size(); i += 2) {
        std::swap(bytes[i], bytes[i + 1]);
    }
    return bytes;
}

TEST(DecodeText, EveryEncodingGivesTheSameText) {
    const std::string expected = "a é\n🚢\n\nb";
    EXPECT_EQ(must(decode_text(bytes_of(expected))), expected);
    EXPECT_EQ(must(decode_text(bytes_of("\uFEFFa é\r\n🚢\r\r\nb"))), expected);
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        EXPECT_EQ(must(decode_text(utf16(u"a é\r\n🚢\n\nb", order))), expected);
        EXPECT_EQ(must(decode_text(utf16(u"\uFEFFa é\r\n🚢\n\nb", order))), expected);
        EXPECT_EQ(must(decode_text(utf16(u"\uFEFF", order))), "");
    }
    EXPECT_EQ(must(decode_text({})), "");
}

TEST(DecodeText, ABrokenEncodingIsAnErrorWithItsPlace) {
    const Result<std::string> latin1 = decode_text(bytes_of("\uFEFFa\r\né caf\xE9!"));
    EXPECT_TRUE(fails_with(latin1, "byte 0xE9 is not valid UTF-8"));
    EXPECT_EQ(latin1.error().position, (Position{2, 6}));

    Buffer bytes = utf16(u"\uFEFFab\xD83D!", std::endian::little);
    EXPECT_TRUE(fails_with(decode_text(bytes), "surrogate"));
    EXPECT_EQ(decode_text(bytes).error().position, (Position{1, 3}));
    bytes.resize(5);
    EXPECT_TRUE(fails_with(decode_text(bytes), "ends inside a character"));
    EXPECT_TRUE(fails_with(decode_text(Buffer{0xFF, 0xFE, 0, 0, 'a', 0, 0, 0}), "UTF-32"));
}

TEST(DecodeText, AgreesWithTheCoreOnWhatIsUtf8) {
    constexpr std::string_view edges = "a\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xE0\xED\xEF\xF0\xF4\xF5";
    std::mt19937 random(1);
    for (int i = 0; i < 50'000; ++i) {
        std::string text(1 + random() % 17, ' ');
        for (auto count = random() % 5; count > 0; --count) text += edges[random() % edges.size()];
        ASSERT_EQ(static_cast<bool>(decode_text(bytes_of(text))), is_utf8(text));
    }
}

TEST(ConflictMarker, IsExactlySevenSignsAtTheStartOfALine) {
    EXPECT_EQ(check_no_conflict_marker("a\r\n\r\n=======\r\n").error().position.line, 3);
    EXPECT_FALSE(check_no_conflict_marker(">>>>>>> theirs"));
    EXPECT_TRUE(check_no_conflict_marker("========\n <<<<<<< HEAD\n<<<<<<\n"));
}

TEST(Unicode, ComposesAndFolds) {
    EXPECT_EQ(to_nfc("Cafe\u0301 \u1112\u1161\u11AB"), "Caf\u00E9 \uD55C");
    EXPECT_EQ(to_nfc("\uFB01 ASCII"), "\uFB01 ASCII");
    EXPECT_EQ(fold_case("Boats/FERRY"), "boats/ferry");
    EXPECT_EQ(fold_case("CAFE\u0301 Stra\u00DFe \u03A3\u03C2"), "caf\u00E9 strasse \u03C3\u03C3");
    EXPECT_EQ(fold_case("\u03B1\u0345\u0301"), fold_case("\u1FB4"));
    EXPECT_EQ(to_nfc("Caf\xE9"), "Caf\xE9");
    EXPECT_EQ(fold_case("Caf\xE9"), "caf\xE9");
}

} // namespace
} // namespace galley

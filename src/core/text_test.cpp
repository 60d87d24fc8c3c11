#include <galley/core/byte_stream.h>
#include <galley/core/diagnostic.h>
#include <galley/core/text.h>
#include <galley_internal/core/uri.h>

#include <gtest/gtest.h>

#include <locale>

namespace galley {
namespace {

TEST(Text, JoinsStringsAndNumbers) {
    EXPECT_EQ(concat("a", 'b', std::string("c"), -3, ' ', 0.1, ' ', ~0ULL),
              "abc-3 0.1 18446744073709551615");
    EXPECT_EQ(counted(1, "file") + counted(0, "file"), "1 file0 files");
    EXPECT_EQ(size_text(1023), "1023 B");
    EXPECT_EQ(size_text(1536), "1.5 KiB");
    EXPECT_EQ(size_text(4ULL << 30), "4 GiB");
}

TEST(Text, KnowsWellFormedUtf8) {
    EXPECT_TRUE(is_utf8("a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x9A\xA2"));
    for (const char* broken :
         {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\x80"}) {
        EXPECT_FALSE(is_utf8(broken)) << printable(broken);
    }
}

TEST(Text, TreatsEveryByteAlikeInEveryPlace) {
    for (int byte = 0; byte < 256; ++byte) {
        for (std::size_t place = 0; place < 19; ++place) {
            std::string text(19, 'Z');
            std::string lower(19, 'z');
            text[place] = static_cast<char>(byte);
            lower[place] = std::tolower(text[place], std::locale::classic());
            ASSERT_EQ(ascii_lower(text), lower);
            ASSERT_EQ(is_utf8(text), byte < 0x80);
        }
    }
}

TEST(Diagnostic, SaysWhereWhatAndHow) {
    EXPECT_EQ(to_text({Severity::error, "a.toml", {4, 2}, "bad", {"fact"}, "one\ntwo"}),
              "a.toml:4:2: error: bad\n  note: fact\n  help: one\n        two\n");
    EXPECT_EQ(to_text({Severity::warning, "\x1b[2J\xff.png", {}, "odd"}),
              "\\x1b[2J\\xff.png: warning: odd\n");
}

TEST(Uri, SplitsIntoParts) {
    const auto source = ContentUri::parse("game:/Boats/Ferry.glb");
    ASSERT_TRUE(source);
    EXPECT_EQ(source->mount(), "game");
    EXPECT_EQ(source->path(), "Boats/Ferry.glb");
    const auto asset = AssetUri::parse("assets:/Game/Ferry#mesh/Hull");
    ASSERT_TRUE(asset);
    EXPECT_EQ(asset->path(), "Game/Ferry");
    EXPECT_EQ(asset->fragment(), "mesh/Hull");
}

TEST(Uri, RefusesWhatIsNotOne) {
    for (const char* text : {"", "c:/a", "game:/", "game:/a/../b", "game:/a//b", "assets:/A"}) {
        EXPECT_FALSE(ContentUri::parse(text)) << text;
    }
    for (const char* text : {"game:/a", "assets:/", "assets:/A#", "assets:/./A", "assets:/\xff"}) {
        EXPECT_FALSE(AssetUri::parse(text)) << text;
    }
}

TEST(ByteStream, ReadsBackAndNoticesEveryTruncation) {
    Buffer bytes;
    ByteWriter writer(bytes);
    writer.varint(~0ULL);
    writer.text("hull");
    writer.value(std::uint32_t{7});
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
        ByteReader reader(Bytes(bytes).first(size));
        const bool same = reader.varint() == ~0ULL && reader.text() == "hull" &&
                          reader.value<std::uint32_t>() == 7;
        EXPECT_EQ(same, size == bytes.size());
        EXPECT_EQ(reader.ok(), size == bytes.size());
    }
}

} // namespace
} // namespace galley

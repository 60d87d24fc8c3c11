#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/chunks.h>
#include <galley_internal/formats/cooked_file.h>

#include "support/results.h"

#include <random>
#include <set>

namespace galley {
namespace {

Buffer with_header(const AssetType& type, Bytes payload) {
    Buffer file = to_buffer(encode({type, 0, sha256(payload)}));
    file.insert(file.end(), payload.begin(), payload.end());
    return file;
}

TEST(CookedFile, HasTheDocumentedLayout) {
    const CookedHeader header = {{"MSH", 0x0102, sha256(bytes_of("s"))}, 0x0304, sha256({})};
    const auto bytes = encode(header);
    EXPECT_EQ(text_of(Bytes(bytes).first(7)), "MSH\x02\x01\x04\x03");
    EXPECT_EQ(load<Digest>(&bytes[7]), header.type.signature);
    EXPECT_EQ(load<Digest>(&bytes[39]), header.hash);
    EXPECT_EQ(to_buffer(Bytes(bytes).subspan(71)), Buffer(57, 0));
    EXPECT_EQ(must(CookedFile::open(bytes)).header, header);
    EXPECT_TRUE(fails_with(CookedFile::open(Bytes(bytes).first(127)), "127 bytes"));
}

TEST(CookedPath, EscapesWhatWindowsForbids) {
    EXPECT_EQ(cooked_path("assets:/Game/Ferry#mesh/Hull"), "Game/Ferry#mesh/Hull.cooked");
    EXPECT_EQ(cooked_path("assets:/Game/a:b?%"), "Game/a%3Ab%3F%25.cooked");
    EXPECT_EQ(cooked_path("assets:/Game/aux/Com1.txt"), "Game/%61ux/%43om1.txt.cooked");
    EXPECT_EQ(cooked_path("assets:/Game/a./b /c."), "Game/a%2E/b%20/c..cooked");
    EXPECT_EQ(cooked_path("assets:/Game/a.cooked/b"), "Game/a.cooke%64/b.cooked");
    EXPECT_EQ(cooked_path("assets:/A#x/../../b"), "A#x/.%2E/.%2E/b.cooked");
    EXPECT_EQ(cooked_path("assets:/NUL./prn /lpt9"), "%4EUL%2E/%70rn%20/%6Cpt9.cooked");
    EXPECT_EQ(cooked_path("assets:/TEXTUR~1/a~b/c~/d~1"), "TEXTUR~%31/a~b/c~/d~1.cooked");
    EXPECT_EQ(cooked_file_name("con.<b>"), "%63on.%3Cb%3E.cooked");
}

TEST(CookedPath, KeepsLongNamesShortAndDistinct) {
    std::set<std::string> paths;
    for (std::size_t length = 240; length < 300; ++length) {
        const std::string path = cooked_path(concat("assets:/", std::string(length, 'a')));
        EXPECT_LE(path.size(), 255U);
        EXPECT_TRUE(paths.insert(path).second);
    }
}

TEST(Chunks, AreAlignedAndUnknownOnesAreSkipped) {
    const Chunk chunks[] = {{"NEW!", bytes_of("x")}, {"DATA", bytes_of("abcdef")}};
    const Buffer payload = write_chunks(chunks);
    const ChunkView view = must(ChunkView::open(payload));
    EXPECT_EQ(text_of(*view.find("DATA")), "abcdef");
    EXPECT_EQ((view.find("DATA")->data() - payload.data()) % 16, 0);
    EXPECT_FALSE(view.find("NONE"));
    EXPECT_EQ(must(view.array<std::uint16_t>("DATA")).size(), 3U);
    EXPECT_TRUE(fails_with(view.array<std::uint32_t>("DATA"), "mid-record"));
}

TEST(Chunks, RefuseTruncationAndTrailingBytes) {
    const Chunk chunks[] = {{"DATA", bytes_of("abcdef")}};
    Buffer payload = write_chunks(chunks);
    for (std::size_t size = 0; size < payload.size(); ++size) {
        EXPECT_FALSE(ChunkView::open(Bytes(payload).first(size))) << size;
    }
    payload.push_back(0);
    EXPECT_FALSE(ChunkView::open(payload));
}

class Catalog : public testing::Test {
protected:
    [[nodiscard]] Buffer payload() const {
        CatalogWriter writer;
        writer.add(plain, {&edge, 1});
        writer.add(alias, {});
        return must(writer.finish());
    }

    CatalogEntry plain = {"assets:/A", "assets:/A", raw_type(), sha256({}), 9, "x\ny", "game:/a"};
    CatalogEntry alias = {"assets:/B", "assets:/A", {"T2D", 2, {}}, {}, 3, "", "game:/b"};
    CatalogEdge edge = {"assets:/Gone", "MSH", EdgeKind::soft};
};

TEST_F(Catalog, GivesBackWhatWasAdded) {
    const Buffer file = with_header(catalog_type(), payload());
    const CatalogView view = must(CatalogView::open(file));
    EXPECT_EQ(view.entry(*view.find("assets:/A")), plain);
    EXPECT_EQ(view.entry(*view.find("assets:/B")), alias);
    EXPECT_EQ(view.edges(0), std::vector{edge});
    EXPECT_FALSE(view.find("assets:/Gone"));
}

TEST_F(Catalog, KeepsItsLayoutAndSkipsChunksOfLaterVersions) {
    const Buffer ours = payload();
    EXPECT_EQ(sha256(with_header(catalog_type(), ours)).hex().substr(0, 16), "ddde10485ec742a1");

    const ChunkView view = must(ChunkView::open(ours));
    std::vector<Chunk> chunks;
    for (const ChunkTag tag : {ChunkTag("HEAD"), {"TYPE"}, {"NAME"}, {"SRCE"}, {"ORDR"}, {"ENTR"}})
        chunks.push_back({tag, view.find(tag).value_or(Bytes())});
    chunks.push_back({"SIGN", bytes_of("not known yet")});
    Buffer later = write_chunks(chunks);
    constexpr std::size_t head = 192; // the first multiple of 16 after seven rows
    store(&later[head], checksum(Bytes(later).first(head)));
    const Buffer file = with_header(catalog_type(), later);
    EXPECT_EQ(must(CatalogView::open(file)).entry(1), alias);
}

TEST_F(Catalog, IsAmendedToWhatWritingItAnewGives) {
    Buffer amended = payload();
    alias.hash = sha256(bytes_of("new"));
    alias.size = 1ULL << 40;
    CatalogAmender amender = must(CatalogAmender::open(amended));
    amender.set(alias.address, alias.hash, alias.size);
    amender.set("assets:/AB", alias.hash, 1);
    EXPECT_EQ(amended, payload());
}

TEST_F(Catalog, RefusesDamageAndNewerVersions) {
    Buffer file = with_header(catalog_type(), payload());
    file.back() ^= 1U;
    EXPECT_TRUE(fails_with(CatalogView::open(file), "hash"));
    EXPECT_TRUE(fails_with(CatalogView::open(with_header({"CAT", 9, {}}, payload())), "version 9"));
}

TEST_F(Catalog, FindsASourceInAnotherCaseUnlessOneHasThatVeryName) {
    alias.source = "game:/A";
    const Buffer file = with_header(catalog_type(), payload());
    const CatalogReader reader = must(CatalogReader::open(file));
    EXPECT_EQ(must(reader.find_source("game:/a"))->entry, plain);
    EXPECT_EQ(must(reader.find_source("game:/A"))->entry, alias);
    EXPECT_EQ(must(reader.find_source("GAME:/a"))->entry, plain);
    EXPECT_FALSE(must(reader.find_source("game:/b")));
}

TEST_F(Catalog, FindsEachOfManyEntries) {
    std::vector<std::string> addresses;
    for (int i = 10'000; i < 15'000; ++i) addresses.push_back("assets:/" + std::to_string(i));
    CatalogWriter writer;
    for (const std::string& address : addresses)
        writer.add({.address = address, .stored_as = address, .source = address}, {});
    const Buffer file = must(writer.finish_file());
    const CatalogReader reader = must(CatalogReader::open(file));
    for (std::size_t i = 0; i < addresses.size(); ++i) {
        ASSERT_EQ(must(reader.find(addresses[i]))->index, i);
        ASSERT_EQ(must(reader.find_source(addresses[i]))->index, i);
        ASSERT_FALSE(must(reader.find(addresses[i] + "x")));
    }
}

TEST_F(Catalog, GivesTheTruthOrAnErrorWithAnyBitFlipped) {
    alias.place = {3, 1ULL << 33};
    Buffer file = with_header(catalog_type(), payload());
    std::size_t errors = 0;
    const auto expect = [&](const Result<std::optional<CatalogRecord>>& found,
                            const CatalogEntry& truth) {
        if (!found) return static_cast<void>(++errors);
        ASSERT_TRUE(*found);
        ASSERT_EQ((*found)->entry, truth);
        ASSERT_EQ((*found)->edges(),
                  truth == plain ? std::vector{edge} : std::vector<CatalogEdge>());
    };
    for (std::size_t bit = 0; bit < file.size() * 8; ++bit) {
        const auto mask = static_cast<std::uint8_t>(1U << (bit % 8));
        file[bit / 8] ^= mask;
        if (const Result<CatalogReader> reader = CatalogReader::open(file)) {
            ASSERT_EQ(reader->size(), 2U);
            for (const CatalogEntry& truth : {plain, alias}) {
                expect(reader->find(truth.address), truth);
                expect(reader->find_source(truth.source), truth);
            }
        }
        file[bit / 8] ^= mask;
    }
    EXPECT_GT(errors, 1000U);
    for (std::size_t size = 0; size < file.size(); ++size)
        ASSERT_FALSE(CatalogReader::open(Bytes(file).first(size)));
}

TEST_F(Catalog, NeverPointsOutsideItselfWhateverItHolds) {
    std::mt19937 random(2);
    for (int round = 0; round < 3000; ++round) {
        Buffer damaged = payload();
        damaged[random() % damaged.size()] = static_cast<std::uint8_t>(random());
        const Buffer file = with_header(catalog_type(), damaged);
        const Result<CatalogView> view = CatalogView::open(file);
        for (std::size_t i = 0; view && i < view->size(); ++i) {
            const CatalogEntry entry = view->entry(i);
            ASSERT_EQ(view->find(entry.address), i);
            for (const std::string_view text : {entry.stored_as, entry.labels, entry.source}) {
                ASSERT_TRUE(text.empty() ||
                            text.data() + text.size() <= text_of(file).data() + file.size());
            }
        }
    }
}

} // namespace
} // namespace galley

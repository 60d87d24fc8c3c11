#include <galley_internal/formats/bundle.h>

#include "support/results.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/formats/bundle_table.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/patch_listing.h>

#include <algorithm>
#include <random>
#include <set>

namespace galley {
namespace {

using namespace std::string_view_literals;

Digest digest(std::string_view text) {
    return sha256(bytes_of(text));
}

struct Written {
    Buffer file;
    BundleWriter writer;

    Result<void> operator()(Bytes bytes) {
        ByteWriter(file).raw(bytes);
        return {};
    }
    Result<void> add(Codec codec, Bytes stored) {
        return writer.add_block(codec, stored, [&](Bytes bytes) { return (*this)(bytes); });
    }
    Result<std::uint64_t> finish() {
        return writer.finish(digest("name"), digest("settings"),
                             [&](Bytes bytes) { return (*this)(bytes); });
    }
};

/// By hand from LZ4's block format: "ab", a match of 18 at distance 2, and five literals.
constexpr std::uint8_t lz4_block[] = {0x2E, 'a', 'b', 2, 0, 0x50, '1', '2', '3', '4', '5'};

/// By hand from RFC 8878: a frame of 40 bytes, in one block that repeats `z`.
constexpr std::uint8_t zstd_frame[] = {0x28, 0xB5, 0x2F, 0xFD, 0x20, 40, 0x43, 0x01, 0x00, 'z'};

Buffer three_codecs() {
    Written out;
    out.writer.begin_run({9, 5, digest("plain")});
    must(out.add(Codec::none, bytes_of("hello")));
    out.writer.begin_run({3, 25, digest("lz4")});
    must(out.add(Codec::lz4, lz4_block));
    out.writer.begin_run({4, 0, digest("empty")});
    out.writer.begin_run({5, 40, digest("zstd")});
    must(out.add(Codec::zstd, zstd_frame));
    const std::uint64_t size = must(out.finish());
    EXPECT_EQ(size, out.file.size());
    return out.file;
}

Result<Bytes> stored_in(Bytes file, const BundleBlock& block) {
    return block.check(file.subspan(block.offset, block.extent()));
}

TEST(Bundle, KeepsItsLayout) {
    const Buffer file = three_codecs();
    EXPECT_EQ(file.size(), 3 * 16 + 4 * 48 + 3 * 16 + 88U);
    EXPECT_TRUE(text_of(file).starts_with("hello"));
    EXPECT_TRUE(text_of(file).ends_with("GBDL"));
    EXPECT_EQ(sha256(file).hex().substr(0, 16), "9576f1a3c12c63f5");
}

TEST(Bundle, DecodesEachCodecOrSaysWhichItLacks) {
    const Buffer file = three_codecs();
    const BundleIndex index = must(BundleIndex::open(file));
    EXPECT_EQ(index.name(), digest("name"));
    EXPECT_EQ(index.settings(), digest("settings"));
    const std::pair<std::uint64_t, std::string> runs[] = {
        {9, "hello"}, {3, "abababababababababab12345"}, {5, std::string(40, 'z')}};
    BlockDecoder decoder;
    for (const auto& [key, text] : runs) {
        const BundleBlock block = index.blocks_of(must(index.locate(key << 32, text.size())))[0];
        const Bytes stored = must(stored_in(file, block));
        Buffer plain(block.size);
        const Result<void> decoded = decoder.decode(block.codec, stored, plain);
        if (!can_decode(block.codec)) {
            EXPECT_TRUE(fails_with(decoded, concat("compressed with ", name_of(block.codec))));
            continue;
        }
        EXPECT_EQ(text_of(plain), text);
        for (const std::size_t wrong_size : {text.size() - 1, text.size() + 1}) {
            plain.resize(wrong_size);
            EXPECT_FALSE(decoder.decode(block.codec, stored, plain));
        }
    }
}

TEST(Bundle, LocatesOnlyWhatLiesInARun) {
    const BundleIndex index = must(BundleIndex::open(three_codecs()));
    EXPECT_EQ(must(index.locate(3ULL << 32 | 16, 9)), 1U);
    EXPECT_FALSE(index.locate(3ULL << 32 | 16, 10));
    EXPECT_FALSE(index.locate(3ULL << 32 | 16, UINT64_MAX));
    EXPECT_FALSE(index.locate(6ULL << 32, 1));
    EXPECT_FALSE(index.locate(10ULL << 32, 1));
}

TEST(Bundle, EveryByteIsChecked) {
    const Buffer sound = three_codecs();
    const auto is_sound = [](Bytes file) {
        const Result<BundleIndex> index = BundleIndex::open(file);
        return index && std::ranges::all_of(index->blocks(), [&](const BundleBlock& block) {
                   return !!stored_in(file, block);
               });
    };
    ASSERT_TRUE(is_sound(sound));
    for (std::size_t at = 0; at < sound.size(); ++at) {
        EXPECT_FALSE(is_sound(Bytes(sound).first(at))) << at;
        EXPECT_FALSE(is_sound(Bytes(sound).subspan(at + 1))) << at;
        for (unsigned bit = 0; bit < 8; ++bit) {
            Buffer damaged = sound;
            damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ 1U << bit);
            EXPECT_FALSE(is_sound(damaged)) << at;
        }
    }
    Buffer newer = sound;
    newer[newer.size() - 8] = 2;
    EXPECT_TRUE(fails_with(BundleIndex::open(newer), "format version 2"));
}

TEST(Bundle, TheWriterRefusesWhatAReaderWould) {
    Written out;
    EXPECT_FALSE(out.add(Codec::none, bytes_of("no run")));
    out.writer.begin_run({1, 4, {}});
    EXPECT_FALSE(out.add(Codec::none, bytes_of("abc")));
    EXPECT_FALSE(out.add(Codec::lz4, bytes_of("abcd")));
    EXPECT_TRUE(fails_with(out.finish(), "lacks blocks"));
    must(out.add(Codec::none, bytes_of("abcd")));
    out.writer.begin_run({1, 0, {}});
    EXPECT_TRUE(fails_with(out.finish(), "one key"));
}

TEST(BundleLayout, AnEditDisturbsOnlyItsNeighbours) {
    std::mt19937 random(1);
    std::vector<std::string> addresses(3000);
    std::vector<BundleItem> items;
    for (std::string& address : addresses) {
        address = concat("assets:/Game/", 10000 + items.size());
        items.push_back({address, digest(address), random() % 50 == 0 ? 900'000 : random() % 2000});
    }
    const BundleLayout before = lay_out_bundle(items);
    std::set<Digest> old_runs;
    for (const BundleRun& run : before.runs) old_runs.insert(run.content);
    for (const std::uint64_t position : before.positions) ASSERT_EQ(position % 16, 0U);

    constexpr std::size_t edits = 30;
    std::size_t moved = 0, new_runs = 0;
    for (std::size_t edit = 0; edit < edits; ++edit) {
        std::vector<BundleItem> edited = items;
        std::vector<std::uint64_t> old_positions = before.positions;
        const auto at = static_cast<std::ptrdiff_t>(random() % items.size());
        edited[static_cast<std::size_t>(at)].size += edit % 3 == 0 ? 700 : 5'000'000;
        if (edit % 3 == 2) {
            edited.erase(edited.begin() + at);
            old_positions.erase(old_positions.begin() + at);
        }
        const BundleLayout after = lay_out_bundle(edited);
        EXPECT_NE(bundle_name(after.runs, {}), bundle_name(before.runs, {}));
        for (std::size_t i = 0; i < edited.size(); ++i)
            moved += after.positions[i] != old_positions[i] ? 1 : 0;
        for (const BundleRun& run : after.runs) new_runs += old_runs.contains(run.content) ? 0 : 1;
    }
    EXPECT_LT(moved / edits, 40U);
    EXPECT_LE(new_runs / edits, 3U);
    EXPECT_NE(bundle_name(before.runs, digest("other")), bundle_name(before.runs, {}));
}

TEST(BundleLayout, IdsAreDistinctEvenIfHashesCollide) {
    const std::string_view names[] = {"a", "b", "a"};
    const std::vector<std::uint32_t> ids = stable_ids(names);
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 3U);
    EXPECT_EQ(stable_ids(std::span(names).subspan(1, 1))[0], ids[1]);
}

TEST(BundleTable, KeepsItsLayoutAndIgnoresFlagsOfLaterVersions) {
    const BundleRecord bundle = {7, digest("a"), "art", 1000};
    Buffer table = write_bundle_table({&bundle, 1});
    ASSERT_EQ(table.size(), 16 + 96 + 3U);
    table[16 + 84] = 0xFE;
    store(&table[16], checksum(Bytes(table).subspan(24, 88)) ^ checksum(bytes_of("art")));
    EXPECT_EQ(must(must(BundleTable::open(table)).find(7)), bundle);
}

TEST(BundleTable, AllOfARecordGoesThroughAPatch) {
    const BundleRecord bundle = {2, digest("b"), "voices", 5, true, digest("file"), "\0de\0fr"sv};
    const Buffer file = must(CatalogWriter().finish_file(write_bundle_table({&bundle, 1})));
    const PackedBuild listed = must(build_from_listing(listing_of(must(PackedBuild::open(file)))));
    EXPECT_EQ(to_buffer(listed.file()), file);
}

TEST(PackedBuild, RefusesTwoBundlesWithOneId) {
    const BundleRecord twins[] = {{2, digest("a")}, {2, digest("b")}};
    const Buffer file = must(CatalogWriter().finish_file(write_bundle_table(twins)));
    EXPECT_TRUE(fails_with(PackedBuild::open(file), "ids of its bundles do not rise"));
}

TEST(PatchPlan, RefusesAGapInARun) {
    const auto build_with_second_at = [](std::uint64_t position) {
        const BundleRecord bundle = {0, digest(concat(position))};
        CatalogWriter writer;
        writer.add({.address = "assets:/a", .size = 5}, {});
        writer.add({.address = "assets:/b", .size = 5, .place = {0, position}}, {});
        return must(PackedBuild::open(must(writer.finish_file(write_bundle_table({&bundle, 1})))));
    };
    const PackedBuild from = build_with_second_at(1);
    EXPECT_TRUE(plan_patch(from, build_with_second_at(16)));
    for (const std::uint64_t position : {4U, 8U, 32U, 0xFFFF'FFF0U})
        EXPECT_TRUE(fails_with(plan_patch(from, build_with_second_at(position)), "does not fit"));
}

TEST(BundleTable, GivesARecordRightOrNotAtAll) {
    const BundleRecord bundles[] = {
        {70, digest("a"), "art", 1000},
        {2, digest("b"), "voices", 5, true, digest("file"), "\0de\0fr"sv},
        {UINT32_MAX, digest("c"), "", 88}};
    const Buffer sound = write_bundle_table(bundles);
    const auto count_found = [&](Bytes bytes) {
        int count = 0;
        const Result<BundleTable> table = BundleTable::open(bytes);
        for (const BundleRecord& bundle : bundles) {
            const Result<BundleRecord> found = table ? table->find(bundle.id) : table.error();
            EXPECT_TRUE(!found || *found == bundle);
            count += found ? 1 : 0;
        }
        return count;
    };
    EXPECT_EQ(count_found(sound), 3);
    EXPECT_EQ(bundles[1].groups(), (std::vector{"voices"sv, "de"sv, "fr"sv}));
    EXPECT_FALSE(must(BundleTable::open(sound)).find(3));
    for (std::size_t at = 0; at < sound.size(); ++at) {
        EXPECT_LT(count_found(Bytes(sound).first(at)), 3) << at;
        Buffer damaged = sound;
        damaged[at] ^= 0x11;
        EXPECT_LT(count_found(damaged), 3) << at;
    }
}

} // namespace
} // namespace galley

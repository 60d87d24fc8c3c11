#include "patch/sample_patch.h"

#include "pack/patch/type_changes.h"
#include "support/results.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/chunks.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>
#include <random>

namespace galley {
namespace {

constexpr std::size_t mib = 1 << 20;

/// The size of the patch, which must make an install of `before` one of `after`.
std::size_t patch_size(const SampleBuild& before, const SampleBuild& after) {
    const Folder install = installed(before);
    const Folder goal = installed(after);
    const SamplePatch patch = patch_between(install, goal);
    std::uint64_t parts = patch.costs.catalog;
    for (const auto& [entry, cost] : patch.costs.payloads) parts += cost;
    EXPECT_EQ(parts, patch.bytes.size());
    EXPECT_EQ(patch.costs.total, patch.bytes.size());

    must(apply_bytes(patch.bytes, *install));
    must(remove_unused_bundles(*install));
    must(check_holds(install, after));
    EXPECT_EQ(must(install->list("bundles")), must(goal->list("bundles")));
    EXPECT_TRUE(files_of(*install)["galley.catalog"] == files_of(*goal)["galley.catalog"]);
    return patch.bytes.size();
}

SampleBuild one_asset(std::string address, Buffer bytes, Codec codec = Codec::lz4) {
    return {{.assets = {{std::move(address), std::move(bytes)}}, .codec = codec}};
}

TEST(Making, AMovedAssetCostsNextToNothing) {
    const Buffer large = sample_payload(mib, 1);
    const SampleBuild before = {
        {.assets = {{"assets:/A/large", large}, {"assets:/A/small", {1}}}, .codec = Codec::lz4},
        {.assets = {{"assets:/B/small", {2}}}, .codec = Codec::zstd, .group = "other"}};
    SampleBuild after = before;
    after[0].assets.erase("assets:/A/large");
    after[1].assets["assets:/B/another name"] = large;
    EXPECT_LT(patch_size(before, after), 400U);
}

TEST(Making, AnotherCodecCostsNextToNothing) {
    const Buffer bytes = sample_payload(mib, 1);
    EXPECT_LT(
        patch_size(one_asset("assets:/A/a", bytes), one_asset("assets:/A/a", bytes, Codec::zstd)),
        250U);
}

TEST(Making, AnAssetThatIsRenamedAndEditedCostsItsEdit) {
    Buffer bytes = sample_payload(mib, 1);
    const SampleBuild before = one_asset("assets:/A/old", bytes);
    bytes.insert(bytes.begin() + 70'001, 33, 5);
    EXPECT_LT(patch_size(before, one_asset("assets:/B/new", bytes)), 400U);
}

TEST(Making, ALargePayloadMayShiftByMoreThanASegment) {
    Buffer bytes = sample_payload(14 * mib, 1);
    const SampleBuild before = one_asset("assets:/A/a", bytes, Codec::none);
    std::rotate(bytes.begin(), bytes.begin() + 9 * mib + 12'345, bytes.end());
    bytes.erase(bytes.begin() + 1000, bytes.begin() + 1777);
    EXPECT_LT(patch_size(before, one_asset("assets:/A/a", bytes, Codec::none)), 1500U);
}

TEST(Making, TheCatalogOfManyAssetsCostsNextToNothing) {
    SampleBuild before(2);
    before[1].group = "other";
    for (unsigned n = 0; n < 20'000; ++n)
        before[n % 2].assets[concat("assets:/Game/", n / 100, "/item", n)] =
            to_buffer(bytes_of(concat(n)));
    SampleBuild after = before;
    after[0].assets["assets:/Game/1/item100"] = sample_payload(40, 1);
    after[1].assets["assets:/Game/0/added"] = sample_payload(40, 2);
    after[1].assets.erase("assets:/Game/90/item9001");
    EXPECT_LT(patch_size(before, after), 800U);
}

TEST(Making, RemoteBundlesAreNeitherCarriedNorRead) {
    Buffer far = sample_payload(100'000, 1);
    SampleBuild before = one_asset("assets:/A/near", {1});
    before.push_back({.assets = {{"assets:/B/far", far}}, .group = "far", .remote = true});
    SampleBuild after = before;
    after[1].assets["assets:/B/far"] = sample_payload(100'000, 2);
    EXPECT_LT(patch_size(before, after), 350U);

    after = before;
    after[1].remote = false;
    EXPECT_GT(patch_size(before, after), 20'000U);
    EXPECT_LT(patch_size(after, before), 350U);
    ++after[1].assets["assets:/B/far"][0];
    EXPECT_GT(patch_size(before, after), 20'000U);
}

TEST(Making, APayloadInTwoBundlesIsCarriedOnce) {
    SampleBuild once = one_asset("assets:/A/a", sample_payload(100'000, 1));
    SampleBuild twice = once;
    twice.push_back({.assets = {{"assets:/B/b", sample_payload(100'000, 1)}}, .group = "other"});
    const SampleBuild before = one_asset("assets:/A/a", {1});
    EXPECT_LT(patch_size(before, twice), patch_size(before, once) + 200);
}

TEST(Making, EitherBuildMayBeEmpty) {
    const SampleBuild some = small_builds().first;
    EXPECT_GT(patch_size({}, some), 500U);
    EXPECT_LT(patch_size(some, {}), 150U);
}

TEST(Making, TheBytesDependOnTheBuildsAlone) {
    const auto [first, second] = small_builds();
    SampleBuild third = second;
    ++third[0].assets["assets:/A/edited"][5];
    for (unsigned n = 0; n < 3; ++n)
        third[2].assets[concat("assets:/C/", n)] = Buffer(3 * mib + n, 7);
    const Folder patched = installed(first);
    must(apply_bytes(patch_between(patched, packed(second)).bytes, *patched));
    EXPECT_TRUE(patch_between(packed(second), packed(third), 1).bytes ==
                patch_between(patched, installed(third), 3).bytes);
}

/// The pack of `build` as a later tool might write it, with one more chunk in its catalog.
Folder with_unknown_chunk(const SampleBuild& build, std::string_view text) {
    Files files = files_of(*packed(build));
    Buffer& file = files["galley.catalog"];
    const ChunkView known = must(ChunkView::open(Bytes(file).subspan(payload_offset)));
    std::vector<Chunk> chunks;
    for (const ChunkTag tag :
         std::array<ChunkTag, 7>{{"HEAD", "TYPE", "NAME", "SRCE", "ORDR", "ENTR", "BNDL"}}) {
        chunks.push_back({tag, *known.find(tag)});
    }
    chunks.push_back({"MORE", bytes_of(text)});
    Buffer payload = write_chunks(chunks);
    const Bytes head = *must(ChunkView::open(payload)).find("HEAD");
    const auto table_size = static_cast<std::size_t>(head.data() - payload.data());
    store(&payload[table_size], checksum(Bytes(payload).first(table_size)));
    file = to_buffer(encode({.type = catalog_type(), .hash = sha256(payload)}));
    ByteWriter(file).raw(payload);
    return folder_of(files);
}

TEST(Making, ACatalogMayHoldWhatTheGameDoesNotKnow) {
    const auto [first, second] = small_builds();
    const std::size_t usual = patch_size(first, second);
    const Folder install = installed(first);
    for (const Folder& goal : {with_unknown_chunk(second, "new"),
                               with_unknown_chunk(second, "newer"), installed(second)}) {
        const Buffer patch = patch_between(install, goal).bytes;
        EXPECT_LT(patch.size(), usual + 400);
        EXPECT_EQ(must(apply_bytes(patch, *install)), PatchOutcome::patched);
        must(check_holds(install, second));
        EXPECT_TRUE(files_of(*install)["galley.catalog"] == files_of(*goal)["galley.catalog"]);
    }
}

void edit_at_random(SampleBuild& build, std::mt19937_64& chance) {
    const auto any_name = [&](std::size_t bundle) {
        return concat("assets:/G", bundle, '/', chance() % 12);
    };
    const std::size_t first = chance() % build.size();
    const std::size_t second = chance() % build.size();
    const std::string name = any_name(first);
    Buffer& bytes = build[first].assets[name];
    const auto somewhere = static_cast<std::ptrdiff_t>(chance() % (bytes.size() + 1));
    switch (chance() % 7) {
    case 0:
        bytes = sample_payload(chance() % (chance() % 8 == 0 ? 600'000 : 9000), chance());
        break;
    case 1: bytes.insert(bytes.begin() + somewhere, chance() % 40, 3); break;
    case 2: bytes.erase(bytes.begin(), bytes.begin() + somewhere); break;
    case 3: build[second].assets[any_name(second)] = Buffer(bytes); break;
    case 4:
        build[second].assets[any_name(second)] = Buffer(build[first].assets.extract(name).mapped());
        break;
    case 5: build[first].codec = static_cast<Codec>(chance() % 3); break;
    default: build[first].remote = chance() % 4 == 0; break;
    }
}

TEST(Making, PatchesChainThroughAnyHistory) {
    std::mt19937_64 chance(1);
    SampleBuild build = {{.group = "a"}, {.group = "b"}, {.group = "c"}};
    Folder before = packed(build);
    const Folder install = installed(build);
    for (int step = 0; step < 60; ++step) {
        SCOPED_TRACE(step);
        for (auto edits = 1 + chance() % 12; edits > 0; --edits) edit_at_random(build, chance);
        const Folder after = packed(build);
        must(apply_bytes(patch_between(std::exchange(before, after), after).bytes, *install));
        if (chance() % 2 == 0) must(remove_unused_bundles(*install));
        must(check_holds(install, build));
    }
}

TEST(Diff, NamesEachKindOfChange) {
    auto [before, after] = small_builds();
    after[2].group = "renamed";
    const auto from = must(OpenedBuild::open(packed(before), "old"));
    const auto to = must(OpenedBuild::open(packed(after), "new"));
    const PatchCosts costs = patch_between(packed(before), packed(after)).costs;
    const BuildDiff diff = diff_builds(from.build, to.build, costs);

    std::string text;
    for (const AssetChange& asset : diff.assets) {
        text += concat(name_of(asset.change), ' ', asset.address.substr(8),
                       asset.patch_bytes > 0 ? " costs\n" : "\n");
    }
    EXPECT_EQ(text, "added A/added costs\nchanged A/edited costs\nremoved A/removed\n"
                    "moved B/moved\nadded B/new name costs\nremoved B/renamed and edited\n"
                    "regrouped C/kept\nchanged D/far\n");
    EXPECT_EQ(diff.total.patch_bytes + costs.catalog, costs.total);
    EXPECT_EQ(diff.groups.at("d").remote_bundles, 1U);
    EXPECT_EQ(diff.groups.at("d").patch_bytes, 0U);
    EXPECT_TRUE(must(find_type_changes(from, to, diff)).empty());
}

TEST(Diff, FindsATypeWhoseSignatureHasChanged) {
    const Folder before = packed(small_builds().first);
    const auto from = must(OpenedBuild::open(before, "old"));
    const CatalogView& catalog = from.build.catalog();
    CatalogWriter writer;
    for (std::size_t index = 0; index < catalog.size(); ++index) {
        CatalogEntry entry = catalog.entry(index);
        entry.type.signature = sha256(bytes_of("another"));
        writer.add(entry, {});
    }
    const Folder after = folder_of(files_of(*before));
    must(after->replace(catalog_file_name,
                        must(writer.finish_file(catalog.reader().bundle_table()))));
    const auto to = must(OpenedBuild::open(after, "new"));

    const SamplePatch patch = patch_between(before, after);
    const auto changes =
        must(find_type_changes(from, to, diff_builds(from.build, to.build, patch.costs)));
    ASSERT_EQ(changes.size(), 1U);
    EXPECT_EQ(changes[0].name, "RAW");
    EXPECT_EQ(changes[0].assets.size(), catalog.size());
    must(apply_bytes(patch.bytes, *before));
    EXPECT_TRUE(files_of(*before) == files_of(*after));
}

} // namespace
} // namespace galley

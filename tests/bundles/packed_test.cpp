#include "bundles/sample_pack.h"
#include "support/results.h"

#include <galley/core/text.h>

#include <atomic>
#include <random>
#include <thread>

namespace galley {
namespace {

struct Counts {
    std::atomic<int> opens = 0, open_now = 0, maps = 0, reads = 0;
};

class CountedFile final : public File {
public:
    CountedFile(std::unique_ptr<File> file, Counts& counts, bool can_map)
        : file_(std::move(file)), counts_(counts), can_map_(can_map) {
        ++counts_.opens;
        ++counts_.open_now;
    }
    ~CountedFile() override { --counts_.open_now; }

    Result<std::uint64_t> size() const override { return file_->size(); }
    Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        ++counts_.reads;
        return file_->read(offset, into);
    }
    std::optional<SharedBytes> map() const override {
        if (!can_map_) return std::nullopt;
        ++counts_.maps;
        return share(must(file_->read_all()));
    }

private:
    std::unique_ptr<File> file_;
    Counts& counts_;
    bool can_map_;
};

/// A pack in memory that counts what is done to its bundles.
struct Pack final : Directory {
    explicit Pack(const std::vector<SampleBundle>& bundles, bool mappable = true)
        : paths(must(write_sample_pack(*files, bundles))), can_map(mappable) {}

    Result<std::unique_ptr<File>> open(std::string_view path) const override {
        GALLEY_LET(std::unique_ptr<File> file, files->open(path));
        if (path == catalog_file_name) return file;
        return std::make_unique<CountedFile>(std::move(file), counts, can_map);
    }

    Result<std::shared_ptr<const ContentSource>> source(const ContentOptions& options = {}) const {
        return open_content(content_at({this, [](const Directory*) {}}), "/content", options);
    }

    Buffer file(std::string_view path) const { return must(must(files->open(path))->read_all()); }

    std::shared_ptr<WritableDirectory> files = memory_directory();
    std::vector<std::string> paths;
    bool can_map;
    mutable Counts counts;
};

/// Each codec, in a directory that can map and in one that cannot.
struct Packed : testing::TestWithParam<std::tuple<Codec, bool>> {
    Codec codec = std::get<0>(GetParam());
    bool can_map = std::get<1>(GetParam());
};

INSTANTIATE_TEST_SUITE_P(, Packed,
                         testing::Combine(testing::Values(Codec::none, Codec::lz4, Codec::zstd),
                                          testing::Bool()));

constexpr std::size_t block = bundle_block_size;

TEST_P(Packed, EveryRangeGivesItsBytesOnAnyThread) {
    auto assets = sample_assets("a", {0, 1, 15, 16, 17, 900, 31'000, 31'000, 31'000, 40'000, 0,
                                      block - 1, block, block + 1, 3 * block + 5});
    Buffer& half_noise = assets["assets:/Game/noise"] = sample_payload(4 * block + 100, 1);
    std::mt19937 noise(1);
    for (std::size_t at = block; at < 4 * block; at += 4)
        store(&half_noise[at], static_cast<std::uint32_t>(noise()));
    const Pack pack({{assets, codec}}, can_map);
    const auto source = must(pack.source({.block_cache_size = 0}));

    const auto read_all = [&](unsigned seed) {
        std::mt19937 random(seed);
        for (const auto& [address, bytes] : assets) {
            const CatalogEntry entry = must(source->catalog().find(address))->entry;
            ByteRange range = {0, bytes.size()};
            for (int round = 0; round < 12; ++round) {
                const Payload got = must(source->read(entry, range, heap_allocator()));
                const Bytes wanted = Bytes(bytes).subspan(range.offset, range.size);
                EXPECT_TRUE(text_of(got.bytes()) == text_of(wanted)) << address;
                const auto place = reinterpret_cast<std::uintptr_t>(got.bytes().data());
                EXPECT_TRUE(range.offset % 16 != 0 || place % 16 == 0) << address;
                range.offset = random() % (bytes.size() + 1) & (round % 2 == 0 ? ~0U : ~15U);
                range.size = random() % (bytes.size() - range.offset + 1);
            }
            EXPECT_FALSE(source->read(entry, {1, bytes.size()}, heap_allocator()));
        }
    };
    const std::jthread threads[] = {std::jthread(read_all, 1), std::jthread(read_all, 2),
                                    std::jthread(read_all, 3)};
}

TEST_P(Packed, DamageIsAnErrorAndNeverOtherBytes) {
    const auto assets = sample_assets("a", {700, 0, 33});
    const Pack pack({{assets, codec}}, can_map);
    const auto is_noticed = [&](const std::string& path, Bytes damaged) {
        must(pack.files->replace(path, damaged));
        const auto source = pack.source();
        bool failed = !source;
        for (auto asset = assets.begin(); source && asset != assets.end(); ++asset) {
            const Result<Buffer> got = read_asset(**source, asset->first);
            EXPECT_TRUE(!got || *got == asset->second) << path;
            EXPECT_TRUE(got || got.error().code != ErrorCode::not_found) << got.error().message;
            failed = failed || !got;
        }
        return failed;
    };
    for (const std::string& path : {pack.paths[0], std::string(catalog_file_name)}) {
        const Buffer sound = pack.file(path);
        for (std::size_t at = 0; at < sound.size(); ++at) {
            EXPECT_TRUE(is_noticed(path, Bytes(sound).first(at))) << path << ' ' << at;
            for (const unsigned flip : {0x01U, 0xFFU}) {
                Buffer damaged = sound;
                damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ flip);
                // Reading by address does not touch all of a catalog.
                EXPECT_TRUE(is_noticed(path, damaged) || path == catalog_file_name) << at;
            }
        }
        EXPECT_FALSE(is_noticed(path, sound));
    }
}

TEST_P(Packed, ADamagedBlockSparesTheOthers) {
    const Pack pack({{sample_assets("a", {3 * block}), codec}}, can_map);
    Buffer file = pack.file(pack.paths[0]);
    file[must(BundleIndex::open(file)).blocks()[1].offset + 9] ^= 1;
    must(pack.files->replace(pack.paths[0], file));
    const auto source = must(pack.source());
    for (int again = 0; again < 2; ++again) {
        EXPECT_TRUE(read_asset(*source, "assets:/Game/a/0", ByteRange{2 * block, 10}));
        EXPECT_TRUE(fails_with(read_asset(*source, "assets:/Game/a/0", ByteRange{block, 1}),
                               pack.paths[0] + ": damaged bundle: the block at byte"));
        EXPECT_FALSE(read_asset(*source, "assets:/Game/a/0"));
    }
}

TEST_P(Packed, SmallAssetsShareTheReadOfTheirBlock) {
    const auto assets = sample_assets("a", std::vector<std::size_t>(600, 500));
    const Pack pack({{assets, codec}}, can_map);
    const auto source = must(pack.source());
    for (const auto& [address, bytes] : assets)
        EXPECT_EQ(must(read_asset(*source, address)), bytes);
    const std::size_t blocks = must(BundleIndex::open(pack.file(pack.paths[0]))).blocks().size();
    EXPECT_LT(blocks, 20U);
    EXPECT_LE(pack.counts.reads, blocks + 2); // and two for the tables
}

TEST_P(Packed, ManyBundlesTakeFewFilesAndMappings) {
    std::vector<SampleBundle> bundles;
    bundles.reserve(300);
    for (int i = 0; i < 300; ++i) bundles.push_back({sample_assets(concat(i), {4000}), codec});
    const Pack pack(bundles, can_map);
    const auto source = must(pack.source({.open_bundles = 5, .mapped_bundles = 40}));
    EXPECT_EQ(pack.counts.opens, 0);
    for (int again = 0; again < 2; ++again) {
        for (const SampleBundle& bundle : bundles) {
            const auto& [address, bytes] = *bundle.assets.begin();
            EXPECT_EQ(must(read_asset(*source, address)), bytes);
            EXPECT_LE(pack.counts.open_now, 5);
        }
    }
    EXPECT_EQ(pack.counts.maps, can_map && codec == Codec::none ? 10 : 0);
}

TEST(PackedSource, UncompressedPayloadsAreNotCopied) {
    const Pack pack({{sample_assets("a", {100, 2 * block + 3})}});
    const auto source = must(pack.source());
    for (std::size_t index = 0; index < 2; ++index) {
        const CatalogEntry entry = must(source->catalog().record(index)).entry;
        const Payload payload = must(source->read(entry, {0, entry.size}, heap_allocator()));
        EXPECT_EQ(sha256(payload.bytes()), entry.hash);
        EXPECT_TRUE(payload.block().empty());
    }
}

TEST(PackedSource, OnlyWhoLoadsWholeBlocksFromTheHeapSharesThem) {
    const auto assets = sample_assets("a", std::vector<std::size_t>(3000, 500));
    const Pack pack({{assets, Codec::lz4}});
    const auto count_shared = [&](std::size_t stride, Allocator& allocator) {
        auto source = must(pack.source());
        std::vector<std::pair<Digest, Payload>> read;
        for (std::size_t index = 0; index < assets.size(); index += stride) {
            const CatalogEntry entry = must(source->catalog().record(index)).entry;
            read.emplace_back(entry.hash, must(source->read(entry, {0, entry.size}, allocator)));
        }
        source.reset();
        std::size_t shared = 0;
        for (const auto& [hash, payload] : read) {
            EXPECT_EQ(sha256(payload.bytes()), hash);
            if (payload.block().size() > payload.bytes().size()) ++shared;
        }
        return shared;
    };
    EXPECT_GT(count_shared(1, heap_allocator()), 2800U);
    EXPECT_EQ(count_shared(2, heap_allocator()), 0U);
    struct : Allocator {
        void* allocate(std::size_t size) override { return heap_allocator().allocate(size); }
        void deallocate(void* at, std::size_t size) override {
            heap_allocator().deallocate(at, size);
        }
    } games_own;
    EXPECT_EQ(count_shared(1, games_own), 0U);
}

TEST(PackedSource, SaysWhichBundleIsWrongOrMissing) {
    const Pack pack({{sample_assets("a", {100})},
                     {sample_assets("b", {100})},
                     {sample_assets("c", {100}), Codec::none, "voices", true}});
    must(pack.files->rename(pack.paths[1], pack.paths[0]));
    const auto source = must(pack.source());
    EXPECT_TRUE(
        fails_with(read_asset(*source, "assets:/Game/a/0"), "not the bundle that its name"));
    EXPECT_TRUE(fails_with(read_asset(*source, "assets:/Game/b/0"), "the install is incomplete"));
    EXPECT_TRUE(read_asset(*source, "assets:/Game/c/0"));
    must(pack.files->remove(pack.paths[2]));
    EXPECT_TRUE(fails_with(read_asset(*must(pack.source()), "assets:/Game/c/0"),
                           "its group 'voices' is remote"));
}

} // namespace
} // namespace galley

#include "patch/sample_patch.h"

#include "support/results.h"

#include <galley/core/text.h>
#include <galley/runtime/content.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// Refuses one call that would change something, or all from that one on, as a process that has
/// been killed would leave it. A refused append writes a half first.
class FailingFolder final : public WritableDirectory {
public:
    FailingFolder(Folder inner, int step, bool for_good)
        : inner_(std::move(inner)), left_(step), for_good_(for_good) {}

    [[nodiscard]] bool has_failed() const { return left_ < 0; }

    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override {
        GALLEY_TRY(step());
        return inner_->open(path);
    }
    [[nodiscard]] Result<std::vector<std::string>> list(std::string_view folder) const override {
        GALLEY_TRY(step());
        return inner_->list(folder);
    }
    Result<std::unique_ptr<FileWriter>> write(std::string_view path, Existing existing) override {
        GALLEY_TRY(step());
        unsynced_.insert(std::string(path));
        return std::make_unique<Writer>(*this, std::string(path),
                                        must(inner_->write(path, existing)));
    }
    Result<void> rename(std::string_view from, std::string_view to) override {
        GALLEY_TRY(step());
        EXPECT_FALSE(unsynced_.contains(std::string(from))) << "a loss of power could empty " << to;
        return inner_->rename(from, to);
    }
    Result<void> remove(std::string_view path) override {
        GALLEY_TRY(step());
        return inner_->remove(path);
    }

private:
    struct Writer final : FileWriter {
        Writer(FailingFolder& in, std::string at, std::unique_ptr<FileWriter> to)
            : folder(in), path(std::move(at)), file(std::move(to)) {}

        Result<void> append(Bytes bytes) override {
            folder.unsynced_.insert(path);
            must(file->append(bytes.first(bytes.size() / 2)));
            GALLEY_TRY(folder.step());
            return file->append(bytes.subspan(bytes.size() / 2));
        }
        Result<void> sync() override {
            GALLEY_TRY(folder.step());
            folder.unsynced_.erase(path);
            return {};
        }

        FailingFolder& folder;
        std::string path;
        std::unique_ptr<FileWriter> file;
    };

    Result<void> step() const {
        --left_;
        if (left_ == -1 || (for_good_ && left_ < 0)) return Error{ErrorCode::io, "the disk fails"};
        return {};
    }

    Folder inner_;
    mutable int left_;
    bool for_good_;
    std::set<std::string> unsynced_;
};

class Applying : public testing::Test {
protected:
    Applying() {
        std::tie(before, after) = small_builds();
        old_files = files_of(*packed(before));
        patch = patch_between(packed(before), packed(after)).bytes;
        const Folder undisturbed = folder_of(old_files);
        must(apply_bytes(patch, *undisturbed));
        must(remove_unused_bundles(*undisturbed));
        new_files = files_of(*undisturbed);
    }

    void expect_a_second_run_finishes(const Folder& folder) const {
        must(apply_bytes(patch, *folder));
        must(remove_unused_bundles(*folder));
        EXPECT_TRUE(files_of(*folder) == new_files);
    }

    SampleBuild before, after;
    Files old_files, new_files;
    Buffer patch;
};

TEST_F(Applying, GivesTheNewBuildOnce) {
    const Folder folder = folder_of(old_files);
    EXPECT_EQ(must(apply_bytes(patch, *folder)), PatchOutcome::patched);
    must(check_holds(folder, after));
    const Files files = files_of(*folder);
    EXPECT_EQ(must(apply_bytes(patch, *folder)), PatchOutcome::already_patched);
    EXPECT_TRUE(files_of(*folder) == files);
}

TEST_F(Applying, RefusesAnotherBuild) {
    before[0].assets["assets:/A/more"] = {1};
    const Folder folder = installed(before);
    const Files files = files_of(*folder);
    const auto outcome = apply_bytes(patch, *folder);
    ASSERT_TRUE(fails_with(outcome, "another build is installed"));
    EXPECT_EQ(outcome.error().code, ErrorCode::wrong_type);
    EXPECT_TRUE(files_of(*folder) == files);
    EXPECT_EQ(apply_bytes(patch, *memory_directory()).error().code, ErrorCode::not_found);
}

TEST_F(Applying, LeavesARunningGameItsBundles) {
    const Folder folder = folder_of(old_files);
    Vfs vfs;
    vfs.mount("/content", folder);
    const auto game = must(open_content(vfs, "/content"));
    must(apply_bytes(patch, *folder));
    const CatalogEntry entry = must(game->catalog().find("assets:/A/removed"))->entry;
    const Payload payload = must(game->read(entry, {0, entry.size}, heap_allocator()));
    EXPECT_EQ(to_buffer(payload.bytes()), before[0].assets["assets:/A/removed"]);
}

TEST_F(Applying, RemovesOnlyBundles) {
    const Folder folder = folder_of(old_files);
    for (const char* path :
         {"save.dat", "bundles/mod.bundle", "bundles/0123", "bundles/.partial"}) {
        must(folder->replace(path, {}));
        new_files[path] = {};
    }
    must(apply_bytes(patch, *folder));
    EXPECT_EQ(must(remove_unused_bundles(*folder)), 2U);
    EXPECT_TRUE(files_of(*folder) == new_files);
}

TEST_F(Applying, AnyDamageToThePatchIsAnErrorThatChangesNothing) {
    const Folder folder = folder_of(old_files);
    for (std::size_t at = 0; at < patch.size(); ++at) {
        EXPECT_FALSE(apply_bytes(Bytes(patch).first(at), *folder)) << at;
        for (const unsigned flip : {1U, 2U, 4U, 8U, 16U, 32U, 64U, 128U, 255U}) {
            Buffer damaged = patch;
            damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ flip);
            const auto outcome = apply_bytes(damaged, *folder);
            ASSERT_FALSE(outcome) << at;
            EXPECT_EQ(outcome.error().code, ErrorCode::invalid) << at;
        }
    }
    patch.push_back(0);
    EXPECT_TRUE(fails_with(apply_bytes(patch, *folder), "after its end"));
    EXPECT_TRUE(files_of(*folder) == old_files);
}

TEST_F(Applying, ALaterVersionIsRefusedAsSuch) {
    patch[4] = 2;
    store(&patch[80], checksum(Bytes(patch).first(80)));
    EXPECT_TRUE(fails_with(apply_bytes(patch, *folder_of(old_files)), "format version 2"));
}

TEST_F(Applying, DamageToTheInstallNeverEntersANewBundle) {
    for (const auto& [path, bytes] : old_files) {
        Files files = old_files;
        files.erase(path);
        const auto lacking = apply_bytes(patch, *folder_of(files));
        ASSERT_TRUE(fails_with(lacking, path));
        EXPECT_EQ(lacking.error().code == ErrorCode::invalid, path != catalog_file_name);
        // Of a bundle that stays, only the tables are read.
        const bool stays = path != catalog_file_name && new_files.contains(path);
        for (std::size_t at = stays ? bytes.size() - 100 : 0; at < bytes.size(); at += 7) {
            files[path] = bytes;
            files[path][at] ^= 0x10;
            const Folder folder = folder_of(files);
            if (apply_bytes(patch, *folder)) {
                must(check_holds(folder, after));
            } else {
                EXPECT_TRUE(files_of(*folder)["galley.catalog"] == files["galley.catalog"]);
            }
        }
    }
}

TEST_F(Applying, ADamagedBundleOfAnEarlierTryIsWrittenAgain) {
    Files files = old_files;
    for (auto [path, bytes] : new_files) {
        ++bytes[20];
        files.emplace(path, bytes);
    }
    expect_a_second_run_finishes(folder_of(files));
}

TEST_F(Applying, OneWholeBuildIsThereWhicheverStepFails) {
    for (const bool for_good : {false, true}) {
        int step = 0;
        for (;; ++step) {
            SCOPED_TRACE(step);
            const Folder folder = folder_of(old_files);
            FailingFolder failing(folder, step, for_good);
            const bool is_patched = bool(apply_bytes(patch, failing));
            if (is_patched) std::ignore = remove_unused_bundles(failing);
            must(check_holds(folder, is_patched ? after : before));
            if (!failing.has_failed()) break;
            expect_a_second_run_finishes(folder);
        }
        EXPECT_GT(step, 20);
    }
}

TEST_F(Applying, CanBeCancelledAtEachReport) {
    std::vector<PatchProgress> reports;
    const auto note = [&](PatchProgress progress) { return reports.push_back(progress), true; };
    must(apply_bytes(patch, *folder_of(old_files), {.on_progress = note}));
    EXPECT_TRUE(std::ranges::is_sorted(reports, {}, &PatchProgress::done));
    EXPECT_EQ(reports.back().done, 709U + 60 + 300 + 900);
    EXPECT_EQ(reports.back().total, reports.back().done);

    for (std::size_t allowed = 0; allowed < reports.size(); ++allowed) {
        const Folder folder = folder_of(old_files);
        std::size_t calls = 0;
        const auto outcome = apply_bytes(
            patch, *folder, {.on_progress = [&](PatchProgress) { return calls++ < allowed; }});
        EXPECT_EQ(outcome.error().code, ErrorCode::cancelled);
        must(check_holds(folder, before));
        for (const auto& [path, bytes] : files_of(*folder)) EXPECT_FALSE(path.ends_with("partial"));
        expect_a_second_run_finishes(folder);
    }
}

TEST_F(Applying, AGameThatClearsUpMeanwhileCannotBreakTheInstall) {
    std::size_t reports = 0;
    const auto count = [&](PatchProgress) { return ++reports > 0; };
    must(apply_bytes(patch, *folder_of(old_files), {.on_progress = count}));
    for (std::size_t moment = 0; moment < reports; ++moment) {
        SCOPED_TRACE(moment);
        const Folder folder = folder_of(old_files);
        std::size_t calls = 0;
        const auto start_game = [&](PatchProgress) {
            if (calls++ == moment) must(remove_unused_bundles(*folder));
            return true;
        };
        const bool is_patched = bool(apply_bytes(patch, *folder, {.on_progress = start_game}));
        must(check_holds(folder, is_patched ? after : before));
        expect_a_second_run_finishes(folder);
    }
}

/// How many blocks of the one bundle of an install are plain once it is patched.
std::ptrdiff_t plain_blocks(const SampleBundle& before, const SampleBundle& after) {
    const Folder folder = installed({before});
    must(apply_bytes(patch_between(folder, packed({after})).bytes, *folder));
    must(remove_unused_bundles(*folder));
    must(check_holds(folder, {after}));
    const BundleIndex index = must(BundleIndex::open(files_of(*folder).begin()->second));
    return std::ranges::count(index.blocks(), Codec::none, &BundleBlock::codec);
}

TEST(Blocks, ThoseThatHaveNotChangedStayCompressed) {
    SampleBundle before = {.codec = Codec::lz4};
    for (unsigned n = 0; n < 200; ++n)
        before.assets[concat("assets:/A/small", n)] = sample_payload(2000, n);
    before.assets["assets:/A/large"] = sample_payload(20 * bundle_block_size + 5000, 1000);

    SampleBundle after = before;
    ++after.assets["assets:/A/large"][17 * bundle_block_size + 5];
    ++after.assets["assets:/A/small77"][5];
    EXPECT_EQ(plain_blocks(before, after), 2);

    after = before;
    after.assets["assets:/A/z"] = after.assets.extract("assets:/A/large").mapped();
    EXPECT_EQ(plain_blocks(before, after), 0);
}

TEST(Blocks, AGroupThatIsNoLongerCompressedBecomesPlain) {
    const SampleBundle before = {
        .assets = {{"assets:/A/a", sample_payload(3 * bundle_block_size, 1)}},
        .codec = Codec::zstd};
    EXPECT_EQ(plain_blocks(before, {.assets = before.assets, .codec = Codec::none}), 3);
}

} // namespace
} // namespace galley

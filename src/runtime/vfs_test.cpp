#include <galley/runtime/vfs.h>

#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>

namespace galley {
namespace {

std::string text_in(const Directory& directory, std::string_view path) {
    return std::string(text_of(must(must(directory.open(path))->read_all())));
}

TEST(Vfs, ReadsThroughTheLongestMountAndNeverOutOfIt) {
    const ScratchFolder folder;
    for (const char* path : {"base/a", "base/mods/a", "base/modsx/a", "mods/a", "outside"}) {
        folder.write(path, path);
    }
    Vfs vfs;
    vfs.mount("/content/mods/", host_directory(folder.path("mods")));
    vfs.mount("/content", host_directory(folder.path("mods")));
    vfs.mount("/content", host_directory(folder.path("base")));
    EXPECT_EQ(text_of(must(vfs.read("/content//a"))), "base/a");
    EXPECT_EQ(text_of(must(vfs.read("/content/mods/a"))), "mods/a");
    EXPECT_EQ(text_of(must(vfs.read("/content/modsx/a"))), "base/modsx/a");
    EXPECT_EQ(text_in(*vfs.below("/content"), "mods/a"), "mods/a");
    EXPECT_EQ(text_in(*vfs.below("/content/mods"), "a"), "mods/a");
    EXPECT_EQ(text_in(*vfs.below("/content/modsx/"), "a"), "base/modsx/a");
    EXPECT_TRUE(fails_with(vfs.read("/contents/a"), "nothing is mounted"));
    EXPECT_TRUE(fails_with(vfs.read("/content/../outside"), "'..'"));
    EXPECT_TRUE(fails_with(vfs.read("/content/..\\outside"), "'..'"));
}

TEST(Vfs, AnOverlayShowsTheLowerFileOnlyWhereTheUpperIsAbsent) {
    const auto upper = memory_directory();
    const auto lower = memory_directory();
    must(upper->replace("both", bytes_of("upper")));
    must(lower->replace("both", bytes_of("lower")));
    must(lower->replace("one", bytes_of("lower")));
    const auto overlay = overlay_directory(upper, lower);
    EXPECT_EQ(text_in(*overlay, "both"), "upper");
    EXPECT_EQ(text_in(*overlay, "one"), "lower");
    EXPECT_EQ(overlay->open("none").error().code, ErrorCode::not_found);
}

/// A directory of the host, and one in memory, behave alike.
class Directories : public testing::TestWithParam<bool> {
protected:
    ScratchFolder folder;
    std::shared_ptr<WritableDirectory> directory =
        GetParam() ? host_directory(folder.path("not/yet/there")) : memory_directory();
};

INSTANTIATE_TEST_SUITE_P(OnTheHost, Directories, testing::Bool());

TEST_P(Directories, ReadRangesUpToTheEnd) {
    must(directory->replace("d\u00e9j\u00e0/vu", bytes_of("0123456789")));
    const auto file = must(directory->open("d\u00e9j\u00e0/vu"));
    Buffer part(4);
    EXPECT_EQ(must(file->read(3, part)), 4U);
    EXPECT_EQ(text_of(part), "3456");
    EXPECT_EQ(must(file->read(8, part)), 2U);
    EXPECT_EQ(must(file->read(1ULL << 40, part)), 0U);
    EXPECT_EQ(must(file->size()), 10U);
}

TEST_P(Directories, AnOpenOrMappedFileOutlastsItsReplacement) {
    must(directory->replace("a", bytes_of("old")));
    const auto file = must(directory->open("a"));
    const SharedBytes mapped = must(must(directory->open("a"))->map_or_read());
    must(must(directory->write("a", Existing::drop))->append(bytes_of("n")));
    must(must(directory->write("a", Existing::keep))->append(bytes_of("ewer")));
    EXPECT_EQ(text_of(must(file->read_all())), "old");
    EXPECT_EQ(text_of(mapped.bytes), "old");
    EXPECT_EQ(text_in(*directory, "a"), "newer");
}

TEST_P(Directories, AFileInUseCanBeReplacedAndRemovedWithoutATrace) {
    must(directory->replace("a", bytes_of("first")));
    {
        const SharedBytes mapped = must(must(directory->open("a"))->map_or_read());
        must(directory->replace("a", bytes_of("second")));
        const auto file = must(directory->open("a"));
        EXPECT_EQ(must(directory->list("")), std::vector<std::string>{"a"});
        must(directory->remove("a"));
        EXPECT_EQ(directory->open("a").error().code, ErrorCode::not_found);
        EXPECT_EQ(must(directory->list("")), std::vector<std::string>());
        EXPECT_EQ(text_of(mapped.bytes), "first");
        EXPECT_EQ(text_of(must(file->read_all())), "second");
    }
    EXPECT_TRUE(folder.tree("").empty());
}

TEST_P(Directories, TakeLongPathsInAnyScript) {
    const std::string deep = concat(std::string(200, 'a'), '/', std::string(200, 'b'));
    const std::string name = "\u6e2f \U0001F6A2";
    must(directory->replace(concat(deep, '/', name), bytes_of("ship")));
    EXPECT_EQ(must(directory->list(deep)), std::vector<std::string>{name});
    EXPECT_EQ(text_in(*directory, concat(deep, '/', name)), "ship");
    must(directory->remove(concat(deep, '/', name)));
    EXPECT_EQ(must(directory->list(deep)), std::vector<std::string>());
    EXPECT_EQ(directory->open("what?").error().code, ErrorCode::not_found);
}

TEST_P(Directories, ReplaceWhatAVfsReadsByTheSamePathAndNothingOutside) {
    Vfs vfs;
    vfs.mount("/", directory);
    must(directory->replace("/maps/./a", bytes_of("first")));
    EXPECT_EQ(text_of(must(vfs.read("/maps/./a"))), "first");
    EXPECT_TRUE(fails_with(directory->replace("../beside", bytes_of("")), "'..'"));
}

TEST_P(Directories, ListRenameAndRemove) {
    using Names = std::vector<std::string>;
    EXPECT_EQ(must(directory->list("")), Names());
    for (const char* path : {"b", "a", "sub/c", "sub/deep/d"})
        must(directory->replace(path, bytes_of(path)));
    EXPECT_EQ(must(directory->list("")), (Names{"a", "b"}));
    EXPECT_EQ(must(directory->list("sub")), Names{"c"});
    must(directory->rename("a", "b"));
    EXPECT_EQ(text_in(*directory, "b"), "a");
    EXPECT_EQ(directory->rename("a", "b").error().code, ErrorCode::not_found);
    must(directory->remove("b"));
    must(directory->remove("b"));
    EXPECT_EQ(directory->open("b").error().code, ErrorCode::not_found);
}

} // namespace
} // namespace galley

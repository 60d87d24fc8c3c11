#include "os/folder.h"
#include "os/open_file.h"
#include "os/path.h"

#include "support/results.h"
#include "support/scratch_folder.h"

#include <filesystem>

namespace galley {
namespace {

TEST(Path, AgreesWithTheStandardLibrary) {
    const auto plain = [](const std::filesystem::path& path) {
        std::string text = path.generic_string();
        if (text.size() > 1 && text.ends_with('/')) text.pop_back();
        return text == "." ? "" : text;
    };
    for (const char* path : {"a/./b//c/", "a/../..", "../a/../../b", "/../a", "/", "a/b/../../"}) {
        EXPECT_EQ(normal_path(path), plain(std::filesystem::path(path).lexically_normal())) << path;
    }
    const char* places[] = {"/", "/a", "/a/b", "/a/bc", "/a/b/c/d", "/e"};
    for (const char* from : places) {
        for (const char* to : places) {
            EXPECT_EQ(relative_path(from, to),
                      plain(std::filesystem::path(to).lexically_relative(from)));
        }
    }
    EXPECT_EQ(relative_path("a/b", "c"), "../../c");
    EXPECT_EQ(extension_of("a.b/c.tar.gz"), "gz");
    EXPECT_EQ(extension_of("a.b/.hidden"), "");
}

TEST(Folder, AWriteRightAfterPublishingChangesTheStamp) {
    const ScratchFolder scratch;
    const Folder folder = must(Folder::open(scratch.path()));
    const Bytes parts[] = {bytes_of("ab"), {}, bytes_of("c"), {}, {}, bytes_of("d")};
    for (int round = 0; round < 100; ++round) {
        const FileStamp stamp = must(folder.publish("file", "temporary", parts));
        ASSERT_EQ(must(folder.status("file")).stamp, stamp);
        ASSERT_EQ(scratch.read("file"), "abcd");
        scratch.write("file", "ABCD");
        ASSERT_NE(must(folder.status("file")).stamp, stamp);
    }
    EXPECT_EQ(must(folder.names()), std::vector<std::string>{"file"});
}

TEST(Disk, ReplacingKeepsLinksAndPermissions) {
    namespace fs = std::filesystem;
    const ScratchFolder scratch;
    scratch.write("real", "old");
    fs::permissions(scratch.path("real"), fs::perms::owner_all);
    fs::create_symlink("real", scratch.path("link"));
    must(replace_file(scratch.path("link"), bytes_of("new")));
    EXPECT_EQ(scratch.read("real"), "new");
    EXPECT_EQ(fs::status(scratch.path("real")).permissions(), fs::perms::owner_all);
    EXPECT_TRUE(fails_with(replace_file(scratch.path("no/file"), {}), "no/file: No such"));
}

TEST(FileLock, HasOneHolder) {
    const ScratchFolder scratch;
    FileLock second = must(FileLock::open(scratch.path("lock")));
    {
        FileLock first = must(FileLock::open(scratch.path("lock")));
        EXPECT_TRUE(must(first.try_lock()));
        EXPECT_FALSE(must(second.try_lock()));
    }
    EXPECT_TRUE(must(second.try_lock()));
}

} // namespace
} // namespace galley

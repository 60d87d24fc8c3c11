#include "os/control_groups.h"
#include "os/folder.h"
#include "os/open_file.h"
#include "os/path.h"
#include "os/program.h"
#include "os/shell_word.h"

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

TEST(ControlGroups, TheLeastLimitOnTheWayUpHolds) {
    const ScratchFolder scratch;
    const auto limit_for = [&](std::string_view membership) {
        scratch.write("membership", membership);
        return memory_limit_of_groups(scratch.path("membership"), scratch.path("groups"));
    };
    EXPECT_EQ(limit_for("0::/\n"), UINT64_MAX);

    scratch.write("groups/jobs/memory.max", "9000\n");
    scratch.write("groups/jobs/7/memory.max", "5000\n");
    scratch.write("groups/jobs/7/step:1/memory.max", "max\n");
    scratch.write("groups/jobs/7/step:2/memory.max", "4000\n");
    EXPECT_EQ(limit_for("0::/jobs/7/step:1\n"), 5000U);
    EXPECT_EQ(limit_for("0::/jobs/7/step:2\n"), 4000U);
    EXPECT_EQ(limit_for("0::/jobs/8\n"), 9000U);

    scratch.write("groups/memory/jobs/memory.limit_in_bytes", "3000\n");
    scratch.write("groups/memory/jobs/7/memory.limit_in_bytes", "9223372036854771712\n");
    scratch.write("groups/cpu,memory/jobs/memory.limit_in_bytes", "2000\n");
    EXPECT_EQ(limit_for("5:cpu:/other\n4:memory:/jobs/7\n0::/jobs/7\n"), 3000U);
    EXPECT_EQ(limit_for("4:cpu,memory:/jobs/7\n"), 2000U);
    EXPECT_EQ(limit_for("5:cpu:/jobs\n4:memory:/other\n"), UINT64_MAX);

    scratch.write("groups/memory/memory.limit_in_bytes", "1000\n");
    EXPECT_EQ(limit_for("4:memory:/docker/not_mounted_here\n"), 1000U);
    EXPECT_EQ(memory_limit_of_groups(scratch.path("absent"), scratch.path("groups")), UINT64_MAX);
}

TEST(ShellWord, AShellReadsItBackAsItWas) {
    std::vector<std::string> texts = {"", "it's", "$HOME", "caf\u00E9"};
    for (char byte = 1; byte < 0x7F; ++byte) texts.emplace_back(1, byte);
    std::string command = "printf '<%s>'";
    std::string expected;
    for (const std::string& text : texts) {
        command += ' ' + shell_word(text);
        expected += '<' + text + '>';
    }
    EXPECT_EQ(must(run_program("/bin/sh", {"-c", command}, 60, {})).printed, expected);
    EXPECT_EQ(shell_word("game:/caf\u00E9/a-1.png"), "game:/caf\u00E9/a-1.png");
}

} // namespace
} // namespace galley

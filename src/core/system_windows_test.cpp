// What Wine would let pass in the tests of the layers above, and Windows would not.

#include "core/system_windows.h"

#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>
#include <galley_internal/core/host_folder.h>

namespace galley::windows {
namespace {

std::string native(std::string_view path) {
    return to_utf8(must(native_path("read", path)));
}

TEST(NativePath, IsFreeOfTheLimitOf260Characters) {
    const std::string deep = concat(std::string(200, 'a'), '\\', std::string(200, 'b'));
    EXPECT_EQ(native("C:/Spiele/./x/../K\u00fcste"), "\\\\?\\C:\\Spiele\\K\u00fcste");
    EXPECT_EQ(native("C:/" + deep), R"(\\?\C:\)" + deep);
    EXPECT_EQ(native("//studio/art/a"), R"(\\?\UNC\studio\art\a)");
    EXPECT_EQ(native(R"(\\?\C:\game/Game/a)"), R"(\\?\C:\game\Game\a)");
    EXPECT_EQ(native(deep), concat(native("."), '\\', deep));
}

TEST(ListFiles, RemovesWhatACrashHasLeftAside) {
    const ScratchFolder folder;
    folder.write("kept", "a");
    folder.write("1-2.galley-removed", "b");
    EXPECT_EQ(must(host::list_files(folder.path("."))), std::vector<std::string>{"kept"});
    EXPECT_FALSE(read_file(folder.path("1-2.galley-removed")));
}

TEST(NativePath, RefusesACodePage) {
    EXPECT_TRUE(fails_with(read_file("C:/M\xFCller/a"), "the path is not UTF-8"));
}

class HeldFile : public testing::Test {
protected:
    HeldFile() {
        folder.write("old", "old");
        folder.write("new", "new");
    }

    [[nodiscard]] std::wstring wide(std::string_view name) const {
        return must(native_path("read", folder.path(name)));
    }

    /// As `fopen` does it, which lets nobody rename or delete the file.
    [[nodiscard]] Handle hold(std::string_view name) const {
        return {CreateFileW(wide(name).c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr,
                            OPEN_EXISTING, 0, nullptr),
                CloseHandle};
    }

    [[nodiscard]] Result<void> replace() const {
        return host::rename_file(folder.path("new"), folder.path("old"));
    }

    using Files = std::map<std::string, std::string>;
    ScratchFolder folder;
};

TEST_F(HeldFile, FailsARenameAndNothingIsLost) {
    for (const char* name : {"old", "new"}) {
        const Handle held = hold(name);
        EXPECT_TRUE(fails_with(replace(), folder.path("old")));
        EXPECT_TRUE(fails_with(host::remove_file(folder.path(name)), folder.path(name)));
        EXPECT_EQ(folder.tree(""), (Files{{"new", "new"}, {"old", "old"}}));
    }
}

TEST_F(HeldFile, ThatIsOnlyReadOnlyIsReplacedAndRemoved) {
    for (const char* name : {"old", "new"})
        ASSERT_TRUE(SetFileAttributesW(wide(name).c_str(), FILE_ATTRIBUTE_READONLY));
    must(replace());
    EXPECT_EQ(folder.tree(""), (Files{{"old", "new"}}));
    must(host::remove_file(folder.path("old")));
    EXPECT_EQ(folder.tree(""), Files());
}

TEST_F(HeldFile, NeverTakesThePlaceOfAFolder) {
    folder.write("maps/a", "kept");
    EXPECT_FALSE(host::rename_file(folder.path("new"), folder.path("maps")));
    EXPECT_FALSE(host::remove_file(folder.path("maps")));
    EXPECT_EQ(folder.read("maps/a"), "kept");
}

} // namespace
} // namespace galley::windows

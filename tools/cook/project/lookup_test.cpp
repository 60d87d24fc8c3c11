#include "cook/project/lookup.h"

#include "support/sample_project.h"

namespace galley {
namespace {

class LookUp : public testing::Test, protected SampleProject {
protected:
    LookUp() : SampleProject({}) {
        add({"m/boat.gltf", "m/Wood.png", "m/tex/oak.png", "m/oak.png", "m/cafe\u0301.png",
             "lib/common.h", "lib/Wood.png", "lib/wood.png", "m/ab:/x.png"});
    }

    /// What `m/boat.gltf` finds, after a `~` if the name had to be mended.
    std::string found(std::string_view name, const std::vector<std::string>& folders = {}) {
        const std::optional<Found> file =
            look_up(plan().tree(), "game:/m/boat.gltf", name, folders);
        return file ? concat(file->exact ? "" : "~", file->path) : "nothing";
    }

    /// Likewise the folder, and then each name after a space.
    std::string listed(std::string_view folder, std::string_view pattern) {
        const Listing listing =
            must(list_files(plan().tree(), "game:/m/boat.gltf", folder, pattern));
        std::string text = concat(listing.folder.exact ? "" : "~", listing.folder.path);
        for (const std::string& name : listing.names) text += ' ' + name;
        return text;
    }
};

TEST_F(LookUp, TakesARightPathAsItIs) {
    for (const char* name : {"Wood.png", "./tex/oak.png", "../lib/wood.png", "game:/lib/wood.png",
                             "caf\u00E9.png", "cafe\u0301.png"}) {
        EXPECT_EQ(found(name), name);
    }
}

TEST_F(LookUp, MendsAPathWrittenOnWindows) {
    EXPECT_EQ(found("tex\\oak.png"), "~tex/oak.png");
    EXPECT_EQ(found("wood.PNG"), "~Wood.png");
    EXPECT_EQ(found("..\\LIB\\Common.h"), "~../lib/common.h");
    EXPECT_EQ(found("game:/M/wood.png"), "~game:/m/Wood.png");
    EXPECT_EQ(found("./AB:/x.png"), "~./ab:/x.png");
}

TEST_F(LookUp, FindsAPathFromAnotherMachineByItsLongestEnd) {
    EXPECT_EQ(found("C:\\Users\\me\\tex\\oak.png"), "~tex/oak.png");
    EXPECT_EQ(found("c:/art/oak.png"), "~oak.png");
    EXPECT_EQ(found("/home/me/WOOD.png"), "~Wood.png");
    EXPECT_EQ(found("\\\\server\\share\\oak.png"), "~oak.png");
    EXPECT_EQ(found("../../../art/oak.png"), "~oak.png");
    EXPECT_EQ(found("file:///C:/art/oak.png"), "~oak.png");
}

TEST_F(LookUp, DoesNotHideAMistakeBehindANamesake) {
    for (const char* name : {"gone/oak.png", "game:/oak.png", "common.h", "tex", "", "C:\\"}) {
        EXPECT_EQ(found(name), "nothing") << name;
    }
}

TEST_F(LookUp, NeverLeavesTheMounts) {
    const ScratchFolder outside;
    outside.write("other.png", "");
    const std::string name = outside.path().substr(outside.path().rfind('/') + 1);
    EXPECT_EQ(found(outside.path("other.png")), "nothing");
    EXPECT_EQ(found(concat("../../", name, "/other.png")), "nothing");
}

TEST_F(LookUp, TriesSearchFoldersInOrderAndExactNamesFirst) {
    EXPECT_EQ(found("common.h", {"tex", "game:/lib"}), "game:/lib/common.h");
    EXPECT_EQ(found("Wood.png", {"../lib"}), "Wood.png");
    EXPECT_EQ(found("wood.png", {"../lib"}), "../lib/wood.png");
}

TEST_F(LookUp, ListsWhatAPatternMatchesInAnyCase) {
    add({"m/tex/Ash.PNG", "m/tex/old/elm.png", "m/tex/.hidden.png", "m/tex-2/fir.png"});
    EXPECT_EQ(listed("tex/", "*.png"), "tex/ Ash.PNG oak.png");
    EXPECT_EQ(listed("tex/", "**/*.png"), "tex/ Ash.PNG oak.png old/elm.png");
    EXPECT_EQ(listed("", "tex*/?[ai]?.png"), " tex-2/fir.png tex/oak.png");
    EXPECT_EQ(listed("", "CAF\u00C9.*"), " caf\u00E9.png");
    EXPECT_EQ(listed("../", "*/*.h"), "../ lib/common.h");
    EXPECT_EQ(listed("game:/", "*/*.h"), "game:/ lib/common.h");
    EXPECT_TRUE(fails_with(list_files(plan().tree(), "game:/a", "", "A*["), "'A*['"));
}

TEST_F(LookUp, ListsNeitherTheSourceNorWhatToolsLeave) {
    add({"m/oak.png.metadata", "m/oak.png~", "m/oak.png.import", "m/Thumbs.db"});
    EXPECT_EQ(listed("", "*"), " Wood.png caf\u00E9.png oak.png");
}

TEST_F(LookUp, MendsAFolderWrittenOnWindows) {
    for (const char* folder : {"tex\\", "TEX/", "C:\\art\\Tex\\", "..\\M\\tex\\"})
        EXPECT_EQ(listed(folder, "*"), "~tex/ oak.png") << folder;
    EXPECT_EQ(listed("game:/M/Tex/", "*"), "~game:/m/tex/ oak.png");
    for (const char* folder : {"gone/tex/", "C:\\art\\", "../../", "/"})
        EXPECT_EQ(listed(folder, "*"), folder);
}

} // namespace
} // namespace galley

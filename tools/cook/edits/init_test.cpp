#include "cook/edits/init.h"

#include "processors/model/model_processor.h"
#include "processors/raw/raw_processor.h"
#include "processors/texture/texture_processor.h"
#include "support/corpus.h"
#include "support/sample_project.h"

#include <filesystem>

namespace galley {
namespace {

using Assets = std::map<std::string, std::string>;
using Texts = std::vector<std::string>;

class Init : public testing::Test, protected SampleProject {
protected:
    Init() : SampleProject({{texture_handler(), model_handler(), raw_handler()}}) {}

    InitReport init(InitOptions options = {}) {
        return must(init_project(path(), toolset, options, jobs));
    }

    std::string gitignore_after(std::string_view before) {
        remove("galley.toml");
        write(".gitignore", before);
        init();
        return read(".gitignore");
    }
};

TEST_F(Init, AnEmptyFolderGetsAProjectWithNoRules) {
    EXPECT_EQ(init().assets, 0U);
    EXPECT_TRUE(load().rules.empty());
    EXPECT_TRUE(load().warnings.empty());
    EXPECT_EQ(read(".gitignore"), "# Galley's output and cache\n/.galley/\n/cooked/\n/packed/\n");
}

TEST_F(Init, FindsTheArtInAProgrammersFolder) {
    add({"font.png", "font.ttf", "hero.psd", "hero.png", "src/main.cpp", "src/main.h", "README.md",
         "CMakeLists.txt", "LICENSE", "out/CMakeCache.txt", "out/font.ttf", "out/a.dat",
         "build/hero.png", "levels/one.tscn", "water.gdshader", "LOUD.TTF"});
    const InitReport report = init();
    EXPECT_EQ(assets(), (Assets{{"font.png", "assets:/Game/font"},
                                {"font.ttf", "assets:/Game/font.ttf"},
                                {"hero.png", "assets:/Game/hero"},
                                {"levels/one.tscn", "assets:/Game/levels/one.tscn"},
                                {"water.gdshader", "assets:/Game/water.gdshader"},
                                {"LOUD.TTF", "assets:/Game/LOUD.TTF"}}));
    EXPECT_EQ(report.assets, 6U);
    EXPECT_EQ(report.raw_extensions, (Texts{"TTF", "gdshader", "tscn", "ttf"}));
    ASSERT_EQ(report.skipped_folders.size(), 2U);
    EXPECT_EQ(report.skipped_folders[1].folder, "out");
    EXPECT_TRUE(report.warnings.empty());
}

TEST_F(Init, TheRawRuleTakesInNothingThatWasSkipped) {
    add({"items.db", "ui/Thumbs.db"});
    init();
    EXPECT_EQ(assets(), (Assets{{"items.db", "assets:/Game/items.db"}}));
}

TEST_F(Init, ResolvesCollisionsByPrecedence) {
    add({"boat.glb", "boat.png", "boat.jpg", "sky.jpg", "sky.png", "Wood.png", "wood.png"});
    const InitReport report = init();
    EXPECT_EQ(assets(), (Assets{{"boat.glb", "assets:/Game/boat"},
                                {"boat.png", "assets:/Game/boat.png"},
                                {"boat.jpg", "assets:/Game/boat.jpg"},
                                {"sky.png", "assets:/Game/sky"},
                                {"sky.jpg", "assets:/Game/sky.jpg"},
                                {"Wood.png", "assets:/Game/Wood"},
                                {"wood.png", "assets:/Game/wood.png"}}));
    ASSERT_EQ(report.yielded.size(), 4U);
    EXPECT_EQ(report.yielded[0].file, "boat.jpg");
    EXPECT_EQ(report.yielded[0].rival, "boat.glb");
}

TEST_F(Init, ResolvesCollisionsThatItsOwnRulesMake) {
    add({"a.glb", "a.png", "a.png.jpg", "f.fnt", "f.fnt.png", "N.txt", "n.txt", "n.txt-2.png"});
    init();
    EXPECT_EQ(assets(), (Assets{{"a.glb", "assets:/Game/a"},
                                {"a.png", "assets:/Game/a.png"},
                                {"a.png.jpg", "assets:/Game/a.png.jpg"},
                                {"f.fnt", "assets:/Game/f.fnt"},
                                {"f.fnt.png", "assets:/Game/f.fnt.png"},
                                {"N.txt", "assets:/Game/N.txt"},
                                {"n.txt", "assets:/Game/n.txt-3"},
                                {"n.txt-2.png", "assets:/Game/n.txt-2"}}));
}

TEST_F(Init, WarnsOfCollisionsThatNoRuleCanResolve) {
    add({"cafe\u0301.png", "caf\u00E9.png", "a.png", "b.png"});
    write("a.png.metadata", "address = 'assets:/Logo'");
    write("b.png.metadata", "address = 'assets:/Logo'");
    EXPECT_EQ(init().warnings.size(), 4U);
    EXPECT_TRUE(load().rules.empty());
}

TEST_F(Init, OddNamesStayText) {
    const std::string names[] = {"it's \"x\"", "tree[1]", "a[",      "*",
                                 "**",         "{a,b}",   "what?",   "a\\b",
                                 "木",         "# x",     "e\u0301", "a\"\nignore=true\n"};
    for (const std::string& name : names) add({name + ".glb", name + ".png", "data." + name});
    add({"tree1.png", "whats.png", "a.png", "data.md"});
    EXPECT_TRUE(init().warnings.empty());
    const Assets found = assets();
    EXPECT_EQ(found.size(), 3 * std::size(names) + 3);
    for (const std::string& name : names) {
        EXPECT_EQ(found.at(name + ".png"), found.at(name + ".glb") + ".png");
    }
    for (const std::string name : {"tree1", "whats", "a"}) {
        EXPECT_EQ(found.at(name + ".png"), "assets:/Game/" + name);
    }
}

TEST_F(Init, InTwoDimensionsEveryImageIsASprite) {
    add({"hero.png", "ui/button_normal.png"});
    init({.two_d = true});
    const Plan& sprites = plan();
    EXPECT_EQ(sprites.asset_at("game:/hero.png")->recipe->role, "sprite");
    EXPECT_EQ(sprites.asset_at("game:/ui/button_normal.png")->recipe->role, "sprite");
}

TEST_F(Init, NeverOverwritesAProjectFile) {
    write("galley.toml", "not even TOML");
    EXPECT_TRUE(fails_with(init_project(path(), toolset, {}, jobs), "exists already"));
    EXPECT_EQ(tree(""), (Assets{{"galley.toml", "not even TOML"}}));
}

TEST_F(Init, WarnsThatItTakesAFolderOutOfAnotherProject) {
    add({"galley.toml", "ui/a.png"});
    const InitReport report = must(init_project(path("ui"), toolset, {}, jobs));
    EXPECT_TRUE(mentions(report.warnings.at(0).message, "will skip this folder"));
}

TEST_F(Init, KeepsWhatGitignoreHoldsAndItsLineEnds) {
    EXPECT_EQ(gitignore_after("*.o\r\ncooked/\r\n# packed\r\nlast"),
              "*.o\r\ncooked/\r\n# packed\r\nlast\r\n\r\n"
              "# Galley's output and cache\r\n/.galley/\r\n/packed/\r\n");
    const std::string complete = "\uFEFF/cooked/*\n**/packed \n.galley";
    EXPECT_EQ(gitignore_after(complete), complete);
    const std::string utf16("\xFF\xFE"
                            "a\0\n\0",
                            6);
    EXPECT_EQ(gitignore_after(utf16), utf16);
    remove("galley.toml");
    EXPECT_TRUE(mentions(init().warnings.at(0).message, "UTF-16"));
}

TEST_F(Init, DoesNotHideSomeonesArtFromGit) {
    add({"packed/atlas.png", "cooked/desktop/catalog"});
    const InitReport report = init();
    EXPECT_EQ(report.ignore_entries, (Texts{"/.galley/", "/cooked/"}));
    EXPECT_EQ(report.warnings.at(0).file, "packed");
}

TEST_F(Init, MakesAnAssetOfEveryFileOfARealGame) {
    SKIP_WITHOUT_CORPUS();
    std::filesystem::copy(corpus_path("game/kenney-3d-platformer"), path(),
                          std::filesystem::copy_options::recursive);
    const Assets files = tree("");
    EXPECT_TRUE(init().warnings.empty());
    const Assets found = assets();
    EXPECT_EQ(found.size(), files.size());
    for (const auto& [file, content] : files) {
        EXPECT_TRUE(found.at(file).starts_with("assets:/Game/")) << found.at(file);
    }
    EXPECT_EQ(found.at("models/coin.glb"), "assets:/Game/models/coin");
}

} // namespace
} // namespace galley

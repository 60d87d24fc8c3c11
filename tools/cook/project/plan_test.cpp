#include "cook/project/resolver.h"
#include "processors/raw/raw_processor.h"
#include "processors/texture/texture_processor.h"
#include "support/results.h"
#include "support/sample_project.h"

namespace galley {

extern const std::string_view cook_project_code_hash;

namespace {

using Assets = std::map<std::string, std::string>;

class Planning : public testing::Test, protected SampleProject {
protected:
    Planning() : SampleProject({{texture_handler(), raw_handler()}}) {}

    static const Source& source_in(const Plan& plan, std::string_view file) {
        const SourceFile* found = plan.tree().find(concat("game:/", file));
        if (found == nullptr || found->index == SourceFile::unlisted) {
            throw std::runtime_error(concat(file, " is not listed"));
        }
        return plan.sources()[found->index];
    }

    const Source& source(std::string_view file, std::string_view target = default_target) {
        return source_in(plan({std::string(target)}), file);
    }

    DataNode texture_key(std::string_view file, std::string_view key,
                         std::string_view target = default_target) {
        return *source(file, target).recipe->settings.find("texture")->find(key);
    }

    /// Adds the rule that the error about `file` prints to the project file.
    void follow_help(std::string_view file) {
        const std::string help = source(file).problem->help;
        write("galley.toml", help.substr(help.find("[[rule]]")));
    }
};

TEST_F(Planning, ASourceThatIsGoneDoesNotHaveTheEmptyAddress) {
    const auto slot_of = [](std::string_view address) { return hash_of_address(address) & 0xFFFF; };
    std::string name = "0.txt";
    for (int i = 1; slot_of("assets:/Game/" + name) != slot_of(""); ++i) name = concat(i, ".txt");
    add({name});
    Plan revised(load(), {}, jobs);
    remove(name);
    ASSERT_TRUE(revised.revise({path(name)}));
    EXPECT_EQ(revised.asset_with_address(""), nullptr);
}

TEST_F(Planning, AnAddressHasNoExtensionUnlessTheFileIsRaw) {
    add({"Boats/Ferry.png", "LOUD.PNG", "v1.2.jpg", "notes.txt", "take #2.png"});
    EXPECT_EQ(assets(), (Assets{{"Boats/Ferry.png", "assets:/Game/Boats/Ferry"},
                                {"LOUD.PNG", "assets:/Game/LOUD"},
                                {"v1.2.jpg", "assets:/Game/v1.2"},
                                {"notes.txt", "assets:/Game/notes.txt"},
                                {"take #2.png", "assets:/Game/take %232"}}));
}

TEST_F(Planning, AFileBelongsToTheInnermostMount) {
    add({"art/a.png", "art/lib/b.png", "outside.png"});
    write("galley.toml", "[mounts]\ngame = 'art'\nlib = 'art/lib'");
    EXPECT_EQ(assets(),
              (Assets{{"art/a.png", "assets:/Game/a"}, {"art/lib/b.png", "assets:/Lib/b"}}));
}

TEST_F(Planning, LaterRulesWinKeyByKeyAndASidecarWinsOverAll) {
    add({"a.png", "ui/b.png", "ui/c.png", "ui/d.png"});
    write("ui/c.png.metadata", "texture.max_size = 16");
    write("galley.toml", R"(
        [[rule]]
        match = "game:/ui/b.png"
        texture.max_size = 8
        [[rule]]
        match = "game:/**"
        texture = { max_size = 256, mips = false }
        target.mobile.texture.max_size = 128
        [[rule]]
        match = ["game:/ui/[bc].png", "game:/ui/b.png"]
        texture.max_size = 64
        [[rule]]
        match = "game:/ui/d.png"
        texture.max_size = 32
    )");
    EXPECT_EQ(texture_key("a.png", "max_size").as_integer(), 256);
    EXPECT_EQ(texture_key("a.png", "max_size", "mobile").as_integer(), 128);
    EXPECT_EQ(texture_key("ui/b.png", "max_size").as_integer(), 64);
    EXPECT_EQ(texture_key("ui/b.png", "max_size", "mobile").as_integer(), 64);
    EXPECT_EQ(texture_key("ui/c.png", "max_size", "mobile").as_integer(), 16);
    EXPECT_EQ(texture_key("ui/c.png", "mips").as_boolean(), false);
    EXPECT_EQ(texture_key("ui/d.png", "max_size").as_integer(), 32);
}

TEST_F(Planning, ASidecarTakesTheGeneralKeys) {
    add({"a.png", "a.png.bak", "a.png-2.png", "b.png", "c.png"});
    write("a.png.metadata", "\xEF\xBB\xBF"
                            "address = 'assets:/Logo'\r\nlabels = 'ui'\r\ndepends = ['*.txt']\r\n");
    write("b.png.metadata", "processor = 'raw'");
    write("c.png.metadata", "keep_extension = true\ntarget.mobile.ignore = true");
    EXPECT_EQ(assets(), (Assets{{"a.png", "assets:/Logo"},
                                {"a.png-2.png", "assets:/Game/a.png-2"},
                                {"b.png", "assets:/Game/b.png"},
                                {"c.png", "assets:/Game/c.png"}}));
    EXPECT_EQ(source("c.png", "mobile").skip, Skip::rule);
    const Settings& settings = *source("a.png").settings;
    EXPECT_EQ(settings.labels, std::vector<std::string>{"ui"});
    EXPECT_EQ(settings.depends.value().at(0).file, "a.png.metadata");
    EXPECT_EQ(settings.depends.value().at(0).position, (Position{3, 12}));
}

TEST_F(Planning, ABrokenSidecarFailsItsFileAlone) {
    add({"a.png", "b.png", "c.png"});
    write("a.png.metadata", "\ntexture.mipz = false");
    write("c.png.metadata", "match = 'game:/**'");
    const Diagnostic problem = *source("a.png").problem;
    EXPECT_TRUE(to_text(problem).starts_with("a.png.metadata:2:9: error: ")) << to_text(problem);
    EXPECT_TRUE(mentions(problem.message, "mips'?"));
    EXPECT_EQ(assets().at("b.png"), "assets:/Game/b");
    EXPECT_TRUE(mentions(assets().at("c.png"), "a sidecar has no 'match'"));
}

TEST_F(Planning, WarnsOfASidecarThatDoesNothing) {
    add({"a.png", "b.png"});
    write("a.metadata", "");
    write("b.png.metadata", "\ntarget.mobil.ignore = true");
    const auto diagnostics = plan().diagnostics();
    ASSERT_EQ(diagnostics.size(), 2U);
    EXPECT_TRUE(mentions(to_text(diagnostics[0]), "b.png.metadata:2:8: warning: "));
    EXPECT_TRUE(mentions(diagnostics[0].message, "did you mean 'mobile'"));
    EXPECT_TRUE(
        mentions(to_text(diagnostics[1]), "a.metadata: warning: this sidecar does nothing"));
}

TEST_F(Planning, ARecipeDependsOnWhatTheSettingsSayAndNotOnHow) {
    add({"a.png", "b.png", "c.png", "wood_normal.png", "d.txt", "e.txt"});
    write("b.png.metadata", "texture = { max_size = 0, role = 'color' }\nlabels = 'x'");
    write("c.png.metadata", "texture.max_size = 64");
    write("e.txt.metadata", "texture.max_size = 64");
    const Plan& all = plan();
    const auto recipe = [&](std::string_view file) { return source_in(all, file).recipe; };
    EXPECT_EQ(recipe("a.png"), recipe("b.png"));
    EXPECT_EQ(recipe("d.txt"), recipe("e.txt"));
    EXPECT_EQ(recipe_changes(recipe("a.png")->description, recipe("c.png")->description),
              std::vector<std::string>{"texture.max_size changed from 0 to 64"});
    EXPECT_EQ(recipe("wood_normal.png")->role, "normal");
    EXPECT_EQ(must(all.recipe_in_role(source_in(all, "a.png"), "normal")),
              recipe("wood_normal.png"));
    EXPECT_TRUE(fails_with(all.recipe_in_role(source_in(all, "a.png"), "nromal"), "\"normal\"?"));
}

TEST_F(Planning, KeysEachRecipeByTheEnginesCode) {
    add({"d.txt"});
    const Recipe& recipe = *source_in(plan(), "d.txt").recipe;
    EXPECT_TRUE(mentions(recipe.description, cook_project_code_hash.substr(0, 24)));
    EXPECT_EQ(recipe.key, sha256(bytes_of(recipe.description)));
}

TEST_F(Planning, KnowsTheAddressOfAFileThatIsMissing) {
    write("galley.toml", "[[rule]]\nmatch = 'game:/ui/**'\nkeep_extension = true");
    EXPECT_EQ(plan().address_of("game:/a.png"), "assets:/Game/a");
    EXPECT_EQ(plan().address_of("game:/ui/a.png"), "assets:/Game/ui/a.png");
}

TEST_F(Planning, GivesEachSkippedFileItsReason) {
    const std::pair<const char*, Skip> cases[] = {{".hidden.png", Skip::hidden},
                                                  {"a.png~", Skip::editor_dropping},
                                                  {"Thumbs.db", Skip::editor_dropping},
                                                  {"a.png.import", Skip::editor_dropping},
                                                  {"src/main.cpp", Skip::program_source},
                                                  {"CMakeLists.txt", Skip::program_source},
                                                  {"game.exe", Skip::build_product},
                                                  {"hero.PSD", Skip::authoring},
                                                  {"boat.bin", Skip::support},
                                                  {"song.xyz", Skip::unclaimed},
                                                  {"LICENSE", Skip::unclaimed},
                                                  {"x.png.metadata", Skip::galley_own}};
    for (const auto& [file, skip] : cases) add({file});
    const Plan& all = plan();
    for (const auto& [file, skip] : cases) EXPECT_EQ(source_in(all, file).skip, skip) << file;
}

TEST_F(Planning, LeavesFoldersThatHoldNoArtClosed) {
    add({".git/a.png", "build/a.png", "out/CMakeCache.txt", "out/deep/a.png", "Plugins/a.png",
         "web/node_modules/a.png", "other/galley.toml", "other/a.png", "cooked/desktop/a.png",
         "packed/a.png", "ui/build/wall.png", "food/cooked/egg.png"});
    EXPECT_EQ(assets(), (Assets{{"ui/build/wall.png", "assets:/Game/ui/build/wall"},
                                {"food/cooked/egg.png", "assets:/Game/food/cooked/egg"}}));
    EXPECT_NE(plan().tree().find("game:/out/deep/a.png"), nullptr);
    EXPECT_EQ(plan().tree().find("game:/cooked/desktop/a.png"), nullptr);
}

TEST_F(Planning, ARuleThatNamesAProcessorOverridesASkip) {
    add({"map.bin", "build/icons/a.png", "build/b.png", "build/c.bin", ".x/d.bin", "cooked/e.txt"});
    write("galley.toml", R"(
        [[rule]]
        match = ["game:/*.bin", "game:/cooked/**", "game:/*.toml"]
        processor = "raw"
        [[rule]]
        match = "game:/build/icons/**"
        processor = "texture"
    )");
    EXPECT_EQ(assets(), (Assets{{"map.bin", "assets:/Game/map.bin"},
                                {"build/icons/a.png", "assets:/Game/build/icons/a"}}));
}

TEST_F(Planning, BothSourcesOfOneAddressFailAndTheHelpResolvesIt) {
    add({"it's \"a\" [1].png", "it's \"a\" [1].jpg", "b.png"});
    const std::string message = "it's \"a\" [1].png and it's \"a\" [1].jpg both have the address";
    EXPECT_TRUE(mentions(assets().at("it's \"a\" [1].png"), message));
    EXPECT_NE(source("it's \"a\" [1].jpg").problem, nullptr);
    EXPECT_EQ(source("b.png").problem, nullptr);
    follow_help("it's \"a\" [1].png");
    EXPECT_TRUE(plan().collisions().empty());
}

TEST_F(Planning, AddressesThatDifferInCaseCollide) {
    for (const auto& [one, other] : {std::pair("Éa.png", "éa.png"), {"A/x.txt", "a/x.txt"}}) {
        add({one, other});
        EXPECT_TRUE(mentions(assets().at(one), "differ only in case"));
        EXPECT_TRUE(mentions(assets().at(other), one));
        follow_help(one);
        EXPECT_TRUE(plan().collisions().empty());
        remove(one);
    }
}

TEST_F(Planning, AFolderCopiedWithItsSidecarsWorksUnlessOneSetsAnAddress) {
    for (const std::string folder : {"old/", "new/"}) {
        add({folder + "a.png", folder + "b.png"});
        write(folder + "a.png.metadata", "texture.mips = false");
        write(folder + "b.png.metadata", "address = 'assets:/Logo'");
    }
    EXPECT_EQ(assets().at("old/a.png"), "assets:/Game/old/a");
    EXPECT_EQ(assets().at("new/a.png"), "assets:/Game/new/a");
    EXPECT_EQ(assets().at("old/b.png"),
              "old/b.png and new/b.png both have the address assets:/Logo");
    EXPECT_TRUE(mentions(source("new/b.png").problem->help, "'address'"));
}

TEST_F(Planning, ADecomposedNameIsTheSameAsAComposedOne) {
    add({"e\u0301te\u0301/cafe\u0301.png", "e\u0301te\u0301/cafz.png"});
    write("e\u0301te\u0301/caf\u00E9.png.metadata", "texture.mips = false");
    write("galley.toml", "[[rule]]\nmatch = 'game:/e\u0301t\u00E9/*'\ntexture.max_size = 4");
    const std::string file = "\u00E9t\u00E9/caf\u00E9.png";
    EXPECT_EQ(source(file).address, "assets:/Game/\u00E9t\u00E9/caf\u00E9");
    EXPECT_EQ(source(file).file->path(), path("e\u0301te\u0301/cafe\u0301.png"));
    EXPECT_EQ(texture_key(file, "mips").as_boolean(), false);
    EXPECT_EQ(texture_key(file, "max_size").as_integer(), 4);
    EXPECT_TRUE(plan().diagnostics().empty());
}

struct RenamedSettings {
    std::uint32_t crew = 0;
};

void describe(StructType<RenamedSettings>& type) {
    type.name("RenamedSettings").field("crew", &RenamedSettings::crew, "").formerly("hands");
}

TEST_F(Planning, OneSettingUnderTwoNamesFailsOnlyTheSourceThatHasBoth) {
    toolset.handlers.push_back({.name = "ship",
                                .extensions = {"ship"},
                                .settings = {{"ship", &type_of<RenamedSettings>()}}});
    add({"old.ship", "mixed.ship"});
    write("galley.toml", "[[rule]]\nmatch = 'game:/*.ship'\nship.hands = 3");
    write("mixed.ship.metadata", "ship.crew = 4");
    EXPECT_EQ(*source("old.ship").recipe->settings.find("ship")->find("crew"), DataNode(3));
    EXPECT_TRUE(mentions(assets().at("mixed.ship"), "'ship.hands' is the former name of 'crew'"));
}

TEST_F(Planning, TwoFormsOfOneNameCollide) {
    add({"cafe\u0301.png", "caf\u00E9.png"});
    ASSERT_EQ(plan().collisions().size(), 1U);
    EXPECT_TRUE(mentions(source("caf\u00E9.png").problem->help, "Unicode form"));
}

TEST_F(Planning, RefusesANameThatIsNotUtf8AndAFilePastTheLimit) {
    add({"caf\xE9.png"});
    write("fits.txt", std::string(1024, 'x'));
    write("large.txt", std::string(1025, 'x'));
    write("galley.toml", "limits.source_size = '1 KiB'");
    EXPECT_TRUE(mentions(assets().at("caf\xE9.png"), "not UTF-8"));
    EXPECT_TRUE(mentions(assets().at("large.txt"), "limits.source_size"));
    EXPECT_EQ(assets().at("fits.txt"), "assets:/Game/fits.txt");
}

} // namespace
} // namespace galley

#include "cook/project/values.h"
#include "processors/raw/raw_processor.h"
#include "processors/texture/texture_processor.h"
#include "support/sample_project.h"

namespace galley {
namespace {

class ProjectFile : public testing::Test, protected SampleProject {
protected:
    ProjectFile() : SampleProject({{texture_handler(), raw_handler()}}) {}

    Result<Project> parse(std::string_view text) {
        return parse_project(bytes_of(text), path(), toolset);
    }

    /// "line:column: message"
    std::string refusal(std::string_view text) {
        const Result<Project> project = parse(text);
        if (project) return "accepted";
        const Error& error = project.error();
        return concat(error.position.line, ':', error.position.column, ": ", error.message);
    }
};

TEST_F(ProjectFile, AnEmptyOneMountsItsFolderAsGame) {
    const Project project = must(parse(""));
    EXPECT_EQ(project.uri_of(path("a/b.png")), "game:/a/b.png");
    EXPECT_EQ(project.uri_of(path()), "game:/");
    EXPECT_EQ(project.uri_of(path() + "x/b.png"), std::nullopt);
    EXPECT_EQ(project.path_of("game:/a/b.png"), path("a/b.png"));
    EXPECT_EQ(project.path_of("gam:/a"), std::nullopt);
    EXPECT_EQ(project.targets(), (std::vector<std::string_view>{"desktop", "mobile"}));
}

TEST_F(ProjectFile, ReadsEveryPart) {
    add({"art/lib/a.png"});
    const Project project = must(parse(R"(
        galley = "0.1"
        roots = ["game:/levels/**"]
        [mounts]
        game = "art"
        lib = 'art\lib'
        [[rule]]
        match = ["game:/ui/**", "lib:/*.png"]
        target.handheld.texture.max_size = 1024
        [group.art]
        match = "game:/art/**"
        exclude_from = ["server"]
        budget = "200 MiB"
        [limits]
        image_side = 4096
        document_nesting = 50
        source_size = "1.5 GB"
        memory = 1000
        action_memory = "2g"
        action_seconds = 30
        [cache]
        max_size = "1 TiB"
    )"));
    EXPECT_TRUE(project.warnings.empty());
    EXPECT_EQ(project.uri_of(path("art/lib/a.png")), "lib:/a.png");
    EXPECT_EQ(project.roots.at(0).text(), "game:/levels/**");
    EXPECT_EQ(project.rules.at(0).match.size(), 2U);
    EXPECT_EQ(project.targets().back(), "handheld");
    EXPECT_EQ(project.groups.at(0).packing.budget, 209'715'200U);
    EXPECT_EQ(project.groups.at(0).exclude_from, std::vector{BuildVariant::server});
    EXPECT_EQ(project.limits.sources.image_side, 4096U);
    EXPECT_EQ(project.limits.sources.document_nesting, 50U);
    EXPECT_EQ(project.limits.source_size, 1'500'000'000U);
    EXPECT_EQ(project.limits.memory, 1000U);
    EXPECT_EQ(project.limits.action_memory, 2'147'483'648U);
    EXPECT_EQ(project.limits.action_seconds, 30);
    EXPECT_EQ(project.cache_size, 1'099'511'627'776U);
}

TEST_F(ProjectFile, GroupsKeepTheirOrderAndTakeWhatTheyLeaveOutFromPack) {
    const Project project = must(parse(R"(
        [group.z]
        match = "game:/z/**"
        [group.a]
        match = "game:/a/**"
        remote = true
        bundling = "apart"
        compression = "lz4"
        [pack]
        bundling = "by_folder"
        level = 19
        bundle_size = "1 MiB"
        budget = 5
    )"));
    EXPECT_EQ(project.packing.budget, 5U);
    const auto facts = [](const Group& group) {
        const Packing& p = group.packing;
        return concat(group.name, ' ', int(group.remote), int(p.bundling), int(p.compression), ' ',
                      p.level.value_or(0), ' ', p.bundle_size, ' ', p.budget.value_or(0));
    };
    EXPECT_EQ(facts(project.groups.at(0)), "z 022 19 1048576 0");
    EXPECT_EQ(facts(project.groups.at(1)), "a 111 0 1048576 0");
}

TEST_F(ProjectFile, AnUnknownWordGetsItsPlaceAndTheNearestOne) {
    const std::string rule = "[[rule]]\nmatch = 'game:/**'\n";
    const std::string cases[][3] = {
        {"\n[mount]\ngame = '.'", "2:2: ", "'mounts'"},
        {"[[rules]]\nmatch = 'game:/**'", "1:3: ", "'rule'"},
        {"[[rule]]\nmacth = 'game:/**'", "2:1: ", "'match'"},
        {"[[rule]]\nmatch = 'gmae:/**'", "2:9: ", "'game'"},
        {rule + "keep_extention = true", "3:1: ", "'keep_extension'"},
        {rule + "textrue.mips = true", "3:1: ", "'texture'"},
        {rule + "texture.mip = true", "3:9: ", "mips'"},
        {rule + "mips = true", "3:1: ", "'texture.mips'"},
        {rule + "texture.role = 'colour'", "3:16: ", "\"color\""},
        {rule + "processor = 'rwa'", "3:13: ", "'raw'"},
        {rule + "target.mobile.texture.maxsize = 4", "3:23: ", "max_size'"},
        {"[group.a]\nmatch = 'game:/**'\nbudgte = 1", "3:1: ", "'budget'"},
        {"[pack]\ncompression = 'zsdt'", "2:15: ", "'zstd'"},
        {"[pack]\nbundling = 'by-folder'", "2:12: ", "'by_folder'"},
        {rule + "variant.sever.texture.mips = false", "3:9: ", "'server'"},
        {"[limits]\nimage_size = 1", "2:1: ", "'image_side'"},
        {"[cache]\nmaxsize = 1", "2:1: ", "'max_size'"},
    };
    for (const auto& [text, place, nearest_word] : cases) {
        EXPECT_TRUE(refusal(text).starts_with(place)) << refusal(text);
        EXPECT_TRUE(mentions(refusal(text), nearest_word + '?'));
    }
}

TEST_F(ProjectFile, AWrongValueGetsItsLineAndCause) {
    add({"file"});
    const std::string rule = "[[rule]]\nmatch = 'game:/**'\n";
    const std::string cases[][3] = {
        {"[rule]\nmatch = 'game:/**'", "1:", "[[rule]]"},
        {"\n[[rule]]\nignore = true", "2:", "needs a 'match'"},
        {rule + "variant.server.ignore = true", "3:", "exclude_from"},
        {"roots = []", "1:", "leave it out"},
        {"[group.default]\nmatch = 'game:/**'", "1:", "[pack]"},
        {"[pack]\ncompression = 'lz4'\nlevel = 13", "3:", "from 1 to 12"},
        {"[pack]\ncompression = 'none'\nlevel = 1", "3:", "no 'level'"},
        {"[pack]\nbundle_size = 0", "2:", "above zero"},
        {"[[rule]]\nmatch = 'ui/**'", "2:", "\"game:/ui/**\""},
        {"[[rule]]\nmatch = 'game://ui/**'", "2:", "is empty"},
        {"[[rule]]\nmatch = 'game:/./ui/**'", "2:", "'.'"},
        {"[[rule]]\nmatch = 'game:/ui\\*.png'", "2:", "'/'"},
        {"[[rule]]\nmatch = [\n'game:/a',\n3]", "4:", "list of strings"},
        {rule + "ignore = 'yes'", "3:", "ignore"},
        {rule + "address = 'Game/x'", "3:", "assets:/"},
        {rule + "address = 'assets:/x#y'", "3:", "'#'"},
        {rule + "labels = ['']", "3:", "label"},
        {rule + "depends = 'a['", "3:", "not closed"},
        {rule + "target.'../x'.ignore = true", "3:", "a target's name"},
        {rule + "target.con.ignore = true", "3:8: ", "Windows can have no folder 'con'"},
        {rule + "target = 'mobile'", "3:", "must be a table"},
        {"[mounts]\ngame = 'missing'", "2:", "missing"},
        {"[mounts]\ngame = 'file'", "2:", "not a folder"},
        {"[mounts]\nGame = '.'", "2:", "small letter"},
        {"[mounts]\nengine = '.'", "2:", "Galley's own"},
        {"[mounts]\ngame = '.'\nart = './'", "3:", "already the mount 'game'"},
        {"[mounts]", "1:", "is empty"},
        {"[limits]\nimage_side = 0", "2:", "above zero"},
        {"[limits]\nimage_side = 5000000000", "2:", "image_side"},
        {"[limits]\naction_seconds = nan", "2:", "above zero"},
        {"[limits]\nmemory = '0 MiB'", "2:", "above zero"},
        {"[limits]\nmemory = 'lots'", "2:", "not a size"},
        {"\n<<<<<<< HEAD\ngalley = '0.1'\n=======\n>>>>>>> theirs", "2:", "conflict"},
    };
    for (const auto& [text, line, cause] : cases) {
        EXPECT_TRUE(refusal(text).starts_with(line)) << text << '\n' << refusal(text);
        EXPECT_TRUE(mentions(refusal(text), cause));
    }
}

TEST_F(ProjectFile, AnOlderToolRefusesAndANewerOneWarns) {
    EXPECT_TRUE(must(parse(concat("galley = '", galley_version(), '\''))).warnings.empty());
    EXPECT_TRUE(mentions(refusal("key_of_the_future = 1\ngalley = '99.0'"), "get a newer one"));
    EXPECT_TRUE(mentions(must(parse("galley = '0.0'")).warnings.at(0).message, "for Galley 0.0"));
    EXPECT_TRUE(mentions(refusal("galley = 0.1"), "in quotes"));
    EXPECT_TRUE(mentions(refusal("galley = '0.1x'"), "such as"));
}

TEST_F(ProjectFile, WarnsOfATargetThatLooksLikeASlip) {
    const std::string rule = "[[rule]]\nmatch = 'game:/**'\n";
    EXPECT_TRUE(mentions(must(parse(rule + "target.mobil.ignore = true")).warnings.at(0).message,
                         "did you mean 'mobile'"));
    EXPECT_TRUE(must(parse(rule + "target.mobile2.ignore = true")).warnings.empty());
}

TEST_F(ProjectFile, IsFoundFromAnyFolderBelowIt) {
    add({"game/galley.toml", "game/a/b/c.png", "game/inner/galley.toml"});
    EXPECT_EQ(must(find_project_root(path("game/a/b"))), path("game"));
    EXPECT_EQ(must(find_project_root(path("game/inner"))), path("game/inner"));
    EXPECT_TRUE(fails_with(find_project_root(path()), "galley init"));
}

TEST(Size, TakesDecimalAndBinaryUnits) {
    EXPECT_EQ(must(parse_size("4096")), 4096U);
    EXPECT_EQ(must(parse_size("3kB")), 3000U);
    EXPECT_EQ(must(parse_size("1.5 KiB")), 1536U);
    for (const char* text : {"", "MiB", "-1", "1,5 GB", "nan", "inf", "1e3", "99999999 TiB"}) {
        EXPECT_TRUE(fails_with(parse_size(text), "not a size")) << text;
    }
}

} // namespace
} // namespace galley

#include "cook/edits/move.h"

#include "documents/json.h"
#include "processors/model/model_processor.h"
#include "processors/raw/raw_processor.h"
#include "processors/texture/texture_processor.h"
#include "support/corpus.h"
#include "support/sample_project.h"

#include <algorithm>
#include <filesystem>
#include <random>

namespace galley {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

std::string gltf(std::string_view buffer, std::string_view image) {
    return concat("{ \"asset\": {\"version\": \"2.0\", \"copyright\": \"é wood.png\"},\r\n",
                  "\t\"buffers\": [{\"uri\" : \"", buffer, "\", \"byteLength\": 1.0e0}],\r\n",
                  " \"images\": [{\"uri\": \"data:,x\"}, {\"name\": \"木\", \"uri\": \"", image,
                  "\"},] // wood.png\r\n}");
}

std::string glb(std::string_view image) {
    std::string json = concat(R"({"asset":{"version":"2.0"},"images":[{"uri":")", image, "\"}]}");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t n) { return concat(char(n), std::string(3, '\0')); };
    return concat("glTF", word(2), word(20 + json.size()), word(json.size()), "JSON", json);
}

class Moving : public testing::Test, protected SampleProject {
protected:
    Moving() : SampleProject({{texture_handler(), model_handler(), raw_handler()}}) {
        write("galley.toml", "");
    }

    void add_boat() {
        add({"boats/boat.bin", "tex/wood.png"});
        write("boats/boat.gltf", gltf("boat.bin", "../tex/wood.png"));
    }

    Result<Move> planned(std::string_view from, std::string_view to, bool force = false) {
        return plan_move(load(), {path(from), path(to), force}, jobs);
    }

    Move mv(std::string_view from, std::string_view to, bool force = false) {
        Move done = must(planned(from, to, force));
        must(apply_move(done));
        return done;
    }

    static std::string told(const Move& done) {
        std::string text;
        for (const Diagnostic& diagnostic : done.diagnostics) text += to_text(diagnostic);
        return text;
    }

    /// What is said about a move that must fail and change nothing.
    std::string refused(std::string_view from, std::string_view to) {
        const Files before = tree("");
        const Result<Move> attempt = planned(from, to);
        const Result<void> done = attempt ? apply_move(*attempt) : attempt.error();
        EXPECT_EQ(tree(""), before);
        return done ? "moved" : concat(attempt ? told(*attempt) : "", done.error().message);
    }
};

TEST_F(Moving, AFileTakesItsSidecarAndItsReferrersFollow) {
    add_boat();
    write("tex/wood.png.metadata", "texture.mips = false");
    Files expected = {{"galley.toml", ""},
                      {"boats/boat.bin", "boats/boat.bin"},
                      {"boats/boat.gltf", gltf("boat.bin", "new/old%20oak%20%231%25.png")},
                      {"boats/new/old oak #1%.png", "tex/wood.png"},
                      {"boats/new/old oak #1%.png.metadata", "texture.mips = false"}};
    const Move done = mv("tex/wood.png", "boats/new/old oak #1%.png");
    EXPECT_EQ(tree(""), expected);
    EXPECT_EQ(told(done), "");
    ASSERT_EQ(done.addresses.size(), 1U);
    EXPECT_EQ(done.addresses[0].from, "assets:/Game/tex/wood");
}

TEST_F(Moving, AFilesOwnReferencesFollow) {
    add_boat();
    mv("boats/boat.gltf", "tex");
    EXPECT_EQ(read("tex/boat.gltf"), gltf("../boats/boat.bin", "../tex/wood.png"));
    mv("tex/boat.gltf", "a/b/");
    EXPECT_EQ(read("a/b/boat.gltf"), gltf("../../boats/boat.bin", "../../tex/wood.png"));
}

TEST_F(Moving, OnlyReferencesThatCrossAFoldersEdgeChange) {
    add_boat();
    add({"boats2/x.bin", "boats/.hidden/note", "boats/hull.psd"});
    write("boats/boat.gltf", gltf("./boat.bin", "../tex/wood.png"));
    write("dock.gltf", gltf("boats2/x.bin", "boats/hull.psd"));
    mv("boats", "sea/ships");
    EXPECT_EQ(read("sea/ships/boat.gltf"), gltf("./boat.bin", "../../tex/wood.png"));
    EXPECT_EQ(read("dock.gltf"), gltf("boats2/x.bin", "sea/ships/hull.psd"));
    EXPECT_TRUE(exists("sea/ships/.hidden/note"));
    EXPECT_FALSE(exists("boats"));
}

TEST_F(Moving, AReferenceWrittenOnWindowsFollowsToo) {
    add({"tex/wood.png", "b.bin"});
    write("a.gltf", gltf("C:\\\\work\\\\b.bin", "TEX\\\\Wood.png"));
    mv("tex/wood.png", "oak.png");
    EXPECT_EQ(read("a.gltf"), gltf("C:\\\\work\\\\b.bin", "oak.png"));
}

TEST_F(Moving, ANewcomerDoesNotTakeOverALenientReference) {
    add({"Boat.bin", "other.bin"});
    write("a.gltf", gltf("boat.bin", "missing.png"));
    mv("other.bin", "boat.bin");
    EXPECT_EQ(read("a.gltf"), gltf("Boat.bin", "missing.png"));
}

TEST_F(Moving, DecomposedNamesAreFoundAndKept) {
    add({"e\u0301/cafe\u0301.png", "e\u0301/b.bin"});
    write("a.gltf", gltf("%C3%A9/b.bin", "\\u00e9/caf\\u00e9.png"));
    EXPECT_TRUE(mentions(refused("a.gltf", "\u00E9/caf\u00E9.png"), "overwritten"));
    mv("\u00E9/caf\u00E9.png", "\u00E9/tea.png");
    EXPECT_TRUE(exists("e\u0301/tea.png"));
    EXPECT_EQ(read("a.gltf"), gltf("%C3%A9/b.bin", "\\u00e9/tea.png"));
}

TEST_F(Moving, AReferenceToAnotherMountBecomesAUri) {
    add({"art/wood.png", "lib/x.png"});
    write("art/a.gltf", gltf("none.bin", "wood.png"));
    write("galley.toml", "[mounts]\ngame = 'art'\nlib = 'lib'");
    must(apply_move(must(plan_move(load(), {"game:/wood.png", "lib:/"}, jobs))));
    EXPECT_EQ(read("art/a.gltf"), gltf("none.bin", "lib:/wood.png"));
    EXPECT_TRUE(exists("lib/wood.png"));
}

TEST_F(Moving, PatternsFollowAsFarAsTheySpellThePathOut) {
    const auto project_file = [](std::string_view ui) {
        return concat("\uFEFFroots = ['game:/", ui, "/menu.json'] # game:/ui/menu.json\r\n",
                      "[[rule]]\r\nlabels = 'game:/ui/a.png'\r\n", "match = [ \"game:/", ui,
                      "/**\",\r\n  'game:/ui2/*', \"game:/**/*.png\" ]\r\n",
                      "target.mobile.depends = 'game:/", ui, "/*.png'\r\n",
                      "[group.texture]\r\nmatch = 'game:/", ui, "/a.png'");
    };
    add({"ui/a.png", "ui/menu.json", "ui2/b.png"});
    write("galley.toml", project_file("ui"));
    EXPECT_EQ(told(mv("ui", "new [2]")), "");
    EXPECT_EQ(read("galley.toml"), project_file("new [[]2]"));
    mv("new [2]", "ui");
    EXPECT_EQ(read("galley.toml"), project_file("ui"));
}

TEST_F(Moving, DependsFollowsBothItsTargetsAndItsOwner) {
    add({"a/map.json", "a/tree[1].png", "a/tiles/x.png", "a/y.png"});
    write("a/map.json.metadata", "depends = ['tree[1].png', \"tiles/*.png\", 'y.pn?']");
    mv("a/tree[1].png", "a/it's.png");
    mv("a/tiles", "tiles");
    EXPECT_EQ(read("a/map.json.metadata"), "depends = [\"it's.png\", \"../tiles/*.png\", 'y.pn?']");
    mv("a/map.json", "tiles/map.json");
    EXPECT_EQ(read("tiles/map.json.metadata"),
              "depends = [\"../a/it's.png\", \"../tiles/*.png\", '../a/y.pn?']");
    EXPECT_TRUE(mentions(refused("tiles/x.png", "x.png"),
                         "tiles/map.json.metadata:1:29: error: the pattern '../tiles/*.png'"));
}

TEST_F(Moving, AFileThatHasMovedAlreadyOnlyGetsItsReferencesMended) {
    add_boat();
    write("boats/boat.gltf.metadata", "depends = '*.bin'");
    move("boats/boat.gltf", "boat.gltf");
    add({"other.bin"});
    EXPECT_TRUE(mv("boats/boat.gltf", "boat.gltf").already_moved);
    EXPECT_EQ(read("boat.gltf.metadata"), "depends = 'boats/*.bin'");
    move("tex", "art/textures");
    mv("tex", "art/textures");
    EXPECT_EQ(read("boat.gltf"), gltf("boats/boat.bin", "art/textures/wood.png"));
}

TEST_F(Moving, DoesNotGuessWhereAFolderHasGone) {
    add({"art/tex/a.png"});
    EXPECT_TRUE(mentions(refused("tex", "art"), "game:/art/. if it was renamed"));
    EXPECT_EQ(mv("tex", "art/").uris.to, "game:/art/tex");
    EXPECT_EQ(mv("tex", "art/.").uris.to, "game:/art");
}

TEST_F(Moving, NamesAReferenceInAGlbAndMovesOnlyByForce) {
    add({"m/wood.png"});
    write("m/a.glb", glb("wood.png"));
    write("m/b.gltf", gltf("none.bin", "wood.png"));
    EXPECT_TRUE(mentions(refused("m/wood.png", "wood.png"),
                         "m/a.glb: error: images[0].uri: the path wood.png cannot be rewritten"));
    EXPECT_EQ(told(mv("m", "n")), "");
    EXPECT_TRUE(mentions(told(mv("n/wood.png", "wood.png", true)), "n/a.glb: warning: "));
    EXPECT_EQ(read("n/a.glb"), glb("wood.png"));
    EXPECT_EQ(read("n/b.gltf"), gltf("none.bin", "../wood.png"));
}

TEST_F(Moving, WarnsOfAFileThatItCannotReadAndOfSettingsThatChange) {
    add({"ui/a.png", "broken.gltf"});
    write("galley.toml", "[[rule]]\nmatch = 'game:/ui/*'\ntexture.max_size = 8\n"
                         "[group.ui]\nmatch = 'game:/ui/**'");
    const std::string text = told(mv("ui/a.png", "a.png"));
    EXPECT_TRUE(mentions(text, "broken.gltf"));
    EXPECT_TRUE(mentions(text, "texture.max_size changed from 8 to 0"));
    EXPECT_TRUE(mentions(text, "left the group 'ui'"));
    EXPECT_TRUE(mentions(told(mv("a.png", "build/a.png")), "no asset there: a build tree"));
}

TEST_F(Moving, RefusesToCauseACollision) {
    add({"a.png", "b.jpg", "c.png", "c.jpg", "pair/x.png", "pair/x.jpg"});
    EXPECT_TRUE(mentions(refused("a.png", "B.png"), "would both have the address"));
    write("galley.toml", "[[rule]]\nmatch = 'game:/a.png'\nkeep_extension = true");
    EXPECT_EQ(told(mv("a.png", "b.png")), "");
    EXPECT_EQ(told(mv("pair", "twins")), "");
    EXPECT_EQ(told(mv("c.png", "C.png")), "");
}

TEST_F(Moving, RefusesWhatMakesNoSense) {
    add({"a.png", "b.png", "dir/a.png", ".stash/c.png"});
    write("a.png.metadata", "");
    write("z.png.metadata", "");
    const char* const cases[][3] = {{"a.png", "b.png", "overwritten"},
                                    {"a.png", "dir", "overwritten"},
                                    {"a.png", "z.png", "z.png.metadata exists"},
                                    {"a.png", "a.png", "there already"},
                                    {"dir", "dir/sub", "into itself"},
                                    {"no.png", "none.png", "neither"},
                                    {"no.png", "dir", "neither"},
                                    {"a.png", "../a.png", "outside"},
                                    {"a.png", "cooked/a.png", "Galley's own"},
                                    {"galley.toml", "x.toml", "Galley's own"},
                                    {"a.png.metadata", "b.png.metadata", "is a sidecar"},
                                    {".", "dir", "the mount 'game'"},
                                    {".stash/c.png", "c.png", "move it yourself"},
                                    {"a.png", "b.png/a.png", "nothing was changed"}};
    for (const auto& [from, to, cause] : cases) EXPECT_TRUE(mentions(refused(from, to), cause));
}

TEST_F(Moving, AFailureHalfWayIsRolledBack) {
    add_boat();
    write("tex/wood.png.metadata", "");
    write("z/last.gltf", gltf("none.bin", "../tex/wood.png"));
    const Move attempt = must(planned("tex/wood.png", "new/deep/oak.png"));
    ASSERT_EQ(attempt.rewrites.size(), 2U);
    write("z/last.gltf", "saved by an editor just now");
    const Files before = tree("");
    EXPECT_TRUE(fails_with(apply_move(attempt), "changed meanwhile; nothing was changed"));
    EXPECT_EQ(tree(""), before);
    EXPECT_FALSE(exists("new"));
}

TEST_F(Moving, DoesNotLeaveALinkDangling) {
    add({"a.png"});
    fs::create_symlink("a.png", path("link.png"));
    EXPECT_TRUE(mentions(refused("a.png", "b.png"), "symbolic link"));
    EXPECT_TRUE(mentions(refused("link.png", "dir/link.png"), "symbolic link"));
    mv("link.png", "alias.png");
    EXPECT_TRUE(fs::is_symlink(path("alias.png")));
}

TEST_F(Moving, ARealGamesModelsMoveOnlyWithTheirTexture) {
    SKIP_WITHOUT_CORPUS();
    fs::copy(corpus_path("game/kenney-3d-platformer"), path(), fs::copy_options::recursive);
    EXPECT_TRUE(mentions(refused("models/Textures", "Textures"), "models/coin.glb: error: "));
    EXPECT_EQ(told(mv("models", "art/models")), "");
}

// Each file holds its first name, so the system's own resolving of paths tells if they are right.
TEST_F(Moving, ReferencesSurviveRandomMoves) {
    for (const std::string n : {"0", "1", "2", "3"}) {
        add({"a/" + n + ".bin", "b/c/" + n + ".png"});
        write("b/" + n + ".gltf", gltf("../a/" + n + ".bin", "c/" + n + ".png"));
        write("b/" + n + ".gltf.metadata", "labels = '" + n + "'");
    }
    std::mt19937 random(3);
    for (int step = 0; step < 120; ++step) {
        std::vector<fs::path> entries;
        std::vector<fs::path> folders = {path()};
        for (const auto& entry : fs::recursive_directory_iterator(path())) {
            const fs::path extension = entry.path().extension();
            if (extension != ".toml" && extension != ".metadata") entries.push_back(entry);
            if (entry.is_directory()) folders.push_back(entry);
        }
        std::ranges::sort(entries);
        std::ranges::sort(folders);
        const fs::path from = entries[random() % entries.size()];
        const fs::path folder = folders[random() % folders.size()];
        if ((folder / "").string().starts_with((from / "").string())) continue;
        const fs::path to =
            folder / concat(random() % 4 == 0 ? "é/n" : "n", step, from.extension().string());
        const MoveRequest again = {from, fs::is_directory(from) ? to / "." : to};
        const bool by_hand = random() % 2 == 0;
        if (by_hand) {
            fs::create_directories(to.parent_path());
            fs::rename(from, to);
        }
        must(apply_move(must(plan_move(load(), by_hand ? again : MoveRequest{from, to}, jobs))));
        EXPECT_TRUE(must(plan_move(load(), again, jobs)).rewrites.empty());

        for (const auto& [file, content] : tree("")) {
            if (!file.ends_with(".gltf")) continue;
            const DataNode model = must(read_json(bytes_of(content)));
            const auto behind = [&](std::string_view list) {
                const auto uri = model.find(list)->items().back().find("uri")->as_string();
                return read((fs::path(file).parent_path() / uri.value()).string());
            };
            const char n = read(file + ".metadata").at(10);
            ASSERT_EQ(behind("buffers"), concat("a/", n, ".bin")) << "step " << step;
            ASSERT_EQ(behind("images"), concat("b/c/", n, ".png")) << "step " << step;
        }
    }
}

} // namespace
} // namespace galley

#include "support/sample_project.h"

#include <filesystem>

namespace galley {
namespace {

using Texts = std::vector<std::string>;

class Sources : public testing::Test, protected SampleProject {
protected:
    Sources() : SampleProject({}) {}

    void link(std::string_view name, const std::string& target) const {
        std::filesystem::create_symlink(target, path(name));
    }

    static Texts uris(std::span<const SourceFile* const> files) {
        Texts found;
        for (const SourceFile* file : files) found.push_back(file->uri);
        return found;
    }

    Texts matches(std::string_view pattern) {
        return uris(plan().tree().match(must(Glob::parse(pattern))));
    }

    Texts diagnosed_files() {
        Texts files;
        for (const Diagnostic& diagnostic : plan().diagnostics()) files.push_back(diagnostic.file);
        return files;
    }
};

TEST_F(Sources, FollowLinksToFoldersAndFiles) {
    const ScratchFolder elsewhere;
    elsewhere.write("deep/a.png", "12345");
    link("shared", elsewhere.path());
    link("b.png", "shared/deep/a.png");
    const SourceTree& tree = plan().tree();
    EXPECT_EQ(uris(tree.files()), (Texts{"game:/b.png", "game:/shared/deep/a.png"}));
    EXPECT_EQ(tree.files()[0]->stamp.size, 5U);
    EXPECT_TRUE(tree.diagnostics().empty());
}

TEST_F(Sources, ReportEachLinkLoopOnce) {
    add({"a/b/c.png"});
    link("a/b/up", "..");
    link("a/out", "../..");
    link("self", "self");
    EXPECT_EQ(uris(plan().tree().files()), Texts{"game:/a/b/c.png"});
    EXPECT_EQ(diagnosed_files(), (Texts{"self", "a/out", "a/b/up"}));
    for (const Diagnostic& diagnostic : plan().diagnostics()) {
        EXPECT_TRUE(mentions(diagnostic.message, "loop"));
    }
}

TEST_F(Sources, ReportADanglingLinkButNotAnEditorsLock) {
    link("gone.png", "nowhere.png");
    link(".#notes.txt", "me@here.123");
    EXPECT_EQ(diagnosed_files(), Texts{"gone.png"});
    EXPECT_TRUE(mentions(plan().diagnostics()[0].message, "dangling"));
}

TEST_F(Sources, StayOutOfTheCookedTreeEvenThroughALink) {
    add({"cooked/desktop/a.cooked"});
    link("content", "cooked/desktop");
    EXPECT_EQ(uris(plan().tree().files()), Texts{});
}

TEST_F(Sources, AreFoundByExactNameOrInAnyCase) {
    add({"Art/Wood.png", "Art-2/x.png", "Art/deep/x.png"});
    const SourceTree& tree = plan().tree();
    EXPECT_EQ(tree.find("game:/Art/Wood.png")->shown(), "Art/Wood.png");
    for (const char* uri : {"game:/art/Wood.png", "game:/Art", "game:/Art/no/x.png", "lib:/x"}) {
        EXPECT_EQ(tree.find(uri), nullptr) << uri;
    }
    EXPECT_EQ(tree.find_in_any_case("game:/ART/wood.PNG"), tree.find("game:/Art/Wood.png"));
}

TEST_F(Sources, AreMatchedByAGlob) {
    add({"a.png", "a/x.png", "a/y.txt", "a/b/x.png", "a-2/x.png", "ab.png", "b/x.png"});
    EXPECT_EQ(matches("game:/a/**/*.png"), (Texts{"game:/a/x.png", "game:/a/b/x.png"}));
    EXPECT_EQ(matches("game:/a*/x.png"), (Texts{"game:/a-2/x.png", "game:/a/x.png"}));
    EXPECT_EQ(matches("game:/a*"), (Texts{"game:/a.png", "game:/ab.png"}));
    EXPECT_EQ(matches("game:/b/x.png"), Texts{"game:/b/x.png"});
    EXPECT_EQ(matches("game:/c/**"), Texts{});
}

TEST(ResolveUri, IsRelativeToTheSourceAndStaysInTheMounts) {
    EXPECT_EQ(must(resolve_uri("game:/a/b.gltf", "./c/../d.png")), "game:/a/d.png");
    EXPECT_EQ(must(resolve_uri("game:/a/b.gltf", "../cafe\u0301")), "game:/caf\u00E9");
    EXPECT_EQ(must(resolve_uri("game:/a/b.gltf", "lib:/d.png")), "lib:/d.png");
    for (const char* path : {"../../d.png", "/d.png", "C:/d.png", "lib:/../d.png", "lib://d"}) {
        EXPECT_TRUE(fails_with(resolve_uri("game:/a/b.gltf", path), "outside")) << path;
    }
}

} // namespace
} // namespace galley

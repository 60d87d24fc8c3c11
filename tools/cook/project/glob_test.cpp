#include "cook/project/glob.h"

#include "support/results.h"

#include <galley/core/text.h>

#include <random>
#include <regex>

namespace galley {
namespace {

bool matches(std::string_view pattern, std::string_view path) {
    return must(Glob::parse(pattern)).matches(path);
}

TEST(Glob, AStarStaysInOneNameAndTwoCrossFolders) {
    EXPECT_TRUE(matches("game:/ui/*.png", "game:/ui/a.png"));
    EXPECT_FALSE(matches("game:/ui/*.png", "game:/ui/hud/a.png"));
    EXPECT_TRUE(matches("game:/ui/**/*.png", "game:/ui/a.png"));
    EXPECT_TRUE(matches("game:/ui/**/*.png", "game:/ui/hud/big/a.png"));
    EXPECT_FALSE(matches("game:/ui/**", "game:/ui"));
    EXPECT_FALSE(matches("game:/ui/**", "game:/uix/a.png"));
    EXPECT_FALSE(matches("game:/*.png", "game:/a.PNG"));
}

TEST(Glob, NoWildcardMatchesAHiddenName) {
    EXPECT_FALSE(matches("game:/**", "game:/.git/config"));
    EXPECT_FALSE(matches("game:/*", "game:/.env"));
    EXPECT_FALSE(matches("game:/?env", "game:/.env"));
    EXPECT_TRUE(matches("game:/**/.e*", "game:/a/.env"));
}

TEST(Glob, CountsCharactersAndNotBytes) {
    EXPECT_TRUE(matches("caf?.png", "café.png"));
    EXPECT_FALSE(matches("caf??.png", "café.png"));
    EXPECT_TRUE(matches("[α-ω]", "λ"));
    EXPECT_FALSE(matches("[!α-ω]", "λ"));
}

TEST(Glob, BracesNestAndMayHoldFolders) {
    for (const char* path : {"a/b.png", "c.png", "c.jpg", "c.jpeg"}) {
        EXPECT_TRUE(matches("{a/b,c}.{png,jp{,e}g}", path)) << path;
    }
    EXPECT_FALSE(matches("{a/b,c}.{png,jp{,e}g}", "b.png"));
}

TEST(Glob, AnyNameCanBeEscaped) {
    for (const char* name :
         {"tree[1].png", "what?", "*", "**", "{a,b}", "a]b[", "[!x]", "}{", "a\\b"}) {
        const Glob glob = must(Glob::parse(Glob::escape(name)));
        EXPECT_TRUE(glob.matches(name)) << name;
        for (const char* other : {"tree1.png", "whats", "a", "y"}) {
            EXPECT_FALSE(glob.matches(other)) << name;
        }
    }
    EXPECT_TRUE(matches("tree[1].png", "tree[1].png"));
}

TEST(Glob, SaysWhatIsWrongWithAPattern) {
    EXPECT_TRUE(fails_with(Glob::parse(""), "empty"));
    EXPECT_TRUE(fails_with(Glob::parse("ui/"), "add '**'"));
    EXPECT_TRUE(fails_with(Glob::parse("a[b"), "'[' that is not closed"));
    EXPECT_TRUE(fails_with(Glob::parse("a[b/c]"), "'[' that is not closed"));
    EXPECT_TRUE(fails_with(Glob::parse("{a,{b}"), "'{' that is not closed"));
    EXPECT_TRUE(fails_with(Glob::parse("ui/**.png"), "'**/*.png'"));
    EXPECT_TRUE(fails_with(Glob::parse("ui\\**"), "ends in '/'"));
    std::string many;
    for (int i = 0; i < 40; ++i) many += "{a,b}";
    EXPECT_TRUE(fails_with(Glob::parse(many), "1024 alternatives"));
}

// A matcher that tried every split would not come back from these.
TEST(Glob, ManyStarsEnd) {
    std::string stars;
    std::string folders;
    std::string path;
    for (int i = 0; i < 60; ++i) {
        stars += "*a";
        folders += "**/a/";
        path += "a/a/a/";
    }
    EXPECT_FALSE(matches(stars + "b", std::string(200, 'a')));
    EXPECT_FALSE(matches(folders + "b", path + "c"));
}

/// One pattern in two notations.
struct Twins {
    std::string glob;
    std::string regex;
};

Twins random_name_pattern(std::mt19937& random) {
    const Twins pieces[] = {
        {"a", "a"},        {"b", "b"},         {"?", "[^/]"},        {"[a-b]", "[ab]"},
        {"[!a]", "[^a/]"}, {"[]b]", "[\\]b]"}, {"{a,bb}", "(a|bb)"}, {"{b*a,?}", "(b[^/]*a|[^/])"}};
    const bool hidden = random() % 6 == 0;
    Twins name = hidden ? Twins{".", "\\."} : Twins{"", "(?!\\.)"};
    for (auto count = 1 + random() % 3; count > 0; --count) {
        const bool star = random() % 2 == 0 && !name.glob.ends_with('*');
        const Twins piece = star ? Twins{"*", "[^/]*"} : pieces[random() % std::size(pieces)];
        name = {name.glob + piece.glob, name.regex + piece.regex};
    }
    return name;
}

Twins random_pattern(std::mt19937& random) {
    Twins whole = {"game:/", "game:/"};
    for (auto count = 1 + random() % 4; count > 0; --count) {
        const bool last = count == 1;
        Twins part = random_name_pattern(random);
        if (!last) part = {part.glob + '/', part.regex + '/'};
        if (random() % 3 == 0) {
            part = last ? Twins{"**", "([^./][^/]*/)*[^./][^/]*"} : Twins{"**/", "([^./][^/]*/)*"};
        }
        whole = {whole.glob + part.glob, whole.regex + part.regex};
    }
    return whole;
}

TEST(Glob, AgreesWithRegularExpressions) {
    constexpr std::string_view names[] = {"a", "b", "ab", "ba", "bb", "bba", "a.b", ".a", "]"};
    std::mt19937 random(7);
    int hits = 0;
    for (int round = 0; round < 500; ++round) {
        const Twins pattern = random_pattern(random);
        const Glob glob = must(Glob::parse(pattern.glob));
        const std::regex regex(pattern.regex);
        for (int i = 0; i < 60; ++i) {
            std::string folder = "game:/";
            for (auto depth = random() % 4; depth > 0; --depth) {
                folder += concat(names[random() % std::size(names)], '/');
            }
            const std::string path = concat(folder, names[random() % std::size(names)]);
            const bool expected = std::regex_match(path, regex);
            ASSERT_EQ(glob.matches(path), expected) << pattern.glob << " on " << path;
            if (!expected) continue;
            ++hits;
            ASSERT_TRUE(glob.may_match_in(folder)) << pattern.glob << " on " << path;
            ASSERT_TRUE(path.starts_with(glob.fixed_start()));
        }
    }
    EXPECT_GT(hits, 2000);
}

} // namespace
} // namespace galley

#include "documents/yaml.h"

#include "documents/json.h"
#include "support/results.h"

#include <galley/core/text.h>

#include <cmath>
#include <random>

namespace galley {
namespace {

Result<DataNode> read(std::string_view text, const DocumentOptions& options = {}) {
    return read_yaml(bytes_of(text), options);
}

std::string as_json(std::string_view text) {
    return write_json(must(read(text)));
}

std::string refusal(std::string_view text) {
    const Result<DataNode> result = read(text);
    if (result) return "read as " + write_json(*result);
    const Error& error = result.error();
    return concat(error.position.line, ':', error.position.column, ": ", error.message);
}

constexpr std::string_view sample = R"(# a comment
zebra: 0x10
"é🚢": [1.0, 'a\b', &deck !!str  7]
base: &base {mass: 2, tags: [a]}
list:
  - <<: *base
    mass: 3
  - *deck
empty:
note: |
  one
  two
)";

TEST(Yaml, GivesTheSameTreeAsJsonWithKeysInSourceOrder) {
    EXPECT_EQ(as_json(sample),
              R"({"zebra":16,"é🚢":[1.0,"a\\b","7"],"base":{"mass":2,"tags":["a"]},)"
              R"("list":[{"mass":3,"tags":["a"]},"7"],"empty":null,)"
              R"("note":"one\ntwo\n"})");
}

TEST(Yaml, KeysAndValuesHaveTheirPlaceInCharacters) {
    const DataNode document = must(read(sample));
    const DataNode::Member& ship = document.members()[1];
    EXPECT_EQ(ship.key_position, (Position{3, 1}));
    EXPECT_EQ(ship.value.position(), (Position{3, 7}));
    EXPECT_EQ(ship.value.items()[1].position(), (Position{3, 13}));
    EXPECT_EQ(ship.value.items()[2].position(), (Position{3, 33}));
    const std::span<const DataNode> list = document.find("list")->items();
    EXPECT_EQ(list[0].find_member("mass")->key_position, (Position{7, 5}));
    EXPECT_EQ(list[0].find_member("tags")->key_position, (Position{4, 23}));
    EXPECT_EQ(list[1].position(), (Position{3, 33}));
    EXPECT_EQ(document.find("empty")->position(), (Position{9, 1}));
    EXPECT_EQ(document.find("note")->position(), (Position{10, 7}));
}

TEST(Yaml, ReadsTheSameHoweverItWasSaved) {
    const DataNode clean = must(read(sample));
    std::string windows = "\xEF\xBB\xBF";
    for (const char c : sample) windows += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_EQ(must(read(windows)), clean);
    EXPECT_EQ(must(read(sample.substr(0, sample.size() - 1))), clean);
    EXPECT_EQ(must(read(concat("%YAML 1.2\n---\n", sample, "...\n"))), clean);
    const std::u16string_view wide = u"\uFEFFé: 🚢";
    EXPECT_EQ(must(read_yaml(bytes_of(std::span(wide)))), DataNode::object({{"é", "🚢"}}));
}

TEST(Yaml, ScalarsFollowTheCoreSchema) {
    EXPECT_EQ(as_json("[no, on, y, 1_000, 1:30, 2001-12-14, 0b1, 0x, -0x1, 1e, ., tRue, -.nan]"),
              R"(["no","on","y","1_000","1:30","2001-12-14","0b1","0x","-0x1","1e",".","tRue",)"
              R"("-.nan"])");
    EXPECT_EQ(as_json("[~, Null, TRUE, false, 010, +7, -0, 0o17, 0xFf, 18446744073709551615]"),
              "[null,null,true,false,10,7,0,15,255,18446744073709551615]");
    EXPECT_EQ(as_json("[.5, -1., 1e3, +00.25E-1, 1e-999, 100000000000000000000]"),
              "[0.5,-1.0,1000.0,0.025,0.0,1e+20]");
    EXPECT_EQ(as_json(R"(["1", 'true', "", 'null', ! 1, !!str null, !!float 2, !!int "3"])"),
              R"(["1","true","","null","1","null",2.0,3])");
    EXPECT_EQ(must(read("-.INF")), DataNode(-HUGE_VAL));
    EXPECT_TRUE(std::isnan(*must(read(".nan")).as_number()));
}

TEST(Yaml, MendsWhatTheParserMisreads) {
    EXPECT_EQ(must(read(R"("é\_\N")")), DataNode("é\u00A0\u0085"));
    EXPECT_EQ(as_json("- 'a\n\n\n  '\n- '\n\n  '\n- 'a\n\n  '"), R"(["a\n\n","\n","a\n"])");
    EXPECT_EQ(as_json("- '''\n\n\n  '\n- \"\\n\n\n\n  \""), R"(["'\n\n","\n\n\n"])");
}

TEST(Yaml, OwnKeysWinAMergeAndThenTheFirstMapping) {
    EXPECT_EQ(as_json("{a: 1, <<: [{a: 2, b: 2}, {b: 3, c: 3}]}"), R"({"a":1,"b":2,"c":3})");
    EXPECT_EQ(as_json("'<<': 1"), R"({"<<":1})");
}

TEST(Yaml, EachMistakeIsNamedInItsPlace) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"# nothing\n", "1:1: the document is empty"},
        {"a: 1\né: {b: 1, 'b': 2}", "2:11: duplicate key 'b'; the first is at line 2, column 5"},
        {"a: 1\n---\nb: 2", "2:1: a second document starts here"},
        {"  a: 1\nb: 2", "2:1: expected the end of the document"},
        {", a", "1:1: expected the end of the document"},
        {"a: 1\n404: b", R"(2:1: the key 404 is an integer, and must be a string; write it as "4)"},
        {"[a]: b", "1:1: a key must be a string, not an array"},
        {"a: !Buoy {}", "1:4: unknown tag '!Buoy'"},
        {"a: !!binary AA==", "unknown tag '!!binary'"},
        {"a: !!int 1.5", "the tag !!int needs an integer, not"},
        {"a: 0x10000000000000000", "1:4: the number '0x10000000000000000' is too large"},
        {"a: *.png", "1:4: no anchor of this name"},
        {"a: &a [*a]", "1:8: this alias lies inside the value that it stands for"},
        {"a: 1\n<<: 2", "2:1: '<<' merges a mapping or a list of them, not an integer"},
        {"a:\n\tb: 1", "2:1: YAML is indented with spaces; replace this tab"},
        {"a:\n  - 1\n\t- 2", "3:1: YAML is indented with spaces; replace this tab"},
        {"a: \"one\nb: 2\n", "1:4: this string is never closed"},
        {"a: [1, 2\nb: 3\n", "what line 1 opens"},
        {"a: [1, , 2]", "1:8: expected a value, found ','"},
        {"a: 1\nmass 3", "2:1: expected a key, with ': ' after it"},
        {"a: 1\ncrew:12\nb: 2", "2:6: a space must follow the ':' of a key"},
        {"a:\u00A0 1\nb: 2", "1:3: a space must follow the ':' of a key; this is a no-break space"},
        {"a:\n\u00A0\u00A0b: 2", "2:1: this is indented with a no-break space"},
        {"a: b: c", "put a value that has ': ' in it in quotes"},
        {R"(a: "c:\art\wood")", R"(a backslash is written \\)"},
        {"a: >+\n  b\n\n", "1:4: a folded block that keeps its empty lines"},
        {"a: 1\x04", "1:5: YAML may not hold the control character 4"},
        {"```yaml\na: 1\n```", "1:1: found a Markdown code fence"},
        {"a:\n<<<<<<< HEAD\n  b\n=======\n  c\n>>>>>>> x", "2:1: merge conflict marker"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"}};
    for (const auto& [text, message] : cases) EXPECT_TRUE(mentions(refusal(text), message)) << text;
}

TEST(Yaml, NestingIsLimited) {
    const auto nested = [](std::size_t depth, std::string_view inside = "") {
        return concat(std::string(depth, '['), inside, std::string(depth, ']'));
    };
    EXPECT_TRUE(read(nested(256)));
    EXPECT_TRUE(mentions(refusal(nested(257)), "1:257: the document nests deeper than 256"));
    EXPECT_EQ(read("a:\n- b: 1", {.max_nesting = 2}).error().code, ErrorCode::limit);
    EXPECT_TRUE(fails_with(read(nested(100'000)), "limits.document_nesting"));
    EXPECT_TRUE(mentions(refusal(concat("- &a ", nested(200), "\n- ", nested(200, "*a"))),
                         "2:203: the document nests deeper"));
}

TEST(Yaml, AliasesCannotExplode) {
    std::string text = "- &a0 [x, x]\n";
    for (int level = 1; level < 60; ++level) {
        text += concat("- &a", level, " [*a", level - 1, ", *a", level - 1, "]\n");
        if (level == 10) must(read(text));
    }
    EXPECT_TRUE(fails_with(read(text), "aliases expand to more than 16.1 MiB"));
}

TEST(Yaml, DamagedTextIsReadOrRefusedWithAPlace) {
    std::mt19937 random(1);
    constexpr std::string_view signs = "[]{}:,-?&*!|>'\"#%\t\n \\<a1";
    std::size_t refused = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string text(sample.substr(0, 1 + random() % sample.size()));
        for (int i = 0; i < 3; ++i) text[random() % text.size()] = signs[random() % signs.size()];
        const Result<DataNode> result = read(text);
        if (result) continue;
        ++refused;
        ASSERT_NE(result.error().position.line, 0U) << text;
        ASSERT_TRUE(is_utf8(result.error().message)) << text;
    }
    EXPECT_GT(refused, 500U);
}

} // namespace
} // namespace galley

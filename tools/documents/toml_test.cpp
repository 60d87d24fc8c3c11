#include "documents/toml.h"

#include "documents/json.h"
#include "support/results.h"

#include <galley/core/text.h>

#include <random>

namespace galley {
namespace {

Result<DataNode> read(std::string_view text, const DocumentOptions& options = {}) {
    return read_toml(bytes_of(text), options);
}

std::string repeated(std::string_view part, std::size_t count) {
    std::string text;
    for (; count > 0; --count) text += part;
    return text;
}

constexpr std::string_view sample = R"(zebra = 0x10 # [[[ a comment
"é🚢" = [1.0, 'a\b', true]
when = [1979-05-27T07:32:00.25-07:30, 1979-05-27 07:32:00Z, 0979-05-27, 07:32:00]

[[rule]]
texture.mips = false
match = { z = 1, a = """
  x\
  é""" }
texture.max_size = 1_024

[group.art]
[[rule]]
[group]
)";

TEST(Toml, GivesTheSameTreeAsJsonWithKeysInSourceOrder) {
    EXPECT_EQ(write_json(must(read(sample))),
              R"({"zebra":16,"é🚢":[1.0,"a\\b",true],"when":["1979-05-27T07:32:00.25-07:30",)"
              R"("1979-05-27T07:32:00Z","0979-05-27","07:32:00"],"rule":[{"texture":)"
              R"({"mips":false,"max_size":1024},"match":{"z":1,"a":"  xé"}},{}],)"
              R"("group":{"art":{}}})");
    EXPECT_EQ(must(read("")), DataNode::object());
}

TEST(Toml, KeysAndValuesHaveTheirPlaceInCharacters) {
    const DataNode document = must(read(sample));
    EXPECT_EQ(document.members()[1].key_position, (Position{2, 1}));
    EXPECT_EQ(document.members()[1].value.items()[1].position(), (Position{2, 14}));
    const DataNode& rule = document.find("rule")->items()[0];
    EXPECT_EQ(rule.position(), (Position{5, 1}));
    const DataNode::Member& size = *rule.find("texture")->find_member("max_size");
    EXPECT_EQ(size.key_position, (Position{10, 9}));
    EXPECT_EQ(size.value.position(), (Position{10, 20}));
    EXPECT_EQ(document.find("group")->members()[0].key_position, (Position{12, 8}));
}

TEST(Toml, AFileSavedOnWindowsIsTheSame) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : sample) saved += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_EQ(must(read(saved)), must(read(sample)));
}

TEST(Toml, ErrorsSayWhereAndWhat) {
    EXPECT_TRUE(fails_with(read("a = 1\na = 2"), "redefine"));
    EXPECT_EQ(read("a = 1\na = 2").error().position.line, 2);
    EXPECT_EQ(read("a = 1\ncafé = 2").error().position, (Position{2, 4}));
    EXPECT_TRUE(fails_with(read("[=]"), "invalid key"));
    EXPECT_TRUE(fails_with(read("# é\n'é' =\u00A01"), "that is a no-break space"));
    EXPECT_TRUE(fails_with(read("role = \u201Csprite\u201D"), "that is a curly quote"));
    EXPECT_TRUE(fails_with(read("```toml\na = 1\n```"), "that is a Markdown code fence"));
    EXPECT_TRUE(fails_with(read("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"));

    const Result<DataNode> merged = read("a = 1\n<<<<<<< HEAD\nb = 2\n=======\n>>>>>>> theirs\n");
    EXPECT_TRUE(fails_with(merged, "merge conflict"));
    EXPECT_EQ(merged.error().position.line, 2);
    EXPECT_TRUE(read("heading = '''\nHarbour\n=======\n'''"));
}

TEST(Toml, EveryWayToNestIsLimited) {
    const auto ways = [](std::size_t depth) {
        const std::size_t inner = depth - 1;
        return std::vector{
            concat("a = ", repeated("[", inner), "1.5", repeated("]", inner)),
            concat("a = ", repeated("{a = ", inner), 1, repeated("}", inner)),
            concat(repeated("a.", inner), "a = 1.5"), concat('[', repeated("a.", inner - 1), "a]"),
            concat("a = ['''x'''', \"\\\"\", {", repeated("a.", inner - 2), "a = 1}]")};
    };
    const DocumentOptions unlimited = {.max_nesting = UINT32_MAX};
    for (const auto& text : ways(1024)) EXPECT_TRUE(read(text));
    for (const auto& text : ways(9)) EXPECT_TRUE(fails_with(read(text, {8}), "than 8 levels"));
    for (const auto& text : ways(1025)) EXPECT_TRUE(fails_with(read(text), "document_nesting"));
    for (const auto& text : ways(300'000)) {
        EXPECT_TRUE(fails_with(read(text, unlimited), "limits.document_nesting"));
    }
    const std::string noise = repeated("[.", 2000);
    EXPECT_TRUE(
        read(concat("a = '", noise, "' # ", noise, "\nb = [", repeated("0.5,", 2000), ']')));
}

TEST(Toml, ADamagedDocumentIsReadOrRefusedWithAPlace) {
    constexpr std::string_view signs = "[]{}=,.\"'\\#\n 0-:_e";
    std::mt19937 random(1);
    for (int i = 0; i < 5000; ++i) {
        std::string text(sample);
        for (int edit = 0; edit < 2; ++edit) {
            const std::size_t place = random() % text.size();
            text[place] = signs[random() % signs.size()];
        }
        const Result<DataNode> document = read(text);
        ASSERT_TRUE(document ? document->is_object() : document.error().position.line != 0) << text;
    }
}

TEST(Toml, QuotedTextReadsBackAsKeyAndAsValue) {
    std::string text = "é🚢'''\"\"\"";
    for (int code = 0; code < 128; ++code) text += static_cast<char>(code);
    const std::string quoted = quote_toml(text);
    EXPECT_EQ(must(read(concat(quoted, " = ", quoted))), DataNode::object({{text, text}}));
}

} // namespace
} // namespace galley

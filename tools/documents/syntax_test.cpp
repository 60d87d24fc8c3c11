#include "documents/syntax.h"

#include <gtest/gtest.h>

namespace galley {
namespace {

std::string_view told(std::string_view text) {
    const std::optional<DocumentSyntax> syntax = syntax_of(bytes_of(text));
    return syntax ? name_of(*syntax) : "none";
}

TEST(Syntax, IsToldByTheFirstLineThatSaysSomething) {
    const std::pair<std::string_view, std::vector<std::string_view>> cases[] = {
        {"JSON",
         {"{}", " \r\n{\"a\": 1", "// a = 1\n{}", "/* x */", "[1]", "[\"a\"]", "[\n", "[]"}},
        {"TOML", {"a = 1", "# a: 1\n\na=1", "\"a:b\" = 'c: d'", "[a.b]", "[[a]] # x, y", "é=1"}},
        {"YAML", {"a: 1", "# a = 1\ra: b=c", "'a=b': 1", "---", "%YAML 1.2", "- a", "#\n{a: 1}"}},
        {"YAML", {"<<<<<<< HEAD\na: 1", "<<: {a: 1}"}},
        {"XML", {"<a/>", "\xEF\xBB\xBF\n<?xml", "<!-- \xE9 -->"}},
        {"none", {"", "# only this", "words", "\x89PNG\r\n"}}};
    for (const auto& [name, texts] : cases) {
        for (const std::string_view text : texts) EXPECT_EQ(told(text), name) << text;
    }
}

TEST(Syntax, IsToldInUtf16) {
    using namespace std::string_view_literals;
    EXPECT_EQ(told("\xFF\xFE<\0a\0"sv), "XML");
    EXPECT_EQ(told("\0a\0=\0b"sv), "TOML");
    EXPECT_EQ(told("\xFE\xFF\0a\x01=\0:"sv), "YAML");
}

} // namespace
} // namespace galley

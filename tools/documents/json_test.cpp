#include "documents/json.h"

#include "documents/unicode.h"
#include "support/corpus.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <simdjson.h>

#include <cmath>
#include <filesystem>
#include <random>

namespace galley {
namespace {

Result<DataNode> read(std::string_view text, const DocumentOptions& options = {}) {
    return read_json(bytes_of(text), options);
}

std::string refusal(std::string_view text) {
    const Result<DataNode> document = read(text);
    if (document) return "accepted";
    const Error& error = document.error();
    return concat(error.position.line, ':', error.position.column, ": ", error.message);
}

DataNode node_of(simdjson::dom::element element) {
    using Type = simdjson::dom::element_type;
    DataNode node;
    switch (element.type()) {
    case Type::BOOL: return bool(element);
    case Type::INT64: return std::int64_t(element);
    case Type::UINT64: return std::uint64_t(element);
    case Type::DOUBLE: return double(element);
    case Type::STRING: return std::string_view(element);
    case Type::ARRAY:
        node = DataNode::array();
        for (const auto item : simdjson::dom::array(element)) node.push_back(node_of(item));
        return node;
    case Type::OBJECT:
        node = DataNode::object();
        for (const auto [key, value] : simdjson::dom::object(element)) {
            node.set(std::string(key), node_of(value));
        }
        return node;
    default: return node;
    }
}

/// What simdjson makes of `text`, if it takes it.
std::optional<DataNode> oracle(const std::string& text) {
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    if (parser.parse(text).get(root) != simdjson::SUCCESS) return std::nullopt;
    return node_of(root);
}

std::string random_text(std::mt19937_64& random) {
    std::string text;
    for (auto count = random() % 6; count > 0; --count) {
        constexpr std::array<char32_t, 4> ends = {0x80, 0x80, 0xD800, 0x110000};
        const char32_t end = ends[random() % ends.size()];
        const auto character = static_cast<char32_t>(random() % end);
        if (!is_high_surrogate(character) && !is_low_surrogate(character)) {
            append_utf8(text, character);
        }
    }
    return text;
}

DataNode random_node(std::mt19937_64& random, int depth) {
    const std::uint64_t bits = random();
    const auto real = std::bit_cast<double>(bits);
    DataNode node;
    switch (depth == 0 ? random() % 7 : 5 + random() % 4) {
    case 0: return node;
    case 1: return bits % 2 == 0;
    case 2: return bits;
    case 3: return static_cast<std::int64_t>(bits) >> random() % 64;
    case 4: return static_cast<double>(bits % 1000) / 4;
    case 5: return std::isfinite(real) ? real : -0.0;
    case 6: return random_text(random);
    case 7:
        node = DataNode::array();
        for (auto i = bits % 5; i > 0; --i) node.push_back(random_node(random, depth - 1));
        return node;
    default:
        node = DataNode::object();
        for (auto i = bits % 5; i > 0; --i) {
            node.set(random_text(random), {}) = random_node(random, depth - 1);
        }
        return node;
    }
}

TEST(Json, WhatIsWrittenReadsBackHereAndInSimdjson) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 3000; ++i) {
        const DataNode node = random_node(random, i % 4);
        for (const JsonStyle style : {JsonStyle::compact, JsonStyle::indented}) {
            const std::string text = write_json(node, style);
            ASSERT_EQ(oracle(text), node) << text;
            ASSERT_EQ(must(read(text)), node) << text;
        }
    }
}

/// Whether `text` may use what we allow and simdjson does not: a trailing comma or a huge integer.
bool may_be_lenient(std::string text) {
    std::size_t digits = 0;
    for (const char c : text) {
        digits = c >= '0' && c <= '9' ? digits + 1 : 0;
        if (digits == 19) return true;
    }
    std::erase(text, ' ');
    return mentions(text, ",]") || mentions(text, ",}");
}

TEST(Json, DamagedDocumentsGetTheVerdictOfSimdjson) {
    constexpr std::string_view signs = "{}[],:\"\\u0189eE+-. tn\x01\xC3";
    std::mt19937_64 random(2);
    int refused = 0;
    for (int i = 0; i < 20'000; ++i) {
        std::string text = write_json(random_node(random, i % 3));
        const std::size_t place = random() % text.size();
        const std::size_t removed = random() % 2;
        text.replace(place, removed, signs.substr(random() % signs.size(), i % 5 == 0 ? 0 : 1));

        const Result<DataNode> ours = read(text);
        const std::optional<DataNode> theirs = oracle(text);
        if (ours) {
            ASSERT_TRUE(theirs ? *ours == *theirs : may_be_lenient(text)) << text;
        } else {
            ASSERT_TRUE(!theirs || fails_with(ours, "duplicate key")) << text;
            ASSERT_NE(ours.error().position.line, 0) << text;
            ++refused;
        }
    }
    EXPECT_GT(refused, 5000);
}

TEST(Json, TheModelsOfTheCorpusReadAsInSimdjson) {
    SKIP_WITHOUT_CORPUS();
    int compared = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_path("models"))) {
        if (entry.path().extension() != ".gltf") continue;
        const std::string text(text_of(must(read_file(entry.path().string()))));
        if (const std::optional<DataNode> expected = oracle(text)) {
            EXPECT_EQ(must(read(text)), *expected) << entry.path();
            ++compared;
        }
    }
    EXPECT_GT(compared, 0);
}

TEST(Json, ReadsTheEdgesOfNumbersAndEscapes) {
    EXPECT_EQ(must(read("[-0, 1E2, 1e-400, -0.001e-999, 18446744073709551616, 5e-324]")),
              DataNode::array({0, 100.0, 0.0, -0.0, 0x1p64, 5e-324}));
    EXPECT_EQ(must(read(R"("\ud83d\uDEA2\u00e9\/")")), DataNode("🚢é/"));
}

TEST(Json, CommentsAndTrailingCommasChangeNothing) {
    EXPECT_EQ(must(read("// top\r\n{/**/\"a\"/* : */:[1/*/*/,\"//\",],\t}// end")),
              must(read(R"({"a": [1, "//"]})")));
    for (const char* text : {"[,]", "[1,,]", "{,}", "[1] /", "/*/ 1"}) EXPECT_FALSE(read(text));
}

TEST(Json, KeysAndValuesHaveTheirPlaceInCharacters) {
    const DataNode document = must(read("\xEF\xBB\xBF{\"é🚢\": 1, /* a\r\nb */ \"k\":\n\t[true]}"));
    EXPECT_EQ(document.position(), (Position{1, 1}));
    EXPECT_EQ(document.members()[0].value.position(), (Position{1, 8}));
    EXPECT_EQ(document.members()[1].key_position, (Position{2, 6}));
    EXPECT_EQ(document.find("k")->items()[0].position(), (Position{3, 3}));
}

TEST(Json, ErrorsSayWhereAndWhat) {
    EXPECT_EQ(refusal(" \n"), "2:1: the document is empty");
    EXPECT_EQ(refusal("{\"a\": 1,\n \"\\u0061\": 2}"),
              "2:2: duplicate key 'a'; the first is at line 1, column 2");
    EXPECT_EQ(refusal("{\"a\": 1\n\"b\": 2}"), "2:1: expected ',' or '}', found a string");
    EXPECT_EQ(refusal("\n[[1],\n2"), "3:2: expected ',' or ']', found the end of the file; "
                                     "the '[' of line 2 is never closed");
    EXPECT_EQ(refusal("[\"a,\n\"b\"]"), "1:2: this string is not closed on its line");
    EXPECT_EQ(refusal("[1e999]"), "1:2: the number '1e999' is too large");
    EXPECT_TRUE(mentions(refusal(R"("C:\art")"), "1:4: invalid escape"));
    EXPECT_TRUE(mentions(refusal(R"("\ud83d")"), "1:2: \\ud83d is half of a surrogate pair"));
    EXPECT_TRUE(mentions(refusal("{'a': 1}"), "single quote"));
    EXPECT_TRUE(mentions(refusal("[NaN]"), "expected a finite number, found 'NaN'"));
    EXPECT_TRUE(mentions(refusal("```json\n{}\n```"), "found a Markdown code fence"));
    EXPECT_TRUE(mentions(refusal("{\n<<<<<<< HEAD\n}"), "2:1: merge conflict marker"));
    EXPECT_TRUE(mentions(refusal("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
}

TEST(Json, NestingIsLimited) {
    const auto nested = [](std::size_t depth) {
        return std::string(depth, '[') + std::string(depth, ']');
    };
    EXPECT_TRUE(read(nested(1024)));
    EXPECT_TRUE(mentions(refusal(nested(1025)), "1:1025: the document nests deeper than 1024"));
    EXPECT_EQ(read(nested(3), {.max_nesting = 2}).error().code, ErrorCode::limit);

    const DocumentOptions unlimited = {.max_nesting = UINT32_MAX};
    const std::string deepest = nested(DocumentOptions::nesting_ceiling);
    EXPECT_EQ(write_json(must(read(deepest, unlimited))), deepest);
    EXPECT_TRUE(fails_with(read(nested(1'000'000), unlimited), "limits.document_nesting"));
}

TEST(Json, TheWriterMendsWhatJsonCannotSay) {
    const DataNode node = DataNode::object(
        {{"a\xFF", DataNode::array({NAN, -INFINITY, 2.0})}, {"\xE2\x82", DataNode::object()}});
    EXPECT_EQ(write_json(node), "{\"a\uFFFD\":[null,null,2.0],\"\uFFFD\uFFFD\":{}}");
    EXPECT_EQ(write_json(DataNode::object({{"a", DataNode::array({1, DataNode::array()})}}),
                         JsonStyle::indented),
              "{\n  \"a\": [\n    1,\n    []\n  ]\n}");
}

} // namespace
} // namespace galley

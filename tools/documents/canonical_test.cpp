#include "documents/canonical.h"

#include "documents/json.h"
#include "support/results.h"

#include <galley/core/text.h>

#include <random>

namespace galley {
namespace {

std::string json(std::string_view text) {
    return must(canonical_json(bytes_of(text)));
}

/// Without the declaration.
std::string xml(std::string_view text) {
    const std::string canonical = must(canonical_xml(bytes_of(text)));
    EXPECT_EQ(must(canonical_xml(bytes_of(canonical))), canonical);
    return canonical.substr(canonical.find('\n') + 1);
}

TEST(CanonicalJson, KeepsCommentsWhereTheyAre) {
    EXPECT_EQ(json(R"(// top
{ // opens
"a":1 /* of a */ , /* of b */ "b" : /* in */ [1,
2,], // after b

      /* alone */
"c":{ }, "d": [ /* none */ ], "e": // why
[[1], {}]
// last
,} // end)"),
              R"(// top
{ // opens
  "a": 1, /* of a */
  /* of b */ "b": /* in */ [1, 2], // after b
  /* alone */
  "c": {},
  "d": [ /* none */
  ],
  "e": // why
  [
    [1],
    {}
  ]
  // last
} // end
)");
}

TEST(CanonicalJson, LeavesNumbersAndStringsAsTheyAreSpelled) {
    const std::string_view text =
        R"([1.10, -0, 1E+2, 123456789012345678901234567890, "\u00e9\/", ""])";
    EXPECT_EQ(json(text), concat(text, '\n'));
}

TEST(CanonicalJson, AnArrayIsShortUpToEightyCharacters) {
    const std::string fits = concat("[1, \"é", std::string(72, 'x'), "\"]");
    EXPECT_EQ(json(fits), fits + '\n');
    EXPECT_TRUE(json("[1" + fits.substr(1)).starts_with("[\n  11,\n"));
}

/// Makes up JSON with blanks and numbered comments in every gap.
struct Scribbler {
    std::mt19937 random;
    std::string text = {};
    std::vector<std::string> comments = {};

    void token(std::string_view spelling) {
        text += spelling;
        while (random() % 3 == 0) {
            const auto kind = random() % 6;
            if (kind < 4) {
                text += " \n\t\n"[kind];
                continue;
            }
            comments.push_back(kind == 4 ? concat("// \"[", comments.size(), " /*\n")
                                         : concat("/*/ ", comments.size(), ",\n  : // */"));
            text += comments.back();
        }
    }

    void value(int depth) {
        constexpr std::string_view scalars[] = {"1", "-2.50e1", "null", R"("")", R"("// \"]\\")"};
        const auto kind = random() % (depth < 4 ? 9 : 5);
        if (kind < 5) return token(scalars[kind]);
        token(kind < 7 ? "[" : "{");
        for (auto left = random() % 4; left > 0; --left) {
            if (kind >= 7) {
                token(concat("\"k", left, '"'));
                token(":");
            }
            value(depth + 1);
            if (left > 1 || random() % 4 == 0) token(",");
        }
        token(kind < 7 ? "]" : "}");
    }
};

TEST(CanonicalJson, KeepsTheTreeAndTheCommentsAndThenChangesNothing) {
    for (std::uint32_t seed = 0; seed < 3000; ++seed) {
        Scribbler scribbler = {std::mt19937(seed)};
        scribbler.token("");
        scribbler.value(0);
        SCOPED_TRACE(scribbler.text);
        const std::string canonical = json(scribbler.text);
        const DataNode tree = must(read_json(bytes_of(scribbler.text)));
        ASSERT_EQ(must(read_json(bytes_of(canonical))), tree);
        ASSERT_EQ(json(canonical), canonical);
        std::size_t at = 0;
        for (const std::string& comment : scribbler.comments)
            ASSERT_NE(at = canonical.find(comment, at), canonical.npos) << comment;

        const std::string written = write_json(tree, JsonStyle::indented) + '\n';
        ASSERT_EQ(json(written), written);
    }
}

TEST(CanonicalXml, IndentsMarkupAndKeepsItsOrder) {
    EXPECT_EQ(
        xml("<!--a--><!DOCTYPE r><r z='1' a = 'say \"&#65;\"'>\r\n\t<?do it?><e></e> <!-- b -->"
            "<e>\n</e></r>\n\n<!--c-->"),
        "<!--a-->\n<!DOCTYPE r>\n<r z=\"1\" a=\"say &quot;A&quot;\">\n  <?do it?>\n  <e/>\n"
        "  <!-- b -->\n  <e/>\n</r>\n<!--c-->\n");
}

TEST(CanonicalXml, LeavesWhiteSpaceThatMayMeanSomething) {
    for (const std::string_view element :
         {"<p> a\n b </p>", "<p><b>a</b> <i><u/>\n<u/></i>.</p>", "<p> </p>",
          "<p>\n<![CDATA[<]]>\n</p>", "<p xml:space=\"preserve\"><b><i/></b></p>",
          "<p xml:space=\"preserve\">\n</p>", "<p>a<!--b--> </p>"}) {
        EXPECT_EQ(xml(concat("<r>", element, "</r>")), concat("<r>\n  ", element, "\n</r>\n"));
    }
}

} // namespace
} // namespace galley

// The W3C's conformance suite and real files, against what the suite and other parsers say of them.

#include <galley/core/text.h>
#include <galley/data/xml.h>
#include <galley_internal/core/file.h>

#include "support/corpus.h"
#include "support/results.h"

#include <map>
#include <sstream>

namespace galley {
namespace {

std::string corpus_text(std::string_view path) {
    return std::string(text_of(must(read_file(corpus_path(path)))));
}

/// The rows below the heading.
std::vector<std::vector<std::string>> table(std::string_view path) {
    std::istringstream lines(corpus_text(path));
    std::vector<std::vector<std::string>> rows;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        rows.emplace_back();
        for (std::string field; std::getline(fields, field, '\t');) rows.back().push_back(field);
    }
    rows.erase(rows.begin());
    return rows;
}

std::string canonical(std::string_view text) {
    const std::map<char, std::string> escapes = {{'&', "&amp;"},  {'<', "&lt;"},  {'>', "&gt;"},
                                                 {'"', "&quot;"}, {'\t', "&#9;"}, {'\n', "&#10;"},
                                                 {'\r', "&#13;"}};
    std::string out;
    for (const char c : text) out += escapes.contains(c) ? escapes.at(c) : std::string(1, c);
    return out;
}

/// The suite's canonical form.
std::string canonical(XmlNode node) {
    if (node.kind() == XmlKind::comment || node.kind() == XmlKind::doctype) return "";
    if (node.kind() == XmlKind::instruction)
        return concat("<?", node.name(), ' ', node.text(), "?>");
    if (!node.is_element()) return canonical(node.text());
    std::map<std::string_view, std::string_view> sorted;
    for (const XmlAttribute each : node.attributes()) sorted[each.name()] = each.value();
    std::string out = concat('<', node.name());
    for (const auto& [name, value] : sorted) out += concat(' ', name, "=\"", canonical(value), '"');
    out += '>';
    for (const XmlNode child : node.children()) out += canonical(child);
    return concat(out, "</", node.name(), '>');
}

/// From the root on. What precedes it in the suite's output comes from the DOCTYPE.
std::string canonical(const XmlDocument& document) {
    std::string out;
    for (const XmlNode node : document.children()) {
        if (node.is_element() || (!out.empty() && !node.is_space())) out += canonical(node);
    }
    return out;
}

TEST(XmlConformance, GivesEachCaseItsVerdictOrRefusesItByName) {
    SKIP_WITHOUT_CORPUS();
    std::map<std::string, int> tally;
    for (const auto& row : table("xml-conformance.tsv")) {
        SCOPED_TRACE(row[0]);
        const std::string text = corpus_text(row[0]);
        const auto document = XmlDocument::parse(bytes_of(text), {.keep_markup = true});
        EXPECT_EQ(bool(XmlDocument::parse(bytes_of(text))), bool(document));
        const bool has_doctype = row[3] == "1";
        if (row[1] == "not-wf") {
            ASSERT_FALSE(document);
            EXPECT_NE(document.error().position.line, 0U);
            ++tally["rejected"];
        } else if (!document) {
            const Error& error = document.error();
            EXPECT_TRUE(has_doctype && error.code == ErrorCode::unsupported) << error.message;
            EXPECT_TRUE(mentions(error.message, "custom entity '") ||
                        mentions(error.message, "the DOCTYPE's "));
            ++tally["refused"];
        } else if (row[4] != "-") {
            const std::string expected = corpus_text(row[4]);
            const std::string ours = canonical(*document);
            EXPECT_EQ(ours,
                      expected.substr(expected.size() - std::min(ours.size(), expected.size())));
            ++tally["compared"];
        } else {
            ++tally["read"];
        }
    }
    const std::map<std::string, int> expected = {
        {"rejected", 508}, {"refused", 19}, {"compared", 114}, {"read", 47}};
    EXPECT_EQ(tally, expected);
}

void count(XmlNode element, std::size_t& elements, std::size_t& attributes) {
    ++elements;
    for (const XmlAttribute attribute : element.attributes()) {
        const std::string_view name = attribute.name();
        attributes += name != "xmlns" && !name.starts_with("xmlns:") ? 1 : 0;
    }
    for (const XmlNode child : element.elements()) count(child, elements, attributes);
}

TEST(XmlConformance, CountsWhatOtherParsersCountInRealFiles) {
    SKIP_WITHOUT_CORPUS();
    const auto rows = table("xml.tsv");
    ASSERT_FALSE(rows.empty());
    for (const auto& row : rows) {
        for (const bool keep_markup : {false, true}) {
            const XmlDocument document = must(
                XmlDocument::parse(bytes_of(corpus_text(row[0])), {.keep_markup = keep_markup}));
            std::size_t elements = 0;
            std::size_t attributes = 0;
            count(document.root(), elements, attributes);
            EXPECT_EQ(concat(elements, ' ', attributes), concat(row[2], ' ', row[3])) << row[0];
        }
    }
}

} // namespace
} // namespace galley

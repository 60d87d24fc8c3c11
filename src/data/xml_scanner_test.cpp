// The scanner must change nothing but the speed: not a cell, and not an error.

#include "data/xml_scanner.h"

#include "data/xml_parser.h"

#include <galley/core/text.h>

#include <gtest/gtest.h>

#ifdef GALLEY_HIGHWAY

#include <hwy/targets.h>

namespace galley::xml {
namespace {

constexpr std::string_view sample =
    "<a b=\"1\" ab=\"é\"\n bb='\"'><c d=\"'>\" />é]<c>t</c>\r\n<!--x-->u<e.1/></a>";

std::string outcome(const Buffer& file, Scanning scanning) {
    Storage storage;
    storage.text = text_of(file);
    if (const Result<void> result = parse(storage, {.max_nesting = 3}, scanning); !result) {
        const auto& [code, message, place] = result.error();
        return concat(place.line, ':', place.column, ": ", message);
    }
    return concat(text_of(bytes_of(std::span(storage.cells, storage.cell_count))), storage.copies);
}

/// Runs a test for each instruction set that this CPU has.
class XmlScanner : public testing::TestWithParam<std::int64_t> {
protected:
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam() | HWY_STATIC_TARGET); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    static void check(std::string_view text) {
        const Buffer file = to_buffer(bytes_of(text)); // with nothing readable after it
        ASSERT_EQ(outcome(file, Scanning::on), outcome(file, Scanning::off)) << text;
    }
};

INSTANTIATE_TEST_SUITE_P(Targets, XmlScanner,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(XmlScanner, TakesAllOfAPlainDocument) {
    const std::string_view target = hwy::TargetName(GetParam());
    const bool scans = target != "SCALAR" && target != "EMU128" && target != "SSE2";
    std::string text = "<a>";
    for (int i = 0; i < 1000; ++i) text += concat("\r\n  <b c=\"", i, "\"\n d=\"é\">é<e /></b>");
    text += concat(std::string(40, ' '), "</a>");
    Storage storage;
    storage.text = text;
    Tree tree(storage);
    Window window;
    EXPECT_EQ(scan(tree, window, 0, 3), scans ? text.size() : 0);
    EXPECT_EQ(tree.count, scans ? 2 + 1000U * 8 : 0);
}

TEST_P(XmlScanner, AgreesOnEveryByteInEveryPlace) {
    for (std::size_t at = 0; at < sample.size(); ++at) {
        for (int byte = 0; byte < 256; ++byte) {
            std::string text = concat(sample, std::string(40, ' '));
            text[at] = static_cast<char>(byte);
            check(text);
        }
        check(std::string(sample).erase(at, 1));
        check(sample.substr(0, at));
    }
}

TEST_P(XmlScanner, AgreesOnEveryLength) {
    for (std::size_t size = 1; size < 2 * Window::max_size; size += size < 300 ? 1 : 61) {
        const std::string name(size, 'n');
        const std::string space(size, ' ');
        for (const char* flaw : {"", "x", "<", "\"", " "}) {
            check(concat("<r><", name, "></", name, flaw, "></r>"));
            check(concat("<r><", name, flaw, "></", name, "y></r>"));
            check(concat("<r ", name, "=\"\" ", name, flaw, "=\"\"/>"));
            check(concat("<r a=\"", name, flaw, name, "\" b=\"\"/>"));
            check(concat("<r", space, "a=\"\"", space, flaw, "/>"));
            check(concat("<r>", space, flaw, "<a/>", name, flaw, "</r>"));
        }
    }
}

TEST_P(XmlScanner, AgreesWhereverTheWindowEnds) {
    const std::string long_tag = concat("<f g=\"", std::string(300, 'v'), "é\" hh=\"é\"/>");
    for (std::size_t size = Window::max_size - 400; size < Window::max_size + 8; ++size) {
        for (const char filler : {' ', 't'}) {
            const std::string start = concat("<r>", std::string(size, filler));
            check(concat(start, sample, "</r>"));
            check(concat(start, long_tag, sample, "</r>"));
            check(concat(start, "<a>"));
        }
    }
}

TEST_P(XmlScanner, AgreesOnTheDensestAndTheDeepestDocuments) {
    std::string children;
    std::string attributes;
    for (int i = 0; i < 1500; ++i) {
        children += "x<a/>";
        attributes += concat(" a", i, "=\"\"");
        if (i > 100 && i % 97 != 0) continue;
        check(concat("<r>", children, "</r>"));
        check(concat("<r", attributes, "/>"));
        check(concat("<r", attributes, " a", i / 2, "=\"\"/>"));
    }
    check("<a><a><a/></a></a>");
    check("<a><a><a><a/></a></a></a>");
    check("</a>");
    check("<a/><a/>");
}

} // namespace
} // namespace galley::xml

#endif

#include <galley/data/xml.h>

#include <galley/core/text.h>

#include "support/results.h"

namespace galley {
namespace {

using namespace std::string_view_literals;

XmlDocument read(std::string_view text, XmlOptions options = {}) {
    return must(XmlDocument::parse(bytes_of(text), options));
}

std::string text_of(Position place) {
    return concat(place.line, ':', place.column);
}

std::string outline(XmlRange<XmlNode> nodes) {
    constexpr const char* kinds[] = {"", "text", "cdata", "comment", "instruction", "doctype"};
    std::string out;
    for (const XmlNode node : nodes) {
        out += concat(node.is_space() ? "space" : kinds[int(node.kind())], '(', node.name());
        for (const XmlAttribute each : node.attributes()) {
            out += concat(' ', each.name(), '=', each.value());
        }
        out += concat('|', node.is_element() ? outline(node.children()) : node.text(), ')');
    }
    return out;
}

/// The outline, or the error with its place.
std::string outcome(std::string_view text, XmlOptions options = {}) {
    const Result<XmlDocument> document = XmlDocument::parse(bytes_of(text), options);
    if (document) return outline(document->children());
    return concat(text_of(document.error().position), ": ", document.error().message);
}

std::string utf16(std::u16string_view text, bool is_big) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += {static_cast<char>(unit >> (is_big ? 8 : 0)),
                  static_cast<char>(unit >> (is_big ? 0 : 8))};
    }
    return bytes;
}

TEST(Xml, FindsElementsAttributesAndText) {
    const XmlDocument document = read("<a x='1' y = \"2\">one<b/><c>two</c><b z=''/></a>");
    const XmlNode root = document.root();
    EXPECT_EQ(root.attribute("y")->value(), "2");
    EXPECT_FALSE(root.attribute("z"));
    EXPECT_EQ(root.attributes().count(), 2U);
    EXPECT_EQ(root.children().count(), 4U);
    EXPECT_EQ(root.elements().count(), 3U);
    EXPECT_EQ(root.text(), "one");
    EXPECT_EQ(root.element("c")->text(), "two");
    EXPECT_EQ(root.element("b"), *root.elements().begin());
    EXPECT_TRUE(root.element("c")->elements().empty());
    EXPECT_FALSE(root.element("d"));
}

TEST(Xml, OwnsOrBorrowsItsTextAndKeepsViewsWhenMoved) {
    std::string text = "<a b='c'/>";
    EXPECT_EQ(must(XmlDocument::parse_borrowed(bytes_of(text))).root().name().data(), &text[1]);
    XmlDocument first = read(text);
    const XmlNode root = first.root();
    text.assign(text.size(), '?');
    const XmlDocument second = std::move(first);
    EXPECT_EQ(root.attribute("b")->value(), "c");
}

TEST(Xml, DecodesAndNormalises) {
    EXPECT_EQ(outcome("<a b='&lt;&#233;&#x1F6A2;\t\r\n&#9;&#10;\"'>x\r\ny\r&#13;&amp;]]</a>"),
              "(a b=<é🚢  \t\n\"|text(|x\ny\n\r&]]))");
}

TEST(Xml, JoinsTextAndDropsLayoutUnlessMarkupIsKept) {
    constexpr std::string_view text = "<!DOCTYPE a [\r\n]>\n<?p  q ?><a>\r\n<!--c--> <b>&#32;</b>"
                                      " <!----><![CDATA[<]]>y</a><!--z-->";
    EXPECT_EQ(outcome(text), "(a|(b|text(| ))text(| <y))");
    EXPECT_EQ(outcome(text, {.keep_markup = true}),
              "doctype(|a [\n])space(|\n)instruction(p|q )(a|space(|\n)comment(|c)space(| )"
              "(b|text(| ))space(| )comment(|)cdata(|<)text(|y))comment(|z)");
    EXPECT_EQ(read(text, {.keep_markup = true}).root().name(), "a");
}

TEST(Xml, ReadsTheSameHoweverItWasSaved) {
    const std::string tail(200, 'x');
    const std::string clean = concat("<é b='ÿ'>1\n2", tail, "</é>");
    const std::string expected = concat("(é b=ÿ|text(|1\n2", tail, "))");
    const std::u16string wide = u"<é b='ÿ'>1\r\n2" + std::u16string(200, 'x') + u"</é>";
    const std::u16string mislabelled = u"\uFEFF<?xml version='1.0' encoding='UTF-8'?>" + wide;
    for (const std::string& text :
         {clean, "\uFEFF" + clean, "\uFEFF\uFEFF" + clean,
          "<?xml version='1.1' encoding='utf-16' standalone='no' ?>" + clean,
          "\uFEFF<?xml version='1.0' encoding='ISO-8859-1'?>" + clean,
          concat("<?xml version='1.0' encoding='ISO-8859-1'?><\xE9 b='\xFF'>1\r2", tail, "</\xE9>"),
          utf16(wide, false), utf16(wide, true), utf16(mislabelled, false),
          utf16(u"\uFEFF" + wide, true)}) {
        EXPECT_EQ(outcome(text), expected) << text;
    }
    EXPECT_EQ(outcome(utf16(u"<a>🚢</a>", true)), "(a|text(|🚢))");
}

TEST(Xml, SaysWhatIsWrongAndWhere) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"", "1:1: the file is empty"},
        {"\uFEFF\r\n", "1:1: the file is empty"},
        {"version https://git-lfs.github.com/spec/v1\n", "1:1: this is a Git LFS pointer"},
        {"<a>\r\n<<<<<<< HEAD\n<b/>\n=======\n>>>>>>> x\n</a>", "2:1: merge conflict marker"},
        {"{}", "1:1: expected the root element, but found '{'"},
        {"\n<?xml version='1.0'?><a/>", "2:1: the XML declaration must be the very first"},
        {"<?xml encoding='utf-8'?><a/>", "1:7: expected 'version' first"},
        {"<a>\n <b>\n</a>", "3:1: expected </b> for the element from line 2, but found </a>"},
        {"<a>\n <b>", "2:2: <b> is never closed"},
        {"<a/><b/>", "1:5: a second root element"},
        {"<a/></a>", "1:5: no element is open here"},
        {"<a/>x", "1:5: expected nothing after the root element, but found 'x'"},
        {"<a b=1/>", "1:6: expected the value of 'b' in quotes, but found '1'"},
        {"<a b=“1”/>", "1:6: expected the value of 'b' in quotes, but found a curly quote"},
        {"<a b/>", "1:5: expected '=' after 'b', but found '/'"},
        {"<a b='1'c='2'/>", "1:9: expected a space, '>' or '/>', but found 'c'"},
        {"<a\u00A0b='1'/>", "1:3: expected a space, '>' or '/>', but found a no-break space"},
        {"<é é=\"1\" é=\"2\"/>", "1:10: the attribute 'é' is given twice"},
        {"<a b='<'/>", "1:7: a value cannot contain '<'"},
        {"<a b='1/>\n<c/>", "1:7: this value lacks its closing quote"},
        {"<a>R&D</a>", "1:5: this '&' starts no reference; write '&amp;'"},
        {"<a>&#4294967361;</a>", "1:4: XML cannot hold the character '&#4294967361;'"},
        {"<a>\x01</a>", "1:4: XML cannot hold the character U+0001"},
        {"<a>é\xE9</a>", "1:5: byte 0xE9 is not valid UTF-8"},
        {"<a>\xE0\x81\x81</a>", "1:4: byte 0xE0 is not valid UTF-8"},
        {"<a>\xF4\x90\x80\x80</a>", "1:4: byte 0xF4 is not valid UTF-8"},
        {"<a>\xED\xA0\x80</a>", "1:4: XML cannot hold the character U+D800"},
        {"<a>]]></a>", "1:4: text cannot contain ']]>'"},
        {"<a><!-- a -- b --></a>", "1:11: a comment cannot contain '--'"},
        {"<a><![CDATA[</a>", "1:4: this CDATA section is never closed"},
        {"<\0a\0>\0\0\xD8<\0"sv, "1:4: the UTF-16 text has half of a surrogate pair"},
        {"<\0a\0>"sv, "1:3: the UTF-16 text ends inside a character"}};
    for (const auto& [text, start] : cases) {
        EXPECT_EQ(outcome(text).substr(0, start.size()), start) << outcome(text);
        EXPECT_EQ(outcome(text, {.keep_markup = true}), outcome(text));
        EXPECT_EQ(XmlDocument::parse(bytes_of(text)).error().code, ErrorCode::invalid);
    }
}

TEST(Xml, RefusesByNameWhatItWouldMisread) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"<?xml version='1.0' encoding='Shift_JIS'?><a/>", "1:31: the encoding Shift_JIS is not"},
        {"\xFF\xFE\0\0<\0\0\0"sv, "1:1: the encoding UTF-32 is not"},
        {"<a>&nbsp;</a>", "1:4: the custom entity '&nbsp;' is not"},
        {"<!DOCTYPE a [<!ENTITY e SYSTEM 'f'>]>\n<a b='&e;'/>", "2:7: the custom entity '&e;'"},
        {"<!DOCTYPE a [<!ENTITY % p ''>\n%p;]><a/>", "2:1: the custom entity '%p;'"},
        {"<!DOCTYPE a [<!ATTLIST a b CDATA '1'>]>\n<a/>", "2:2: the DOCTYPE's default for 'b'"},
        {"<!DOCTYPE a [<!ATTLIST a b ID #IMPLIED>]>\n<a b=' c'/>", "2:4: the DOCTYPE's type for"}};
    for (const auto& [text, start] : cases) {
        EXPECT_EQ(outcome(text).substr(0, start.size()), start);
        EXPECT_EQ(XmlDocument::parse(bytes_of(text)).error().code, ErrorCode::unsupported);
    }
    EXPECT_EQ(outcome("<!DOCTYPE a SYSTEM 'x' [<!ENTITY e 'f'><!ATTLIST a b ID 'c'>]><a b='d'/>"),
              "(a b=d|)");
}

TEST(Xml, LimitsNestingAndNeverRecurses) {
    constexpr std::uint32_t depth = 300'000;
    std::string text;
    for (std::uint32_t i = 0; i < 2 * depth; ++i) text += i < depth ? "<a>" : "</a>";
    EXPECT_EQ(outcome(text), "1:3073: elements are nested more than 1024 deep");
    EXPECT_EQ(XmlDocument::parse(bytes_of(text), {depth - 1}).error().code, ErrorCode::limit);
    EXPECT_EQ(read(text, {depth}).root().elements().count(), 1U);
    EXPECT_EQ(outcome(concat("<!DOCTYPE a [<!ELEMENT a ", std::string(depth, '('), 'b',
                             std::string(depth, ')'), ">]><a/>")),
              "(a|)");
}

TEST(Xml, TakesVeryManyAndVeryLongAttributes) {
    std::string start = "<a";
    for (int i = 0; i < 100'000; ++i) start += concat(" a", i, "=\"\"");
    EXPECT_EQ(read(start + "/>").root().attributes().count(), 100'000U);
    EXPECT_EQ(outcome(start + "\na7='' a5=''/>"), "2:1: the attribute 'a7' is given twice");

    const std::string name(xml::max_name_size + 1, 'n');
    const std::string value(xml::max_value_size + 1, 'v');
    const XmlDocument document = read(concat("<a ", name, "=\"1\" b=\"", value, "\"/>"));
    EXPECT_EQ(document.root().attribute(name)->value(), "1");
    EXPECT_TRUE(document.root().attribute("b")->value() == value);
}

TEST(XmlLocator, CountsCharactersAndEveryKindOfLineEnd) {
    const XmlDocument document =
        read("\uFEFF<a é=\"🚢\" b =\r\n'x&amp;\r\n'>\r<!--<-->t&lt;<?p?><![CDATA[]]><c/></a>",
             {.keep_markup = true});
    XmlLocator locator(document);
    const XmlNode root = document.root();
    std::string places = text_of(locator.position(root));
    for (const XmlAttribute each : root.attributes()) {
        places += concat(' ', text_of(locator.position(each)), ' ',
                         text_of(locator.value_position(each)), locator.quote(each));
    }
    for (const XmlNode child : root.children()) places += ' ' + text_of(locator.position(child));
    EXPECT_EQ(places, "1:1 1:4 1:7\" 1:10 2:2' 3:3 4:1 4:9 4:14 4:19 4:31");
    EXPECT_EQ(locator.spelling(*root.attribute("é")), "🚢");
    EXPECT_EQ(locator.spelling(*root.attribute("b")), "x&amp;\r\n");
}

TEST(XmlLocator, AnswersInAnyOrder) {
    constexpr std::uint32_t count = 50'000;
    for (const bool is_one_line : {true, false}) {
        std::string text = "<r>";
        for (std::uint32_t i = 0; i < count; ++i) text += is_one_line ? "<é/>" : "\r\n<é/>";
        const XmlDocument document = read(text + "</r>");
        std::vector<XmlNode> nodes;
        for (const XmlNode node : document.root().children()) nodes.push_back(node);
        XmlLocator locator(document);
        for (std::uint32_t step = 0; step < count; ++step) {
            const std::uint32_t i = step * 7919 % count;
            ASSERT_EQ(locator.position(nodes[i]),
                      (is_one_line ? Position{1, 4 + 4 * i} : Position{2 + i, 1}));
        }
    }
}

} // namespace
} // namespace galley

#include <galley/data/xml_writer.h>

#include <galley/data/xml.h>
#include <galley_internal/data/xml_escapes.h>

#include "support/results.h"

#include <random>

namespace galley {
namespace {

const std::string declaration = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";

TEST(XmlWriter, IndentsEachNodeOnItsLine) {
    XmlWriter out;
    out.doctype("Prefab").comment(" a ").open("Prefab").attribute("Name", "buoy");
    out.open("GameObject").instruction("p", "q").open("Children").close().close();
    EXPECT_EQ(must(out.close().instruction("end").finish()), declaration + R"(<!DOCTYPE Prefab>
<!-- a -->
<Prefab Name="buoy">
  <GameObject>
    <?p q?>
    <Children/>
  </GameObject>
</Prefab>
<?end?>
)");
    EXPECT_EQ(must(out.open("again").close().finish()), declaration + "<again/>\n");
}

TEST(XmlWriter, AddsNoSpaceInsideAnElementWithTextEvenIfThatComesLast) {
    XmlWriter out;
    out.open("r").open("a").open("b").open("c").close().close().text("t");
    out.open("d").open("e").close().close().close().open("f").space(" ").close();
    EXPECT_EQ(must(out.close().finish()),
              declaration + "<r>\n  <a><b><c/></b>t<d><e/></d></a>\n  <f> </f>\n</r>\n");
}

TEST(XmlWriter, EscapesOnlyWhatItMust) {
    XmlWriter out;
    out.open("a").attribute("b", "<&>\"'\t\n\ré").text("<&>\"\t\n\r").cdata("]]>");
    EXPECT_EQ(must(out.close().finish()),
              declaration + "<a b=\"&lt;&amp;>&quot;'&#9;&#10;&#13;é\">&lt;&amp;&gt;\"\t\n&#13;"
                            "<![CDATA[]]]]><![CDATA[>]]></a>\n");
    EXPECT_EQ(escape_xml_value("'\"&", '\''), "&apos;\"&amp;");
}

TEST(XmlWriter, WhatItWritesReadsBack) {
    constexpr const char* pieces[] = {" ", "\t", "\n", "\r", "<", ">",  "&",    "\"",
                                      "'", "]",  "]]", "a",  "é", "🚢", "&amp;"};
    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string value;
        for (auto n = random() % 6; n > 0; --n) value += pieces[random() % std::size(pieces)];
        XmlWriter out;
        out.open("a").attribute("b", value).open("t").text(value).close();
        out.open("c").cdata(value).close().close();
        const XmlDocument document = must(XmlDocument::parse(bytes_of(must(out.finish()))));
        ASSERT_EQ(document.root().attribute("b")->value(), value);
        ASSERT_EQ(document.root().element("t")->text(), value);
        ASSERT_EQ(document.root().element("c")->text(), value);
    }
}

TEST(XmlWriter, KeepsTheFirstErrorWithItsPlace) {
    XmlWriter out;
    const auto inside = [&]() -> XmlWriter& { return out.open("a").open("b"); };
    const auto error = [](XmlWriter& writer) {
        return writer.close().close().text("\x02").finish().error().message;
    };
    EXPECT_EQ(error(inside().open("1")), "/a/b: '1' cannot be the name of an element");
    EXPECT_EQ(error(inside().attribute("", "")), "/a/b: '' cannot be the name of an attribute");
    EXPECT_EQ(error(inside().attribute("c", "").attribute("c", "")),
              "/a/b: the attribute 'c' is given twice");
    EXPECT_EQ(error(inside().attribute("c", "").attribute("c", "").open("d")),
              "/a/b: the attribute 'c' is given twice");
    EXPECT_EQ(error(inside().attribute("c", "\x01")),
              "/a/b: in the attribute 'c': XML cannot hold the character U+0001");
    EXPECT_EQ(error(inside().text("\xE9")), "/a/b: in the text: byte 0xE9 is not valid UTF-8");
    EXPECT_EQ(error(inside().text("t").attribute("c", "")),
              "/a/b: the attribute 'c' follows no start of an element");
    EXPECT_EQ(error(inside().space("t")), "/a/b: text is given as white space");
    EXPECT_EQ(error(inside().comment("-")), "/a/b: a comment cannot contain '--' or end in '-'");
    EXPECT_TRUE(mentions(error(inside().instruction("p", "?>")), "cannot contain '?>'"));
    EXPECT_TRUE(mentions(error(inside().instruction("XML")), "declaration is written already"));
    EXPECT_TRUE(mentions(error(inside().doctype("a")), "only one DOCTYPE, before the root"));
    EXPECT_TRUE(mentions(error(out.doctype("a><b")), "the DOCTYPE ends before its text does"));
    EXPECT_TRUE(mentions(error(out.doctype("a [")), "in the DOCTYPE: expected"));
    EXPECT_EQ(error(inside()), "text cannot lie outside the root element");
    EXPECT_EQ(error(out.open("a")), "no element is open to be closed");
    EXPECT_EQ(error(out.open("a").close().open("b")), "a second root element, <b>");
    EXPECT_TRUE(fails_with(inside().finish(), "/a/b: the element is never closed"));
    EXPECT_TRUE(fails_with(out.finish(), "there is no root element"));
}

} // namespace
} // namespace galley

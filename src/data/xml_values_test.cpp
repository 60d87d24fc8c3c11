#include <galley/data/xml_values.h>

#include "data/sample_types_test.h"
#include "support/results.h"

#include <cmath>
#include <random>

namespace galley {
namespace {

using history::Ship;

struct Options {
    float volume = 0.1F;
    bool subtitles = false;
    std::vector<std::string> recent = {};
    std::optional<std::int32_t> frame_cap = {};
    std::optional<std::string> language = "en";
    Ship ship = {};
    std::vector<std::vector<std::uint8_t>> keys = {};
    Entity chosen = {};
};

void describe(StructType<Options>& type) {
    type.name("Options")
        .field("volume", &Options::volume, {})
        .field("subtitles", &Options::subtitles, {})
        .field("recent", &Options::recent, {})
        .field("frameCap", &Options::frame_cap, {})
        .field("language", &Options::language, {})
        .field("ship", &Options::ship, {})
        .field("keys", &Options::keys, {})
        .field("chosen", &Options::chosen, {});
}

Result<Options> load(std::string_view xml) {
    return load_xml<Options>(bytes_of(xml));
}

TEST(XmlValues, HaveTheDocumentedForm) {
    const Options options = {
        .recent = {"a,b", " c\\", "d e"}, .language = {}, .keys = {{1, 2}, {}}};
    const std::string xml = must(save_xml(options));
    EXPECT_EQ(xml, R"(<?xml version="1.0" encoding="utf-8"?>
<Options volume="0.1" subtitles="false" recent="a\,b,\ c\\,d e" _null="language">
  <ship pounds="100" crew="3" title="nameless"/>
  <keys>
    <Item value="1,2"/>
    <Item value=""/>
  </keys>
</Options>
)");
    EXPECT_EQ(to_node(must(load(xml))), to_node(options));
}

TEST(XmlValues, TellNoStringsFromOneEmptyOne) {
    using Words = std::vector<std::string>;
    for (const Words& words : {Words(), Words{""}, Words{"", ""}, Words{" "}, Words{"\t", "\\"}})
        EXPECT_EQ(must(load(must(save_xml(Options{.recent = words, .chosen = {7}})))).recent,
                  words);
}

TEST(XmlValues, KeepEveryBitOfAFloatInItsShortestForm) {
    std::mt19937 random(1);
    std::vector<float> all = {7.038531e-26F, -0.F, INFINITY, 1e-45F, 3.4028235e38F};
    while (all.size() < 500) {
        const auto any = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        if (!std::isnan(any)) all.push_back(any);
    }
    for (const float volume : all) {
        const float back = must(load(must(save_xml(Options{volume})))).volume;
        EXPECT_EQ(std::bit_cast<std::uint32_t>(back), std::bit_cast<std::uint32_t>(volume));
    }
    EXPECT_TRUE(mentions(must(save_xml(Options{7.038531e-26F})), R"(volume="7.038531e-26")"));
}

TEST(XmlValues, AreReadAsPeopleWriteThem) {
    const Options options = must(load(R"(<Options volume=" +.5 " subtitles="True"
        recent="C:\art\a.png , b" frameCap="60.0"><language>de</language>
        <keys><Item>1, 2</Item></keys></Options>)"));
    EXPECT_EQ(to_node(options),
              to_node(Options{0.5F, true, {"C:\\art\\a.png", "b"}, 60, "de", {}, {{1, 2}}}));
}

TEST(XmlValues, MistakesHaveTheirPlace) {
    const struct {
        std::string_view xml, message;
        Position place;
    } cases[] = {
        {R"(<Options volum="1"/>)", "unknown key 'volum'; did you mean 'volume'?", {1, 10}},
        {R"(<Options volume="0,5"/>)", R"(must be a number, not "0,5")", {1, 18}},
        {"<Options><keys><Item value='1,&#50;,\r\n 300'/></keys></Options>",
         "'keys[0][2]'",
         {2, 2}},
        {"<Options>\n <ship/><ship/></Options>", "'ship' is given twice", {2, 9}},
        {"<Options><shpi/></Options>", "did you mean 'ship'?", {1, 10}},
        {"<Options>loud</Options>", "holds text", {1, 10}},
        {"<Options><keys><Key/></keys></Options>", "items are <Item>", {1, 16}},
        {"<Options><volume level='1'/></Options>", "<volume> must hold a number", {1, 10}},
        {"<Options _null='volume'/>", "must be a number, not null", {1, 17}},
        {"<Settings/>", "the root must be <Options>", {1, 1}},
    };
    for (const auto& [xml, message, place] : cases) {
        const Result<Options> options = load(xml);
        ASSERT_TRUE(fails_with(options, message)) << xml;
        EXPECT_EQ(options.error().position, place) << xml;
    }
}

TEST(XmlValues, AreTypedByTheVersionThatTheyWereSavedIn) {
    const std::string old = must(save_xml(Ship{2000, 4, "7"}));
    EXPECT_EQ(must(load_xml<history::Vessel>(bytes_of(old))), (history::Vessel{1, 4, "7"}));
}

TEST(XmlValues, OfANewerBuildCanBeSkipped) {
    const Bytes xml = bytes_of(R"(<Options hdr="on" volume="1"><mods><A/>b</mods></Options>)");
    EXPECT_FALSE(load_xml<Options>(xml));
    EXPECT_EQ(must(load_xml<Options>(xml, true)).volume, 1);
}

TEST(XmlValues, ThatWouldNotLoadAreNotSaved) {
    EXPECT_TRUE(fails_with(save_xml(Options{NAN}), "'volume' must be a number"));
    EXPECT_TRUE(fails_with(save_xml(Options{.language = "\x01"}), "language"));
}

} // namespace
} // namespace galley

#include <galley/data/type.h>

#include "support/results.h"

#include <cmath>
#include <random>

namespace galley {
namespace {

enum class Paint : std::int8_t { red = -1, green = 5 };

void describe(EnumType<Paint>& type) {
    type.name("Paint").value("red", Paint::red).value("green", Paint::green);
    type.value("port", Paint::red);
}

struct Lamp {
    float seconds = 1;
    bool lit = true;

    friend bool operator==(const Lamp&, const Lamp&) = default;
};

void describe(StructType<Lamp>& type) {
    type.name("Lamp")
        .field("seconds", &Lamp::seconds, "Between flashes.", {.min = 0.1, .max = 60})
        .field("lit", &Lamp::lit, "Whether it shines.");
}

struct Buoy {
    std::string label = "buoy";
    Paint paint = Paint::green;
    std::int8_t tilt = -2;
    std::uint16_t links = 8;
    std::uint64_t serial = 0;
    float mass = 0.1F;
    double depth = 2;
    std::array<float, 2> place = {};
    Lamp top = {.seconds = 3};
    std::vector<Lamp> spares = {};
    std::optional<std::int64_t> moored = 7;

    friend bool operator==(const Buoy&, const Buoy&) = default;
};

void describe(StructType<Buoy>& type) {
    type.name("Buoy")
        .field("label", &Buoy::label, "Painted on its side.")
        .field("paint", &Buoy::paint, "Its colour.")
        .field("tilt", &Buoy::tilt, "In degrees.")
        .field("links", &Buoy::links, "Of its chain.", {.min = 1})
        .field("serial", &Buoy::serial, "From the maker.")
        .field("mass", &Buoy::mass, "In tonnes.")
        .field("depth", &Buoy::depth, "In metres.", {.min = 0})
        .field("place", &Buoy::place, "On the chart.", {.min = -1, .max = 1})
        .field("top", &Buoy::top, "The lamp in use.")
        .field("spares", &Buoy::spares, "The other lamps.")
        .field("moored", &Buoy::moored, "Since when.");
}

DataNode with(const char* key, const DataNode& value) {
    return DataNode::object({{key, value}});
}

std::string refusal(const char* key, const DataNode& value) {
    const Result<Buoy> buoy = from_node<Buoy>(with(key, value));
    return buoy ? "accepted" : buoy.error().message;
}

TEST(Type, DescribesFieldsWithTheirDocsAndDefaults) {
    const TypeInfo& type = type_of<Buoy>();
    EXPECT_EQ(type.name, "Buoy");
    ASSERT_EQ(type.fields.size(), 11);
    EXPECT_EQ(type.fields[5].doc, "In tonnes.");
    EXPECT_EQ(type.fields[5].default_value, DataNode(0.1));
    EXPECT_EQ(type.fields[7].type->name, "array<f32, 2>");
    EXPECT_EQ(type.fields[9].type->name, "vector<Lamp>");
    EXPECT_EQ(type.defaults, to_node(Buoy{}));
    EXPECT_EQ(must(from_node<Buoy>(DataNode::object())), Buoy{});
}

TEST(Type, AMissingFieldTakesTheDefaultOfWhereItsStructStands) {
    const DataNode dark = with("lit", false);
    const Buoy buoy = must(
        from_node<Buoy>(DataNode::object({{"top", dark}, {"spares", DataNode::array({dark})}})));
    EXPECT_EQ(buoy.top, (Lamp{3, false}));
    EXPECT_EQ(buoy.spares, (std::vector{Lamp{1, false}}));
    EXPECT_EQ(must(from_node<Buoy>(with("moored", {}))).moored, std::nullopt);
}

TEST(Type, DocumentsThatMeanTheSameCompleteToTheSameNode) {
    const DataNode one = DataNode::object(
        {{"depth", 1}, {"links", 4.0}, {"paint", "port"}, {"mass", double{0.1F}}, {"tilt", -2}});
    const DataNode other = DataNode::object({{"paint", "red"}, {"links", 4}, {"depth", 1.0}});
    const DataNode expected = to_node(Buoy{.paint = Paint::red, .links = 4, .depth = 1});
    EXPECT_EQ(must(complete(type_of<Buoy>(), one)), expected);
    EXPECT_EQ(must(complete(type_of<Buoy>(), other)), expected);
}

TEST(Type, EveryValueSurvivesTheRoundTrip) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 2000; ++i) {
        const auto mass = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        Buoy buoy = {.label = std::string(random() % 40, 'x'),
                     .paint = random() % 2 == 0 ? Paint::red : Paint::green,
                     .tilt = static_cast<std::int8_t>(random()),
                     .links = static_cast<std::uint16_t>(random() | 1U),
                     .serial = random(),
                     .mass = std::isnan(mass) ? 7.038531e-26F : mass,
                     .place = {-1, 1},
                     .spares = std::vector(random() % 3, Lamp{0.1F, false}),
                     .moored = static_cast<std::int64_t>(random())};
        if (i % 3 == 0) buoy.moored.reset();
        const DataNode node = to_node(buoy);
        ASSERT_EQ(must(from_node<Buoy>(node)), buoy);
        ASSERT_EQ(must(complete(type_of<Buoy>(), node)), node);
    }
}

TEST(Type, AWrongValueIsRefusedWithWhatIsAllowed) {
    EXPECT_EQ(refusal("label", 3), "'label' must be a string, not 3");
    EXPECT_EQ(refusal("paint", "gren"),
              R"('paint' must be "red", "green" or "port", not "gren"; did you mean "green"?)");
    EXPECT_EQ(refusal("tilt", -129), "'tilt' must be an integer from -128 to 127, not -129");
    EXPECT_EQ(refusal("links", 0), "'links' must be an integer from 1 to 65535, not 0");
    EXPECT_EQ(refusal("depth", -0.5), "'depth' must be a number of at least 0, not -0.5");
    EXPECT_EQ(refusal("top", with("lit", "yes")), R"('top.lit' must be true or false, not "yes")");
    EXPECT_EQ(refusal("spares", DataNode::array({DataNode::object(), with("seconds", 61)})),
              "'spares[1].seconds' must be a number from 0.1 to 60, not 61");
    EXPECT_EQ(refusal("place", DataNode::array({0})),
              "'place' must be an array of 2 items (each a number from -1 to 1), "
              "not an array of 1 item");

    const DataNode wrong = DataNode::array(
        {with("tilt", 128), with("links", 1.5), with("links", "4"), with("links", true),
         with("serial", -1), with("serial", 1e19), with("moored", UINT64_MAX), with("mass", 1e39),
         with("mass", NAN), with("paint", 5), with("top", {}), with("spares", with("lit", true)),
         with("place", DataNode::array({0, 2})), DataNode::array()});
    for (const DataNode& node : wrong.items()) {
        EXPECT_TRUE(fails_with(from_node<Buoy>(node), "must be"));
    }
}

TEST(Type, AnErrorHasThePlaceOfItsKeyOrValue) {
    DataNode lamp;
    lamp.set("secnds", 2, {4, 1}).set_position({4, 10});
    const Error unknown = from_node<Buoy>(with("top", lamp), "buoy").error();
    EXPECT_EQ(unknown.message, "unknown key 'buoy.top.secnds'; did you mean 'buoy.top.seconds'?");
    EXPECT_EQ(unknown.position, (Position{4, 1}));
    EXPECT_EQ(refusal("top", with("colour", 1)),
              "unknown key 'top.colour'; expected 'seconds' or 'lit'");

    lamp = {};
    lamp.set("lit", 2, {5, 1}).set_position({5, 7});
    EXPECT_EQ(from_node<Lamp>(lamp).error().position, (Position{5, 7}));
}

TEST(Signature, IsTheHashOfTheDocumentedLayout) {
    using namespace std::string_literals;
    const auto hash = [](const std::string& shape) {
        return std::string(text_of(sha256(bytes_of(shape)).bytes));
    };
    EXPECT_EQ(text_of(type_of<Lamp>().signature.bytes),
              hash("\x09\x02\x07seconds" + hash("\x03\x04") + "\x03lit" + hash("\0"s)));
}

template <class T, class Change>
bool signature_survives(Change change) {
    TypeInfo type = type_of<T>();
    change(type);
    return finish_type(type).signature == type_of<T>().signature;
}

TEST(Signature, ChangesWithTheShapeAlone) {
    EXPECT_TRUE(signature_survives<Lamp>([](TypeInfo& type) {
        type.name = "Lantern";
        type.fields[0] = {"seconds", "Another doc.", &type_of<float>(), 64, {1, 2}, 2.0};
    }));
    EXPECT_FALSE(signature_survives<Lamp>([](auto& type) { type.fields[0].name = "period"; }));
    EXPECT_FALSE(signature_survives<Lamp>([](auto& type) { type.fields.pop_back(); }));
    EXPECT_FALSE(
        signature_survives<Lamp>([](auto& type) { std::swap(type.fields[0], type.fields[1]); }));
    EXPECT_FALSE(
        signature_survives<Lamp>([](auto& type) { type.fields[0].type = &type_of<double>(); }));
    EXPECT_FALSE(signature_survives<Paint>([](auto& type) { type.values[1].value = 6; }));
    EXPECT_FALSE(signature_survives<Paint>([](auto& type) { type.values[1].name = "lime"; }));
    EXPECT_FALSE((signature_survives<std::array<float, 2>>([](auto& type) { type.length = 3; })));
    EXPECT_FALSE(signature_survives<std::vector<Lamp>>(
        [](auto& type) { type.element = &type_of<std::string>(); }));
    EXPECT_NE(type_of<std::int8_t>().signature, type_of<std::uint8_t>().signature);
}

TEST(TypeRegistry, FindsByNameAndRefusesAClash) {
    TypeRegistry registry;
    must(registry.add(type_of<Lamp>()));
    must(registry.add(type_of<Buoy>()));
    must(registry.add(type_of<Lamp>()));
    EXPECT_EQ(registry.types().size(), 2);
    EXPECT_EQ(registry.find("Buoy"), &type_of<Buoy>());
    EXPECT_EQ(registry.find("Bu"), nullptr);

    TypeInfo impostor = type_of<Buoy>();
    impostor.name = "Lamp";
    EXPECT_TRUE(fails_with(registry.add(impostor), "two types are called 'Lamp'"));
    EXPECT_EQ(registry.find("Lamp"), &type_of<Lamp>());
}

} // namespace
} // namespace galley

#include <galley/data/record.h>

#include <galley/data/any_value.h>
#include <galley/data/type_store.h>

#include "data/sample_types_test.h"
#include "support/results.h"

#include <random>

namespace galley {
namespace {

using namespace history;
using namespace std::string_literals;

enum class Rig : std::uint8_t { sloop, ketch };

void describe(EnumType<Rig>& type) {
    type.name("Rig").value("sloop", Rig::sloop).value("ketch", Rig::ketch);
}

struct Fleet {
    bool ready = true;
    Rig rig = Rig::ketch;
    std::vector<Ship> ships = {{}, {7, -2, "Ada"}};
    std::optional<std::array<float, 2>> anchorage = std::array{1.5F, -2.F};
    std::vector<AssetRef<void>> flags = {{"assets:/a"}, {}, {"assets:/a"}};
    Entity leader = {5};
};

void describe(StructType<Fleet>& type) {
    type.name("Fleet")
        .field("ready", &Fleet::ready, {})
        .field("rig", &Fleet::rig, {})
        .field("ships", &Fleet::ships, {})
        .field("anchorage", &Fleet::anchorage, {})
        .field("flags", &Fleet::flags, {})
        .field("leader", &Fleet::leader, {});
}

template <class T>
Buffer record_of(const T& value) {
    return to_record(type_of<T>(), &value);
}

/// `record`, read as a run-time struct of its name that has `fields`.
DataNode read_as(const Buffer& record, std::vector<FieldInfo> fields) {
    const RecordView view = must(RecordView::open(record));
    TypeStore store;
    const TypeInfo& type =
        *must(store.structure({.name = view.stored_type().name, .fields = std::move(fields)}));
    AnyValue value(type);
    must(view.read(type, value.get()));
    return to_node(type, value.get());
}

TEST(Record, HasTheDocumentedBytes) {
    const std::string schema = "\x04"                 // types
                               "\x03\x04"             // f32
                               "\x01\x04"             // i32
                               "\x04"                 // string
                               "\x09\x04Ship\x01\x03" // a struct of version 1, with three fields
                               "\x06pounds\x00\x04"
                               "crew\x01\x05title\x02"
                               "\x00"s; // assets
    EXPECT_EQ(text_of(record_of(Ship{2, -1, "Al"})), static_cast<char>(schema.size()) + schema +
                                                         "\x03\x00\x00\x00\x40\xFF\xFF\xFF\xFF\x02"
                                                         "Al"s);
}

TEST(Record, IsReadWithoutItsType) {
    const Buffer record = record_of(Fleet());
    const RecordView view = must(RecordView::open(record));
    EXPECT_EQ(view.stored_type().signature, type_of<Fleet>().signature);
    EXPECT_EQ(view.to_node(), to_node(Fleet()));
    ASSERT_EQ(view.assets().size(), 1U);
    EXPECT_EQ(view.assets()[0], (RecordAsset{"assets:/a", any_type}));

    AnyValue twin(view.stored_type());
    must(view.read(twin.type(), twin.get()));
    const AnyValue copy(twin.type(), twin.get());
    EXPECT_EQ(to_record(copy.type(), copy.get()), record);
}

TEST(Record, OfAnotherShapeGoesFieldByField) {
    const Buffer record = record_of(Ship{2, 300, "Ada"});
    EXPECT_EQ(read_as(record,
                      {{.name = "name", .type = &type_of<std::string>(), .former_names = {"title"}},
                       {.name = "new", .type = &type_of<bool>(), .default_value = true},
                       {.name = "pounds", .type = &type_of<std::optional<std::int64_t>>()}}),
              DataNode::object({{"name", "Ada"}, {"new", true}, {"pounds", 2}}));
    EXPECT_EQ(
        read_as(record, {{.name = "crew", .type = &type_of<std::uint8_t>(), .default_value = 9},
                         {.name = "title", .type = &type_of<float>()}}),
        DataNode::object({{"crew", 9}, {"title", 0.0}}));
}

TEST(Record, OfAnOlderVersionIsMigratedAtAnyDepth) {
    const DataNode fleet = read_as(record_of(Fleet{.ships = {{4000, 2, "Ada"}}}),
                                   {{.name = "ships", .type = &type_of<std::vector<Vessel>>()}});
    EXPECT_EQ(fleet.find("ships")->items()[0], to_node(Vessel{2, 2, "Ada"}));
}

TEST(Record, OfANewerVersionOrAnotherTypeIsRefused) {
    const Buffer record = record_of(Boat());
    const RecordView view = must(RecordView::open(record));
    Ship ship;
    EXPECT_TRUE(fails_with(view.read(type_of<Ship>(), &ship), "asked for as Ship, and is Boat"));
    TypeInfo renamed = type_of<Ship>();
    renamed.name = "Boat";
    EXPECT_TRUE(fails_with(view.read(renamed, &ship), "knows it up to version 1"));
}

TEST(Record, RefusesTruncationAndTrailingBytes) {
    Buffer record = record_of(Fleet());
    for (std::size_t size = 0; size < record.size(); ++size)
        EXPECT_FALSE(RecordView::open(Bytes(record).first(size))) << size;
    record.push_back(0);
    EXPECT_FALSE(RecordView::open(record));
}

TEST(Record, ThatOpensCanBeReadWhateverWasDoneToIt) {
    std::mt19937 random(5);
    std::size_t opened = 0;
    for (int round = 0; round < 3000; ++round) {
        Buffer record = record_of(Fleet());
        for (int change = 0; change <= round % 3; ++change)
            record[random() % record.size()] =
                static_cast<std::uint8_t>(random() % (round % 2 ? 12 : 256));
        const Result<RecordView> view = RecordView::open(record);
        if (!view) continue;
        ++opened;
        EXPECT_EQ(view->to_node().is_object(),
                  view->stored_type().kind == TypeInfo::Kind::structure);
        Fleet fleet;
        if (const Result<void> read = view->read(type_of<Fleet>(), &fleet); !read) {
            EXPECT_NE(read.error().code, ErrorCode::invalid) << read.error().message;
        }
    }
    EXPECT_GT(opened, 300U);
}

TEST(TypeStore, MakesTheTwinOfADeclaredType) {
    TypeStore store;
    const TypeInfo& twin = *must(store.structure(
        {.name = "Ship",
         .fields = {
             {.name = "pounds", .type = &type_of<float>(), .default_value = 100},
             {.name = "crew", .type = &type_of<std::int32_t>(), .default_value = 3},
             {.name = "title", .type = &type_of<std::string>(), .default_value = "nameless"}}}));
    EXPECT_EQ(twin.definition, type_of<Ship>().definition);

    const TypeInfo& many = *must(store.vector_of(*must(store.array_of(twin, 2))));
    using Many = std::vector<std::array<Ship, 2>>;
    EXPECT_EQ(many.signature, type_of<Many>().signature);
    AnyValue value(many);
    many.items.resize(many, value.get(), 3);
    EXPECT_EQ(to_node(many, value.get()), to_node(Many(3)));
}

TEST(TypeStore, RefusesWhatIsMalformedOrTooLarge) {
    TypeStore store;
    const FieldInfo field = {.name = "a", .type = &type_of<bool>()};
    EXPECT_TRUE(fails_with(store.structure({.fields = {field, field}}), "'a' is taken"));
    EXPECT_TRUE(fails_with(
        store.structure({.fields = {{.name = "a", .type = field.type, .default_value = 2}}}),
        "'a' must be true or false"));
    EXPECT_TRUE(fails_with(store.array_of(type_of<double>(), SIZE_MAX / 4), "more than 1"));
    EXPECT_TRUE(fails_with(store.enumeration("E", type_of<float>(), {}), "needs an integer"));
    const TypeInfo* deep = field.type;
    for (int level = 1; level < 64; ++level) deep = must(store.vector_of(*deep));
    EXPECT_TRUE(fails_with(store.vector_of(*deep), "more than 64 deep"));
}

} // namespace
} // namespace galley

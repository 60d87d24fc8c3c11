#include "cook/extensions/type_schema.h"

#include "documents/toml.h"
#include "extensions/sea_types.h"
#include "processors/builtin/builtin.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley/data/record.h>
#include <galley/extension/schema_writer.h>

#include <gtest/gtest.h>

namespace galley {
namespace {

enum class Flag : std::uint64_t { low = 1, high = UINT64_MAX };

void describe(EnumType<Flag>& type) {
    type.name("Flag")
        .value("high", Flag::high, "All.")
        .value("low", Flag::low)
        .value("lo", Flag::low);
}

enum class Side : std::uint8_t { port, starboard };

void describe(EnumType<Side>& type) {
    type.name("Side").value("port", Side::port).value("starboard", Side::starboard);
}

struct Oddities {
    Flag flag = Flag::low;
    double endless = std::numeric_limits<double>::infinity();
    std::uint64_t large = UINT64_MAX;
    std::optional<std::array<std::vector<Side>, 2>> nested;
    AssetRef<void, EdgeKind::soft> anything = {"assets:/Game/x"};
    std::vector<sea::Freight> hold = {{1, "tea"}};
    Entity target;
};

void describe(StructType<Oddities>& type) {
    type.name("Odd<one>, really")
        .formerly("Odd")
        .field("flag", &Oddities::flag, "Any.")
        .field("endless", &Oddities::endless, {}, {.min = -3})
        .formerly("long")
        .field("large", &Oddities::large, {})
        .field("nested", &Oddities::nested, {})
        .field("anything", &Oddities::anything, {})
        .field("hold", &Oddities::hold, {})
        .field("target", &Oddities::target, {});
}

TEST(TypeSchema, GivesBackTheDefinitionOfEveryType) {
    const TypeRegistry components = builtin_types();
    std::vector<const TypeInfo*> types(components.types().begin(), components.types().end());
    for (const Handler& handler : builtin_handlers()) {
        for (const SettingsSection& section : handler.settings) types.push_back(section.type);
    }
    types.push_back(&type_of<Oddities>());
    for (const TypeInfo* type : types) {
        SchemaWriter writer;
        writer.add_registered(*type);
        struct : Migrator {
            void migrate(DataNode& /*fields*/) const override {}
        } idle;
        Migrations migrations;
        for (const TypeInfo* part : writer.types()) {
            if (part->migrate != nullptr) migrations.emplace(writer.add(*part), &idle);
        }
        TypeStore store;
        const SchemaTypes read = must(read_schema(writer.schema(), {}, store, migrations));
        ASSERT_EQ(read.registered.size(), 1U) << type->name;
        const TypeInfo& back = *read.registered[0].first;
        EXPECT_EQ(back.definition, type->definition) << type->name;
        EXPECT_EQ(back.former_names, type->former_names);
        for (std::size_t i = 0; i < type->fields.size(); ++i)
            EXPECT_EQ(back.fields[i].doc, type->fields[i].doc);
    }
}

struct Berth {
    Side side = Side::port;
    std::array<float, 2> size = {4, 12};
    std::optional<std::string> name;
};

void describe(StructType<Berth>& type) {
    type.name("Berth")
        .field("side", &Berth::side, {})
        .field("size", &Berth::size, {}, {.min = 0})
        .field("name", &Berth::name, {});
}

TEST(TypeSchema, WrittenByHandEqualsTheSameInCpp) {
    TypeStore store;
    const SchemaTypes read = must(read_schema(must(read_toml(bytes_of(R"(
        [Berth.fields]
        side = "Side"
        size = { type = "array< f32,2 >", default = [4, 12], min = 0 }
        name = "optional<string>"
        [Side]
        integer = "u8"
        values = ["port", "starboard"])"))),
                                              {}, store));
    EXPECT_EQ(read.registered.size(), 2U);
    EXPECT_EQ(read.by_key.at("Berth")->definition, type_of<Berth>().definition);
}

TEST(TypeSchema, SaysWhatIsWrongAndWhere) {
    std::string deep = "A.fields.x = '";
    for (int i = 0; i < 100'000; ++i) deep += "vector<";
    deep += concat("f32", std::string(100'000, '>'), '\'');
    const std::pair<std::string, const char*> cases[] = {
        {"A = 1", "1:5 'A' must be a table"},
        {"A.feilds.x = 'f32'", "1:3 unknown key 'feilds'; did you mean 'fields'?"},
        {"A.fields.x = 'strng'", "1:14 unknown type 'strng'; did you mean 'string'?"},
        {"A.fields.x = 3", "1:14 a type is named in quotes"},
        {"A.fields.x = {default = 3}", "1:14 'x' needs a 'type'"},
        {"A.fields.x = 'vector<A>'", "1:14 the type A contains itself"},
        {"A.fields.x = 'vectr<u8>'", "1:14 unknown container 'vectr'; did you mean 'vector'?"},
        {"A.fields.x = 'array<u8>'", "1:14 an array has its item and its length"},
        {"A.fields.x = 'array<u8, 0>'", "1:14 an array needs at least one item"},
        {"A.fields.x = 'array<u64, 99999999999>'", "1:14 these types take more than 1 MiB"},
        {"A.fields.x = 'asset<texture>'", "1:14 an asset's type has three letters"},
        {"A.fields.x = 'asset<T2D, weak>'", "1:14 unknown kind of reference 'weak'"},
        {"A.fields.x = {type = 'u8', default = 300}", "1:38 "},
        {"A.fields.x = {type = 'u8', min = 2, max = 1}", "1:14 'min' is above 'max'"},
        {"A.values = []", "1:12 an enum needs a value"},
        {"A.values = ['a', 'a']", "1:18 'a' is in this list twice"},
        {"A = {integer = 'u8', values = {a = 256}}", "1:36 "},
        {"A = {integer = 'f32', values = ['a']}", "1:16 an enum's 'integer' is one of"},
        {"A.previous = 'f32'", "1:14 'previous' names a struct"},
        {"f32.fields = {}", "1:1 the name 'f32' is Galley's own"},
        {deep, "1:14 these types nest too deep"},
    };
    for (const auto& [text, expected] : cases) {
        TypeStore store;
        const auto read = read_schema(must(read_toml(bytes_of(text))), {}, store);
        ASSERT_FALSE(read) << expected;
        const auto& [code, message, place] = read.error();
        const std::string said = concat(place.line, ':', place.column, ' ', message);
        EXPECT_TRUE(said.starts_with(expected)) << said << "\nis not\n" << expected;
    }
}

} // namespace
} // namespace galley

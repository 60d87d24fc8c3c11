#include "data/sample_types_test.h"
#include "support/results.h"

#include <galley_internal/data/read_options.h>

namespace galley {
namespace {

using namespace history;

TEST(Versions, AnOldDocumentGoesThroughEveryMigration) {
    const DataNode first = DataNode::object({{"pounds", 5000}, {"title", "Ada"}});
    EXPECT_EQ(must(from_node<Vessel>(first)), (Vessel{2.5, 3, "Ada"})); // 3 was the default then
    const DataNode second = DataNode::object({{"_version", 2}, {"mass", 500}});
    EXPECT_EQ(must(from_node<Vessel>(second)), (Vessel{0.5, 1, ""}));
}

TEST(Versions, WhatIsWrittenSaysItsVersionAndIsNotMigratedAgain) {
    const DataNode node = to_node(Vessel{.mass = 7});
    EXPECT_EQ(node.find("_version")->as_integer(), 3);
    EXPECT_EQ(must(complete(type_of<Vessel>(), node)), node);
    EXPECT_EQ(to_node(Ship()).find("_version"), nullptr);
}

TEST(Versions, AnOldOverrideChangesOnlyWhatItNames) {
    const DataNode base = to_node(Vessel{9, 12, "Ada", false});
    const auto amended = [&](const DataNode& change) {
        return must(from_node<Vessel>(must(complete(type_of<Vessel>(), change, {.base = &base}))));
    };
    EXPECT_EQ(amended(DataNode::object({{"pounds", 2000}})), (Vessel{1, 12, "Ada", false}));
    EXPECT_EQ(amended(DataNode::object({{"crew", 3}})), (Vessel{9, 3, "Ada", false}));
}

TEST(Versions, MistakesSayWhichVersionWasRead) {
    EXPECT_TRUE(fails_with(from_node<Vessel>(DataNode::object({{"afloat", false}})),
                           "without '_version', this is read as version 1 of Vessel"));
    const auto newer = from_node<Vessel>(DataNode::object({{"_version", 4}}));
    EXPECT_TRUE(
        fails_with(newer, "version 4 of Vessel, and this program knows it up to version 3"));
    EXPECT_EQ(newer.error().code, ErrorCode::unsupported);
    EXPECT_TRUE(fails_with(from_node<Vessel>(DataNode::object({{"_version", "two"}})),
                           "'_version' must be an integer from 1 to 3"));
}

TEST(Versions, AFieldOfALaterVersionIsNotKeptAsUnknown) {
    for (const char* key : {"mass", "afloat"}) {
        EXPECT_TRUE(fails_with(
            complete(type_of<Vessel>(), DataNode::object({{key, 1}}), {.keep_unknown = true}),
            "this is read as version 1"));
    }
}

TEST(Versions, WhatAMigrationMakesIsCheckedAndHasAPlace) {
    DataNode old = DataNode::object({{"pounds", -2}});
    old.set_position({4, 2});
    const auto boat = from_node<Boat>(old);
    EXPECT_TRUE(fails_with(boat, "'mass' must be a number of at least 0"));
    EXPECT_EQ(boat.error().position, (Position{4, 2}));
}

TEST(FormerNames, AreReadButNotBesideTheNewOne) {
    DataNode node = DataNode::object({{"_version", 2}, {"title", "Ada"}});
    EXPECT_EQ(must(from_node<Boat>(node)).name, "Ada");
    node.set("name", "Bea");
    EXPECT_TRUE(fails_with(from_node<Boat>(node), "'title' is the former name of 'name'"));
}

TEST(FormerNames, LeadToTheTypeAndCannotBeTaken) {
    TypeRegistry types;
    must(types.add(type_of<Vessel>()));
    EXPECT_EQ(types.find("Ship"), &type_of<Vessel>());
    EXPECT_TRUE(fails_with(types.add(type_of<Boat>()), "two types are called 'Ship'"));
}

TEST(Definition, ChangesWithWhatTheSignatureLeavesOut) {
    const auto changes_alone = [](void (*change)(TypeInfo&)) {
        TypeInfo type = type_of<Boat>();
        change(type);
        type = finish_type(type);
        return type.signature == type_of<Boat>().signature &&
               type.definition != type_of<Boat>().definition;
    };
    EXPECT_TRUE(changes_alone([](TypeInfo& type) { type.fields[0].default_value = 2.0; }));
    EXPECT_TRUE(changes_alone([](TypeInfo& type) { type.fields[0].range.max = 5; }));
    EXPECT_TRUE(changes_alone([](TypeInfo& type) { type.fields[2].former_names.clear(); }));
    EXPECT_TRUE(changes_alone([](TypeInfo& type) { type.migrate = nullptr; }));
    EXPECT_FALSE(changes_alone([](TypeInfo& type) { type.fields[0].doc = "In kilograms."; }));
}

} // namespace
} // namespace galley

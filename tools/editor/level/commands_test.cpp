#include "editor/level/open_level_test.h"
#include "editor/level/outline.h"
#include "support/allocations.h"

#include <galley/scene/space.h>

namespace galley::editor {
namespace {

constexpr std::string_view bay = R"(<Level>
  <GameObject name="pier">
    <Component type="Transform" position="10,0,0" rotation="0,0.7071068,0,0.7071068" scale="2,2,2"/>
    <Component type="Rope" to="post" crew="boat,port/lamp"/>
    <Children>
      <GameObject name="post" tags="wood">
        <Component type="Transform" position="1,0,0"/>
      </GameObject>
    </Children>
  </GameObject>
  <GameObject name="boat">
    <Component type="Transform" position="0,0,4"/>
    <Component type="Rope" to="post" cargo="../art/boat.gltf"/>
  </GameObject>
  <GameObject name="port" prefab="../parts/buoy.prefab">
    <Override target="lamp"><Component type="Light" color="0,1,0"/></Override>
  </GameObject>
</Level>)";

class Commands : public OpenLevel {
protected:
    Commands() { open_level(bay); }

    [[nodiscard]] testing::AssertionResult lies_at(Entity entity, Float3 place) const {
        const Float3 found = space::column(world_matrix(world(), entity), 3);
        if (space::length(space::difference(found, place)) < 1e-4F)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << testing::PrintToString(found);
    }
};

TEST_F(Commands, MovingInTheHierarchyKeepsPlacesAndOrder) {
    must(move_objects(*level, std::vector{at("port"), at("boat")}, {at("pier"), at("post")}));
    EXPECT_EQ(children_of(at("pier")), "boat port post");
    EXPECT_TRUE(lies_at(at("boat"), {0, 0, 4}));
    EXPECT_TRUE(lies_at(at("port/lamp"), {0, 2, 0}));
    EXPECT_TRUE(mentions(saved(), R"(position="-2,0,-5" rotation="0,-0.707106)"));
    EXPECT_TRUE(mentions(saved(), R"(scale="0.5,0.5,0.5")"));
}

TEST_F(Commands, WhatCannotBeSavedIsRefusedAndChangesNothing) {
    const Entity folder_entity = must(create_folder(*level, {}));
    level->history().clear();
    const Digest before = world().hash();
    EXPECT_TRUE(fails_with(move_objects(*level, only("pier"), {at("post")}), "cycle"));
    EXPECT_TRUE(fails_with(move_objects(*level, std::vector{at("boat"), at("lamp")}, {at("pier")}),
                           "'lamp' comes from a prefab"));
    EXPECT_TRUE(fails_with(set_editor_only(*level, only("lamp"), true), "comes from a prefab"));
    EXPECT_TRUE(fails_with(add_component(*level, only("Folder"), "Light"), "is a folder"));
    EXPECT_TRUE(fails_with(add_component(*level, only("boat"), "Ligth"), "did you mean 'Light'"));
    EXPECT_TRUE(fails_with(add_tag(*level, only("Folder"), "x"), "is a folder"));
    EXPECT_TRUE(fails_with(rename_object(*level, at("boat"), "a\x01"), "control characters"));
    EXPECT_TRUE(fails_with(set_field(*level, only("boat"), "Rope", "length", 101), "0 to 100"));
    EXPECT_TRUE(fails_with(set_field(*level, only("boat"), "Rope", "label", "\x02"), "control"));
    EXPECT_TRUE(
        fails_with(set_field(*level, only("boat"), "Rope", "to", folder_entity.id), "folder"));
    EXPECT_TRUE(fails_with(place_prefab(*level, "bay.level", {}), "no prefab or model"));
    EXPECT_TRUE(fails_with(paste_objects(*level, "hello", {}), "no objects to paste"));
    EXPECT_TRUE(fails_with(make_prefab(*level, only("boat"), "game:/parts/buoy.prefab"), "exists"));
    EXPECT_EQ(world().hash(), before);
    EXPECT_FALSE(level->history().can_undo());
}

TEST_F(Commands, UndoingADeletionMendsReferencesAndTheSelection) {
    const Entity post = at("post");
    level->selection().set(post);
    must(delete_objects(*level, only("pier")));
    EXPECT_TRUE(level->selection().is_empty());
    EXPECT_TRUE(mentions(saved(), R"(<Component type="Rope" cargo=)"));
    level->history().undo();
    EXPECT_EQ(at("post"), post);
    EXPECT_EQ(level->selection().lead(), post);
    EXPECT_EQ(saved(), bay);
}

TEST_F(Commands, CopiesReferToEachOtherAndToTheSameOthers) {
    must(duplicate_objects(*level, std::vector{at("pier"), at("port")}));
    EXPECT_EQ(children_of(world().root()), "pier pier 2 boat port port 2");
    EXPECT_EQ(field(at("pier 2"), "Rope", "to"), at("pier 2/post").id);
    EXPECT_EQ(field(at("pier 2"), "Rope", "crew"),
              DataNode::array({at("boat").id, at("port 2/lamp").id}));
    EXPECT_TRUE(is_inherited(world(), at("port 2/lamp")));
    EXPECT_EQ(field(at("boat"), "Rope", "to"), at("pier/post").id);
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Commands, WhatIsCutAndPastedIsStillReferredTo) {
    const std::string text = must(cut_objects(*level, only("post")));
    must(paste_objects(*level, text, {at("boat")}));
    EXPECT_EQ(field(at("pier"), "Rope", "to"), at("boat/post").id);
    EXPECT_TRUE(lies_at(at("post"), {10, 0, -2}));
    must(paste_objects(*level, text, {}));
    EXPECT_EQ(children_of(world().root()), "pier boat port post 2");
}

TEST_F(Commands, PastingIntoAnotherDocumentMendsPathsAndDropsOuterReferences) {
    const std::string text = must(copy_objects(*level, std::vector{at("boat"), at("port")}));
    open_level("<Level/>", "top.level");
    must(paste_objects(*level, text, {}));
    EXPECT_TRUE(mentions(saved(), R"(<Component type="Rope" cargo="art/boat.gltf"/>)"));
    EXPECT_TRUE(mentions(saved(), R"(prefab="parts/buoy.prefab")"));
    EXPECT_EQ(field(at("lamp"), "Light", "color"), DataNode::array({0.0, 1.0, 0.0}));
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Commands, ADragIsOneStep) {
    level->history().begin_gesture();
    for (int step = 1; step <= 5; ++step)
        must(set_field(*level, only("boat"), "Rope", "length", step));
    level->history().end_gesture();
    level->history().undo();
    EXPECT_EQ(saved(), bay);
    level->history().redo();
    EXPECT_EQ(field(at("boat"), "Rope", "length"), 5.0);
}

TEST_F(Commands, ManyObjectsTakeOnlyTheNumberThatWasChanged) {
    const DataNode shown = field(at("boat"), "Transform", "position");
    must(set_field(*level, std::vector{at("pier"), at("boat")}, "Transform", "position",
                   DataNode::array({0.0, 3.0, 4.0}), &shown));
    EXPECT_TRUE(lies_at(at("boat"), {0, 3, 4}));
    EXPECT_TRUE(lies_at(at("pier"), {10, 3, 0}));
}

TEST_F(Commands, OverridesAreListedAndReverted) {
    must(rename_object(*level, at("bell"), "gong"));
    must(remove_component(*level, only("gong"), "RigidBody"));
    must(add_component(*level, only("lamp"), "Camera"));
    must(delete_objects(*level, only("bulb")));
    must(create_object(*level, {"moth", {at("port"), at("lamp")}}));
    EXPECT_EQ(children_of(at("port")), "lamp gong moth");

    const Overrides lamp = overrides_of(world(), *member_of(world(), at("lamp")));
    EXPECT_TRUE(lamp.has("Light", "color") && lamp.fields.size() == 1);
    EXPECT_EQ(lamp.added, std::vector<std::string>{"Camera"});
    const Overrides gong = overrides_of(world(), *member_of(world(), at("gong")));
    EXPECT_TRUE(gong.name && gong.removed == std::vector<std::string>{"RigidBody"});
    EXPECT_TRUE(cooks_to_what_is_shown());

    must(revert_component(*level, only("lamp"), "Light", "color"));
    EXPECT_EQ(field(at("lamp"), "Light", "color"), DataNode::array({1.0, 0.0, 0.0}));
    EXPECT_FALSE(mentions(saved(), "Light"));
    must(restore_member(*level, at("port"), "bulb"));
    EXPECT_TRUE(at("lamp/bulb") && at("gong"));
    must(delete_objects(*level, only("bulb")));
    must(revert_instance(*level, at("lamp")));
    EXPECT_EQ(children_of(at("port")), "lamp bell moth");
    EXPECT_TRUE(at("lamp/bulb"));
    EXPECT_FALSE(mentions(saved(), "Override"));
}

TEST_F(Commands, MakingAPrefabKeepsReferencesBothWays) {
    const Entity post = at("post");
    must(create_folder(*level, {}, only("post")));
    must(make_prefab(*level, only("pier"), "game:/parts/pier.prefab"));
    EXPECT_EQ(at("pier/post"), post);
    EXPECT_TRUE(is_inherited(world(), post));
    EXPECT_TRUE(lies_at(post, {10, 0, -2}));
    EXPECT_TRUE(mentions(folder.read("parts/pier.prefab"), "<Folder name=\"Folder\">"));
    EXPECT_TRUE(mentions(saved(), "to=\"pier/post\""));
    EXPECT_TRUE(mentions(saved(), "crew=\"boat,port/lamp\""));
    EXPECT_TRUE(cooks_to_what_is_shown());

    open_level(folder.read("parts/pier.prefab"), "parts/pier.prefab");
    must(place_prefab(*level, "buoy.prefab", {}));
    must(level->save());
    open_level(sample_prefab, "parts/buoy.prefab");
    EXPECT_TRUE(fails_with(place_prefab(*level, "pier.prefab", {}), "would lie inside itself"));
    EXPECT_TRUE(fails_with(delete_objects(*level, only("buoy")), "the prefab's top"));
}

TEST_F(Commands, InstancesFollowTheirPrefabWithoutAStepOfTheHistory) {
    const Entity lamp = at("lamp");
    must(set_field(*level, only("lamp"), "Light", "range", 9));
    must(level->save());
    const std::string brighter = replaced(
        replaced(sample_prefab, R"(color="1,0,0" intensity="3")", R"(color="0,0,1" intensity="8")"),
        "<GameObject name=\"bell\">", "<GameObject name=\"flag\"/><GameObject name=\"bell\">");
    change_file("parts/buoy.prefab", brighter);
    EXPECT_FALSE(level->is_dirty());

    const auto follows = [&] {
        return at("lamp") == lamp && children_of(at("port")) == "lamp flag bell" &&
               field(lamp, "Light", "intensity") == 8.0 &&
               field(lamp, "Light", "color") == DataNode::array({0.0, 1.0, 0.0});
    };
    EXPECT_TRUE(follows());
    must(rename_object(*level, at("flag"), "pennant"));
    level->history().undo();
    level->history().undo();
    EXPECT_TRUE(follows());
    EXPECT_EQ(saved(), bay);
    level->history().redo();
    level->history().redo();
    EXPECT_EQ(children_of(at("port")), "lamp pennant bell");
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Commands, AnOverrideOfWhatThePrefabHasLostIsDroppedWithAWarning) {
    must(set_field(*level, only("pier"), "Rope", "crew", DataNode::array()));
    must(create_object(*level, {"moth", {at("bulb")}}));
    must(level->save());
    const std::string written = saved();
    change_file("parts/buoy.prefab", "<Prefab><GameObject name='buoy'/></Prefab>");
    for (const bool is_reopened : {false, true}) {
        if (is_reopened) {
            workspace->clear_log();
            workspace->documents().discard(*level);
            open_level(written).update();
        }
        EXPECT_EQ(children_of(at("port")), "moth");
        EXPECT_TRUE(level->is_dirty());
        EXPECT_TRUE(std::ranges::any_of(workspace->log(), [](const LogEntry& entry) {
            return entry.level == LogEntry::Level::warning &&
                   mentions(entry.diagnostic.message, "no longer has 'lamp'");
        }));
        EXPECT_EQ(folder.read("maps/bay.level"), written);
    }
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Commands, AReferenceToWhatThePrefabHasLostIsDroppedWithAWarning) {
    constexpr std::string_view text = R"(<Level>
  <GameObject name="port" prefab="../parts/buoy.prefab"/>
  <GameObject name="post">
    <Component type="Rope" to="port/horn" crew="port/lamp,port/horn" label="port/horn"/>
  </GameObject>
</Level>)";
    open_level(text, "maps/old.level").update();
    EXPECT_EQ(field(at("post"), "Rope", "to"), DataNode());
    EXPECT_EQ(field(at("post"), "Rope", "crew"), DataNode::array({at("lamp").id, DataNode()}));
    EXPECT_EQ(field(at("post"), "Rope", "label"), DataNode("port/horn"));
    EXPECT_TRUE(level->is_dirty());
    EXPECT_TRUE(std::ranges::any_of(workspace->log(), [](const LogEntry& entry) {
        return entry.level == LogEntry::Level::warning && entry.diagnostic.position.line == 4 &&
               mentions(entry.diagnostic.message, "no longer has 'horn'");
    }));
    EXPECT_EQ(folder.read("maps/old.level"), text);
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Commands, AFileThatChangesWithItsPrefabsWaitsForThem) {
    const std::string newer = replaced(
        replaced(replaced(replaced(bay, "port/lamp", "port/torch"), "\"lamp\"", "\"torch\""),
                 "art/boat", "art/raft"),
        "</Level>", "<GameObject prefab='../art/raft.gltf'/></Level>");
    folder.write("maps/bay.level", newer);
    level->look_at_file();
    EXPECT_EQ(level->conflict(), Conflict::none);
    EXPECT_TRUE(fails_with(rename_object(*level, at("boat"), "x"), "being cooked"));
    EXPECT_EQ(saved(), newer);

    folder.write("art/raft.gltf", sample_model);
    change_file("parts/buoy.prefab",
                replaced(replaced(sample_prefab, "lamp", "torch"), "lamp", "torch"));
    EXPECT_FALSE(level->hindrance() || level->is_dirty());
    EXPECT_EQ(field(at("torch"), "Light", "color"), DataNode::array({0.0, 1.0, 0.0}));
    EXPECT_TRUE(at("raft/sail"));
}

TEST_F(Commands, AnAssetThatComesLaterGetsItsAddress) {
    const std::string text = replaced(bay, "art/boat", "art/raft");
    open_level(text, "maps/other.level");
    must(delete_objects(*level, only("boat")));
    change_file("art/raft.gltf", sample_model);
    level->history().undo();
    EXPECT_EQ(field(at("boat"), "Rope", "cargo"), "assets:/Game/art/raft");
    EXPECT_EQ(saved(), text);
}

TEST_F(Commands, TheOutlineFoldsSearchesAndIsListedOnlyAfterAChange) {
    Outline outline;
    const auto rows = [&] {
        outline.update(*level);
        std::string text;
        for (const auto& [entity, depth] : outline.rows())
            text += concat(depth, world().name(entity), ' ');
        return text;
    };
    EXPECT_EQ(rows(), "0pier 1post 0boat 0port ");
    must(set_field(*level, only("boat"), "Rope", "length", 1));
    EXPECT_FALSE(outline.update(*level));
    outline.reveal(world(), at("bulb"));
    outline.set_open(world(), at("pier"), false);
    EXPECT_EQ(rows(), "0pier 0boat 0port 1lamp 2bulb 1bell ");
    EXPECT_EQ(outline.between(at("lamp"), at("boat")),
              (std::vector{at("lamp"), at("port"), at("boat")}));
    outline.search("WOOD");
    EXPECT_EQ(rows(), "0post ");
    outline.search("rope p");
    EXPECT_EQ(rows(), "0pier 0port ");
}

TEST_F(Commands, AllocateNoMoreInALargeLevelThanInASmallOne) {
    const auto allocations_with = [&](std::size_t others) {
        std::string text = "<Level><GameObject name='a'/><GameObject name='b'/>";
        for (std::size_t i = 0; i < others; ++i)
            text += "<GameObject><Component type='Transform'/></GameObject>";
        open_level(text + "</Level>", concat(others, ".level"));
        const Entity a = at("a"), b = at("b");
        std::size_t least = SIZE_MAX; // of several tries, since other threads are counted too
        for (int tries = 0; tries < 5; ++tries) {
            const std::size_t before = allocations;
            must(add_component(*level, std::vector{a}, "Light"));
            must(move_objects(*level, std::vector{b}, {a}));
            must(duplicate_objects(*level, std::vector{a}));
            must(place_prefab(*level, "parts/buoy.prefab", {}));
            must(paste_objects(*level, must(cut_objects(*level, std::vector{a})), {}));
            while (level->history().can_undo()) level->history().undo();
            least = std::min(least, allocations - before);
        }
        return least;
    };
    EXPECT_LE(allocations_with(5'000), allocations_with(20) + 20);
}

} // namespace
} // namespace galley::editor

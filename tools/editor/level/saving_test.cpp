// What a save changes in a file that a person wrote, line by line.

#include "editor/level/open_level_test.h"

namespace galley::editor {
namespace {

constexpr std::string_view by_hand = R"(<?xml version="1.0"?>
<!-- The bay, by hand. -->
<Level Version="1.0" Name='bay'>
    <!-- Lights -->
    <GameObject name="sun">
        <Component type="Light"   kind="directional" intensity='2e4' /> <!-- noon -->
    </GameObject>

    <!-- Mind the gap. -->
    <GameObject name="pier">
        <Component type="Transform"
                   position="1.50, 0, 0"/>
        <Component type="Mesh" path="game:/art/boat.gltf"/>
    </GameObject>
    <Folder name="Marks"/>
</Level>
)";

using Saving = OpenLevel;

TEST_F(Saving, ChangesOnlyTheValueThatWasEdited) {
    open_level(by_hand);
    EXPECT_EQ(saved(), by_hand);
    must(set_field(*level, only("sun"), "Light", "intensity", 0.1));
    must(set_field(*level, only("sun"), "Light", "shadows", true));
    must(rename_object(*level, at("pier"), "Jo's <pier>"));
    EXPECT_EQ(saved(), replaced(replaced(by_hand, "'2e4' />", "'0.1' shadows=\"true\" />"),
                                "\"pier\"", "\"Jo's &lt;pier>\""));
    EXPECT_TRUE(cooks_to_what_is_shown());
    EXPECT_EQ(folder.read("maps/bay.level"), saved());
}

TEST_F(Saving, TakesCommentsAlongWithAnObjectAndIndentsThem) {
    open_level(by_hand);
    must(move_objects(*level, only("pier"), {at("Marks")}));
    must(delete_objects(*level, only("sun")));
    EXPECT_EQ(saved(), R"(<?xml version="1.0"?>
<!-- The bay, by hand. -->
<Level Version="1.0" Name='bay'>
    <!-- Lights -->
    <Folder name="Marks">

        <!-- Mind the gap. -->
        <GameObject name="pier">
            <Component type="Transform"
                       position="1.50, 0, 0"/>
            <Component type="Mesh" path="game:/art/boat.gltf"/>
        </GameObject>
    </Folder>
</Level>
)");
}

TEST_F(Saving, WritesWhatIsNewBrieflyWithTheFilesLineEnds) {
    const auto with_crlf = [](std::string_view text) {
        std::string out;
        for (const char c : text) out += c == '\n' ? "\r\n" : std::string(1, c);
        return out;
    };
    open_level(with_crlf(by_hand));
    must(place_prefab(*level, "game:/parts/buoy.prefab",
                      {.slot = {at("sun")}, .position = Float3{0, 0, 3}}));
    must(set_field(*level, only("buoy/lamp"), "Light", "range", 4));
    must(add_component(*level, std::vector{world().root()}, "Environment"));
    const std::string expected = replaced(replaced(by_hand, "<!-- noon -->\n", R"(<!-- noon -->
        <Children>
            <GameObject name="buoy" prefab="../parts/buoy.prefab">
                <Component type="Transform" position="0,0,3"/>
                <Override target="lamp">
                    <Component type="Light" range="4"/>
                </Override>
            </GameObject>
        </Children>
)"),
                                          "'bay'>\n", R"('bay'>
    <Settings>
        <Component type="Environment"/>
    </Settings>
)");
    EXPECT_EQ(saved(), with_crlf(expected));
}

TEST_F(Saving, KeepsTheCommentsAndLayoutOfJson) {
    constexpr std::string_view json = R"({
  // The bay.
  "objects": [
    {"name": "sun", "components": [{"type": "Light", "intensity": 2e4}]}, // noon
    /* Mind the gap. */
    {"name": "pier"}
  ]
}
)";
    open_level(json);
    must(set_field(*level, only("sun"), "Light", "range", 0.1));
    must(move_objects(*level, only("sun"), {}));
    must(create_object(*level, {"post", {}, Float3{1, 0, 0}}));
    EXPECT_EQ(saved(), R"({
  // The bay.
  "objects": [
    /* Mind the gap. */
    {"name": "pier"},
    {"name": "sun", "components": [{"type": "Light", "intensity": 2e4, "range": 0.1}]}, // noon
    {
      "name": "post",
      "components": [
        {"type": "Transform", "position": [1, 0, 0]}
      ]
    }
  ]
}
)");
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Saving, LeavesAnotherEncodingAloneUntilThereIsAnEdit) {
    constexpr std::string_view latin = "<?xml version='1.0' encoding='ISO-8859-1'?>"
                                       "<Level><!-- caf\xE9 --><GameObject name='a'/></Level>";
    open_level(latin);
    EXPECT_EQ(saved(), latin);
    must(rename_object(*level, at("a"), "船"));
    EXPECT_TRUE(mentions(saved(), "<!-- café -->"));
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Saving, KeepsAComponentWithoutAModuleAndWhatItNames) {
    constexpr std::string_view text = R"(<Level>
  <GameObject name="mast">
    <Component type="Wind"  at="kite"/>
  </GameObject>
  <GameObject name="kite"/>
</Level>)";
    open_level(text);
    must(rename_object(*level, at("kite"), "gull"));
    EXPECT_EQ(saved(), replaced(text, "name=\"kite\"", "name=\"gull\" id=\"kite\""));

    change_file("game.types", concat(sample_types, "[Wind.fields]\nat = \"entity\"\n"));
    EXPECT_EQ(field(at("mast"), "Wind", "at"), at("gull").id);
    EXPECT_TRUE(level->is_dirty());
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Saving, KeepsTheKeysByWhichLevelsNameAPrefabsObjects) {
    folder.write("maps/bay.level", R"(<Level><GameObject prefab="../parts/buoy.prefab">
        <Override target="lamp" isActive="false"/><Override target="bell" deleted="true"/>
        </GameObject></Level>)");
    open_level(sample_prefab, "parts/buoy.prefab");
    must(rename_object(*level, at("lamp"), "bell"));
    EXPECT_TRUE(cooks_to_what_is_shown());
    EXPECT_EQ(workspace->inventory().file("game:/maps/bay.level")->status, CookStatus::cooked);
}

TEST_F(Saving, KeepsTheOverridesOfAMissingPrefabUntilItIsBack) {
    constexpr std::string_view text = R"(<Level>
  <GameObject name="port" prefab="../parts/gone.prefab" remove="Rope">
    <Component type="Transform" position="1,0,0"/>
    <Override target="lamp">
      <Component type="Light" intensity="9"/>
    </Override>
    <Override target="bulb" deleted="true"/>
    <Override target="bell" remove="RigidBody"/>
  </GameObject>
  <GameObject prefab="../art/raft.gltf">
    <Override target="sail/flag" isActive="false"/>
  </GameObject>
  <GameObject name="post"/>
</Level>
)";
    folder.write("art/raft.gltf", "broken");
    open_level(text);
    EXPECT_FALSE(level->is_dirty());
    EXPECT_EQ(children_of(world().root()), "port raft post");
    must(rename_object(*level, at("post"), "pile"));
    must(set_field(*level, only("port"), "Transform", "position", DataNode::array({2, 0, 0})));
    const std::string edited = replaced(replaced(text, "post", "pile"), "1,0,0", "2,0,0");
    EXPECT_EQ(saved(), edited);

    change_file("parts/gone.prefab", sample_prefab);
    EXPECT_EQ(field(at("port"), "Transform", "scale"), DataNode::array({2.0, 2.0, 2.0}));
    EXPECT_EQ(field(at("lamp"), "Light", "color"), DataNode::array({1.0, 0.0, 0.0}));
    EXPECT_EQ(field(at("lamp"), "Light", "intensity"), DataNode(9.0));
    EXPECT_TRUE(level->is_dirty());
    EXPECT_EQ(saved(), edited);

    must(delete_objects(*level, only("raft")));
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Saving, KeepsWhatFieldsNameInsideAMissingPrefabUntilItIsBack) {
    constexpr std::string_view text = R"(<Level>
  <Settings>
    <Component type="Knot" to="port/bulb"/>
  </Settings>
  <GameObject name="port" prefab="../parts/gone.prefab"/>
  <GameObject name="spare" id="aft" prefab="../parts/gone.prefab"/>
  <GameObject prefab="../art/raft.gltf"/>
  <GameObject prefab="../art/raft.gltf"/>
  <GameObject name="post">
    <Component type="Rope" to="port/lamp" crew="aft/bell,raft~2/flag" label="port/side"/>
  </GameObject>
</Level>
)";
    open_level(text);
    EXPECT_EQ(children_of(at("port")), "bulb lamp bell");
    must(set_field(*level, only("post"), "Rope", "label", "bow"));
    const std::string edited = replaced(text, "port/side", "bow");
    EXPECT_EQ(saved(), edited);

    folder.write("art/raft.gltf", sample_model);
    change_file("parts/gone.prefab", sample_prefab);
    EXPECT_EQ(field(at("post"), "Rope", "to"), at("port/lamp").id);
    EXPECT_EQ(field(world().root(), "Knot", "to"), at("port/lamp/bulb").id);
    EXPECT_EQ(saved(), edited);
    EXPECT_TRUE(cooks_to_what_is_shown());
}

TEST_F(Saving, ABrokenFileIsAnErrorWithItsPlace) {
    const auto error_of = [&](std::string_view text) {
        folder.write("bad.level", text);
        workspace->settle();
        return workspace->documents()
            .open<LevelDocument>("game:/bad.level", *workspace, SceneKind::level)
            .error();
    };
    open();
    EXPECT_EQ(error_of("<Level>\n\n<GameObject></Level>").position.line, 3U);
    EXPECT_TRUE(mentions(error_of("<Prefab/>").message, "rename the file to .prefab"));
}

} // namespace
} // namespace galley::editor

#include <galley/scene/scene_text.h>

#include <galley/scene/instancing.h>
#include <galley_internal/scene/authoring.h>

#include "scene/random_world_test.h"

namespace galley {
namespace {

using namespace samples;

const TypeRegistry& types() {
    static const SampleTypes all;
    return all.registry;
}

constexpr std::string_view declaration = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";

std::string level_again(std::string_view xml, const TextOptions& options = {}) {
    World world;
    must(load_level(world, bytes_of(xml), types(), options));
    return must(save_level(world, options));
}

TEST(SceneText, KeepsTheHashOfAnyWorldAndSavesItTheSameTwice) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const bool is_prefab = seed % 2 == 0;
        const World world =
            random_world(types(), seed, {.entities = 1 + seed, .one_top = is_prefab});
        const auto save = [&](const World& any) {
            return must(is_prefab ? save_prefab(any, any.first_child(any.root()))
                                  : save_level(any));
        };
        const std::string xml = save(world);
        World twin;
        if (is_prefab) must(load_prefab(twin, bytes_of(xml), types()));
        if (!is_prefab) must(load_level(twin, bytes_of(xml), types()));
        ASSERT_EQ(twin.hash(), world.hash()) << xml;
        ASSERT_EQ(save(world), xml);
        ASSERT_EQ(save(twin), xml);
    }
}

TEST(SceneText, HasTheDocumentedForm) {
    const std::string xml = concat(declaration, R"(<Prefab Version="1.0" Name="buoy">
  <GameObject name="buoy" isActive="true">
    <Component type="Transform" position="0,0.5,0" rotation="0,0,0,1" scale="1,1,1"/>
    <Component type="Mesh" path="assets:/Game/props/buoy"/>
    <Children/>
  </GameObject>
</Prefab>
)");
    World world;
    const Entity buoy = world.create("buoy");
    world.add(buoy, MeshInstance{{"assets:/Game/props/buoy"}});
    world.add<Transform>(buoy).translation[1] = 0.5F;
    EXPECT_EQ(must(save_prefab(world, buoy)), xml);
}

TEST(SceneText, LosesNothingThatItDoesNotKnow) {
    const std::string xml = concat(declaration, R"(<Level Version="1.0" Name="dock" author="me">
  <Settings>
    <Component type="Tide" height="2"/>
  </Settings>
  <Preload path="art/gull.png"/>
  <Folder name="Props" editorOnly="true" color="red">
    <GameObject name="crate" id="c1" isActive="false" tags="heavy,wood" gizmo="box">
      <Note>mind &lt;the&gt; gap</Note>
      <Component type="Marker" glow="1, 2"/>
      <Component type="Wind" velocity="1,2,3">
        <gusts every="4"/>
      </Component>
      <Component type="Path" closed="no">
        <Point at="1"/>
        <Stop/>
        <Point at="2">
          <Point at="3"/>
        </Point>
      </Component>
      <Children/>
    </GameObject>
  </Folder>
</Level>
)");
    EXPECT_EQ(level_again(xml, {.source_paths = true}), xml);
}

TEST(SceneText, KeepsUnknownFieldsOfItemsThroughAnEdit) {
    World world;
    const Entity top = must(load_prefab(world, bytes_of(R"(<Prefab><GameObject>
        <Component type="Containers"><lines><Item/><Item label="stern" twist="9"/></lines></Component>
        </GameObject></Prefab>)"),
                                        types()));
    std::vector<Mooring>& lines = world.find<Containers>(top)->lines;
    std::swap(lines[0], lines[1]);
    EXPECT_TRUE(mentions(must(save_prefab(world, top)), R"(label="stern" knots="" twist="9"/>)"));
    lines.erase(lines.begin());
    EXPECT_FALSE(mentions(must(save_prefab(world, top)), "twist"));
    lines.push_back({.label = "aft"});
    EXPECT_TRUE(
        mentions(must(save_prefab(world, top)), R"(<Item label="aft" knots="" twist="9"/>)"));
}

TEST(SceneText, KeepsThePreloadsOfAllThatWasLoaded) {
    World world;
    must(load_level(world, bytes_of(R"(<Level Name="a"><Preload path="assets:/a"/></Level>)"),
                    types()));
    must(load_level(world, bytes_of(R"(<Level Name="b"><Preload path="assets:/b"/></Level>)"),
                    types()));
    must(load_prefab(
        world, bytes_of(R"(<Prefab><Preload path="assets:/c"/><GameObject/></Prefab>)"), types()));
    const std::string xml = must(save_level(world));
    for (const char* part : {R"(Name="a")", "assets:/a", "assets:/b", "assets:/c"})
        EXPECT_TRUE(mentions(xml, part));
}

TEST(SceneText, GivesAnIdOnlyWhereANameWouldNotDo) {
    World world;
    const Entity first = world.create("gull"), second = world.create("gull");
    const Entity mast = world.create("mast");
    world.add(first, Links{.target = second, .crew = {mast}});
    const std::string xml = must(save_level(world));
    EXPECT_TRUE(mentions(xml, R"(target="gull~2" crew="mast")"));
    EXPECT_TRUE(mentions(xml, R"(<GameObject name="gull" id="gull~2" )"));
    EXPECT_EQ(xml.find(" id="), xml.rfind(" id="));
}

TEST(SceneText, MistakesHaveTheirPlaceAndLeaveTheWorldAlone) {
    const struct {
        std::string_view inside, message;
        std::uint32_t column;
    } cases[] = {
        {R"(<Component type="Mesh" path="buoy.glb"/>)", "'buoy.glb' is no address", 30},
        {R"(<Component type="Light" kind="spto"/>)", R"(did you mean "spot"?)", 31},
        {R"(<Component type="Links" target="pire"/>)", "no object 'pire'; did you mean 'pier'?",
         33},
        {R"(<Component type="Links" target="gull"/>)", "several objects of this document", 33},
        {R"(<Component type="Links" target="pier/a"/>)", "'pier' is no instance", 33},
        {R"(<Component type="Links" target="buoy"/>)", "the one of that name goes by 'x'", 33},
        {R"(<Component type="Wind" velocity="1 2 3"/>)", "put commas between the items", 34},
        {R"(<Component type="Marker"/><Component type="Marker"/>)", "a second Marker", 44},
        {R"(<Component mass="2"/>)", "needs a name in 'type'", 1},
        {R"(<GameObject/>)", "put it in <Children>", 1},
        {R"(<Children><Component/></Children>)", "<Children> holds <GameObject> elements", 11},
        {R"(<Children><GameObject id="x"/></Children>)", "'x' is taken by the object in line 1",
         27},
        {R"(<Children><GameObject id="a/b"/></Children>)", "may not have a '/'", 27},
        {R"(<Override target="a"/>)", "names no 'prefab'", 1},
        {R"(<Children><GameObject prefab="assets:/a"/></Children>)", "needs 'find_prefab'", 31},
    };
    World world = random_world(types(), 1);
    const Digest before = world.hash();
    for (const auto& [inside, message, column] : cases) {
        const std::string xml = concat(
            R"(<Level><Settings><Component type="Wind" velocity="9,9,9"/></Settings>)",
            R"(<GameObject name="gull"/><GameObject name="gull"/><GameObject id="x" name="buoy"/>)",
            "<GameObject name=\"pier\">\n", inside, "</GameObject></Level>");
        const Result<void> loaded = load_level(world, bytes_of(xml), types());
        ASSERT_TRUE(fails_with(loaded, message)) << inside;
        EXPECT_EQ(loaded.error().position, (Position{2, column})) << inside;
        EXPECT_EQ(world.hash(), before) << inside;
    }
}

TEST(SceneText, SavesOnlyWhatItCanLoad) {
    World world;
    Entity deepest;
    for (int depth = 0; depth < 508; ++depth) deepest = world.create("link", deepest);
    const std::string xml = must(save_level(world));
    EXPECT_EQ(level_again(xml), xml);

    const Entity folder = world.create();
    world.add<Authoring>(folder).folder = true;
    world.add<Links>(deepest).target = folder;
    EXPECT_TRUE(fails_with(save_level(world), "it refers to a folder"));
    world.add(deepest, Links{.spawns = {"gull.prefab"}});
    EXPECT_TRUE(fails_with(save_level(world), "'gull.prefab' is no address"));
    world.add<Light>(deepest).intensity = NAN;
    EXPECT_TRUE(fails_with(save_level(world), "cannot save 'link': 'Light.intensity' must be"));
    for (int depth = 0; depth < 100'000; ++depth) deepest = world.create("link", deepest);
    EXPECT_TRUE(fails_with(save_level(world), "lies 509 deep"));
}

/// A cooked prefab, and levels that use it as `assets:/boat`.
class Instances : public testing::Test {
protected:
    void cook(const World& prefab, FunctionRef<std::string_view(Entity)> key_of) {
        payload_ = must(bake(prefab, {.top = prefab.first_child(prefab.root()), .key_of = key_of}));
    }

    void cook_boat() {
        World boat;
        must(load_prefab(boat, bytes_of(R"(<Prefab><GameObject name="boat" tags="wet">
            <Component type="Links" target="lamp" spawns="assets:/foam"/>
            <Children>
              <GameObject name="mast"><Children>
                <GameObject name="lamp"><Component type="Light" intensity="5" range="9"/></GameObject>
              </Children></GameObject>
              <GameObject name="oar"><Component type="Marker"/></GameObject>
            </Children></GameObject></Prefab>)"),
                         types()));
        cook(boat, [&](Entity entity) { return boat.name(entity); });
    }

    Result<void> load(World& world, std::string_view xml) const {
        const auto find = [&](std::string_view) { return PrefabView::open(payload_); };
        return load_level(world, bytes_of(xml), types(), {.find_prefab = find});
    }

private:
    Buffer payload_;
};

TEST_F(Instances, TakeOverridesAndAreSavedAsThem) {
    cook_boat();
    const std::string xml = concat(declaration, R"(<Level Version="1.0">
  <GameObject name="ferry" prefab="assets:/boat" tags="">
    <Component type="Links" spawns="" _null="target"/>
    <Override target="lamp" isActive="false">
      <Component type="Light" intensity="2" range="9"/>
    </Override>
    <Override target="oar" name="paddle" remove="Marker">
      <Children>
        <GameObject name="rope" isActive="true">
          <Component type="Links" target="ferry/lamp" crew="dinghy" tables=""/>
          <Children/>
        </GameObject>
      </Children>
    </Override>
    <Children/>
  </GameObject>
  <GameObject name="dinghy" prefab="assets:/boat" isActive="true">
    <Override target="mast" deleted="true"/>
    <Children/>
  </GameObject>
</Level>
)");
    World world;
    must(load(world, xml));
    EXPECT_EQ(world.size(), 7U);
    const Entity lamp = world.find_named("lamp");
    EXPECT_EQ(*world.find<Light>(lamp), (Light{.intensity = 2, .range = 9}));
    EXPECT_EQ(world.find<Links>(world.find_named("rope"))->target, lamp);
    EXPECT_EQ(world.find<Marker>(world.find_named("paddle")), nullptr);
    EXPECT_EQ(must(save_level(world)), xml);
}

TEST_F(Instances, RefuseOverridesThatReachNothing) {
    cook_boat();
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"(<Override target="lapm"/>)", "has no object 'lapm'; did you mean 'lamp'?"},
        {R"(<Override target="boat"/>)", "this is the prefab's top"},
        {R"(<Override target="oar"/><Override target="oar"/>)", "an earlier override"},
        {R"(<Override target="lamp"/><Override target="mast" deleted="1"/>)", "deletes what"},
        {R"(<Override target="oar" remove="Markr"/>)",
         "no Markr to remove; did you mean 'Marker'?"},
        {R"(<Override name="oar"/>)", "needs a 'target'"},
        {R"(<Component type="Links" crew="b/oar"/><Override target="oar" deleted="1"/>)",
         "'b/oar' is deleted"},
    };
    for (const auto& [inside, message] : cases) {
        World world;
        EXPECT_TRUE(
            fails_with(load(world, concat(R"(<Level><GameObject id="b" prefab="assets:/boat">)",
                                          inside, "</GameObject></Level>")),
                       message));
        EXPECT_EQ(world.size(), 0U);
    }
}

/// One of the things that an editor does, now and then one that no override can say.
void edit(World& world, Dice& dice) {
    const std::vector<Entity> all(world.descendants(world.root()), EntityRange());
    const Entity entity = dice.among(all);
    const TypeInfo& type = *dice.among(types().types());
    switch (dice.below(12)) {
    case 0: return world.set_name(entity, dice.text());
    case 1: return world.set_active(entity, !world.is_active(entity));
    case 2: return world.add_tag(entity, "edited");
    case 3: world.create(dice.text(), entity); return;
    case 4: return world.destroy(world.first_child(entity));
    case 5: static_cast<void>(world.set_parent(entity, dice.among(all))); return;
    case 6:
    case 7: world.remove(entity, type); return;
    default: return dice.fill(type, world.add(entity, type), all);
    }
}

TEST_F(Instances, KeepTheHashWhateverIsDoneToThem) {
    std::size_t with_overrides = 0;
    for (std::uint64_t seed = 0; seed < 80; ++seed) {
        std::string key;
        cook(random_world(types(), seed, {.entities = 6, .one_top = true}),
             [&](Entity entity) -> std::string_view { return key = concat('k', entity.id); });
        World world;
        must(load(world, R"(<Level><GameObject prefab="assets:/boat"/>
                                   <GameObject prefab="assets:/boat"/></Level>)"));
        Dice dice(seed);
        for (int step = 0; step < 12; ++step) edit(world, dice);

        const std::string xml = must(save_level(world));
        with_overrides += xml.find("<Override") != xml.npos ? 1U : 0U;
        World twin;
        must(load(twin, xml));
        ASSERT_EQ(twin.hash(), world.hash()) << xml;
        ASSERT_EQ(must(save_level(twin)), xml);
    }
    EXPECT_GT(with_overrides, 50U);
}

} // namespace
} // namespace galley

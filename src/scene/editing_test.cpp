#include <galley_internal/scene/editing.h>

#include <galley/scene/scene_text.h>
#include <galley_internal/scene/scene_revision.h>

#include "scene/random_world_test.h"

namespace galley {
namespace {

using namespace samples;

TEST(SettingAside, KeepsAHandleHoweverManyOthersComeAndGo) {
    World world;
    const Entity first = world.create("first"), crate = world.create("crate");
    const Entity lid = world.create("lid", crate);
    world.add<Transform>(lid);
    set_aside(world, crate);
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.count(type_of<Transform>()), 0U);
    for (int round = 0; round < 10'000; ++round) {
        const Entity other = world.create();
        ASSERT_NE(World::index_of(other), World::index_of(lid));
        world.destroy(other);
        ASSERT_FALSE(bring_back(world, other, {}));
    }

    EXPECT_FALSE(bring_back(world, lid, crate));
    EXPECT_TRUE(bring_back(world, crate, {}, first));
    EXPECT_FALSE(bring_back(world, crate, {}));
    EXPECT_FALSE(bring_back(world, lid, crate, first));
    EXPECT_TRUE(bring_back(world, lid, crate));
    EXPECT_EQ(world.first_child(world.root()), crate);
    EXPECT_EQ(world.parent(lid), crate);
    EXPECT_EQ(world.size(), 3U);
}

void shuffle(World& world, const TypeRegistry& types, Dice& dice) {
    std::vector<Entity> all(world.descendants(world.root()).begin(), {});
    for (int step = 0; step < 12; ++step) {
        const TypeInfo& type = *dice.among(types.types());
        dice.fill(type, world.add(dice.among(all), type), all);
        world.remove(dice.among(all), *dice.among(types.types()));
        world.set_name(dice.among(all), dice.text());
        static_cast<void>(world.set_parent(dice.among(all), dice.among(all)));
        if (dice.one_in(4)) all.push_back(world.create(dice.text(), dice.among(all)));
    }
    world.destroy(dice.among(all));
}

TEST(SceneRevision, SaysWhatAnyWorldHasBecomeAndKeepsTheComments) {
    const SampleTypes sample;
    const TypeRegistry& types = sample.registry;
    const auto find_type = [&](std::string_view name) { return types.find(name); };
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        std::string xml = must(save_level(random_world(types, seed, {.entities = 1 + seed})));
        xml.insert(xml.find("<Level"), "<!DOCTYPE Level [<!-- it's > all -->]>\n");
        xml.insert(xml.rfind("</Level>"), "  <!-- <GameObject/> -->\n");
        World world;
        must(load_level(world, bytes_of(xml), types));
        const SceneTree before = must(trace_scene(world));
        Dice dice(seed);
        shuffle(world, types, dice);

        const SceneTree after = must(trace_scene(world));
        const std::string revised = must(revise_scene_xml(xml, before, after, find_type));
        ASSERT_TRUE(mentions(revised, "it's > all") && mentions(revised, "<!-- <GameObject/> -->"));
        for (const std::string& text : {revised, must(write_traced_xml(after, find_type))}) {
            World again;
            must(load_level(again, bytes_of(text), types));
            ASSERT_EQ(again.hash(), world.hash()) << text;
        }
    }
}

} // namespace
} // namespace galley

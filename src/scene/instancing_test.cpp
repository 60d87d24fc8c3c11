#include <galley/scene/instancing.h>

#include "scene/random_world_test.h"

#include <galley_internal/scene/authoring.h>

#include <map>

namespace galley {
namespace {

using namespace samples;
using Entities = std::vector<Entity>;

Result<Entities> load(World& world, const Buffer& payload, const TypeRegistry& types,
                      const InstanceOptions& options = {}) {
    GALLEY_LET(const SceneView scene, SceneView::open(payload));
    return instantiate(world, scene, types, options);
}

template <class... Types>
TypeRegistry registry_of() {
    TypeRegistry types;
    (must(types.add(type_of<Types>())), ...);
    return types;
}

/// All that a world holds, by a way that shares nothing with baking and hashing.
DataNode contents(const World& world) {
    std::map<Entity, std::size_t> places;
    Entities order = {world.root()};
    for (const Entity entity : world.descendants(world.root())) {
        places[entity] = order.size();
        order.push_back(entity);
    }
    const auto place_of = [&](Entity e) { return places.contains(e) ? places[e] : DataNode(); };
    DataNode all;
    for (const Entity entity : order) {
        DataNode& object = all.push_back(DataNode::array(
            {world.name(entity), place_of(world.parent(entity)), world.is_active(entity)}));
        for (const std::string& tag : world.tags(entity)) object.push_back(tag);
        for (const TypeInfo* type : world.components(entity)) {
            object.push_back(
                DataNode::array({type->name, to_node(*type, world.find(entity, *type), place_of)}));
        }
    }
    return all;
}

std::string outline(const World& world, Entity top) {
    std::string text;
    for (const Entity child : world.children(top)) {
        text += concat(world.is_active(child) ? "" : "!", world.name(child), '(',
                       outline(world, child), ')');
    }
    return text;
}

TEST(RandomWorld, HoldsOnlyValuesThatADocumentMay) {
    const SampleTypes types;
    const World world = random_world(types.registry, 1, {.entities = 200});
    EXPECT_TRUE(std::ranges::equal(world.component_types(), types.registry.types()));
    for (const TypeInfo* type : types.registry.types()) {
        world.each(*type, [&](Entity, const void* value) {
            EXPECT_EQ(must(complete(*type, to_node(*type, value))), to_node(*type, value));
        });
    }
}

TEST(Instancing, KeepsEverythingThroughTheCookedForm) {
    const SampleTypes types;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const bool prefab = seed % 2 == 1;
        const World world = random_world(types.registry, seed, {seed, prefab});
        const auto baked = [&](const World& from) {
            return must(bake(from, {.top = prefab ? from.first_child(from.root()) : Entity()}));
        };
        const Buffer payload = baked(world);

        // Once with the types, into used slots; once with nothing but the schema.
        World typed, untyped;
        for (std::uint64_t i = 0; i < 4070 + seed; ++i) typed.destroy(typed.create());
        must(load(typed, payload, types.registry));
        must(load(untyped, Buffer(payload), {}, {.unknown = UnknownComponents::keep}));
        for (const World* copy : {&typed, &untyped}) {
            ASSERT_EQ(contents(*copy), contents(world)) << "seed " << seed;
            ASSERT_EQ(copy->hash(), world.hash()) << "seed " << seed;
            ASSERT_EQ(baked(*copy), payload) << "seed " << seed;
        }
    }
}

TEST(Instancing, GivesEachInstanceItsOwnReferencesAndTags) {
    World source;
    const Entity outside = source.create("outside");
    const Entity boat = source.create("boat", outside);
    const Entity mast = source.create("mast", boat);
    source.create("later", outside);
    source.add(boat, Links{.target = mast, .crew = {outside, boat}});
    source.add<Environment>(source.root());
    source.add_tag(boat, "wood");
    source.add_tag(mast, "wood");
    const Buffer payload = must(bake(source, {.top = boat}));

    World world;
    const Entity fleet = world.create("fleet");
    for (int i = 0; i < 20; ++i) must(load(world, payload, registry_of<Links>(), {fleet}));
    for (const Entity copy : world.children(fleet)) {
        EXPECT_EQ(world.find<Links>(copy)->target, world.first_child(copy));
        EXPECT_EQ(world.find<Links>(copy)->crew, (Entities{{}, copy}));
        world.remove_tag(copy, "wood");
    }
    EXPECT_EQ(world.size(), 41U);
    EXPECT_EQ(world.find_tagged("wood").size(), 20U);
    EXPECT_TRUE(world.components(world.root()).empty());
}

TEST(Instancing, DropsFoldersAndWhatIsEditorOnly) {
    World source;
    const Entity dock = source.create("dock");
    source.create("a", dock);
    const Entity folder = source.create("folder", dock);
    const Entity inner = source.create("inner", folder);
    source.create("c", source.create("b", inner));
    const Entity guide = source.create("guide", folder);
    const Entity ruler = source.create("ruler", guide);
    const Entity kept = source.create("d", folder);
    source.create("e", dock);
    source.add<Authoring>(folder).folder = true;
    source.add<Authoring>(inner).folder = true;
    source.add<Authoring>(guide).editor_only = true;
    source.add<Authoring>(kept).id = "d";
    source.set_active(inner, false);
    source.add<MeshInstance>(ruler).path = {"assets:/Editor/Ruler"};
    source.add(dock, Links{.crew = {folder, ruler, kept}});

    const Buffer payload = must(bake(source));
    World world;
    const Entities made = must(load(world, payload, registry_of<Links>()));
    EXPECT_EQ(outline(world, world.root()), "dock(a()!b(c())d()e())");
    EXPECT_EQ(world.find<Links>(made[0])->crew, (Entities{{}, {}, made[4]}));
    EXPECT_TRUE(must(LevelView::open(payload)).assets().empty());

    EXPECT_TRUE(fails_with(bake(source, {.top = folder}), "'folder' cannot be the top"));
    EXPECT_TRUE(fails_with(bake(source, {.top = guide}), "editor-only"));
    source.destroy(kept);
    EXPECT_TRUE(fails_with(bake(source, {.top = kept}), "no longer"));
}

TEST(Instancing, WritesNameNestingKeysAndAssets) {
    World world;
    const Entity boat = world.create("boat");
    world.add<MeshInstance>(boat).path = {"assets:/Game/Boat"};
    world.add<Links>(world.create("gate", boat)).next = {"assets:/Game/Sea"};
    const RecordAsset preload[] = {{"assets:/Game/Horn", any_type}, {"assets:/Game/Boat", "MDL"}};
    std::string key;
    const auto key_of = [&](Entity e) -> std::string_view {
        return key = concat(world.name(e), 1);
    };

    const Buffer payload = must(bake(world, {boat, "Ferry", 3, preload, key_of}));
    const PrefabView prefab = must(PrefabView::open(payload));
    EXPECT_EQ(concat(prefab.name(), prefab.nesting(), prefab.key(0), prefab.key(1)),
              "Ferry3boat1gate1");
    // A server does without what a Mesh draws, but not without what is preloaded.
    const RecordAsset staged[] = {{"assets:/Game/Sea", "LVL", EdgeKind::soft},
                                  {"assets:/Game/Boat", "MDL", EdgeKind::client_only},
                                  preload[0],
                                  preload[1]};
    EXPECT_TRUE(std::ranges::equal(prefab.assets(), staged));
}

TEST(Instancing, ReplacesTheSettingsThatALevelHas) {
    World source, world;
    source.add<Environment>(source.root()).fog_density = 2;
    world.add<Environment>(world.root()).sky_intensity = 9;
    world.add<Marker>(world.root());
    must(load(world, must(bake(source)), registry_of<Environment>()));
    EXPECT_EQ(*world.find<Environment>(world.root()), Environment{.fog_density = 2});
    EXPECT_TRUE(world.find<Marker>(world.root()));
}

struct BuoyOfOld {
    float grams = 0;
    std::string color;
    std::int32_t dropped = 0;
    Entity anchor;
};

void describe(StructType<BuoyOfOld>& type) {
    type.name("Float")
        .field("grams", &BuoyOfOld::grams, {})
        .field("color", &BuoyOfOld::color, {})
        .field("dropped", &BuoyOfOld::dropped, {})
        .field("anchor", &BuoyOfOld::anchor, {});
}

/// Renamed, with a field migrated, one renamed, one removed and one added.
struct Buoy {
    Entity anchor;
    std::string paint;
    float kilograms = 0;
    bool lit = true;
};

void describe(StructType<Buoy>& type) {
    type.name("Buoy").formerly("Float").succeeds<BuoyOfOld>([](DataNode& fields) {
        if (const DataNode* grams = fields.find("grams"))
            fields.set("kilograms", *grams->as_number() / 1000);
    });
    type.field("anchor", &Buoy::anchor, {}).field("paint", &Buoy::paint, {}).formerly("color");
    type.field("kilograms", &Buoy::kilograms, {}).field("lit", &Buoy::lit, {});
}

TEST(Instancing, ReadsWhatWasCookedForAnOlderType) {
    World source, world;
    const Entity anchor = source.create("anchor");
    source.add(source.create("buoy"), BuoyOfOld{2500, "red", 7, anchor});
    world.create("already here");
    const Entities made = must(load(world, must(bake(source)), registry_of<Buoy>()));
    const Buoy& buoy = *world.find<Buoy>(made[1]);
    EXPECT_EQ(std::tuple(buoy.anchor, buoy.paint, buoy.kilograms, buoy.lit),
              std::tuple(made[0], "red", 2.5F, true));
}

TEST(Instancing, ReadsAPackedTypeWhoseFieldsChangedPlaces) {
    TypeStore store;
    const TypeInfo& swapped =
        *must(store.structure({.name = "Transform",
                               .fields = {{.name = "scale", .type = &type_of<Float3>()},
                                          {.name = "rotation", .type = &type_of<Float4>()},
                                          {.name = "position", .type = &type_of<Float3>()}}}));
    const Transform transform = {{1, 2, 3}, {0, 1, 0, 0}, {4, 5, 6}};
    World source, world;
    must(from_node(swapped, to_node(transform), source.add(source.create(), swapped)));
    const Entities made = must(load(world, must(bake(source)), registry_of<Transform>()));
    EXPECT_EQ(*world.find<Transform>(made[0]), transform);
}

TEST(Instancing, LeavesTheWorldAloneWhenItFails) {
    World source;
    source.add<Camera>(source.create());
    source.add<Buoy>(source.root());
    const Buffer payload = must(bake(source));
    source.add<BuoyOfOld>(source.root());

    TypeStore store;
    TypeRegistry older = registry_of<Camera>(), misspelt = older, no_struct = older;
    must(older.add(*must(store.structure({.name = "Buoy"}))));
    must(misspelt.add(*must(store.structure({.name = "Bouy"}))));
    must(no_struct.add(*must(store.enumeration("Buoy", type_of<std::uint8_t>(), {{"a"}}))));
    const TypeRegistry right = registry_of<Camera, Buoy>();

    World world, twin;
    const Entity gone = world.create();
    world.destroy(gone);
    twin.restore(world.snapshot());
    EXPECT_TRUE(fails_with(load(world, payload, misspelt), "'Buoy' is not registered; did you"));
    EXPECT_TRUE(fails_with(load(world, payload, older), "version"));
    EXPECT_TRUE(fails_with(load(world, payload, no_struct), "no struct"));
    EXPECT_TRUE(fails_with(load(world, payload, right, {gone}), "no longer"));
    EXPECT_TRUE(fails_with(load(world, must(bake(source)), right), "two of the scene's types"));
    EXPECT_EQ(world.hash(), twin.hash());
    EXPECT_EQ(world.create(), twin.create());
}

TEST(Instancing, SkipsOrKeepsWhatIsNotRegistered) {
    World source;
    const Entity lamp = source.create();
    source.add<Light>(lamp).range = 4;
    source.add<Camera>(lamp);
    const Buffer payload = must(bake(source));
    const TypeRegistry types = registry_of<Camera>();

    std::optional<World> world = World();
    must(load(*world, payload, types, {.unknown = UnknownComponents::skip}));
    EXPECT_EQ(world->component_types(), std::vector{&type_of<Camera>()});
    for (int i = 0; i < 2; ++i)
        must(load(*world, Buffer(payload), types, {.unknown = UnknownComponents::keep}));

    // The snapshot keeps the schema's types alive, until the real one takes over.
    const Snapshot snapshot = world->snapshot();
    world.emplace().restore(snapshot);
    ASSERT_EQ(world->component_types().size(), 2U);
    EXPECT_EQ(world->count(*world->component_types()[1]), 2U);
    must(load(*world, payload, registry_of<Camera, Light>()));
    float ranges = 0;
    world->each<Light>([&](Entity, const Light& light) { ranges += light.range; });
    EXPECT_EQ(ranges, 12);
}

TEST(Instancing, TakesADepthOfAMillion) {
    World source, world;
    Entity leaf;
    for (int i = 0; i < 1'000'000; ++i) leaf = source.create({}, leaf);
    source.create("last");
    must(load(world, must(bake(source)), {}));
    EXPECT_EQ(world.hash(), source.hash());
}

TEST(Instancing, WhateverOpensAfterDamageLoadsOrIsRefused) {
    const SampleTypes types;
    const World source = random_world(types.registry, 3, {.entities = 10});
    const auto key_of = [&](Entity entity) { return source.name(entity); };
    const Buffer sound = must(bake(source, {.key_of = key_of}));
    Dice dice(4);
    std::size_t refused = 0, loaded = 0;
    for (int round = 0; round < 3000; ++round) {
        Buffer payload = sound;
        do {
            std::uint8_t& byte = payload[dice.below(payload.size())];
            byte = static_cast<std::uint8_t>(dice.one_in(2) ? dice.below(256) : byte + 1U);
        } while (dice.one_in(3));
        const Result<SceneView> scene = SceneView::open(payload);
        refused += !scene;
        if (!scene) continue;

        World world, again;
        const InstanceOptions keep = {.unknown = UnknownComponents::keep};
        const TypeRegistry& known = round % 2 == 0 ? types.registry : TypeRegistry();
        if (!instantiate(world, *scene, known, keep)) continue;
        ++loaded;
        must(load(again, must(bake(world)), known, keep));
        ASSERT_EQ(again.hash(), world.hash()) << "round " << round;
    }
    EXPECT_GT(refused, 500U);
    EXPECT_GT(loaded, 500U);
}

} // namespace
} // namespace galley

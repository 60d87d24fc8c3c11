#include <galley/scene/world.h>

#include "scene/random_world_test.h"

#include <galley_internal/scene/authoring.h>

#include <map>
#include <set>

namespace galley {
namespace {

using namespace samples;
using Entities = std::vector<Entity>;

Entities listed(EntityRange range) {
    return {range.begin(), range.end()};
}

/// Too strictly aligned for `malloc`, and it owns memory that is not described.
struct alignas(64) Count {
    std::int32_t value = 5;
    std::string hidden;
};

void describe(StructType<Count>& type) {
    type.name("Count").field("value", &Count::value, {});
}

/// A world in the plainest terms.
struct NaiveWorld {
    struct Object {
        Entity parent;
        Entities children = {};
        std::string name = {};
        bool active = true;
        std::set<std::string> tags = {};
        std::optional<Count> count = {};
        std::optional<float> x = {};
    };

    void detach(Entity entity) { std::erase(objects[objects[entity].parent].children, entity); }

    void erase(Entity entity) {
        for (const Entity child : objects[entity].children) erase(child);
        objects.erase(entity);
    }

    [[nodiscard]] Entities below(Entity top) const {
        Entities all;
        for (const Entity child : objects.at(top).children) {
            all.push_back(child);
            for (const Entity entity : below(child)) all.push_back(entity);
        }
        return all;
    }

    [[nodiscard]] bool shown(Entity entity) const {
        return !entity || (objects.at(entity).active && shown(objects.at(entity).parent));
    }

    std::map<Entity, Object> objects = {{World().root(), {}}};
};

void expect_same_object(const World& world, const NaiveWorld& model, Entity entity) {
    const NaiveWorld::Object& object = model.objects.at(entity);
    ASSERT_EQ(world.parent(entity), object.parent);
    ASSERT_EQ(listed(world.children(entity)), object.children);
    Entities backward;
    for (Entity child = world.last_child(entity); child; child = world.previous_sibling(child))
        backward.insert(backward.begin(), child);
    ASSERT_EQ(backward, object.children);
    ASSERT_EQ(listed(world.descendants(entity)), model.below(entity));
    ASSERT_EQ(world.name(entity), object.name);
    ASSERT_EQ(world.is_active(entity), object.active);
    ASSERT_EQ(world.is_active_in_hierarchy(entity), model.shown(entity));
    ASSERT_TRUE(std::ranges::equal(world.tags(entity), object.tags));

    std::vector<const TypeInfo*> types;
    if (object.count) types.push_back(&type_of<Count>());
    if (object.x) types.push_back(&type_of<Transform>());
    ASSERT_EQ(world.components(entity), types);
    if (const Count* count = world.find<Count>(entity)) {
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(count) % alignof(Count), 0U);
        ASSERT_EQ(count->hidden, object.count->hidden);
    }
}

void expect_same(const World& world, const NaiveWorld& model) {
    ASSERT_EQ(world.size(), model.objects.size() - 1);
    std::multimap<Entity, std::pair<std::string, float>> joined, wanted;
    Entities tagged;
    Entity named;
    std::size_t counts = 0;
    expect_same_object(world, model, world.root());
    for (const Entity entity : model.below(world.root())) {
        expect_same_object(world, model, entity);
        const NaiveWorld::Object& object = model.objects.at(entity);
        if (object.count && object.x) wanted.insert({entity, {object.count->hidden, *object.x}});
        if (object.count) ++counts;
        if (object.tags.contains("1")) tagged.push_back(entity);
        if (!named && object.name.empty()) named = entity;
    }
    world.each<Count, Transform>([&](Entity entity, const Count& count, const Transform& at) {
        joined.insert({entity, {count.hidden, at.translation[0]}});
    });
    ASSERT_EQ(joined, wanted);
    ASSERT_EQ(world.count(type_of<Count>()), counts);
    ASSERT_EQ(world.find_tagged("1"), tagged);
    ASSERT_EQ(world.find_named(""), named);
}

/// Makes the same random edits to a world and to its model.
struct Editor {
    Entity living() {
        return std::next(model.objects.begin(), std::ptrdiff_t(dice.below(model.objects.size())))
            ->first;
    }

    void create() {
        const Entity parent = living();
        const std::string name = dice.text();
        const Entity entity = world.create(name, parent);
        ASSERT_EQ(std::ranges::count(handles, entity), 0);
        handles.push_back(entity);
        model.objects[entity] = {.parent = parent, .name = name};
        model.objects[parent].children.push_back(entity);
    }

    void move(Entity entity) {
        const Entity parent = living();
        Entities& siblings = model.objects[parent].children;
        const Entity before = siblings.empty() || dice.one_in(3) ? Entity() : dice.among(siblings);
        const bool cycle = parent == entity || std::ranges::count(model.below(entity), parent) > 0;
        ASSERT_EQ(!world.set_parent(entity, parent, before), cycle);
        if (cycle || before == entity) return;
        model.detach(entity);
        siblings.insert(std::ranges::find(siblings, before), entity);
        model.objects[entity].parent = parent;
    }

    void edit_object(Entity entity) {
        NaiveWorld::Object& object = model.objects[entity];
        const std::string tag = concat(dice.below(4));
        const Entity other = living();
        switch (dice.below(7)) {
        case 0:
            world.destroy(entity);
            model.detach(entity);
            return model.erase(entity);
        case 1:
            object.name = model.objects[other].name;
            return world.set_name(entity, world.name(other));
        case 2: return world.set_active(entity, object.active = !object.active);
        case 3: object.tags.insert(tag); return world.add_tag(entity, tag);
        case 4: object.tags.erase(tag); return world.remove_tag(entity, tag);
        default: return move(entity);
        }
    }

    void edit_components(Entity entity) {
        NaiveWorld::Object& object = model.objects[entity];
        if (dice.one_in(4)) {
            ASSERT_EQ(world.remove<Count>(entity), object.count.has_value());
            object.count.reset();
        } else if (dice.one_in(2)) {
            object.count = world.add(entity, Count{1, concat(dice.text(), dice.below(1U << 30))});
        } else {
            ASSERT_EQ(world.add<Transform>(entity).translation[0], object.x.value_or(0));
            object.x = world.find<Transform>(entity)->translation[0] = float(dice.below(1000));
        }
    }

    void step() {
        const Entity entity = living();
        if (dice.one_in(5)) return create();
        if (dice.one_in(2) || entity == world.root()) return edit_components(entity);
        edit_object(entity);
    }

    Dice dice;
    World world = {};
    NaiveWorld model = {};
    Entities handles = {};
};

/// Fills the queue of free slots, so that each new entity takes a used one.
void wear(World& world) {
    for (int i = 0; i < 5000; ++i) world.destroy(world.create("worn"));
}

TEST(World, AgreesWithANaiveModel) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        Editor editor = {Dice(seed)};
        if (seed % 2 == 1) wear(editor.world);
        for (int step = 0; step < 1200; ++step) {
            editor.step();
            if (step % 8 == 0) expect_same(editor.world, editor.model);
            ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
        }
        for (const Entity entity : editor.handles)
            ASSERT_EQ(editor.world.contains(entity), editor.model.objects.contains(entity));
    }
}

TEST(World, RestoresASnapshotWithItsFuture) {
    Editor editor = {Dice(1)};
    wear(editor.world);
    for (int step = 0; step < 400; ++step) editor.step();
    const Snapshot snapshot = editor.world.snapshot();
    const Digest hash = editor.world.hash();

    std::vector<Entities> futures;
    for (int round = 0; round < 2; ++round) {
        Editor player = {Dice(2), {}, editor.model};
        player.world.restore(snapshot);
        expect_same(player.world, editor.model);
        EXPECT_EQ(player.world.hash(), hash);
        for (int step = 0; step < 400; ++step) player.step();
        EXPECT_NE(player.world.hash(), hash);
        Entities& future = futures.emplace_back(player.handles);
        player.world.each<Count>([&](Entity entity, Count&) { future.push_back(entity); });
    }
    EXPECT_EQ(futures[0], futures[1]);
    expect_same(editor.world, editor.model);
}

TEST(World, JoinsPoolsWhetherTheirRowsAgreeOrNot) {
    for (const std::size_t odds : {2U, 20U, 200U, 100'000U}) {
        Dice dice(odds);
        World world;
        Entities all(2000), wanted, visited;
        for (Entity& entity : all) {
            entity = world.create();
            world.add<Count>(entity).value = std::int32_t(entity.id);
            if (!dice.one_in(odds)) world.add<Camera>(entity).priority = std::int32_t(entity.id);
            if (!dice.one_in(odds)) world.add<Links>(entity).target = entity;
        }
        for (const Entity entity : all) {
            if (dice.one_in(odds)) world.remove<Count>(entity);
            if (world.components(entity).size() == 3) wanted.push_back(entity);
        }
        world.each<Camera, const Count, Links>(
            [&](Entity entity, Camera& camera, const Count& count, Links& links) {
                EXPECT_TRUE(links.target == entity && camera.priority == count.value &&
                            count.value == std::int32_t(entity.id));
                visited.push_back(entity);
            });
        std::ranges::sort(visited);
        EXPECT_EQ(visited, wanted);
    }
}

TEST(World, IgnoresStaleHandlesAndNone) {
    World world;
    wear(world);
    const Entity stale = world.create("gone");
    world.destroy(stale);
    Entity heir;
    do {
        world.destroy(heir);
        heir = world.create("heir");
    } while (World::index_of(heir) != World::index_of(stale));
    world.add<Light>(heir);
    world.add_tag(heir, "new");
    const Digest hash = world.hash();

    for (const Entity entity : {stale, Entity()}) {
        EXPECT_FALSE(world.contains(entity) || world.parent(entity) || world.is_active(entity));
        EXPECT_FALSE(world.find<Light>(entity) || world.remove<Light>(entity));
        EXPECT_FALSE(world.add(entity, type_of<Camera>()) || world.has_tag(entity, "new"));
        EXPECT_FALSE(world.is_active_in_hierarchy(entity) || world.is_within(entity, entity));
        EXPECT_TRUE(world.name(entity).empty() && world.components(entity).empty());
        EXPECT_TRUE(fails_with(world.set_parent(entity, {}), "no longer in the world"));
        world.set_name(entity, "x");
        world.set_active(entity, false);
        world.add_tag(entity, "x");
        world.remove_tag(entity, "new");
        world.destroy(entity);
    }
    EXPECT_FALSE(world.create("orphan", stale));
    EXPECT_EQ(world.hash(), hash);
}

TEST(World, GivesAHandleAgainOnlyAfterAMillionAndStaysSmall) {
    World world;
    const Entity first = world.create();
    std::size_t destroyed = 0;
    for (Entity entity = first; destroyed == 0 || entity != first; entity = world.create("name")) {
        ASSERT_TRUE(world.add(entity, type_of<Marker>()) == world.find<Marker>(entity));
        world.destroy(entity);
        ++destroyed;
    }
    EXPECT_GT(destroyed, 1'000'000U);
    EXPECT_LT(world.index_limit(), 5000U);
}

TEST(World, SaysWhyItRefusesAMove) {
    World world;
    const Entity boat = world.create("boat");
    const Entity mast = world.create("mast", boat);
    EXPECT_TRUE(fails_with(world.set_parent(boat, mast), "'boat' under 'mast' would make a cycle"));
    EXPECT_TRUE(fails_with(world.set_parent(boat, {}, mast), "'mast' is no child"));
    EXPECT_TRUE(fails_with(world.set_parent(world.root(), boat), "root"));
}

TEST(World, KeepsTheRootOutOfSightAndEmptiesThroughIt) {
    World world;
    const Digest empty = world.hash();
    const Entity before = world.create();
    world.add<Environment>(before);
    world.add<Environment>(world.root());
    const Entity after = world.create();
    world.add<Environment>(after);
    world.set_name(world.root(), "named");
    world.set_active(world.root(), false);
    EXPECT_TRUE(world.name(world.root()).empty() && world.is_active_in_hierarchy(after));

    Entities visited;
    world.each(type_of<Environment>(), [&](Entity entity, void* value) {
        EXPECT_EQ(value, world.find<Environment>(entity));
        visited.push_back(entity);
    });
    EXPECT_EQ(visited, (Entities{before, after}));

    world.destroy(world.root());
    EXPECT_TRUE(world.contains(world.root()) && world.component_types().empty());
    EXPECT_EQ(world.hash(), empty);
}

TEST(World, TakesADepthPastTwentyBitsOfIndex) {
    constexpr std::size_t depth = 1'100'000;
    World world;
    const Entity top = world.create("top");
    Entity leaf = top;
    for (std::size_t i = 1; i < depth; ++i) leaf = world.create({}, leaf);
    world.set_name(leaf, "leaf");
    world.add<Light>(leaf).range = 3;

    EXPECT_EQ(world.find_named("leaf"), leaf);
    EXPECT_TRUE(world.is_active_in_hierarchy(leaf));
    EXPECT_FALSE(world.set_parent(top, leaf));
    World copy;
    copy.restore(world.snapshot());
    EXPECT_EQ(copy.hash(), world.hash());
    EXPECT_EQ(copy.find<Light>(leaf)->range, 3);
    world.destroy(top);
    EXPECT_EQ(world.size(), 0U);
}

TEST(World, ConvertsComponentsWhenANamesakeArrives) {
    TypeStore store;
    const TypeInfo& scripted = *must(store.structure(
        {.name = "Light", .fields = {{.name = "range", .type = &type_of<double>()}}}));
    World world;
    const Entity lamp = world.create();
    must(from_node(scripted, DataNode::object({{"range", 12}}), world.add(lamp, scripted)));
    EXPECT_FALSE(world.find<Light>(lamp));

    world.add<Light>(world.create());
    EXPECT_EQ(*world.find<Light>(lamp), Light{.range = 12});
    EXPECT_EQ(world.component_types(), std::vector{&type_of<Light>()});
    EXPECT_FALSE(world.find(lamp, scripted));
}

struct Harbor {
    Harbor() {
        world.add<Links>(boat).target = pier;
        world.add<MeshInstance>(boat).path = {"assets:/Game/Boat"};
        world.add<Count>(pier);
        world.add_tag(boat, "a");
    }

    World world;
    Entity boat = world.create("boat");
    Entity mast = world.create("mast", boat);
    Entity pier = world.create("pier");
};

TEST(WorldHash, ChangesWithAllThatItCovers) {
    void (*const edits[])(Harbor&) = {
        [](Harbor&) {},
        [](Harbor& h) { h.world.create(); },
        [](Harbor& h) { h.world.set_name(h.mast, "Mast"); },
        [](Harbor& h) { h.world.set_active(h.mast, false); },
        [](Harbor& h) { h.world.add_tag(h.boat, "b"); },
        [](Harbor& h) { h.world.add_tag(h.boat, ""); },
        [](Harbor& h) { must(h.world.set_parent(h.mast, {}, h.pier)); },
        [](Harbor& h) { must(h.world.set_parent(h.pier, {}, h.boat)); },
        [](Harbor& h) { h.world.add<Marker>(h.boat); },
        [](Harbor& h) { h.world.add<Marker>(h.mast); },
        [](Harbor& h) { h.world.add<Marker>(h.world.root()); },
        [](Harbor& h) { h.world.add<Count>(h.pier).value = 6; },
        [](Harbor& h) { h.world.add<Links>(h.boat).target = h.mast; },
        [](Harbor& h) { h.world.add<Links>(h.boat).target = {}; },
        [](Harbor& h) { h.world.add<MeshInstance>(h.boat).path = {"assets:/Game/Ship"}; }};
    std::set<Digest> hashes;
    for (const auto edit : edits) {
        Harbor harbor;
        edit(harbor);
        EXPECT_TRUE(hashes.insert(harbor.world.hash()).second) << hashes.size();
    }
}

TEST(WorldHash, IgnoresHandlesHistoryAuthoringAndHowATypeWasDeclared) {
    TypeStore store;
    const TypeInfo& count = *must(store.structure(
        {.name = "Count",
         .fields = {{.name = "value", .type = &type_of<std::int32_t>(), .default_value = 5}}}));
    World world;
    wear(world);
    const Entity pier = world.create("pier");
    const Entity mast = world.create("mast");
    const Entity boat = world.create("boat");
    const Entity wreck = world.create("wreck");
    must(world.set_parent(boat, {}, pier));
    must(world.set_parent(mast, boat));
    world.add(pier, count);
    world.add<Camera>(wreck);
    world.add<MeshInstance>(boat).path = {"assets:/Game/Boat"};
    world.add(boat, Links{.target = pier, .crew = {wreck, world.root()}});
    world.add(mast, Authoring{.id = "m", .editor_only = true});
    world.add_tag(boat, "a");
    world.destroy(wreck);

    Harbor harbor;
    harbor.world.find<Count>(harbor.pier)->hidden = "not described";
    harbor.world.find<Links>(harbor.boat)->crew.resize(2);
    EXPECT_EQ(world.hash(), harbor.world.hash());
}

} // namespace
} // namespace galley

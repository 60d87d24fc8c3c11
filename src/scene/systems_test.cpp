#include <galley/scene/systems.h>

#include "scene/random_world_test.h"

#include <galley/jobs/job_system.h>
#include <galley/scene/world_matrices.h>

#include "support/latch.h"

#include <thread>

namespace galley {
namespace {

using namespace samples;

void nothing(const SystemContext& /*context*/) {}

TEST(Schedule, KeepsTheGivenOrderButForWhatMustComeEarlier) {
    std::string log;
    const auto note = [&](char letter) { return [&, letter](const auto&) { log += letter; }; };
    const Schedule schedule =
        must(Schedule::make({{.name = "a", .run = note('a')},
                             {.name = "b", .run = note('b'), .after = {"e", "a"}},
                             {.name = "c", .run = note('c')},
                             {.name = "d", .run = note('d'), .before = {"e"}},
                             {.name = "e", .run = note('e')}}));
    World world;
    schedule.run(world, 0);
    EXPECT_EQ(log, "adebc");
    EXPECT_EQ(schedule.systems()[1].name, "d");
}

TEST(Schedule, NamesWhatIsWrong) {
    EXPECT_TRUE(fails_with(Schedule::make({{.name = "draw", .run = nothing, .after = {"a"}},
                                           {.name = "a", .run = nothing, .before = {"c"}},
                                           {.name = "b", .run = nothing, .before = {"a"}},
                                           {.name = "c", .run = nothing, .before = {"b"}}}),
                           ": 'a' after 'b' after 'c' after 'a'"));
    EXPECT_TRUE(fails_with(Schedule::make({{.name = "a", .run = nothing, .after = {"a"}}}),
                           "'a' after 'a'"));
    EXPECT_TRUE(
        fails_with(Schedule::make({{"physics", nothing},
                                   {.name = "a", .run = nothing, .before = {"phisics"}}}),
                   "'a' runs before 'phisics', which does not exist; did you mean 'physics'?"));
    EXPECT_TRUE(fails_with(Schedule::make({{"a", nothing}, {"a", nothing}}), "two systems"));
    EXPECT_TRUE(fails_with(Schedule::make({{"a"}}), "'a' has no code"));
}

TEST(Schedule, RunsReadersAtOnceAndExclusiveSystemsOnTheCallingThread) {
    Latch both(2); // neither ends unless the other has started
    const auto meet = [&](const SystemContext&) { both.arrive_and_wait(); };
    std::thread::id exclusive_thread;
    const auto alone = [&](const SystemContext& context) {
        EXPECT_TRUE(both.is_open());
        EXPECT_EQ(context.seconds, 2);
        exclusive_thread = std::this_thread::get_id();
    };
    JobSystem jobs({.workers = 2});
    World world;
    must(Schedule::make({{"a", meet, types_of<Transform>(), types_of<Light>()},
                         {"b", meet, types_of<Transform>(), types_of<Camera>()},
                         {.name = "c", .run = alone, .exclusive = true}}))
        .run(world, 2, &jobs);
    EXPECT_EQ(exclusive_thread, std::this_thread::get_id());
}

/// Mixes the numbers of one type into those of another, so that any other order shows.
System mixer(std::string name, const TypeInfo& from, const TypeInfo& to) {
    const auto run = [&from, &to](const SystemContext& context) {
        context.world.each(to, [&](Entity entity, void* value) {
            const auto* source =
                static_cast<const std::uint32_t*>(context.world.find(entity, from));
            auto& number = *static_cast<std::uint32_t*>(value);
            number = number * 31 + (source ? *source : 0) + entity.id;
        });
    };
    return {std::move(name), run, {&from}, {&to}};
}

TEST(Schedule, GivesTheResultOfTheSerialOrder) {
    TypeStore store;
    std::vector<const TypeInfo*> types(8);
    for (std::size_t i = 0; i < types.size(); ++i) {
        types[i] = must(store.structure(
            {.name = concat(i), .fields = {{.name = "n", .type = &type_of<std::uint32_t>()}}}));
    }
    // The last type has no pool at first: looking it up must not make one.
    const auto grow = [&](const SystemContext& context) {
        const Entity entity = context.world.create();
        for (std::size_t i = 0; i < types.size() - 1; ++i) context.world.add(entity, *types[i]);
    };

    JobSystem jobs({.workers = 4});
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        Dice dice(seed);
        std::vector<System> systems;
        for (std::size_t i = 0; i < 24; ++i) {
            const TypeInfo& from = *dice.among(types);
            systems.push_back(mixer(concat(i), from, *dice.among(types)));
            if (dice.one_in(10))
                systems.back() = {.name = concat(i), .run = grow, .exclusive = true};
            if (i > 0 && dice.one_in(4)) systems.back().before = {concat(dice.below(i))};
        }
        const Schedule schedule = must(Schedule::make(std::move(systems)));
        World serial, parallel;
        for (int i = 0; i < 50; ++i) grow({serial});
        parallel.restore(serial.snapshot());
        for (int frame = 0; frame < 3; ++frame) {
            schedule.run(serial, 0);
            schedule.run(parallel, 0, &jobs);
        }
        ASSERT_EQ(parallel.hash(), serial.hash()) << "seed " << seed;
    }
}

TEST(WorldMatrices, ScaleThenRotateThenTranslateDownTheHierarchy) {
    World world;
    const Entity boat = world.create();
    const Entity group = world.create({}, boat);
    const Entity mast = world.create({}, group);
    world.add(boat, Transform{{10, 0, 0}, {0, 1, 0, 1}, {2, 3, 4}}); // a quarter turn about y
    world.add(mast, Transform{{1, 1, 1}, {0, 0, 0, 0}});
    const Matrix4 expected = {0, 0, -2, 0, 0, 3, 0, 0, 4, 0, 0, 0, 14, 3, -2, 1};
    EXPECT_EQ(world_matrix(world, mast), expected);
    EXPECT_EQ(world_matrix(world, group), world_matrix(world, boat));

    // A third of a turn about the diagonal takes x to y, y to z and z to x.
    EXPECT_EQ(to_matrix({.rotation = {0.5F, 0.5F, 0.5F, 0.5F}}),
              (Matrix4{0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1}));
}

TEST(WorldMatrices, AllAtOnceEqualEachAlone) {
    World world;
    Dice dice(1);
    std::vector<Entity> entities = {world.root()};
    while (entities.size() < 300) {
        entities.push_back(world.create({}, dice.among(entities)));
        if (dice.one_in(4)) continue;
        dice.fill(type_of<Float3>(), &world.add<Transform>(entities.back()).translation, {},
                  {-9, 9});
        dice.fill(type_of<Float4>(), &world.add<Transform>(entities.back()).rotation, {}, {1, 9});
    }
    WorldMatrices matrices;
    const Schedule schedule = must(Schedule::make({matrices.system()}));
    for (int frame = 0; frame < 2; ++frame) {
        schedule.run(world, 0);
        for (const Entity entity : entities)
            EXPECT_EQ(matrices[entity], world_matrix(world, entity));
        world.destroy(entities[3]);
    }
}

} // namespace
} // namespace galley

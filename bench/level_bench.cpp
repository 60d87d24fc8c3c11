// A level of 100,000 entities enters an empty world: from its cooked bytes, which are checked first
// as the runtime does, and from its XML. Destroying the world is timed on neither side.

#include "measure.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley/scene/components.h>
#include <galley/scene/instancing.h>
#include <galley/scene/scene_text.h>

#include <random>

namespace galley {
namespace {

constexpr std::size_t entity_count = 100'000;

/// Groups of ten. Each entity has a transform and one of 200 meshes; some have a body or a light.
World make_level() {
    std::mt19937 random(1);
    const auto coordinate = [&] { return static_cast<float>(random() % 200'000) / 100 - 1000; };
    World world;
    Entity group;
    for (std::size_t i = 0; i < entity_count; ++i) {
        const Entity entity = world.create(concat("prop ", i), i % 10 == 0 ? Entity() : group);
        if (i % 10 == 0) group = entity;
        world.add<Transform>(entity).translation = {coordinate(), 0, coordinate()};
        world.add(entity, MeshInstance{{concat("assets:/Game/Props/crate_", random() % 200)}});
        if (i % 4 == 0) world.add<RigidBody>(entity).mass = static_cast<float>(random() % 100);
        if (i % 20 == 0) world.add<Light>(entity).range = 10;
        if (i % 8 == 0) world.add_tag(entity, "breakable");
    }
    return world;
}

int run() {
    TypeRegistry types;
    must(add_builtin_components(types));
    const World level = make_level();
    const std::string text = must(save_level(level));
    const Buffer cooked = must(bake(level));

    constexpr int rounds = 7;
    std::vector<double> times[2];
    for (int round = 0; round < 2 * rounds; ++round) {
        World world;
        times[round % 2].push_back(bench::seconds([&] {
            if (round % 2 == 0) must(instantiate(world, must(LevelView::open(cooked)), types));
            if (round % 2 == 1) must(load_level(world, bytes_of(text), types));
        }));
        if (world.hash() != level.hash()) {
            std::printf("the world is not the one that was saved\n");
            return 1;
        }
    }
    std::printf("%zu entities: %s cooked, %s of XML\n", entity_count,
                size_text(cooked.size()).c_str(), size_text(text.size()).c_str());
    bench::Table table("its text");
    table.add("a cooked level enters the world", {bench::median(times[0]), bench::median(times[1])},
              1, 10);
    return table.exit_status();
}

} // namespace
} // namespace galley

int main() {
    return galley::run();
}

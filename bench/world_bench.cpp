// The world against EnTT's own registry, which knows its types at compile time and keeps no
// hierarchy or names. It shows what hiding the library and taking run-time types cost.

#include "measure.h"

#include <galley/core/text.h>
#include <galley/scene/components.h>
#include <galley/scene/instancing.h>

#include <entt/entity/registry.hpp>

#include <random>

namespace galley::bench {
namespace {

constexpr std::size_t entity_count = 100'000;

/// The same level for both sides: cooked, and as arrays that are ready in memory.
struct Harbor {
    Harbor() {
        World world;
        Entity group;
        for (std::size_t i = 0; i < entity_count; ++i) {
            const Entity entity = world.create(concat("crate ", i), i % 10 == 0 ? Entity() : group);
            if (i % 10 == 0) group = entity;
            transforms.push_back(world.add(entity, Transform{{static_cast<float>(i), 0, 0}}));
            meshes.push_back(
                world.add(entity, MeshInstance{{concat("assets:/Game/Props/Crate", i % 200)}}));
        }
        payload = *bake(world);
        if (!add_builtin_components(types)) std::abort();
    }

    std::vector<entt::entity> fill(entt::registry& registry) const {
        std::vector<entt::entity> entities(entity_count);
        registry.create(entities.begin(), entities.end());
        registry.insert<Transform>(entities.begin(), entities.end(), transforms.begin());
        registry.insert<MeshInstance>(entities.begin(), entities.end(), meshes.begin());
        return entities;
    }

    Buffer payload;
    TypeRegistry types;
    std::vector<Transform> transforms;
    std::vector<MeshInstance> meshes;
};

/// Each run gets a new world, and the old ones are freed only afterwards: so no freeing is timed,
/// and the memory comes fresh from the system, as it does when a game starts.
void race_loading(const Harbor& harbor, Table& table) {
    std::vector<World> worlds;
    std::vector<entt::registry> registries;
    const auto theirs = [&] { harbor.fill(registries.emplace_back()); };
    const SceneView level = *SceneView::open(harbor.payload);
    const auto instance = [&](const SceneView& scene) {
        if (!instantiate(worlds.emplace_back(), scene, harbor.types)) std::abort();
    };
    table.add("instantiate 100,000 entities", race([&] { instance(level); }, theirs, {7}), 1, {});
    table.add("the same with checking the bytes",
              race([&] { instance(*SceneView::open(harbor.payload)); }, theirs, {7}), 1, {});
}

void race_visiting(const Harbor& harbor, Table& table) {
    World world;
    entt::registry registry;
    const std::vector<Entity> ours =
        *instantiate(world, *SceneView::open(harbor.payload), harbor.types);
    const std::vector<entt::entity> theirs = harbor.fill(registry);

    const auto lift = [](auto /*entity*/, Transform& at, auto&... /*others*/) {
        at.translation[1] += 1;
    };
    const auto race_each = [&]<class... Types>(const char* name, std::type_identity<Types>...) {
        table.add(name,
                  race([&] { world.each<Transform, Types...>(lift); },
                       [&] {
                           registry.view<Transform, Types...>().each(
                               [&](entt::entity e, Transform& at, Types&...) { lift(e, at); });
                       }),
                  entity_count, {});
    };
    race_each("each of one type, an entity");
    race_each("each of two types, as loaded", std::type_identity<MeshInstance>());

    std::vector<std::size_t> order(entity_count);
    for (std::size_t i = 0; i < entity_count; ++i) order[i] = i;
    std::ranges::shuffle(order, std::mt19937(1));
    for (const std::size_t i : order) {
        world.add<Light>(ours[i]);
        registry.emplace<Light>(theirs[i]);
    }
    race_each("each of two types, added in no order", std::type_identity<Light>());

    const auto find_ours = [&] {
        for (const std::size_t i : order) lift(i, *world.find<Transform>(ours[i]));
    };
    const auto find_theirs = [&] {
        for (const std::size_t i : order) lift(i, *registry.try_get<Transform>(theirs[i]));
    };
    table.add("find, at random", race(find_ours, find_theirs), entity_count, {});
}

} // namespace
} // namespace galley::bench

int main() {
    using namespace galley::bench;
    const Harbor harbor;
    Table table("EnTT");
    race_loading(harbor, table);
    race_visiting(harbor, table);
    return table.exit_status();
}

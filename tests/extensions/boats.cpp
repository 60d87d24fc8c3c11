// A game's module. It is built twice: the second time, one of its types has a field more.

#include "sea_types.h"

#include <galley/extension/extension.h>

namespace {

using galley::Entity;
using galley::type_of;
using galley::extension::World;
using namespace sea;

void blow(World& world, float seconds) {
    world.each<Beacon, const Wind>(
        [&](Entity, Beacon& beacon, const Wind& wind) { beacon.range += wind.knots * seconds; });
}

void label(World& world, float /*seconds*/) {
    world.each<Freight>([&](Entity entity, Freight& freight) {
        freight.label = world.name(world.parent(entity));
        if (world.destroy(entity) || world.set(entity, Wind()) || world.create())
            freight.label = "it may do what it should not";
    });
}

void unload(World& world, float /*seconds*/) {
    std::vector<Entity> all;
    world.each<const Freight>([&](Entity entity, const Freight&) { all.push_back(entity); });
    for (const Entity entity : all) {
        world.set(world.create("ashore"), *world.get<Freight>(entity));
        world.remove<Wind>(world.parent(entity));
        world.destroy(entity);
    }
}

} // namespace

GALLEY_EXTENSION(registrar) {
    registrar.add_types<Beacon, Freight>();
    registrar.add_system({"unload", unload, {}, {}, {"label"}, {}, true});
    registrar.add_system({"blow", blow, {&type_of<Wind>()}, {&type_of<Beacon>()}, {}, {"unload"}});
    registrar.add_system({"label", label, {}, {&type_of<Freight>()}});
}

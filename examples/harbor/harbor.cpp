// A game's first minute with Galley: mount what was cooked, ask for assets by address, use them.
// `./dev demo` cooks this folder and runs this program.

#include "Plugins/tiled/tile_map.h"
#include "harbor_types.h"

#include <galley/runtime/registry.h>
#include <galley/scene/components.h>
#include <galley/scene/instancing.h>

#include <iostream>

namespace {

int fail(const galley::Error& error) {
    std::cerr << "harbor: " << error.message << '\n';
    return 1;
}

/// Where a renderer would draw. A model that is ready has its meshes in memory, so each is too.
void describe(const galley::Model& model, galley::Registry& assets) {
    for (std::size_t i = 0; i < model.node_count(); ++i) {
        const galley::ModelNode node = model.node(i);
        if (!node.mesh) continue;
        const auto mesh = assets.load<galley::Mesh>(model.mesh(*node.mesh).address);
        for (auto up = node.parent; up; up = model.node(*up).parent) std::cout << "  ";
        std::cout << "  " << node.name << ": " << mesh->triangle_count() << " triangles"
                  << (node.mirrored ? ", mirrored\n" : "\n");
    }
}

/// A level that is ready has all that it stages in memory.
galley::Result<void> enter(const galley::Level& level) {
    galley::TypeRegistry types;
    GALLEY_TRY(galley::add_builtin_components(types));
    GALLEY_TRY(types.add(galley::type_of<harbor::Beacon>()));
    galley::World world;
    GALLEY_TRY(galley::instantiate(world, level, types));

    std::cout << "The " << level.name() << " has " << world.size() << " entities, and waiting are";
    world.each<galley::RigidBody>([&](galley::Entity entity, const galley::RigidBody& body) {
        std::cout << "\n  " << body.mass << " kg of " << world.name(entity)
                  << (world.find_named("lantern", entity) ? ", with a lantern" : "");
    });
    std::cout << '\n';
    world.each<harbor::Beacon>([&](galley::Entity entity, const harbor::Beacon& beacon) {
        std::cout << "The " << world.name(entity) << " flashes "
                  << (beacon.side == harbor::Side::port ? "red" : "green") << " every "
                  << beacon.period << " s.\n";
    });
    return {};
}

/// Data of the game's own type, and of a plugin's.
galley::Result<void> plan_passage(const galley::Data& tide_table, const galley::Data& chart) {
    GALLEY_LET(const auto tides, tide_table.read<harbor::Tides>());
    std::cout << "The tide rises " << tides.range << " m, and is high at";
    for (const std::string& time : tides.high_water) std::cout << ' ' << time;

    GALLEY_LET(const auto map, chart.read<tiled::Map>());
    std::cout << ".\nThe chart has " << map.width << 'x' << map.height << " tiles in "
              << map.layers.size() << " layers, and marks\n";
    for (const tiled::Layer& layer : map.layers) {
        for (const tiled::Object& mark : layer.objects)
            std::cout << "  the " << mark.name << " at " << mark.x << ',' << mark.y << '\n';
    }
    return {};
}

} // namespace

int main(int argc, char** argv) {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory(argc > 1 ? argv[1] : "cooked/desktop"));
    auto assets = galley::Registry::open(vfs, "/content");
    if (!assets) return fail(assets.error());

    const auto ferry = assets->load<galley::Model>("assets:/Game/Boats/Ferry");
    const auto planks = assets->load<galley::Texture>("assets:/Game/Textures/planks");
    const auto icons = assets->load<galley::Atlas>("assets:/Game/UI/icons");
    const auto dock = assets->load<galley::Level>("assets:/Game/Scenes/dock");
    const auto tides = assets->load<galley::Data>("assets:/Game/Data/tides");
    const auto bay = assets->load<galley::Data>("assets:/Game/Maps/bay");
    assets->wait_all(); // a game calls update() once a frame instead, and draws what is ready
    if (ferry.failed()) return fail(ferry.error());
    if (planks.failed()) return fail(planks.error());
    if (icons.failed()) return fail(icons.error());
    if (dock.failed()) return fail(dock.error());
    if (tides.failed()) return fail(tides.error());
    if (bay.failed()) return fail(bay.error());

    std::cout << "The ferry is in, " << ferry->bounds().max[2] - ferry->bounds().min[2]
              << " m from stern to bow:\n";
    describe(*ferry, *assets);
    std::cout << "Her planks are " << planks->width() << 'x' << planks->height() << ' '
              << name_of(planks->format()) << " with " << planks->mip_count() << " mips.\n";
    if (const std::optional<galley::Sprite> flag = icons->find("flag_papa")) {
        std::cout << "She flies a " << flag->width << 'x' << flag->height
                  << " flag from an atlas of " << icons->sprite_count() << " sprites.\n";
    }
    if (const auto entered = enter(*dock); !entered) return fail(entered.error());
    if (const auto planned = plan_passage(*tides, *bay); !planned) return fail(planned.error());
    std::cout << "Those six addresses brought " << assets->held_count() << " assets aboard.\n"
              << "Now repaint Textures/planks.png and run the demo again: only that is cooked.\n";
}

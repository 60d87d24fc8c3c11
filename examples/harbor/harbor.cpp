// A game's first minute with Galley: mount what was cooked, ask for assets by address, use them.
// `./dev demo` cooks this folder and runs this program.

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
    galley::TypeRegistry types; // a game adds its own components
    GALLEY_TRY(galley::add_builtin_components(types));
    galley::World world;
    GALLEY_TRY(galley::instantiate(world, level, types));

    std::cout << "The " << level.name() << " has " << world.size() << " entities, and waiting are";
    world.each<galley::RigidBody>([&](galley::Entity entity, const galley::RigidBody& body) {
        std::cout << "\n  " << body.mass << " kg of " << world.name(entity)
                  << (world.find_named("lantern", entity) ? ", with a lantern" : "");
    });
    std::cout << '\n';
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
    assets->wait_all(); // a game calls update() once a frame instead, and draws what is ready
    if (ferry.failed()) return fail(ferry.error());
    if (planks.failed()) return fail(planks.error());
    if (icons.failed()) return fail(icons.error());
    if (dock.failed()) return fail(dock.error());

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
    std::cout << "Those four addresses brought " << assets->held_count() << " assets aboard.\n"
              << "Now repaint Textures/planks.png and run the demo again: only that is cooked.\n";
}

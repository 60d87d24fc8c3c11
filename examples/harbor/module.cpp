// The game's module: the library through which Galley's programs learn the game's types and
// systems. galley.toml names it.

#include "harbor_types.h"

#include <galley/extension/extension.h>

namespace {

void flash(galley::extension::World& world, float seconds) {
    world.each<harbor::Beacon>(
        [&](galley::Entity, harbor::Beacon& beacon) { beacon.advance(seconds); });
}

} // namespace

GALLEY_EXTENSION(registrar) {
    registrar.add_types<harbor::Beacon, harbor::Tides>();
    registrar.add_system(
        {.name = "flash", .run = flash, .writes = {&galley::type_of<harbor::Beacon>()}});
}

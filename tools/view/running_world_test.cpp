#include "view/running_world.h"

#include <galley/scene/components.h>
#include <galley/scene/instancing.h>

#include "runtime/registry_test.h"

namespace galley::sample {
namespace {

/// A game's type with the name of a component, which therefore cannot be loaded.
enum class Weight : std::uint8_t { feather };

void describe(EnumType<Weight>& type) {
    type.name("Light").value("feather", Weight::feather, "Hardly any.");
}

using Running = Game;

TEST_F(Running, ALevelThatCannotBeEnteredSaysSoEachTime) {
    World lit;
    lit.add(lit.create("lamp"), Light());
    open({{"bay", {std::string(text_of(must(bake(lit)))), {}, Level::type()}}});
    const Ref<Level> bay = loaded<Level>("bay");
    TypeRegistry types;
    must(types.add(type_of<Weight>()));

    const auto running = must(view::RunningWorld::make(*registry, types, {}, nullptr));
    EXPECT_TRUE(fails_with(running->go_to(bay, "", 0), "'Light' is registered as no struct"));
    EXPECT_TRUE(fails_with(running->go_to(bay, "", 0), "'Light' is registered as no struct"));
}

} // namespace
} // namespace galley::sample

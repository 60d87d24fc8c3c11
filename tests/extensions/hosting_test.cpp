// Libraries in this process, as an editor has them.

#include "cook/extensions/loading.h"
#include "cook/host/library_systems.h"
#include "extensions/sea_types.h"
#include "os/stacks.h"
#include "support/results.h"
#include "support/sample_project.h"

#include <galley/core/text.h>
#include <galley/scene/components.h>
#include <galley_internal/extension/crossing.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace galley {
namespace {

std::string built(std::string_view name) {
    return concat(GALLEY_BIN "/extensions/", name, ".so");
}

Toolset bare_toolset() {
    return {.worker_program = GALLEY_BIN "/galley-worker"};
}

/// Its components are those that the project has made of the module's schema.
TEST(LibrarySystems, RunOnAWorldOfAnotherProgram) {
    SampleProject folder(bare_toolset());
    folder.write(project_file_name, concat("modules = '", built("boats"), '\''));
    const Project& project = folder.load();
    const TypeRegistry& types = project.toolset->types;
    const auto add = [&](World& world, Entity entity, const auto& value) {
        const TypeInfo& type = *types.find(type_of<std::decay_t<decltype(value)>>().name);
        must(from_node(type, to_node(value), world.add(entity, type)));
    };
    const auto field = [&](World& world, Entity entity, const char* name, const char* key) {
        const TypeInfo& type = *types.find(name);
        return *to_node(type, world.find(entity, type)).find(key);
    };
    World world;
    const Entity ferry = world.create("ferry");
    const Entity calm = world.create("calm");
    const Entity crate = world.create("crate", ferry);
    add(world, ferry, sea::Wind{10});
    add(world, ferry, sea::Beacon{2});
    add(world, calm, sea::Beacon{3});
    add(world, crate, sea::Freight{40, "tea"});

    const LoadedLibrary boats =
        must(LoadedLibrary::load(project.extensions->add_ons()[1]->library));
    must(Schedule::make(must(systems_of(boats, types)))).run(world, 0.5F);

    EXPECT_EQ(field(world, ferry, "Beacon", "range"), DataNode(7.0));
    EXPECT_EQ(field(world, calm, "Beacon", "range"), DataNode(3.0));
    EXPECT_FALSE(world.contains(crate));
    EXPECT_EQ(world.find(ferry, *types.find("Wind")), nullptr);
    const Entity ashore = world.find_named("ashore");
    EXPECT_EQ(field(world, ashore, "Freight", "label"), DataNode("ferry"));
    EXPECT_EQ(field(world, ashore, "Freight", "kilograms"), DataNode(40.0));

    EXPECT_EQ(systems_of(boats, {}).error().message,
              "the system 'blow' uses the type 'Wind', which nobody has registered");
}

TEST(UserPlugins, MayAddNoProcessorAndNoType) {
    SampleProject folder(bare_toolset());
    const Project& project = folder.load();
    const ScratchFolder home;
    for (const char* name : {"shout_no_processor", "shout_none", "weather", "absent"})
        home.write(concat("galley/Plugins/", name, "/plugin.toml"),
                   concat("library = '", built(name), '\''));
    home.write("galley/Plugins/off/plugin.toml", "library = 'none'\nenabled = false");

    std::vector<Diagnostic> warnings;
    ::setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    const std::vector<Library> taken = user_plugins(project, warnings);
    EXPECT_EQ(folder.load().extensions, nullptr); // a cook never looks there
    ::unsetenv("XDG_CONFIG_HOME");
    ASSERT_EQ(taken.size(), 1U);
    EXPECT_EQ(taken[0].path(), built("shout_no_processor"));
    ASSERT_EQ(warnings.size(), 3U);
    EXPECT_TRUE(mentions(warnings[0].message, "there is no"));
    EXPECT_TRUE(mentions(warnings[1].message, "it belongs in the project"));
    EXPECT_TRUE(mentions(warnings[2].message, "it belongs in the project"));
}

/// The members of a table, eight bytes each, after its size.
bool follow_each_other(std::initializer_list<std::size_t> offsets) {
    std::size_t expected = 0;
    return std::ranges::all_of(offsets,
                               [&](std::size_t offset) { return offset == (expected += 8); });
}

/// Libraries that were built for a release count on all of this. Only the ends may grow.
TEST(ExtensionAbi, StaysAsItIs) {
    EXPECT_TRUE(follow_each_other(
        {offsetof(GalleyContext, source), offsetof(GalleyContext, source_name),
         offsetof(GalleyContext, settings), offsetof(GalleyContext, read),
         offsetof(GalleyContext, find), offsetof(GalleyContext, list),
         offsetof(GalleyContext, type), offsetof(GalleyContext, require),
         offsetof(GalleyContext, refer), offsetof(GalleyContext, memoize),
         offsetof(GalleyContext, run_tool), offsetof(GalleyContext, emit),
         offsetof(GalleyContext, emit_data), offsetof(GalleyContext, report),
         offsetof(GalleyContext, parallel_for), offsetof(GalleyContext, cpu_class),
         offsetof(GalleyContext, failure), offsetof(GalleyContext, fail)}));
    EXPECT_TRUE(follow_each_other(
        {offsetof(GalleyRegistrar, add_schema), offsetof(GalleyRegistrar, add_types),
         offsetof(GalleyRegistrar, add_migration), offsetof(GalleyRegistrar, add_payload_type),
         offsetof(GalleyRegistrar, add_processor), offsetof(GalleyRegistrar, add_system),
         offsetof(GalleyRegistrar, fail), offsetof(GalleyRegistrar, add_render_pass)}));
    EXPECT_TRUE(
        follow_each_other({offsetof(GalleyFrame, settings), offsetof(GalleyFrame, seconds),
                           offsetof(GalleyFrame, slot), offsetof(GalleyFrame, texture),
                           offsetof(GalleyFrame, create_image), offsetof(GalleyFrame, image_size),
                           offsetof(GalleyFrame, add_effect)}));
    EXPECT_TRUE(follow_each_other({offsetof(GalleyWorld, each), offsetof(GalleyWorld, get),
                                   offsetof(GalleyWorld, set), offsetof(GalleyWorld, remove),
                                   offsetof(GalleyWorld, create), offsetof(GalleyWorld, destroy),
                                   offsetof(GalleyWorld, parent), offsetof(GalleyWorld, name)}));
    EXPECT_TRUE(
        follow_each_other({offsetof(GalleyStepOutput, write), offsetof(GalleyStepOutput, report)}));
    EXPECT_EQ(offsetof(GalleyProcessor, takes_empty_source), 76U);
    EXPECT_EQ(offsetof(GalleySystem, exclusive), 80U);
    EXPECT_EQ(offsetof(GalleyEffect, blending), 84U);
    EXPECT_EQ(offsetof(GalleyRenderPass, user), 24U);
    EXPECT_EQ(concat(sizeof(GalleyDataNode), ' ', sizeof(GalleyReference), ' ',
                     sizeof(GalleyReport), ' ', sizeof(GalleyToolCall), ' ',
                     sizeof(GalleyPayloadType), ' ', sizeof(GalleyComponentType), ' ',
                     sizeof(GalleyExtension)),
              "72 40 64 80 40 24 16");
}

TEST(Crossing, KeepsEveryKindOfValue) {
    DataNode value = DataNode::object(
        {{"none", {}},
         {"flags", DataNode::array({true, false})},
         {"integers", DataNode::array({0, -1, INT64_MIN, INT64_MAX, UINT64_MAX})},
         {"floats", DataNode::array({-0.0, 1.0, std::numeric_limits<double>::infinity()})},
         {"", DataNode::object({{"text", std::string("a\0é", 4)}, {"empty", DataNode::array()}})}});
    value.find("flags")->set_position({3, 4});
    const DataNode back = must(abi::from_c(abi::NodeTree(value).root()));
    EXPECT_EQ(back, value);
    EXPECT_EQ(back.find("flags")->position(), (Position{3, 4}));
}

TEST(Crossing, RefusesATreeThatIsNone) {
    ensure_deep_stacks(); // as in the worker
    GalleyDataNode node = {.count = 1, .kind = GALLEY_VALUE_ARRAY};
    EXPECT_TRUE(mentions(abi::from_c(&node).error().message, "no children"));
    node.children = &node;
    EXPECT_EQ(abi::from_c(&node).error().code, ErrorCode::limit);
    node.kind = 99;
    EXPECT_TRUE(mentions(abi::from_c(&node).error().message, "unknown kind 99"));
}

struct WithSecret {
    float shown = 0;
    float secret = 0;
};

void describe(StructType<WithSecret>& type) {
    type.name("WithSecret").field("shown", &WithSecret::shown, {});
}

TEST(Crossing, SharesMemoryOnlyWhereCWouldAgree) {
    EXPECT_TRUE(abi::has_c_layout(type_of<Transform>()));
    EXPECT_TRUE(abi::has_c_layout(type_of<sea::Wind>()));
    EXPECT_FALSE(abi::has_c_layout(type_of<sea::Freight>()));
    EXPECT_FALSE(abi::has_c_layout(type_of<WithSecret>()));
    EXPECT_FALSE(abi::has_c_layout(type_of<std::optional<float>>()));
}

} // namespace
} // namespace galley

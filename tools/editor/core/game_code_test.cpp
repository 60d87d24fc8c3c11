#include "editor/core/open_project_test.h"
#include "os/path.h"
#include "os/shared_library.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley/scene/systems.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <cstdlib>

namespace galley::editor {
namespace {

/// One of the libraries of tests/extensions.
std::string built(std::string_view name) {
    return concat(folder_of(must(program_path())), "/extensions/", name, library_suffix);
}

bool has_logged(const Workspace& workspace, std::string_view part) {
    return std::ranges::any_of(workspace.log(), [&](const LogEntry& entry) {
        return mentions(entry.diagnostic.message, part);
    });
}

TEST_F(OpenProject, has_a_modules_types_and_systems_and_its_new_types_once_it_is_rebuilt) {
    folder.write("bin/boats.so", must(read_file(built("boats"))));
    folder.write("galley.toml", "modules = 'bin/boats'\n[mounts]\ngame = '.'\n");
    const TypeRegistry& types = open().types();
    const DataNode migrated =
        must(complete(*types.find("Freight"), DataNode::object({{"pounds", 10}})));
    EXPECT_EQ(migrated.find("kilograms")->as_number(), 5);
    EXPECT_EQ(workspace->systems().size(), 3U);

    folder.write("bin/.new", must(read_file(built("boats_taller"))));
    folder.move("bin/.new", "bin/boats.so");
    ASSERT_TRUE(sleeps_until([&] { return workspace->project_revision() > 1; }));
    EXPECT_NE(workspace->types().find("Beacon")->field("height"), nullptr);
    EXPECT_EQ(types.find("Beacon")->field("height"), nullptr);
    EXPECT_TRUE(workspace->systems().empty()) << "the old code would misread the new types";
    workspace->update();
    EXPECT_TRUE(has_logged(*workspace, "restart the editor"));
}

TEST_F(OpenProject, loads_the_users_own_plugins_and_tells_of_those_that_it_cannot) {
    const ScratchFolder home;
    for (const char* name : {"shout_no_processor", "shout_crash"})
        home.write(concat("galley/Plugins/", name, "/plugin.toml"),
                   concat("library = '", built(name), '\''));
    open();
    ::setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    (void)workspace->systems();
    ::unsetenv("XDG_CONFIG_HOME");
    workspace->update();
    EXPECT_EQ(std::ranges::count(loaded_libraries(), built("shout_no_processor")), 1);
    EXPECT_TRUE(has_logged(*workspace, "this plugin"));
}

} // namespace
} // namespace galley::editor

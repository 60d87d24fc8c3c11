#include "os/user.h"

#include "os/path.h"
#include "os/system.h"

namespace galley {

std::string user_settings_folder() {
    // A relative path would make the current folder decide whose code runs.
    std::string chosen = environment_variable("XDG_CONFIG_HOME");
    if (chosen.starts_with('/')) return chosen;
    const std::string home = environment_variable("HOME");
    return home.starts_with('/') ? join_path(home, ".config") : "";
}

} // namespace galley

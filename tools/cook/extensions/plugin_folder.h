// The `Plugins` folder of a project or of a user: a folder for each plugin, with a `plugin.toml`.

#pragma once

#include "cook/project/skips.h"

#include <galley/core/result.h>

#include <vector>

namespace galley {

inline constexpr std::string_view plugins_folder_name = "Plugins";

/// What a `plugin.toml` says.
struct Plugin {
    std::string name;    ///< of its folder
    std::string library; ///< absolute, perhaps without suffix
    Position library_position = {};
    std::vector<std::string> extensions = {}; ///< in lower case, without the dot
    bool enabled = true;
};

/// This user's own such folder, which need not exist; empty if they have no home.
[[nodiscard]] std::string user_plugins_folder();

/// The paths of the `plugin.toml` files of the plugins in `folder`, sorted. None if it is absent.
[[nodiscard]] std::vector<std::string> plugin_files(const std::string& folder);

/// Reads one of those. An error has its place in it.
[[nodiscard]] Result<Plugin> read_plugin(const std::string& file);

/// `text` as the toolset has an extension: `tmx` of `.TMX`. An error if no file could have it.
[[nodiscard]] Result<std::string> as_extension(std::string_view text);

/// Whether a file that is skipped for its extension is an asset once a library claims that.
[[nodiscard]] bool yields_to_claim(Skip skip);

} // namespace galley

#include "cook/extensions/plugin_folder.h"

#include "cook/project/values.h"
#include "documents/toml.h"
#include "os/folder.h"
#include "os/path.h"
#include "os/user.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {

std::string user_plugins_folder() {
    const std::string settings = user_settings_folder();
    return settings.empty() ? "" : concat(settings, "/galley/", plugins_folder_name);
}

std::vector<std::string> plugin_files(const std::string& folder) {
    std::vector<std::string> files;
    for (const std::string& plugin : paths_in(folder)) {
        std::string file = join_path(plugin, "plugin.toml");
        if (!name_of_file(plugin).starts_with('.') && file_status(file))
            files.push_back(std::move(file));
    }
    return files;
}

Result<Plugin> read_plugin(const std::string& file) {
    GALLEY_LET(const Buffer text, read_file(file));
    GALLEY_LET(const DataNode table, read_toml(text));
    GALLEY_TRY(expect_keys(table, {"library", "extensions", "enabled"}));
    Plugin plugin = {std::string(name_of_file(folder_of(file)))};

    const DataNode* library = table.find("library");
    if (library == nullptr) return error_at(table, "a plugin needs a 'library'");
    GALLEY_LET(plugin.library, path_from(std::string(folder_of(file)), *library, "library"));
    plugin.library_position = library->position();

    if (const DataNode::Member* extensions = table.find_member("extensions")) {
        GALLEY_LET(const auto items, strings_of(*extensions));
        for (const DataNode& item : items) {
            const Result<std::string> extension = as_extension(*item.as_string());
            if (!extension) return error_at(item, extension.error().message);
            if (std::ranges::count(plugin.extensions, *extension) == 0)
                plugin.extensions.push_back(*extension);
        }
    }
    if (const DataNode* enabled = table.find("enabled")) {
        GALLEY_LET(plugin.enabled, from_node<bool>(*enabled, "enabled"));
    }
    return plugin;
}

Result<std::string> as_extension(std::string_view text) {
    const std::string_view bare = text.substr(text.starts_with('.') ? 1 : 0);
    if (!bare.empty() && bare.find_first_of("./\\*") == bare.npos) return ascii_lower(bare);
    return Error{ErrorCode::invalid, concat('\'', text, "' is no extension: that is what follows ",
                                            "the last dot of a file's name")};
}

bool yields_to_claim(Skip skip) {
    return skip == Skip::unclaimed || skip == Skip::authoring || skip == Skip::support ||
           skip == Skip::program_source || skip == Skip::build_product;
}

} // namespace galley

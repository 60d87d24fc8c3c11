#include "cook/project/project.h"

#include "cook/extensions/loading.h"
#include "documents/unicode.h"
#include "os/disk.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {

std::string_view galley_version() {
    return GALLEY_VERSION;
}

bool is_builtin(std::string_view uri) {
    return uri.starts_with(builtin_mount) && uri.substr(builtin_mount.size()).starts_with(":/");
}

std::vector<std::string_view> Project::targets() const {
    std::vector<std::string_view> names = {default_target, "mobile"};
    for (const Rule& rule : rules) {
        for (const Rule::ForTarget& target : rule.targets) {
            if (std::ranges::find(names, target.name) == names.end())
                names.emplace_back(target.name);
        }
    }
    return names;
}

std::string Project::state_folder() const {
    return join_path(root, ".galley");
}

std::string Project::cooked_folder(const Flavor& flavor) const {
    return join_path(root, concat("cooked/", flavor.name()));
}

std::string Project::packed_folder(const Flavor& flavor) const {
    return join_path(root, concat("packed/", flavor.target, '-', name_of(flavor.variant)));
}

std::string Project::ledger_file(const Flavor& flavor) const {
    return concat(state_folder(), '/', flavor.name(), ".ledger");
}

std::optional<std::string> Project::uri_of(std::string_view path) const {
    const Mount* innermost = nullptr;
    for (const Mount& mount : mounts) {
        if (!path_below(mount.folder, path)) continue;
        if (innermost == nullptr || mount.folder.size() > innermost->folder.size())
            innermost = &mount;
    }
    if (innermost == nullptr) return std::nullopt;
    return concat(innermost->name, ":/", to_nfc(*path_below(innermost->folder, path)));
}

std::optional<std::string> Project::path_of(std::string_view uri) const {
    for (const Mount& mount : mounts) {
        if (!uri.starts_with(concat(mount.name, ":/"))) continue;
        return join_path(mount.folder, uri.substr(mount.name.size() + 2));
    }
    return std::nullopt;
}

bool Project::is_outdated() const {
    if (!file_hash) return false;
    const Result<Buffer> text = read_file(join_path(root, project_file_name));
    return !text || sha256(*text) != *file_hash || extensions_have_changed(*this);
}

Result<std::string> find_project_root(const std::string& start) {
    GALLEY_LET(const std::string first, real_path(start));
    for (std::string_view folder = first;; folder = folder_of(folder)) {
        if (file_status(join_path(folder, project_file_name))) return std::string(folder);
        if (folder == folder_of(folder)) break;
    }
    return Error{ErrorCode::not_found, concat("there is no ", project_file_name, " in ", first,
                                              " or above it; 'galley init' writes one")};
}

Result<Project> load_project(const std::string& root, const Toolset& toolset) {
    GALLEY_LET(const Buffer text, read_file(join_path(root, project_file_name)));
    GALLEY_LET(Project project, parse_project(text, root, toolset));
    project.file_hash = sha256(text);
    if (const std::string shared = environment_variable("GALLEY_CACHE_DIR"); !shared.empty()) {
        GALLEY_LET(const std::string here, real_path("."));
        project.cache_folder = normal_path(join_path(here, shared));
    }
    if (std::optional<std::string> url = find_variable("GALLEY_CACHE"))
        project.shared_cache = *std::move(url);
    return project;
}

} // namespace galley

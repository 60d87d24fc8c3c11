#include "cook/cache_place.h"

#include "cook/store/cache.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// Whether `folder` would be cooked if the cache were elsewhere. Those below one that is skipped
/// are not in the tree at all.
bool is_among_sources(const SourceFolder& folder) {
    const std::string_view uri = std::string_view(folder.uri).substr(0, folder.uri.size() - 1);
    return skip_for_folder(name_of_file(uri), std::ranges::count(uri, '/') == 1) == Skip::none;
}

Error refusal(const Project& project, std::string_view reason) {
    return {ErrorCode::invalid, concat("GALLEY_CACHE_DIR names ", project.cache_folder, ", which ",
                                       reason, "; give the cache a folder of its own")};
}

} // namespace

Result<void> check_cache_place(const Project& project, const SourceTree& tree) {
    const Result<FileStatus> cache = file_status(project.cache_folder);
    const auto is_cache = [&](const std::string& path) {
        const Result<FileStatus> status = file_status(path);
        return cache && status && status->is(*cache);
    };
    for (const Mount& mount : project.mounts) {
        if (is_cache(mount.folder))
            return refusal(project, concat("is the mount '", mount.name, '\''));
    }
    for (const auto& folder : tree.folders()) {
        if (folder->skip != Skip::galley_own || !is_among_sources(*folder) ||
            !is_cache(folder->path))
            continue;
        if (const std::optional<std::string> stranger = stranger_in_cache(folder->path)) {
            return refusal(project, concat("would hide ", join_path(folder->shown, *stranger),
                                           " from the cook"));
        }
    }
    return {};
}

} // namespace galley

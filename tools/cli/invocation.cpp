#include "cli/invocation.h"

#include "os/disk.h"
#include "os/path.h"

#include <galley/core/text.h>

namespace galley {
namespace {

/// The URI of the absolute `path`. Links are resolved only as far as it takes to reach a mount,
/// since one inside a mount is part of the URI.
std::optional<std::string> uri_by_any_way(const Project& project, const std::string& path) {
    if (std::optional<std::string> uri = project.uri_of(path)) return uri;
    for (std::size_t end = 0; end != path.size();) {
        end = std::min(path.find('/', end + 1), path.size());
        const Result<std::string> start = real_path(path.substr(0, end));
        if (!start) break;
        if (std::optional<std::string> uri = project.uri_of(*start + path.substr(end))) return uri;
    }
    return std::nullopt;
}

bool is_only_here(const std::string& folder, std::string_view path) {
    return !file_status(join_path(folder, path)) && file_status(std::string(path));
}

/// For a path that starts at a mount, as those in its documents do.
std::string suggest_mounted(const Project& project, std::string_view argument) {
    for (const Mount& mount : project.mounts) {
        const std::string path = normal_path(join_path(mount.folder, argument));
        if (const auto uri = project.uri_of(path); uri && file_status(path))
            return concat("; did you mean ", *uri, '?');
    }
    return {};
}

} // namespace

std::string Invocation::path_for(std::string_view argument) const {
    return is_only_here(folder, argument) ? std::string(argument)
                                          : normal_path(join_path(folder, argument));
}

Result<std::string> Invocation::uri_for(std::string_view argument) const {
    if (ContentUri::has_mount(argument)) return std::string(argument);
    if (!project) {
        return Error{ErrorCode::invalid,
                     concat(argument, " is no address, and there is no project for it to be in")};
    }
    GALLEY_LET(const std::string start, real_path(is_only_here(folder, argument) ? "." : folder));
    const std::string path = normal_path(join_path(start, argument));
    if (std::optional<std::string> uri = uri_by_any_way(*project, path)) return *std::move(uri);
    return Error{ErrorCode::invalid, concat(argument, " lies outside the project's mounts",
                                            suggest_mounted(*project, argument))};
}

} // namespace galley

#include "cli/invocation.h"

#include "os/disk.h"
#include "os/path.h"
#include "os/system.h"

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

} // namespace

Result<std::string> Invocation::uri_for(std::string_view argument) const {
    if (ContentUri::has_mount(argument)) return std::string(argument);
    const bool is_only_here =
        !file_status(join_path(folder, argument)) && file_status(std::string(argument));
    GALLEY_LET(const std::string start, real_path(is_only_here ? "." : folder));
    const std::string path = normal_path(join_path(start, argument));
    if (std::optional<std::string> uri = uri_by_any_way(*project, path)) return *std::move(uri);
    return Error{ErrorCode::invalid, concat(argument, " lies outside the project's mounts")};
}

std::string Invocation::worker_program() const {
    const Result<std::string> own = program_path();
    return concat(own ? *own : "galley", "-worker");
}

} // namespace galley

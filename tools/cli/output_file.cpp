#include "cli/output_file.h"

#include "cli/printing.h"
#include "cook/project/plan.h"
#include "os/disk.h"

#include <galley/core/text.h>

namespace galley {

std::optional<std::string> uri_of_output(const Project& project, const std::string& path) {
    const Result<std::string> real = real_path(path);
    return real ? project.uri_of(*real) : std::nullopt;
}

void note_if_source(const Invocation& invocation, const std::string& path, JobSystem& jobs) {
    if (!invocation.project) return;
    const std::optional<std::string> uri = uri_of_output(*invocation.project, path);
    if (!uri) return;
    const Plan plan(*invocation.project, invocation.flavor, jobs);
    if (const Source* asset = plan.asset_at(*uri)) {
        print_notice(
            concat("note: ", path, " lies among the sources, so a cook makes it ", asset->address));
    }
}

} // namespace galley

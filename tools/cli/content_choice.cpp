#include "cli/content_choice.h"

namespace galley {

void ContentChoice::declare(Syntax& syntax) {
    syntax.takes_flavor();
    syntax.option("--from", "DIR", folder_, "Read this pack, and not the project's cooked tree");
}

Result<CookedContent> ContentChoice::open(Invocation& invocation) const {
    if (!folder_) return CookedContent::open(*invocation.project, invocation.flavor);
    if (!invocation.project) {
        const Result<std::string> root = find_project_root(invocation.folder);
        Result<Project> project = root ? load_project(*root, *invocation.toolset) : root.error();
        if (project) invocation.project = *std::move(project);
    }
    return CookedContent::open_folder(invocation.path_for(*folder_),
                                      invocation.project ? &*invocation.project : nullptr);
}

} // namespace galley

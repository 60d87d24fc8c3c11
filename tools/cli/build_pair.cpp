#include "cli/build_pair.h"

#include "cli/printing.h"
#include "os/disk.h"
#include "os/path.h"

namespace galley {

std::string input_path(const Invocation& invocation, const std::string& argument) {
    const std::string there = join_path(invocation.folder, argument);
    const bool is_here = invocation.folder == "." || (!file_status(there) && file_status(argument));
    return is_here ? argument : there;
}

Result<BuildPair> BuildPair::open(const Invocation& invocation, const std::string& from,
                                  const std::string& to) {
    const auto open_one = [&](const std::string& argument) {
        return PackedFolder::open(host_directory(input_path(invocation, argument)), argument);
    };
    GALLEY_LET(PackedFolder before, open_one(from));
    GALLEY_LET(PackedFolder after, open_one(to));
    return BuildPair{std::move(before), std::move(after)};
}

Result<ExitStatus> blame_content(const Invocation& invocation, Result<ExitStatus> outcome) {
    if (outcome || outcome.error().code == ErrorCode::not_found) return outcome;
    const Diagnostic diagnostic = to_diagnostic(outcome.error(), "");
    print_diagnostics({&diagnostic, 1});
    if (invocation.json) print_json(DataNode::object({{"diagnostics", to_json({&diagnostic, 1})}}));
    return ExitStatus::failure;
}

} // namespace galley

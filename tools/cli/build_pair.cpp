#include "cli/build_pair.h"

#include "cli/printing.h"

namespace galley {

Result<BuildPair> BuildPair::open(const Invocation& invocation, const std::string& from,
                                  const std::string& to) {
    const auto open_one = [&](const std::string& argument) {
        return OpenedBuild::open(host_directory(invocation.path_for(argument)), argument);
    };
    GALLEY_LET(OpenedBuild before, open_one(from));
    GALLEY_LET(OpenedBuild after, open_one(to));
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

#include "cli/command_line.h"

#include "cli/parser.h"
#include "cli/printing.h"
#include "cook/project/values.h"
#include "os/disk.h"
#include "os/path.h"
#include "os/stacks.h"
#include "os/system.h"

#include <algorithm>

namespace galley {
namespace {

ExitStatus fail(const Invocation& invocation, const Error& error, ExitStatus status,
                std::string_view file = {}) {
    const Diagnostic diagnostic = to_diagnostic(error, std::string(file));
    print_diagnostics({&diagnostic, 1});
    if (invocation.json) print_json(DataNode::object({{"diagnostics", to_json({&diagnostic, 1})}}));
    return status;
}

Result<void> check_target(const Invocation& invocation) {
    const std::vector<std::string_view> targets = invocation.project->targets();
    if (std::ranges::find(targets, invocation.flavor.target) != targets.end()) return {};
    return unknown_word("target", invocation.flavor.target, targets, {});
}

ExitStatus load_and_run(Command& command, Invocation& invocation) {
    if (command.needs_project()) {
        const Result<std::string> root = find_project_root(invocation.folder);
        if (!root) return fail(invocation, root.error(), ExitStatus::wrong_call);
        Result<Project> project = load_project(*root, *invocation.toolset);
        if (!project)
            return fail(invocation, project.error(), ExitStatus::wrong_call, project_file_name);
        invocation.project = *std::move(project);
        if (const Result<void> known = check_target(invocation); !known)
            return fail(invocation, known.error(), ExitStatus::wrong_call);
    }

    const Result<ExitStatus> status = command.run(invocation);
    if (status) return *status;
    // It has waited for another process, and the project file has changed meanwhile.
    if (status.error().code == ErrorCode::pending) return load_and_run(command, invocation);
    const bool is_io = status.error().code == ErrorCode::io;
    return fail(invocation, status.error(), is_io ? ExitStatus::failure : ExitStatus::wrong_call);
}

Result<void> add_modules(const Invocation& invocation, Toolset& toolset) {
    for (const std::string& module : invocation.modules) {
        if (module.empty()) return Error{.message = "--module takes the path of a library"};
        GALLEY_LET(const std::string here, real_path("."));
        toolset.modules.push_back(normal_path(join_path(here, invocation.path_for(module))));
    }
    return {};
}

ExitStatus run(Toolset toolset, std::span<const std::unique_ptr<Command>> commands, int argc,
               char** argv) {
    Invocation invocation = {.toolset = &toolset, .arguments = {argv + 1, argv + argc}};
    const Result<Command*> command = parse_arguments(argc, argv, commands, invocation);
    if (!command) return fail(invocation, command.error(), ExitStatus::wrong_call);
    if (const Result<void> added = add_modules(invocation, toolset); !added)
        return fail(invocation, added.error(), ExitStatus::wrong_call);
    return *command == nullptr ? ExitStatus::done : load_and_run(**command, invocation);
}

} // namespace

std::vector<std::unique_ptr<Command>> all_commands() {
    std::vector<std::unique_ptr<Command>> commands;
    for (const auto make :
         {new_command,       init_command, cook_command,   ls_command,     inspect_command,
          export_command,    why_command,  graph_command,  verify_command, mv_command,
          gc_command,        fmt_command,  schema_command, serve_command,  view_command,
          edit_command,      pack_command, report_command, diff_command,   patch_command,
          completion_command}) {
        commands.push_back(make());
    }
    return commands;
}

int run_command_line(const Toolset& toolset, int argc, char** argv) {
    return run_command_line(toolset, all_commands(), argc, argv);
}

int run_command_line(const Toolset& toolset, std::span<const std::unique_ptr<Command>> commands,
                     int argc, char** argv) {
    ensure_deep_stacks();
    return_large_blocks_promptly();
    survive_file_size_limit();
    ExitStatus status = run(toolset, commands, argc, argv);
    if (!flush_output()) {
        print_notice("error: cannot write to standard output");
        status = std::max(status, ExitStatus::failure);
    }
    return static_cast<int>(status);
}

} // namespace galley

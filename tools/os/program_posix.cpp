#include "os/program.h"

#include "os/child_process.h"
#include "os/disk.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

namespace galley {
namespace {

/// Adds what `child` has printed to `tail`, of which only the end is kept.
void keep_last_output(ChildProcess& child, std::string& tail) {
    constexpr std::size_t longest = std::size_t{64} << 10;
    tail += child.take_output();
    tail.erase(0, tail.size() - std::min(tail.size(), longest));
}

/// `run_program`, which also gives the last of what it printed.
Result<std::string> run_for_output(const std::string& path, std::vector<std::string> arguments,
                                   double seconds) {
    GALLEY_LET(ProgramRun run, run_program(path, std::move(arguments), seconds, {}));
    if (run.failure.empty()) return std::move(run.printed);
    if (run.timed_out) return Error{ErrorCode::limit, concat(path, ' ', run.failure)};
    return Error{ErrorCode::io, concat(path, ' ', run.failure, '\n', run.last_lines())};
}

} // namespace

std::string_view ProgramRun::last_lines() const {
    constexpr std::size_t longest = 2000;
    return std::string_view(printed).substr(printed.size() - std::min(printed.size(), longest));
}

Result<ProgramRun> run_program(const std::string& path, std::vector<std::string> arguments,
                               double seconds, ProcessSetup setup, const ProgramWatch& watch) {
    constexpr std::chrono::milliseconds look_interval(100);
    GALLEY_LET(const auto child, ChildProcess::start(path, std::move(arguments), std::move(setup)));
    const std::int64_t start = steady_clock();
    std::int64_t last_look = start;
    ProgramRun run;
    std::optional<ProcessEnd> end;
    while (run.failure.empty() && !(end = child->end())) {
        // Its stream closes as it exits, which ends the wait.
        child->wait(ChildProcess::Event::can_receive, look_interval);
        keep_last_output(*child, run.printed);
        const std::int64_t now = steady_clock();
        if (std::chrono::nanoseconds(now - last_look) < look_interval) continue;
        last_look = now;
        run.timed_out = static_cast<double>(now - start) > seconds * 1e9;
        if (run.timed_out) {
            run.failure = concat("did not finish in ", seconds, " s");
        } else if (watch) {
            run.failure = watch(*child);
        }
    }
    keep_last_output(*child, run.printed);
    if (!run.failure.empty()) return run;
    if (!end->signal.empty()) {
        run.failure = concat("was ended by ", end->signal);
    } else if (end->status != 0) {
        run.failure = concat("exited with the status ", end->status);
    }
    return run;
}

std::optional<std::string> find_program(std::string_view name) {
    const std::string variable = environment_variable("PATH");
    for (std::string_view rest = variable; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
        if (!folder.starts_with('/')) continue;
        std::string path = join_path(folder, name);
        const Result<FileStatus> status = file_status(path);
        if (status && status->kind == FileKind::file && ::access(path.c_str(), X_OK) == 0)
            return path;
    }
    return std::nullopt;
}

Result<void> run_program(const std::string& path, std::vector<std::string> arguments,
                         double seconds) {
    GALLEY_TRY(run_for_output(path, std::move(arguments), seconds));
    return {};
}

Result<std::vector<std::string>> libraries_of(const std::string& path, std::string_view prefix) {
    // Only the system's loader knows where it looks. Its lines are "\tNAME => PATH (ADDRESS)".
    GALLEY_LET(const std::string lines, run_for_output("/usr/bin/ldd", {path}, 60));
    const std::string start = concat('\t', prefix);
    std::vector<std::string> paths;
    for (std::size_t at = lines.find(start); at != lines.npos; at = lines.find(start, at + 1)) {
        const std::string_view line = std::string_view(lines).substr(at, lines.find('\n', at) - at);
        const std::size_t arrow = line.find(" => ");
        const std::size_t end = line.rfind(" (0x");
        if (arrow < end && end != line.npos)
            paths.emplace_back(line.substr(0, end).substr(arrow + 4));
    }
    return paths;
}

Result<std::string> create_temporary_folder() {
    const std::string chosen = environment_variable("TMPDIR");
    const std::string parent = chosen.starts_with('/') ? chosen : "/tmp";
    std::string path = join_path(parent, "galley-XXXXXX");
    if (::mkdtemp(path.data()) == nullptr) return system_error("make a folder in", parent);
    return path;
}

} // namespace galley

#include "cook/command_run.h"

#include "cook/command_output.h"
#include "cook/project/source_reading.h"
#include "cook/project/source_size.h"
#include "cook/project/stamped_file.h"
#include "documents/text_file.h"
#include "os/path.h"
#include "os/program.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

constexpr int most_runs = 3;

using Stamps = std::map<std::string, FileStamp>;

/// As `ExternalTools` names a file.
std::string file_name(std::string path) {
    std::ranges::replace(path, '\\', '/');
    path = normal_path(path);
    return path.starts_with('/') ? path : concat("./", path);
}

/// The file that a program which runs in `root` means by `path`. After a symbolic link, `..` leads
/// up from where the link points, as in a compiler's `/bin/../include/a.h`.
std::string file_meant(const std::string& root, std::string path) {
    std::ranges::replace(path, '\\', '/');
    path = join_path(root, path);
    const std::size_t last_up = path.rfind("/../");
    if (last_up == path.npos) return normal_path(path);
    const std::size_t end = last_up + 3;
    const Result<std::string> folder = real_path(path.substr(0, end));
    return normal_path(folder ? *folder + path.substr(end) : path);
}

bool mentions(const CommandCall& call, std::string_view placeholder) {
    return std::ranges::any_of(call.arguments, [&](const std::string& argument) {
        return argument.find(placeholder) != argument.npos;
    });
}

class CommandRun {
public:
    CommandRun(CookState& cook, const SourceFile& source, const CommandCall& call,
               const CommandInputs& inputs, std::string folder)
        : cook_(cook), project_(cook.project), source_(source), call_(call), inputs_(inputs),
          folder_(std::move(folder)), output_(concat(folder_, "/out/", call.output_name)),
          depfile_(join_path(folder_, "depfile")) {}

    Result<Buffer> run(const Digest& source_hash);

private:
    Result<void> declare_tools();
    Result<void> run_until_steady();
    Result<void> run_once();
    [[nodiscard]] std::string excess(const ChildProcess& child) const;
    Result<void> note_listed(const Digest& source_hash);
    [[nodiscard]] Result<std::vector<std::string>> listed_files() const;
    [[nodiscard]] std::string fill_in(std::string_view argument) const;
    [[nodiscard]] Stamps stamps() const;
    [[nodiscard]] Error changed(std::string_view what) const;
    void report_printed(bool has_failed);

    CookState& cook_;
    const Project& project_;
    const SourceFile& source_;
    const CommandCall& call_;
    const CommandInputs& inputs_;
    std::string folder_, output_, depfile_;
    std::uint64_t memory_limit_ = project_.limits.action_memory.value_or(machine_memory() / 2);

    std::string program_;
    std::vector<std::string> tools_;
    std::vector<std::string> listed_; ///< by the depfile; absolute
    Stamps stamps_;
    ProgramRun last_;
};

Result<Buffer> CommandRun::run(const Digest& source_hash) {
    GALLEY_TRY(declare_tools());
    GALLEY_TRY(run_until_steady());
    GALLEY_TRY(note_listed(source_hash));
    const bool has_failed = !last_.failure.empty();
    report_printed(has_failed);
    if (has_failed) {
        return Error{ErrorCode::invalid,
                     concat(call_.program, ' ', last_.failure, '\n', last_.last_lines())};
    }
    const Result<FileStatus> written = file_status(output_);
    if (!written || written->kind != FileKind::file)
        return Error{ErrorCode::invalid, concat(call_.program, " wrote no file at {output}")};
    if (written->stamp.size > project_.limits.source_size)
        return source_too_large(concat("the output of ", call_.program), project_.limits);
    return read_file(output_);
}

Result<void> CommandRun::declare_tools() {
    const bool is_path = call_.program.find_first_of("/\\") != std::string::npos;
    tools_ = {is_path ? file_name(call_.program) : call_.program};
    for (const std::string& script : call_.scripts) tools_.push_back(file_name(script));
    for (const std::string& name : call_.variables) inputs_.note_tool(concat('$', name));
    for (const std::string& tool : tools_) {
        inputs_.note_tool(tool);
        GALLEY_TRY(cook_.tools.hash_of(tool));
    }
    program_ = cook_.tools.path_of(tools_[0]);
    return {};
}

/// A file that is first heard of after a run was steady if it had settled before.
Result<void> CommandRun::run_until_steady() {
    stamps_ = {{source_.path(), StampedFile::settled(source_.path()).stamp}};
    for (int runs = 0; runs < most_runs; ++runs) {
        const std::int64_t start = wall_clock();
        GALLEY_TRY(run_once());
        const Stamps before = std::exchange(stamps_, stamps());
        const auto was_steady = [&](const Stamps::value_type& file) {
            const auto known = before.find(file.first);
            return known != before.end() ? known->second == file.second
                                         : is_settled(file.second, start);
        };
        if (!last_.failure.empty() || std::ranges::all_of(stamps_, was_steady)) return {};
        for (auto& [path, stamp] : stamps_) stamp = StampedFile::settled(path).stamp;
    }
    return changed("a file that it reads");
}

Result<void> CommandRun::run_once() {
    GALLEY_TRY(remove_tree(folder_));
    GALLEY_TRY(create_folders(std::string(folder_of(output_))));
    std::vector<std::string> arguments = call_.arguments;
    for (std::string& argument : arguments) argument = fill_in(argument);
    ProcessSetup setup = {project_.root, std::vector<std::string>()};
    if (!mentions(call_, "{output}")) setup.output_file = output_;
    for (const std::string& name : call_.variables) {
        if (const std::optional<std::string> value = find_variable(name))
            setup.environment->push_back(concat(name, '=', *value));
    }
    GALLEY_LET(last_, run_program(program_, std::move(arguments), project_.limits.action_seconds,
                                  std::move(setup), std::bind_front(&CommandRun::excess, this)));
    if (last_.timed_out) last_.failure += " (limits.action_seconds)";
    // What is said is cached, so it may not differ from run to run.
    for (std::size_t at; (at = last_.printed.find(folder_)) != std::string::npos;)
        last_.printed.replace(at, folder_.size(), "{temporary}");

    Result<std::vector<std::string>> listed = listed_files();
    if (!listed && last_.failure.empty()) return listed.error();
    listed_ = listed ? *std::move(listed) : std::vector<std::string>();
    return {};
}

/// The limit that the running program has passed, as its failure; empty if there is none.
std::string CommandRun::excess(const ChildProcess& child) const {
    const Limits& limits = project_.limits;
    if (child.memory_of_group() > memory_limit_) {
        return concat("was stopped for using more than ", size_text(memory_limit_),
                      " (limits.action_memory)");
    }
    if (stamp_of(output_).size <= limits.source_size) return {};
    return concat("was stopped for writing more than ", size_text(limits.source_size),
                  " (limits.source_size)");
}

std::string CommandRun::fill_in(std::string_view argument) const {
    // With `./`, no name of a file is taken for an option.
    const std::string input = concat("./", relative_path(project_.root, source_.path()));
    const std::pair<std::string_view, std::string_view> placeholders[] = {
        {"{input}", input}, {"{output}", output_}, {"{depfile}", depfile_}};
    std::string filled;
    while (!argument.empty()) {
        const auto* found = std::ranges::find_if(
            placeholders, [&](const auto& each) { return argument.starts_with(each.first); });
        const bool is_plain = found == std::end(placeholders);
        filled += is_plain ? argument.substr(0, 1) : found->second;
        argument.remove_prefix(is_plain ? 1 : found->first.size());
    }
    return filled;
}

Result<std::vector<std::string>> CommandRun::listed_files() const {
    if (!mentions(call_, "{depfile}")) return std::vector<std::string>();
    const Result<Buffer> bytes = read_file(depfile_);
    if (!bytes) return Error{.message = concat(call_.program, " wrote no file at {depfile}")};
    const Result<std::string> text = decode_text(*bytes);
    Result<std::vector<std::string>> paths = text ? read_depfile(*text) : text.error();
    if (!paths) {
        return Error{.message = concat("the depfile of ", call_.program,
                                       " cannot be read: ", paths.error().message)};
    }
    for (std::string& path : *paths) path = file_meant(project_.root, path);
    std::erase_if(*paths, [&](const std::string& path) {
        return path_below(folder_, path) || path == source_.path();
    });
    return paths;
}

Stamps CommandRun::stamps() const {
    Stamps now = {{source_.path(), {}}};
    for (const std::string& path : listed_) now[path];
    for (auto& [path, stamp] : now) stamp = stamp_of(path);
    return now;
}

Result<void> CommandRun::note_listed(const Digest& source_hash) {
    for (const std::string& path : listed_) {
        const std::optional<std::string> uri = project_.uri_of(path);
        if (uri && inputs_.context.read(*uri)) continue;
        tools_.push_back(file_name(std::string(path_below(project_.root, path).value_or(path))));
        inputs_.note_tool(tools_.back());
    }
    for (const std::string& tool : tools_) {
        if (!cook_.tools.is_unchanged(tool)) return changed(tool);
    }
    GALLEY_LET(const Content content, cook_.hashes.peek(source_));
    if (content.hash != source_hash || stamps() != stamps_) return changed("a file that it reads");
    return {};
}

Error CommandRun::changed(std::string_view what) const {
    return {ErrorCode::io, concat(what, " changed while ", call_.program, " ran; cook again")};
}

/// The exit status decides whether it has failed. What is no diagnostic stays in `last_`.
void CommandRun::report_printed(bool has_failed) {
    const std::string printed = std::exchange(last_.printed, {});
    for (std::string_view rest = printed; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        std::optional<Diagnostic> diagnostic = read_diagnostic(line);
        if (!diagnostic) {
            if (!line.empty()) last_.printed += concat(line, '\n');
            continue;
        }
        if (!has_failed) diagnostic->severity = Severity::warning;
        const std::string path = file_meant(project_.root, diagnostic->file);
        // What comes before the colon is often the program's own name.
        const bool is_file = stamp_of(path) != FileStamp() && path != program_;
        diagnostic->file = !is_file || path == source_.path()
                               ? ""
                               : project_.uri_of(path).value_or(diagnostic->file);
        inputs_.context.report(*std::move(diagnostic));
    }
}

} // namespace

Result<Buffer> run_command(CookState& cook, const SourceFile& source, const Digest& hash,
                           const CommandCall& call, const CommandInputs& inputs) {
    GALLEY_LET(const std::string folder, create_temporary_folder());
    Result<Buffer> output =
        CommandRun(cook, source, call, inputs, join_path(folder, "run")).run(hash);
    GALLEY_TRY(remove_tree(folder));
    return output;
}

} // namespace galley

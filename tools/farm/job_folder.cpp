#include "farm/job_folder.h"

#include "documents/json.h"
#include "farm/words.h"
#include "os/folder.h"
#include "os/path.h"
#include "os/shell_word.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <random>

namespace galley::farm {
namespace {

constexpr std::string_view name_start = "galley-";
constexpr std::string_view end_suffix = ".end";

// Around the command, after lines that set `folder`, `most_cores` and the tasks as arguments. When
// a signal ends the cook the script leaves no result, since Slurm knows better why that came.
// The inner shell says that a program is missing without naming the job, so all say it alike.
// A task runs twice if the answer to its submission was lost, so results appear only whole.
constexpr std::string_view script_start = R"sh(
shift "${SLURM_ARRAY_TASK_ID:-0}"
task=$1
part=$task.$SLURM_JOB_ID.part
cores=${SLURM_CPUS_ON_NODE:-1}
[ "$cores" -le "$most_cores" ] || cores=$most_cores
cd "$folder" || exit
exec 2>>"$task.log"
if scratch=$(mktemp -d); then # a cook that a signal ends leaves its files behind
    export TMPDIR="$scratch"
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 143' TERM
fi
sh -c 'exec "$@"' sh )sh";
constexpr std::string_view script_end = R"sh( \
    -j "$cores" --explain --json >"$part"
status=$?
if [ "$status" -gt 128 ]; then
    echo "the cook was ended by signal $((status - 128))" >&2
    exit "$status"
fi
mv "$part" "$task.json" && echo "$status $SLURMD_NODENAME" >"$part" && mv "$part" "$task.end"
)sh";

std::string unique_name() {
    std::random_device device;
    const std::string seed = concat(device(), ' ', device());
    return concat(name_start, sha256(bytes_of(seed)).hex().substr(0, 12));
}

/// Null if there is no such member.
const DataNode& member(const DataNode& object, std::string_view key) {
    static const DataNode null;
    const DataNode* found = object.find(key);
    return found != nullptr ? *found : null;
}

std::string text_in(const DataNode& node) {
    return std::string(node.as_string().value_or(""));
}

Diagnostic diagnostic_in(const DataNode& node) {
    const auto number = [&](std::string_view key) {
        return static_cast<std::uint32_t>(member(node, key).as_unsigned().value_or(0));
    };
    const bool is_error = member(node, "severity").as_string() == name_of(Severity::error);
    Diagnostic diagnostic = {.severity = is_error ? Severity::error : Severity::warning,
                             .file = text_in(member(node, "file")),
                             .position = {number("line"), number("column")},
                             .message = text_in(member(node, "message")),
                             .help = text_in(member(node, "help"))};
    for (const DataNode& note : member(node, "notes").items())
        diagnostic.notes.push_back(text_in(note));
    return diagnostic;
}

void take_report(const DataNode& report, TaskResult& result) {
    for (const DataNode& diagnostic : member(report, "diagnostics").items())
        result.diagnostics.push_back(diagnostic_in(diagnostic));
    for (const DataNode& action : member(report, "actions").items()) {
        if (member(action, "outcome").as_string() != "cooked") continue;
        const double seconds =
            std::clamp(member(action, "seconds").as_number().value_or(0), 0., 1e9);
        result.cooked[text_in(member(action, "source"))] = static_cast<std::int64_t>(seconds * 1e9);
    }
}

} // namespace

std::string Task::name() const {
    return concat(shard, '.', attempt);
}

Result<JobFolder> JobFolder::create(const Project& project, const Flavor& flavor,
                                    const std::function<void(std::string_view)>& on_wait) {
    std::string home = concat(project.state_folder(), "/farm/", flavor.name());
    GALLEY_TRY(create_folders(home));
    GALLEY_LET(FileLock lock, FileLock::open(join_path(home, "lock")));
    GALLEY_LET(const bool was_free, lock.try_lock());
    if (!was_free) {
        if (on_wait) on_wait(concat("a cook for ", flavor.name(), " on the farm"));
        GALLEY_TRY(lock.lock());
    }
    // The tasks of a cook that was killed may still hold files open. Those go the next time.
    for (const std::string& path : paths_in(home)) {
        if (name_of_file(path).starts_with(name_start)) (void)remove_tree(path);
    }
    return JobFolder(std::move(lock), std::move(home), unique_name());
}

std::string JobFolder::path() const {
    return join_path(home_, name_);
}

std::string JobFolder::cache_folder() const {
    return join_path(home_, "cache");
}

Result<void> JobFolder::set_work(std::span<const std::string> actions, std::uint32_t shards,
                                 std::span<const std::string> command) {
    command_.clear();
    for (const std::string& word : command) add_to_list(command_, " ", shell_word(word));
    command_ += concat(" \\\n    --shard \"${task%.*}/", shards, R"(" --only "$folder/work")");

    std::string lines;
    for (const std::string& action : actions) lines += write_json(action) + '\n';
    GALLEY_TRY(create_folders(path()));
    return replace_file(join_path(path(), "work"), bytes_of(lines));
}

Result<std::string> JobFolder::write_script(std::span<const Task> tasks) const {
    std::string script =
        concat("#!/bin/sh\nfolder=", shell_word(path()), "\nmost_cores=", max_workers, "\nset --");
    for (const Task task : tasks) script += ' ' + task.name();
    script += concat(script_start, command_, script_end);
    std::string file = join_path(path(), tasks.front().name() + ".sh");
    GALLEY_TRY(replace_file(file, bytes_of(script)));
    return file;
}

std::set<std::string> JobFolder::ended() const {
    std::set<std::string> names;
    for (const std::string& file : paths_in(path())) {
        const std::string_view name = name_of_file(file);
        if (name.ends_with(end_suffix))
            names.emplace(name.substr(0, name.size() - end_suffix.size()));
    }
    return names;
}

TaskResult JobFolder::result_of(Task task) const {
    const std::string end = read(task, end_suffix).value_or("");
    std::string_view fields = end;
    const std::string_view status = take_field(fields, ' ');
    TaskResult result = {std::string(take_field(fields, '\n'))};

    const std::string text = read(task, ".json").value_or("");
    const Result<DataNode> report = read_json(bytes_of(text));
    if (report) take_report(*report, result);
    // With counts, only an error that is about no file says that the cook has stopped short.
    const bool has_counts = report && report->find("cooked") != nullptr;
    const auto fatal = std::ranges::find_if(result.diagnostics, [&](const Diagnostic& each) {
        return each.severity == Severity::error && (!has_counts || each.file.empty());
    });
    if (fatal != result.diagnostics.end()) {
        result.failure = concat(fatal->file, fatal->file.empty() ? "" : ": ", fatal->message);
        result.diagnostics.erase(fatal);
        return result;
    }
    if (has_counts) return result;

    result.failure = last_words_of(task).value_or("");
    if (result.failure.empty())
        result.failure = concat("it exited with the status ", status, " and no report");
    return result;
}

std::optional<std::string> JobFolder::last_words_of(Task task) const {
    const std::optional<std::string> log = read(task, ".log");
    if (!log) return std::nullopt;
    const std::vector<std::string_view> lines = lines_of(*log);
    return std::string(lines.empty() ? "" : lines.back());
}

std::optional<std::string> JobFolder::read(Task task, std::string_view suffix) const {
    const Result<Buffer> bytes = read_file(join_path(path(), concat(task.name(), suffix)));
    return bytes ? std::optional(std::string(text_of(*bytes))) : std::nullopt;
}

} // namespace galley::farm

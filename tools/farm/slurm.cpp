#include "farm/slurm.h"

#include "farm/words.h"
#include "os/environment.h"
#include "os/path.h"
#include "os/program.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley::farm {
namespace {

using Texts = std::initializer_list<std::string_view>;

/// Several times the 10 s after which the programs give up by themselves. While the cluster's queue
/// is full, `sbatch` sleeps and tries again for longer than this.
constexpr double seconds_for_a_call = 60;

bool is_one_of(std::string_view text, Texts texts) {
    return std::ranges::find(texts, text) != texts.end();
}

bool has_one_of(std::string_view text, Texts parts) {
    return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

/// The programs exit with 1 whatever is wrong, so there are only their words to go by.
ErrorCode code_for(const ProgramRun& run) {
    if (has_one_of(run.printed, {"Invalid job array specification"})) return ErrorCode::limit;
    const bool may_pass =
        run.timed_out ||
        has_one_of(run.printed, {"Unable to contact slurm controller", "Socket timed out",
                                 "Zero Bytes were transmitted", "Communication connection failure",
                                 "Connection refused", "standby mode", "temporarily"});
    return may_pass ? ErrorCode::io : ErrorCode::invalid;
}

/// What a program has said, on one line and without the name that starts each of its own.
std::string complaint_in(const ProgramRun& run, std::string_view program) {
    std::string complaint;
    for (std::string_view line : lines_of(run.last_lines())) {
        for (const std::string_view start : Texts{program, ": ", "error: "}) {
            if (line.starts_with(start)) line.remove_prefix(start.size());
        }
        if (complaint.find(line) == complaint.npos) add_to_list(complaint, "; ", line);
    }
    return complaint.empty() ? concat(program, ' ', run.failure) : concat(program, ": ", complaint);
}

/// Whether a job that waits for this reason asks for what it can never have. A limit for each job
/// or node, unlike one for each user or group, does not ease as other jobs end.
bool is_blocking(std::string_view reason) {
    return is_one_of(reason, {"AccountNotAllowed", "BadConstraints", "DependencyNeverSatisfied",
                              "InvalidAccount", "InvalidQOS", "PartitionConfig",
                              "PartitionTimeLimit", "QOSNotAllowed"}) ||
           has_one_of(reason, {"PerJob", "PerNode", "QOSMin", "requeued held", "requeued_held"});
}

/// A state that is not named here still holds its node, as SUSPENDED and COMPLETING do.
Standing standing_of(std::string_view state, std::string_view reason) {
    if (state == "PENDING") return is_blocking(reason) ? Standing::blocked : Standing::waiting;
    if (is_one_of(state, {"CONFIGURING", "REQUEUED", "REQUEUE_FED"})) return Standing::waiting;
    if (is_one_of(state, {"REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"}))
        return Standing::blocked;
    if (is_one_of(state,
                  {"BOOT_FAIL", "DEADLINE", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}))
        return Standing::lost;
    if (state == "COMPLETED") return Standing::completed;
    if (state == "FAILED") return Standing::failed;
    return state == "CANCELLED" ? Standing::cancelled : Standing::running;
}

/// A user's defaults for `squeue` and `scancel` could hide our jobs from them, or ask questions.
std::vector<std::string> environment_with(const std::string& cache) {
    std::vector<std::string> variables = whole_environment();
    std::erase_if(variables, [](const std::string& variable) {
        const Texts unwanted = {"SQUEUE_",      "SCANCEL_",          "SBATCH_WAIT=",
                                "SLURM_ARRAY_", "SBATCH_ARRAY_INX=", "GALLEY_CACHE="};
        return std::ranges::any_of(unwanted, [&](auto name) { return variable.starts_with(name); });
    });
    variables.push_back("GALLEY_CACHE=" + cache);
    return variables;
}

Result<void> check_arguments(std::span<const std::string> arguments) {
    bool may_be_value = false;
    for (std::string_view argument : arguments) {
        // `sbatch` would take it, or what follows it, for the script.
        const bool is_option = argument.starts_with('-') && argument != "-" && argument != "--";
        if (!is_option && !may_be_value) {
            return Error{ErrorCode::invalid,
                         concat("--sbatch takes only options, and '", argument, "' is none")};
        }
        may_be_value = is_option && argument.find('=') == argument.npos;
        const std::string_view name = take_field(argument, '=');
        if (is_one_of(name, {"-a", "--array", "-D", "--chdir", "-e", "--error", "--export", "-J",
                             "--job-name", "-o", "--output", "-Q", "--quiet", "--requeue",
                             "--test-only", "-W", "--wait", "--wrap"})) {
            return Error{ErrorCode::invalid,
                         concat("--sbatch cannot take ", name, ", which is the farm's to decide")};
        }
    }
    return {};
}

Result<std::string> find_slurm_program(std::string_view name) {
    if (std::optional<std::string> path = find_program(name)) return *std::move(path);
    return Error{ErrorCode::not_found,
                 concat("--farm slurm needs ", name,
                        ", which is not on the PATH; cook on a machine that can submit jobs")};
}

} // namespace

Result<Slurm> Slurm::open(Setup setup) {
    GALLEY_TRY(check_arguments(setup.arguments));
    Slurm slurm(std::move(setup));
    GALLEY_LET(slurm.sbatch_, find_slurm_program("sbatch"));
    GALLEY_LET(slurm.squeue_, find_slurm_program("squeue"));
    GALLEY_LET(slurm.scancel_, find_slurm_program("scancel"));
    slurm.environment_ = environment_with(slurm.setup_.cache);
    return slurm;
}

Result<std::uint32_t> Slurm::submit(const Submission& submission) {
    // Of two equal options the later holds, so the user's go between our wishes and our needs.
    // A wrong one may swallow what follows it, so what finds the job again also goes before.
    const std::string name = "--job-name=" + setup_.job_name;
    std::vector<std::string> arguments = {"--parsable", name};
    std::string avoided;
    for (const std::string& node : submission.avoid) add_to_list(avoided, ",", node);
    if (!avoided.empty()) arguments.push_back("--exclude=" + avoided);
    arguments.insert(arguments.end(), setup_.arguments.begin(), setup_.arguments.end());
    // Slurm's own requeueing takes minutes. It would take a `%` in a log's path for a pattern, so
    // the script opens that itself.
    arguments.insert(arguments.end(),
                     {"--parsable", "--no-requeue", "--nodes=1", "--ntasks=1", "--export=ALL",
                      "--chdir=/", "--output=/dev/null", "--error=/dev/null", name});
    if (submission.elements > 0) arguments.push_back(concat("--array=0-", submission.elements - 1));
    arguments.push_back(submission.script);

    GALLEY_LET(const std::string answer, ask(sbatch_, std::move(arguments)));
    for (std::string_view line : lines_of(answer)) { // "JOB" or "JOB;CLUSTER"
        const std::optional<std::uint32_t> job = number_in(take_field(line, ';'));
        if (!job) continue;
        if (!line.empty()) clusters_.emplace(line);
        return *job;
    }
    return Error{ErrorCode::unsupported, "sbatch gave no job's number"};
}

Result<Queue> Slurm::queue() const {
    std::vector<std::string> arguments = ours();
    arguments.insert(arguments.end(), {"--all", "--array", "--noheader", "--states=all",
                                       "--format=%F|%K|%i|%T|%N|%r"});
    GALLEY_LET(const std::string answer, ask(squeue_, std::move(arguments)));
    Queue queue;
    for (std::string_view line : lines_of(answer)) {
        const std::optional<std::uint32_t> job = number_in(take_field(line, '|'));
        const std::uint32_t index = number_in(take_field(line, '|')).value_or(TaskId::no_index);
        TaskStatus status;
        status.handle = take_field(line, '|');
        status.state = take_field(line, '|');
        status.node = take_field(line, '|');
        status.reason = line;
        status.standing = standing_of(status.state, status.reason);
        // In a federation, the clusters that did not get a job say that it is revoked.
        if (job && status.state != "REVOKED") queue[{*job, index}] = std::move(status);
    }
    return queue;
}

Result<void> Slurm::cancel(std::span<const std::string> handles) const {
    std::vector<std::string> arguments = ours();
    arguments.emplace_back("--quiet"); // about those that have just ended
    arguments.insert(arguments.end(), handles.begin(), handles.end());
    return call(scancel_, std::move(arguments), ""); // even if the folder is gone
}

Result<void> Slurm::call(const std::string& program, std::vector<std::string> arguments,
                         const std::string& output) const {
    const Result<ProgramRun> run =
        run_program(program, std::move(arguments), seconds_for_a_call,
                    {.environment = environment_, .output_file = output});
    if (!run) return Error{ErrorCode::invalid, run.error().message};
    if (!run->failure.empty())
        return Error{code_for(*run), complaint_in(*run, name_of_file(program))};
    return {};
}

Result<std::string> Slurm::ask(const std::string& program,
                               std::vector<std::string> arguments) const {
    const std::string output = join_path(setup_.folder, "answer");
    GALLEY_TRY(call(program, std::move(arguments), output));
    GALLEY_LET(const Buffer answer, read_file(output));
    return std::string(text_of(answer));
}

std::vector<std::string> Slurm::ours() const {
    std::vector<std::string> arguments = {"--me", "--name=" + setup_.job_name};
    std::string clusters;
    for (const std::string& cluster : clusters_) add_to_list(clusters, ",", cluster);
    if (!clusters.empty()) arguments.push_back("--clusters=" + clusters);
    return arguments;
}

} // namespace galley::farm

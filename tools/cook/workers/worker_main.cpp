#include "cook/workers/worker_main.h"

#include "cook/host/extension_host.h"
#include "cook/workers/remote_context.h"
#include "os/stacks.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <cstdio>
#include <cstdlib>
#include <new>

namespace galley {
namespace {

using namespace workers;

/// step_store.h says why there are two.
struct JobSystems {
    explicit JobSystems(std::uint32_t cores)
        : of_processors({.workers = cores}), of_steps({.workers = cores}) {}

    JobSystem of_processors, of_steps;
};

/// Waits for an action, and runs it.
Result<void> run_action(Cook& cook, const Result<void>& extended, ExtensionHost& host,
                        std::optional<JobSystems>& jobs, std::string_view program) {
    std::string name;
    std::string identity;
    std::uint32_t cores = 1;
    cook.await(MessageKind::start, name, identity, cores);
    // This thread sleeps while it waits for those that run jobs, so it needs no core of its own.
    if (!jobs || jobs->of_steps.worker_count() != cores) jobs.emplace(cores);

    GALLEY_TRY(extended);
    const Toolset& toolset = host.toolset();
    const Handler* handler = toolset.handler_named(name);
    if (handler == nullptr || !host.can_run(*handler)) {
        return Error{ErrorCode::unsupported,
                     concat(program, " is of another build: it has no processor `", name, '`')};
    }
    if (identity_of(*handler) != identity) {
        return Error{ErrorCode::unsupported,
                     concat(program, " is of another build: its processor `", name, "` is (",
                            identity_of(*handler), ") and not (", identity, ')')};
    }
    RemoteContext context(cook, *handler, toolset.types, jobs->of_processors, jobs->of_steps);
    return host.process(*handler, context);
}

} // namespace

int run_worker(const Toolset& toolset, int argc, char** argv) {
    if (argc == 4 && argv[1] == describe_argument) {
        // Whatever the library would do at exit is no part of loading it.
        std::_Exit(describe_library(argv[2], argv[3]) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    std::optional<ParentProcess> parent;
    if (argc == 2 && argv[1] == worker_argument) parent = ParentProcess::connect();
    if (!parent) {
        std::fputs("This program runs processors for `galley cook`, which starts it when it needs "
                   "it.\nIt is not meant to be run by hand.\n",
                   stderr);
        return 2;
    }
    ensure_deep_stacks();
    return_large_blocks_promptly();
    std::set_new_handler([] { std::_Exit(out_of_memory_status); });

    std::optional<JobSystems> jobs;
    Cook cook(*std::move(parent));
    cook.tell(MessageKind::hello, pack(cook_workers_code_hash));
    ExtensionHost host(toolset);
    const Result<void> extended = host.extend(cook.await(MessageKind::extend));
    while (true) {
        cook.tell(MessageKind::done,
                  pack(error_of(run_action(cook, extended, host, jobs, argv[0]))));
    }
}

} // namespace galley

#include "cli/command.h"
#include "cli/printing.h"
#include "cook/cache_place.h"
#include "cook/queries/garbage.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

namespace galley {
namespace {

DataNode to_json(CacheSize size) {
    return DataNode::object({{"entries", size.entries}, {"bytes", size.bytes}});
}

std::string amount_text(CacheSize size) {
    return concat(size.entries, size.entries == 1 ? " entry (" : " entries (",
                  size_text(size.bytes), ')');
}

class GcCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("gc", "Remove from the cache what no cooked tree needs",
                       "  galley gc\n"
                       "  galley gc --keep-days 14                  spare other branches' work");
        syntax.option("--keep-days", "N", keep_days_, "Also keep what was used in the last N days");
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        const Project& project = *invocation.project;
        JobSystem jobs;
        GALLEY_TRY(check_cache_place(project, SourceTree(project, jobs)));
        GALLEY_LET(const GarbageReport report,
                   collect_garbage(project, {keep_days_.value_or(0), print_waiting_for}));
        const std::vector<std::string>& checkouts = report.checkouts;
        if (invocation.json) {
            print_json(DataNode::object(
                {{"folder", project.cache_folder},
                 {"max_size", project.cache_size},
                 {"removed", to_json(report.removed)},
                 {"kept", to_json(report.kept)},
                 {"checkouts", DataNode::array({checkouts.begin(), checkouts.end()})}}));
            return ExitStatus::done;
        }
        print_line(concat("removed ", amount_text(report.removed), " from ", project.cache_folder));
        print_line(concat("kept ", amount_text(report.kept), " of at most ",
                          size_text(project.cache_size), ", for"));
        for (const std::string& checkout : checkouts) print_line(concat("  ", checkout));
        return ExitStatus::done;
    }

private:
    std::optional<std::uint32_t> keep_days_;
};

} // namespace

std::unique_ptr<Command> gc_command() {
    return std::make_unique<GcCommand>();
}

} // namespace galley

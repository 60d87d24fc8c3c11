#include "cook/queries/verify.h"
#include "cli/content_choice.h"
#include "cli/cook_watch.h"
#include "cli/printing.h"
#include "cook/action.h"
#include "os/path.h"
#include "pack/pack_check.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

struct Wording {
    std::string_view verdict;
    std::string_view help;
};

Wording wording_of(Fault fault) {
    constexpr Wording wordings[] = {
        {"is damaged", "the next cook writes it again"},
        {"is not reproducible", "cooking again does not mend this; the processor has a bug"},
        {"is out of date", "cook again"},
        {"is a stray", "delete it; Galley deletes only files that it wrote"},
        {"differs", ""}};
    return wordings[static_cast<std::size_t>(fault)];
}

Diagnostic diagnostic_for(const Difference& difference, const std::string& tree) {
    const auto [verdict, help] = wording_of(difference.fault);
    const std::string subject = difference.address.empty() ? "this file" : difference.address;
    Diagnostic diagnostic = {.file = join_path(tree, difference.file),
                             .message = concat(subject, ' ', verdict, ": ", difference.reason),
                             .help = std::string(help)};
    if (const std::optional<std::uint64_t> at = difference.offset) {
        diagnostic.notes.push_back(
            concat("it first differs from a clean cook at offset ", *at,
                   *at < payload_offset ? " (in the header)"
                                        : concat(" (", *at - payload_offset, " in the payload)")));
    }
    return diagnostic;
}

std::vector<Diagnostic> diagnostics_for(const Verification& verification, const std::string& tree,
                                        const std::string& cache) {
    const std::vector<Difference>& differences = verification.tree.differences;
    std::vector<Diagnostic> diagnostics = verification.errors;
    for (const Difference& difference : differences)
        diagnostics.push_back(diagnostic_for(difference, tree));
    for (const Digest& key : verification.cache_faults.damaged) {
        diagnostics.push_back({.file = cache,
                               .message = concat("the cache's entry ", key.hex(),
                                                 " was damaged, and has been removed")});
    }
    if (const std::size_t count = verification.cache_faults.unfinished; count > 0) {
        diagnostics.push_back({.severity = Severity::warning,
                               .file = cache,
                               .message = concat("the cache has dropped ", counted(count, "file"),
                                                 " that it found missing or cut short"),
                               .notes = {"a cook that is killed or under way can cause that"}});
    }
    if (verification.damaged_index) {
        diagnostics.push_back(
            {.file = cache,
             .message = "the cache's index was damaged, and has been started afresh"});
    }
    return diagnostics;
}

DataNode to_json(const Verification& verification, const std::string& tree) {
    DataNode result = DataNode::object({{"passed", verification.passed()},
                                        {"files", verification.tree.files},
                                        {"failed", verification.failed},
                                        {"cache_entries", verification.cache_entries}});
    DataNode& differences = result.set("differences", DataNode::array());
    for (const Difference& difference : verification.tree.differences) {
        differences.push_back(
            DataNode::object({{"fault", name_of(difference.fault)},
                              {"reason", difference.reason},
                              {"file", join_path(tree, difference.file)},
                              {"source", action_name(difference.action)},
                              {"address", difference.address},
                              {"fragment", difference.fragment},
                              {"offset", difference.offset ? *difference.offset : DataNode()}}));
    }
    DataNode& damaged = result.set("damaged_entries", DataNode::array());
    for (const Digest& key : verification.cache_faults.damaged) damaged.push_back(key.hex());
    return result;
}

void print_summary(const Verification& verification) {
    const Comparison& tree = verification.tree;
    print_line(concat("tree: ", counted(tree.files, "file"), " compared with a clean cook, ",
                      tree.differences.size(), " different"));
    print_line(concat("cache: ", verification.cache_entries,
                      verification.cache_entries == 1 ? " entry" : " entries", " checked, ",
                      verification.cache_faults.damaged.size(), " damaged"));
    if (!verification.errors.empty()) {
        print_line(concat("content: ", counted(verification.errors.size(), "error"),
                          " in the clean cook, ", counted(verification.failed, "asset"),
                          " failed"));
    }
}

Result<CookReport> run_watched(Cook& cook) {
    const CookWatch watch(cook, {.after_interrupt = "the next verify or gc clears up after it"});
    return cook.run();
}

class VerifyCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("verify", "Compare the cooked tree with a clean cook, and check the cache",
                       "  galley verify\n"
                       "  galley cook --target mobile && galley verify --target mobile --json\n"
                       "  galley verify --from packed/desktop-client     read all of a pack");
        content_.declare(syntax);
        syntax.option("--over", "DIR", base_, "With --from: the pack that it is mounted over");
        syntax.takes_jobs();
    }

    [[nodiscard]] bool needs_project() const override { return !content_.is_folder(); }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (content_.is_folder()) return verify_pack(invocation);
        if (base_) return Error{ErrorCode::invalid, "--over needs --from"};
        const Project& project = *invocation.project;
        const CookOptions options = {.flavor = invocation.flavor,
                                     .worker_program = installed_worker_program(),
                                     .on_wait = print_waiting_for};
        JobSystem jobs({.workers = invocation.workers});
        GALLEY_LET(const Verification verification,
                   verify(project, options, jobs, [](Cook& cook) { return run_watched(cook); }));

        const std::string tree = relative_path(project.root, project.cooked_folder(options.flavor));
        const std::vector<Diagnostic> diagnostics =
            diagnostics_for(verification, tree, relative_path(project.root, project.cache_folder));
        print_diagnostics(diagnostics);
        if (invocation.json) {
            DataNode result = to_json(verification, tree);
            result.set("diagnostics", galley::to_json(diagnostics));
            print_json(result);
        } else {
            print_summary(verification);
        }
        return verification.passed() ? ExitStatus::done : ExitStatus::failure;
    }

private:
    Result<ExitStatus> verify_pack(Invocation& invocation) const {
        GALLEY_LET(const CookedContent content, content_.open(invocation));
        std::optional<CookedContent> base;
        if (base_) {
            GALLEY_LET(CookedContent opened,
                       CookedContent::open_folder(invocation.path_for(*base_), nullptr));
            base.emplace(std::move(opened));
        }
        JobSystem jobs({.workers = invocation.workers});
        const std::vector<Diagnostic> diagnostics =
            check_pack(content, invocation.path_for(content_.folder()),
                       base ? &base->catalog() : nullptr, jobs);
        print_diagnostics(diagnostics);
        const auto errors = static_cast<std::size_t>(
            std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity));
        const std::size_t assets = content.catalog().size();
        if (invocation.json) {
            print_json(DataNode::object({{"passed", errors == 0},
                                         {"assets", assets},
                                         {"diagnostics", galley::to_json(diagnostics)}}));
        } else {
            print_line(concat(content_.folder(), ": ", counted(assets, "asset"), " checked, ",
                              counted(errors, "error")));
        }
        return errors == 0 ? ExitStatus::done : ExitStatus::failure;
    }

    ContentChoice content_;
    std::optional<std::string> base_;
};

} // namespace

std::unique_ptr<Command> verify_command() {
    return std::make_unique<VerifyCommand>();
}

} // namespace galley

#include "cli/command.h"
#include "cli/cook_report.h"
#include "cli/cook_watch.h"
#include "cli/output_file.h"
#include "cli/printing.h"
#include "cook/project_lock.h"
#include "cook/queries/cooked_content.h"
#include "os/path.h"
#include "pack/packer.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/formats/catalog_view.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace galley {
namespace {

/// What a group's name may have to become part of a folder's, on every system.
constexpr std::string_view plain_characters = "abcdefghijklmnopqrstuvwxyz0123456789_-";

/// How far a call has come.
struct Packed {
    std::string folder;
    CookReport cook = {};
    std::vector<Diagnostic> diagnostics = {};
    std::optional<CookedContent> content = {};
    std::optional<PackPlan> plan = {};
    std::optional<PackOutcome> outcome = {};
    bool is_of_one_group = false;
    bool is_written = false;
};

/// What a pack has of one group.
struct GroupFacts {
    std::size_t assets = 0, bundles = 0;
    std::uint64_t payload_size = 0;
};

std::vector<GroupFacts> facts_by_group(const PackPlan& plan) {
    std::vector<GroupFacts> groups(plan.groups.size());
    for (const PlannedEntry& entry : plan.entries)
        groups[entry.group].assets += entry.fate == Fate::ships ? 1 : 0;
    for (const PlannedBundle& bundle : plan.bundles) ++groups[bundle.group].bundles;
    for (const PlannedPayload& payload : plan.payloads)
        groups[plan.bundles[payload.bundle].group].payload_size += payload.size;
    return groups;
}

std::size_t count_of(const PackPlan& plan, Fate fate) {
    return static_cast<std::size_t>(std::ranges::count(plan.entries, fate, &PlannedEntry::fate));
}

/// What storing each payload once has saved.
std::uint64_t shared_size(const PackPlan& plan) {
    std::uint64_t size = 0;
    for (const PlannedPayload& payload : plan.payloads) size += payload.size * (payload.users - 1);
    return size;
}

std::uint64_t total_size(const PackOutcome& outcome) {
    return std::reduce(outcome.group_sizes.begin(), outcome.group_sizes.end(),
                       outcome.catalog_size);
}

void add_outcome(const Packed& packed, DataNode& result) {
    const PackPlan& plan = *packed.plan;
    const PackOutcome& outcome = *packed.outcome;
    result.set("assets", count_of(plan, Fate::ships));
    result.set("bundles", plan.bundles.size());
    result.set("bundles_written", packed.is_written ? outcome.written : 0);
    result.set("bundles_removed", outcome.removed);
    result.set("size", total_size(outcome));
    result.set("compressed", outcome.compressed);
    result.set("shared", shared_size(plan));
    const std::vector<GroupFacts> facts = facts_by_group(plan);
    DataNode& groups = result.set("groups", DataNode::array());
    for (std::size_t i = 0; i < facts.size(); ++i) {
        const Group& group = plan.groups[i];
        groups.push_back(DataNode::object(
            {{"name", group.name},
             {"assets", facts[i].assets},
             {"bundles", facts[i].bundles},
             {"remote", group.remote},
             {"payload_size", facts[i].payload_size},
             {"size", outcome.group_sizes[i]},
             {"budget", group.packing.budget ? *group.packing.budget : DataNode()}}));
    }
    DataNode& left_out = result.set("left_out", DataNode::array());
    for (std::size_t i = 0; i < plan.entries.size(); ++i) {
        const PlannedEntry& entry = plan.entries[i];
        if (entry.fate == Fate::ships) continue;
        left_out.push_back(
            DataNode::object({{"address", packed.content->catalog().entry(i).address},
                              {"group", plan.groups[entry.group].name},
                              {"fate", name_of(entry.fate)}}));
    }
}

DataNode document(const Packed& packed, const std::string& folder, std::int64_t time) {
    DataNode result = DataNode::object({{"written", packed.is_written},
                                        {"folder", folder},
                                        {"cooked", packed.cook.cooked},
                                        {"restored", packed.cook.restored},
                                        {"up_to_date", packed.cook.up_to_date},
                                        {"failed", packed.cook.failed},
                                        {"seconds", static_cast<double>(time) / 1e9},
                                        {"diagnostics", to_json(packed.diagnostics)}});
    if (packed.outcome) add_outcome(packed, result);
    return result;
}

void print_groups(const PackPlan& plan, const PackOutcome& outcome) {
    const std::vector<GroupFacts> facts = facts_by_group(plan);
    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = 0; i < facts.size(); ++i) {
        const Group& group = plan.groups[i];
        if (facts[i].assets == 0) continue;
        const std::optional<std::uint64_t>& budget = group.packing.budget;
        rows.push_back({concat("  ", group.name), counted(facts[i].assets, "asset"),
                        counted(facts[i].bundles, group.remote ? "remote bundle" : "bundle"),
                        concat(size_text(facts[i].payload_size), " packed to ",
                               size_text(outcome.group_sizes[i]),
                               budget ? concat(" of a budget of ", size_text(*budget)) : "")});
    }
    print_table(rows);
    if (const std::uint64_t shared = shared_size(plan); shared > 0)
        print_line(concat("  storing identical payloads once saves ", size_text(shared)));
}

/// What no root reaches may have been forgotten, so it is named: a source once, if none of it
/// ships.
void print_unreached(const PackPlan& plan, const CatalogView& catalog) {
    std::set<std::string_view> partly_shipped, named;
    for (std::size_t i = 0; i < plan.entries.size(); ++i) {
        if (plan.entries[i].fate == Fate::ships) partly_shipped.insert(catalog.entry(i).source);
    }
    for (std::size_t i = 0; i < plan.entries.size(); ++i) {
        if (plan.entries[i].fate != Fate::unreached) continue;
        const CatalogEntry entry = catalog.entry(i);
        if (partly_shipped.contains(entry.source)) {
            print_line(concat("  ", entry.address, " (other fragments of its source ship)"));
        } else if (named.insert(entry.source).second) {
            print_line(concat("  ", entry.address));
        }
    }
}

/// The pack of one group is meant to leave the rest of the game unreached.
void print_left_out(const PackPlan& plan, const CatalogView& catalog, bool is_of_one_group) {
    std::map<std::pair<Fate, std::string>, std::size_t> counts;
    for (const PlannedEntry& entry : plan.entries) {
        if (is_of_one_group && entry.fate == Fate::unreached) continue;
        if (entry.fate != Fate::ships && entry.fate != Fate::for_tools)
            ++counts[{entry.fate, reason_left_out(plan, entry)}];
    }
    for (const auto& [why, count] : counts) {
        print_line(concat(counted(count, "asset"), " left out",
                          count == 1 ? ": " : ", each because ", why.second));
        if (why.first == Fate::unreached) print_unreached(plan, catalog);
    }
}

void print_summary(const Packed& packed, const std::string& folder, std::int64_t time) {
    const CookReport& cook = packed.cook;
    print_line(concat(cook.cooked, " cooked, ", cook.restored, " restored, ", cook.up_to_date,
                      " up to date, ", cook.failed, " failed"));
    if (!packed.is_written) {
        print_line(concat("nothing was packed; ", folder, " is as it was"));
        return;
    }
    const PackPlan& plan = *packed.plan;
    print_left_out(plan, packed.content->catalog(), packed.is_of_one_group);
    print_line(concat(folder, ": ", counted(count_of(plan, Fate::ships), "asset"), " in ",
                      counted(plan.bundles.size(), "bundle"), " (", packed.outcome->written,
                      " new), ", size_text(total_size(*packed.outcome)), ", in ",
                      duration_text(time)));
    print_groups(plan, *packed.outcome);
}

class PackCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("pack", "Cook what has changed, and write the bundles that ship",
                       "  galley pack\n"
                       "  galley pack --variant server\n"
                       "  galley pack --group winter --over packed/desktop-client      a DLC\n"
                       "  galley pack --over ../game/content -o ../my-mod    only what differs");
        syntax.takes_flavor();
        syntax.takes_jobs();
        syntax.option("-o,--output", "DIR", output_, "Where to; packed/TARGET-VARIANT by default");
        syntax.option("--over", "DIR", base_,
                      "Leave out what this pack has, to be mounted over it");
        syntax.option("--group", "NAME", group_,
                      "Only this group and what it needs, even if it has ship = false");
        syntax.flag("--strict", strict_, "Write no pack after a warning, either");
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        const std::int64_t start = steady_clock();
        const Project& project = *invocation.project;
        if (group_) GALLEY_TRY(check_group_name(project, *group_));
        Packed packed;
        packed.is_of_one_group = group_.has_value();
        GALLEY_LET(packed.folder, folder_for(invocation));
        GALLEY_LET(const FileLock lock,
                   lock_project(project, concat("a pack for ", invocation.flavor.name()),
                                print_waiting_for));
        GALLEY_LET(const std::optional<CookedContent> base, open_base(invocation, packed.folder));
        JobSystem jobs({.workers = invocation.workers});
        GALLEY_LET(packed.cook, cook(invocation, jobs));
        packed.diagnostics = packed.cook.diagnostics;
        if (may_go_on(packed)) {
            const Result<void> done =
                pack(invocation, base ? &base->catalog() : nullptr, jobs, packed);
            if (!done && done.error().code != ErrorCode::io) return done.error();
            if (!done) packed.diagnostics.push_back(to_diagnostic(done.error(), ""));
        }

        print_diagnostics(packed.diagnostics);
        const std::string shown = output_.value_or(relative_path(project.root, packed.folder));
        if (invocation.json) {
            print_json(document(packed, shown, steady_clock() - start));
        } else {
            print_summary(packed, shown, steady_clock() - start);
        }
        if (output_) note_if_source(invocation, join_path(packed.folder, catalog_file_name), jobs);
        return packed.is_written ? ExitStatus::done : ExitStatus::failure;
    }

private:
    [[nodiscard]] Result<std::string> folder_for(const Invocation& invocation) const {
        if (output_) {
            GALLEY_LET(const std::string here, real_path("."));
            std::string folder = normal_path(join_path(here, *output_));
            if (output_->empty() || folder == invocation.project->root)
                return Error{ErrorCode::invalid, "-o must name a folder for the pack alone"};
            if (!path_below(join_path(invocation.project->root, "cooked"), folder)) return folder;
            return Error{ErrorCode::invalid,
                         concat(*output_, " is the place of a cooked tree; name another folder")};
        }
        std::string usual = invocation.project->packed_folder(invocation.flavor);
        if (!group_ && !base_) return usual;
        if (group_ && ascii_lower(*group_).find_first_not_of(plain_characters) == std::string::npos)
            return concat(usual, '+', *group_);
        return Error{ErrorCode::invalid, "name a folder for this pack with -o"};
    }

    [[nodiscard]] Result<std::optional<CookedContent>> open_base(const Invocation& invocation,
                                                                 const std::string& folder) const {
        if (!base_) return std::nullopt;
        const std::string path = invocation.path_for(*base_);
        GALLEY_LET(CookedContent base, CookedContent::open_folder(path, nullptr));
        const Result<FileStatus> ours = file_status(folder);
        const Result<FileStatus> theirs = file_status(path);
        if (ours && theirs && ours->is(*theirs))
            return Error{ErrorCode::invalid, "a pack cannot take the place of its own base"};
        return std::optional(std::move(base));
    }

    static Result<CookReport> cook(const Invocation& invocation, JobSystem& jobs) {
        Cook cook(*invocation.project,
                  {.flavor = invocation.flavor,
                   .worker_program = installed_worker_program(),
                   .is_locked = true},
                  jobs);
        const CookWatch watch(cook, {});
        Result<CookReport> report = cook.run();
        // A plugin's files would at least ship raw, but only a module knows which are its own.
        if (report) require_modules(*invocation.project, "a pack", *report);
        return report;
    }

    [[nodiscard]] bool may_go_on(const Packed& packed) const {
        return std::ranges::none_of(packed.diagnostics, [&](const Diagnostic& diagnostic) {
            return strict_ || diagnostic.severity == Severity::error;
        });
    }

    Result<void> pack(const Invocation& invocation, const CatalogView* base, JobSystem& jobs,
                      Packed& packed) const {
        const Project& project = *invocation.project;
        GALLEY_LET(CookedContent content, CookedContent::open(project, invocation.flavor));
        const CatalogView& catalog = packed.content.emplace(std::move(content)).catalog();
        const std::string group = group_.value_or("");
        GALLEY_LET(packed.plan,
                   plan_pack(project, catalog, {invocation.flavor.variant, base, group}));
        const std::string cooked_folder = project.cooked_folder(invocation.flavor);
        const PackOrder order = {project, cooked_folder, catalog, *packed.plan};
        std::ranges::move(placed_problems(order, invocation.flavor),
                          std::back_inserter(packed.diagnostics));
        if (!may_go_on(packed)) return {};
        CookDisplay display({});
        Result<PackOutcome> outcome =
            write_pack(order, packed.folder, jobs,
                       [&](const Progress& progress) { display.draw_bar(progress); });
        display.erase_bar();
        GALLEY_LET(packed.outcome, std::move(outcome));
        std::ranges::copy(packed.outcome->errors, std::back_inserter(packed.diagnostics));
        packed.is_written = packed.outcome->errors.empty();
        return {};
    }

    std::optional<std::string> output_, base_, group_;
    bool strict_ = false;
};

} // namespace

std::unique_ptr<Command> pack_command() {
    return std::make_unique<PackCommand>();
}

} // namespace galley

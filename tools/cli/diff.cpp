#include "cli/build_pair.h"
#include "cli/command.h"
#include "cli/printing.h"
#include "pack/patch/type_changes.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/formats/patch.h>

#include <algorithm>

namespace galley {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr ChangeKind all_changes[] = {ChangeKind::added,     ChangeKind::removed,
                                      ChangeKind::changed,   ChangeKind::moved,
                                      ChangeKind::regrouped, ChangeKind::relinked};

std::size_t count_of(ChangeKind change, const BuildDiff& diff) {
    return static_cast<std::size_t>(std::ranges::count(diff.assets, change, &AssetChange::change));
}

std::string group_text(std::string_view group) {
    return std::string(group.empty() ? default_group : group);
}

Diagnostic warning_for(const TypeChange& change) {
    const auto& [name, is_registered, before, after, assets] = change;
    const bool same_version = before.version == after.version;
    return {
        .severity = Severity::warning,
        .message = concat(
            "the ", before.signature != after.signature ? "signature" : "format", " of the type ",
            name, " has changed",
            same_version ? "" : concat(", from version ", before.version, " to ", after.version)),
        .notes = {concat("that shows in ", counted(assets.size(), "asset"), ", such as ",
                         assets[0])},
        .help =
            is_registered
                ? "records of the other build load field by field, with defaults; ship the game's "
                  "program with this build, and test mods and saved games"
                : "ship the game's program with this build, and test the mods of the old one"};
}

DataNode to_json(const GroupDownload& download) {
    return DataNode::object({{"patch_bytes", download.patch_bytes},
                             {"bundles", download.bundles},
                             {"bundle_bytes", download.bundle_bytes},
                             {"remote_bundles", download.remote_bundles},
                             {"remote_bytes", download.remote_bytes}});
}

DataNode to_json(const AssetChange& asset) {
    const auto if_old = [&](const DataNode& value) {
        return asset.change == ChangeKind::added ? DataNode() : value;
    };
    const auto if_new = [&](const DataNode& value) {
        return asset.change == ChangeKind::removed ? DataNode() : value;
    };
    return DataNode::object({{"change", name_of(asset.change)},
                             {"address", asset.address},
                             {"type", asset.type.text()},
                             {"group", if_new(group_text(asset.group))},
                             {"size", if_new(asset.size)},
                             {"remote", if_new(asset.remote)},
                             {"old_address", if_old(asset.old_address)},
                             {"old_group", if_old(group_text(asset.old_group))},
                             {"old_size", if_old(asset.old_size)},
                             {"patch_bytes", asset.patch_bytes}});
}

DataNode to_json(const BuildPair& builds, const BuildDiff& diff, const PatchCosts& costs) {
    DataNode result = DataNode::object(
        {{"from", builds.from.build.hash().hex()}, {"to", builds.to.build.hash().hex()}});
    for (const ChangeKind change : all_changes)
        result.set(std::string(name_of(change)), count_of(change, diff));
    DataNode& download = result.set("download", to_json(diff.total));
    download.set("patch_bytes", costs.total);
    download.set("catalog_patch_bytes", costs.catalog);
    download.set("catalog_bytes", builds.to.build.file().size());
    DataNode& groups = result.set("groups", DataNode::array());
    for (const auto& [name, group] : diff.groups)
        groups.push_back(to_json(group)).set("name", group_text(name));
    DataNode& assets = result.set("assets", DataNode::array());
    for (const AssetChange& asset : diff.assets) assets.push_back(to_json(asset));
    return result;
}

std::string bundles_text(std::uint64_t count, std::uint64_t bytes) {
    return count == 0 ? "-" : concat(size_text(bytes), " in ", count);
}

std::vector<std::string> row_for(const AssetChange& asset) {
    const bool is_gone = asset.change == ChangeKind::removed;
    std::string size = size_text(is_gone ? asset.old_size : asset.size);
    std::string group = group_text(is_gone ? asset.old_group : asset.group);
    std::string address(asset.address);
    if (!is_gone && asset.change != ChangeKind::added) {
        if (size != size_text(asset.old_size))
            size = concat(size_text(asset.old_size), " -> ", size);
        if (asset.group != asset.old_group)
            group = concat(group_text(asset.old_group), " -> ", group);
        if (asset.address != asset.old_address)
            address = concat(asset.old_address, " -> ", address);
    }
    std::string cost = asset.patch_bytes > 0 ? size_text(asset.patch_bytes) : "-";
    if (asset.remote) cost = "remote";
    return {std::string(name_of(asset.change)), cost,  size,
            std::string(asset.type.text()),     group, address};
}

void print_assets(std::vector<AssetChange> assets, std::size_t most) {
    std::ranges::stable_sort(assets, std::greater(), &AssetChange::patch_bytes);
    Rows rows = {{"change", "in the patch", "size", "type", "group", "address"}};
    const std::size_t shown = std::min(most, assets.size());
    for (const AssetChange& asset : std::span(assets).first(shown)) rows.push_back(row_for(asset));
    print_table(rows);
    std::uint64_t rest = 0;
    for (const AssetChange& asset : std::span(assets).subspan(shown)) rest += asset.patch_bytes;
    if (shown < assets.size()) {
        print_line(concat("and ", assets.size() - shown, " more, with ", size_text(rest),
                          " in the patch; --all lists them"));
    }
}

void print_download(const BuildDiff& diff, const PatchCosts& costs, std::uint64_t catalog_size) {
    const GroupDownload& total = diff.total;
    Rows rows = {{"download", "as a patch", "as whole bundles"}};
    if (total.remote_bundles > 0) rows[0].emplace_back("and remote bundles, either way");
    const auto add = [&](std::string name, std::uint64_t patch, std::string whole,
                         const GroupDownload& group) {
        rows.push_back({std::move(name), patch > 0 ? size_text(patch) : "-", std::move(whole)});
        if (group.remote_bundles > 0)
            rows.back().push_back(bundles_text(group.remote_bundles, group.remote_bytes));
    };
    for (const auto& [name, group] : diff.groups)
        add(group_text(name), group.patch_bytes, bundles_text(group.bundles, group.bundle_bytes),
            group);
    add("(catalog)", costs.catalog, size_text(catalog_size), {});
    add("total", costs.total, size_text(total.bundle_bytes + catalog_size), total);
    print_table(rows);
}

class DiffCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("diff", "Say how two packed builds differ, and what an update downloads",
                       "  galley diff builds/1.0 packed/desktop-client\n"
                       "  galley diff builds/1.0 builds/1.1 --json");
        syntax.argument("OLD", from_, "The packed folder that players have");
        syntax.argument("NEW", to_, "The one that they are to get");
        syntax.flag("--all", all_, "List every asset, not only the 30 that cost most");
        syntax.takes_jobs();
    }

    [[nodiscard]] bool needs_project() const override { return false; }

    Result<ExitStatus> run(Invocation& invocation) override {
        return blame_content(invocation, compare(invocation));
    }

private:
    [[nodiscard]] Result<ExitStatus> compare(const Invocation& invocation) const {
        GALLEY_LET(const BuildPair builds, BuildPair::open(invocation, from_, to_));
        JobSystem jobs({.workers = invocation.workers});
        const auto discard = [](Bytes) { return Result<void>(); };
        GALLEY_LET(const PatchCosts costs, make_patch(builds.from, builds.to, jobs, discard));
        const BuildDiff diff = diff_builds(builds.from.build, builds.to.build, costs);

        GALLEY_LET(const auto types, find_type_changes(builds.from, builds.to, diff));
        std::vector<Diagnostic> warnings(types.size());
        std::ranges::transform(types, warnings.begin(), warning_for);
        print_diagnostics(warnings);
        if (invocation.json) {
            DataNode result = to_json(builds, diff, costs);
            result.set("diagnostics", galley::to_json(warnings));
            print_json(result);
        } else {
            print_text(builds, diff, costs);
        }
        return ExitStatus::done;
    }

    void print_text(const BuildPair& builds, const BuildDiff& diff, const PatchCosts& costs) const {
        const Digest& from = builds.from.build.hash();
        const Digest& to = builds.to.build.hash();
        if (from == to) return print_line(concat("both are the same build, ", build_name(to)));
        std::string counts;
        for (const ChangeKind change : all_changes) {
            if (const std::size_t count = count_of(change, diff); count > 0)
                counts += concat(counts.empty() ? "" : ", ", count, ' ', name_of(change));
        }
        print_line(concat("build ", build_name(from), " to ", build_name(to), ": ",
                          counts.empty() ? "the same assets, packed another way" : counts));
        if (!diff.assets.empty()) {
            print_line("");
            print_assets(diff.assets, all_ ? SIZE_MAX : 30);
        }
        print_line("");
        print_download(diff, costs, builds.to.build.file().size());
    }

    std::string from_, to_;
    bool all_ = false;
};

} // namespace

std::unique_ptr<Command> diff_command() {
    return std::make_unique<DiffCommand>();
}

} // namespace galley

#include "cli/content_choice.h"
#include "cli/entry_facts.h"
#include "cli/printing.h"
#include "cook/project/plan.h"
#include "cook/store/ledger.h"
#include "cook/store/records.h"
#include "documents/unicode.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

/// Which addresses and URIs the arguments ask for.
class Filter {
public:
    static Result<Filter> of(const Invocation& invocation, std::span<const std::string> arguments) {
        Filter filter;
        for (const std::string& argument : arguments) {
            GALLEY_LET(const std::string name, invocation.uri_for(argument));
            Wanted& wanted = filter.wanted_.emplace_back(Wanted{to_nfc(name)});
            wanted.folder = concat(wanted.name, name.ends_with('/') ? "" : "/");
            if (Result<Glob> glob = Glob::parse(wanted.name)) wanted.glob = *std::move(glob);
        }
        return filter;
    }

    [[nodiscard]] bool passes(std::string_view name) const {
        const std::string_view whole_asset = name.substr(0, name.find('#'));
        return wanted_.empty() || std::ranges::any_of(wanted_, [&](const Wanted& wanted) {
                   return wanted.is(name) || wanted.is(whole_asset) ||
                          name.starts_with(wanted.folder);
               });
    }

private:
    struct Wanted {
        std::string name;
        std::string folder = {};       ///< the name, ending in `/`
        std::optional<Glob> glob = {}; ///< nothing if the name is no pattern, as `game:/` is not

        [[nodiscard]] bool is(std::string_view other) const {
            return glob ? glob->matches(other) : other == name;
        }
    };

    std::vector<Wanted> wanted_;
};

void list_assets(const Invocation& invocation, const CookedContent& content, const Filter& filter) {
    std::vector<std::size_t> chosen;
    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = 0; i < content.catalog().size(); ++i) {
        const CatalogEntry entry = content.catalog().entry(i);
        if (!filter.passes(entry.address) && !filter.passes(entry.source)) continue;
        chosen.push_back(i);
        rows.push_back({std::string(entry.type.code.text()), size_text(entry.size),
                        std::string(entry.address)});
    }
    if (rows.empty())
        print_notice("no cooked asset matches; 'galley ls --ignored' lists skipped files");
    if (!invocation.json) return print_table(rows);
    JobSystem jobs;
    std::optional<SourceTree> sources;
    if (invocation.project) sources.emplace(*invocation.project, jobs);
    DataNode result = DataNode::object();
    DataNode& assets = result.set("assets", DataNode::array());
    for (const std::size_t i : chosen)
        assets.push_back(entry_facts(invocation, sources ? &*sources : nullptr, content, i));
    print_json(result);
}

/// Why `source` gives no asset, by its name or by what its last cook found; empty if it gives one.
std::string_view reason_to_ignore(const Source& source, const Ledger& ledger) {
    if (!source.is_asset()) return describe_skip(source.skip);
    if (source.recipe == nullptr || source.recipe->handler->no_output_means.empty()) return {};
    Receipt last;
    const bool gave_none =
        decode_record(ledger.find(Ledger::Table::actions, source.file->uri), last) &&
        last.is_of_no_asset();
    return gave_none ? source.recipe->handler->no_output_means : "";
}

void list_ignored(const Invocation& invocation, const Filter& filter) {
    JobSystem jobs;
    const Plan plan(*invocation.project, invocation.flavor, jobs);
    std::vector<std::vector<std::string>> rows;
    for (const auto& folder : plan.tree().folders()) {
        if (!folder->listed && filter.passes(folder->uri))
            rows.push_back({folder->shown + '/', std::string(describe_skip(folder->skip))});
    }
    Ledger ledger(invocation.project->ledger_file(invocation.flavor));
    ledger.load();
    for (const Source& source : plan.sources()) {
        const std::string_view reason = reason_to_ignore(source, ledger);
        if (!reason.empty() && !source.is_builtin() && filter.passes(source.file->uri))
            rows.push_back({source.file->shown(), std::string(reason)});
    }
    std::ranges::sort(rows);
    print_diagnostics(plan.diagnostics());
    if (!invocation.json) return print_table(rows);

    DataNode result = DataNode::object();
    DataNode& ignored = result.set("ignored", DataNode::array());
    for (const auto& row : rows)
        ignored.push_back(DataNode::object({{"file", row[0]}, {"reason", row[1]}}));
    print_json(result);
}

class LsCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("ls", "List the cooked assets",
                       "  galley ls\n"
                       "  galley ls Boats 'assets:/Game/UI/*' --json\n"
                       "  galley ls --from packed/desktop-client\n"
                       "  galley ls --ignored                       what is skipped, and why");
        syntax.arguments("NAMES", names_, "Paths, URIs or addresses, of folders or with wildcards");
        content_.declare(syntax);
        syntax.flag("--ignored", ignored_, "List the files that give no asset instead");
    }

    [[nodiscard]] bool needs_project() const override { return !content_.is_folder(); }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (ignored_ && content_.is_folder())
            return Error{ErrorCode::invalid, "--ignored and --from cannot be used together"};
        if (ignored_) {
            GALLEY_LET(const Filter filter, Filter::of(invocation, names_));
            list_ignored(invocation, filter);
        } else {
            GALLEY_LET(const CookedContent content, content_.open(invocation));
            GALLEY_LET(const Filter filter, Filter::of(invocation, names_));
            list_assets(invocation, content, filter);
        }
        return ExitStatus::done;
    }

private:
    std::vector<std::string> names_;
    ContentChoice content_;
    bool ignored_ = false;
};

} // namespace

std::unique_ptr<Command> ls_command() {
    return std::make_unique<LsCommand>();
}

} // namespace galley

// Each rule is tried out before the next is chosen: the draft is parsed and planned as a cook would
// do it, so what `init` reports is what the cook will see.

#include "cook/edits/init.h"

#include "cook/edits/draft.h"
#include "cook/edits/gitignore.h"
#include "cook/project/collision.h"
#include "cook/project/plan.h"
#include "cook/project/source_reading.h"
#include "documents/text_file.h"
#include "documents/unicode.h"
#include "os/folder.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>
#include <unordered_set>

namespace galley {
namespace {

/// Unclaimed, and yet nothing that a game would load.
constexpr std::string_view not_data[] = {"md",  "rst", "adoc",  "pdf",  "doc", "docx", "odt",
                                         "rtf", "xls", "xlsx",  "ods",  "ppt", "pptx", "odp",
                                         "zip", "7z",  "rar",   "tar",  "gz",  "xz",   "url",
                                         "lnk", "log", "patch", "diff", "lock"};

/// A draft, with the project and plan that it gives.
class Trial {
public:
    Trial(const std::string& root, const Toolset& toolset, JobSystem& jobs)
        : root_(root), toolset_(toolset), jobs_(jobs) {}

    Result<void> run(const Draft& draft) {
        plan_.reset();
        GALLEY_LET(project_, parse_project(bytes_of(draft.text()), root_, toolset_));
        plan_.emplace(project_, Flavor(), jobs_);
        return {};
    }

    [[nodiscard]] const Plan& plan() const { return plan_.value(); }

private:
    const std::string& root_;
    const Toolset& toolset_;
    JobSystem& jobs_;
    Project project_;
    std::optional<Plan> plan_;
};

bool is_foreign(const Source& source, Buffer& scratch) {
    const auto judge = source.recipe->handler->is_foreign;
    const std::optional<FileHead> head = judge ? head_of(*source.file, scratch) : std::nullopt;
    return head && head->size != 0 && check_not_lfs_pointer(head->bytes) && judge(head->bytes);
}

/// Such as Unity's `.prefab` files: by their extension if no file that has it is ours.
void draft_foreign_files(const Plan& plan, Draft& draft) {
    std::map<std::string_view, std::vector<std::string>> foreign;
    std::set<std::string_view> ours;
    Buffer scratch;
    for (const Source& source : plan.sources()) {
        if (source.is_builtin() || source.recipe == nullptr ||
            source.settings->processor != nullptr)
            continue;
        const std::string& uri = source.file->uri;
        if (is_foreign(source, scratch)) {
            foreign[extension_of(uri)].push_back(uri);
        } else {
            ours.insert(extension_of(uri));
        }
    }
    for (const auto& [extension, uris] : foreign) {
        if (ours.contains(extension) || plan.project().toolset->is_shared(ascii_lower(extension))) {
            draft.foreign.insert(uris.begin(), uris.end());
        } else {
            draft.raw_extensions.emplace(extension);
        }
    }
}

void draft_raw_rule(const Plan& plan, Draft& draft) {
    draft_foreign_files(plan, draft);
    for (const Source& source : plan.sources()) {
        const std::string_view extension = extension_of(source.file->uri);
        if (source.is_builtin()) continue;
        if (source.skip != Skip::unclaimed || extension.empty() || !is_utf8(extension)) continue;
        // The rule would also take the files of a shared extension from those who claim them.
        if (const std::string lower = ascii_lower(extension);
            std::ranges::count(not_data, lower) == 0 && !plan.project().toolset->is_shared(lower)) {
            draft.raw_extensions.emplace(extension);
        }
    }
    // A rule that names a processor overrides every skip: *.db would bring in Thumbs.db.
    for (const Source& source : plan.sources()) {
        if (source.skip != Skip::editor_dropping && source.skip != Skip::program_source) continue;
        if (draft.raw_extensions.contains(std::string(extension_of(source.file->uri)))) {
            draft.ignored.insert(source.file->uri);
        }
    }
}

/// Gives a rule to each source that must give way and can. `rivals` gets, by URI, whom it gave way
/// to. False if no rule was added.
bool draft_address_rules(const Plan& plan, Draft& draft,
                         std::map<std::string, std::string>& rivals) {
    if (plan.collisions().empty()) return false;
    std::unordered_set<std::string> taken;
    for (const Source& source : plan.sources()) taken.insert(fold_case(source.address));

    bool added = false;
    for (const std::vector<const Source*>& collision : plan.collisions()) {
        const std::vector<const Source*> sources = by_claim(collision);
        for (std::size_t i = 1; i < sources.size(); ++i) {
            const Source& source = *sources[i];
            const std::string& uri = source.file->uri;
            // No rule beats a sidecar, or tells two Unicode forms of one name apart.
            if (source.settings->address || uri == sources[i - 1]->file->uri || !is_utf8(uri)) {
                continue;
            }
            if (can_keep_extension(source)) {
                added |= draft.keeping_extension.insert(uri).second;
            } else {
                int number = 2;
                while (!taken.insert(fold_case(concat(source.address, '-', number))).second) {
                    ++number;
                }
                added |= draft.addresses.emplace(uri, concat(source.address, '-', number)).second;
            }
            rivals.emplace(uri, sources[0]->file->shown());
        }
    }
    return added;
}

InitReport report_on(const Plan& plan, const std::map<std::string, std::string>& rivals) {
    InitReport report = {.warnings = {plan.diagnostics().begin(), plan.diagnostics().end()}};
    for (const Source& source : plan.sources()) {
        if (!source.is_asset() || source.is_builtin()) continue;
        ++report.assets;
        if (source.problem != nullptr) report.warnings.push_back(*source.problem);
        if (const auto rival = rivals.find(source.file->uri); rival != rivals.end()) {
            report.yielded.push_back({source.file->shown(), source.address, rival->second});
        }
    }
    for (Diagnostic& warning : report.warnings) warning.severity = Severity::warning;
    for (const auto& folder : plan.tree().folders()) {
        const Skip skip = folder->skip;
        if (skip == Skip::none || skip == Skip::hidden || skip == Skip::galley_own) continue;
        report.skipped_folders.push_back({folder->shown, skip});
    }
    return report;
}

/// Whether a folder that has the name of one of ours holds something else.
bool holds_something_else(const std::string& path) {
    const Result<Folder> folder = Folder::open(path);
    const Result<std::vector<std::string>> names = folder ? folder->names() : folder.error();
    return names && std::ranges::any_of(*names, [](std::string_view name) {
               return !name.starts_with('.') && !name.starts_with(default_target) &&
                      !name.starts_with("mobile");
           });
}

void keep_output_from_git(const std::string& root, InitReport& report) {
    std::vector<std::string_view> folders = {".galley"};
    for (const std::string_view name : {"cooked", "packed"}) {
        if (!holds_something_else(join_path(root, name))) {
            folders.push_back(name);
            continue;
        }
        report.warnings.push_back(
            {.severity = Severity::warning,
             .file = std::string(name),
             .message = "Galley writes to a folder of this name, and cooks nothing that is in it",
             .help = concat("rename it if it holds art, and then add /", name, "/ to .gitignore")});
    }
    if (Result<std::vector<std::string>> lines = add_to_gitignore(root, folders)) {
        report.ignore_entries = *std::move(lines);
    } else {
        report.warnings.push_back({.severity = Severity::warning,
                                   .file = ".gitignore",
                                   .message = lines.error().message,
                                   .help = "mend that, and add /.galley/, /cooked/ and /packed/"});
    }
}

} // namespace

Result<InitReport> init_project(const std::string& root, const Toolset& toolset,
                                const InitOptions& options, JobSystem& jobs) {
    const std::string path = join_path(root, project_file_name);
    if (file_status(path)) {
        return Error{ErrorCode::invalid,
                     concat(path, " exists already; edit it, or remove it to start anew")};
    }

    const Result<std::string> outer = find_project_root(root);

    Draft draft = {.sprites = options.two_d};
    Trial trial(root, toolset, jobs);
    GALLEY_TRY(trial.run(draft));
    draft_raw_rule(trial.plan(), draft);
    if (!draft.raw_extensions.empty() || !draft.foreign.empty()) GALLEY_TRY(trial.run(draft));

    // An address with its extension may be yet another file's, hence the rounds.
    std::map<std::string, std::string> rivals;
    while (draft_address_rules(trial.plan(), draft, rivals)) GALLEY_TRY(trial.run(draft));

    GALLEY_TRY(replace_file(path, bytes_of(draft.text())));
    InitReport report = report_on(trial.plan(), rivals);
    report.raw_extensions.assign(draft.raw_extensions.begin(), draft.raw_extensions.end());
    for (const std::string& uri : draft.foreign)
        report.raw_files.push_back(trial.plan().tree().find(uri)->shown());
    keep_output_from_git(root, report);
    if (outer) {
        report.warnings.push_back(
            {.severity = Severity::warning,
             .file = std::string(project_file_name),
             .message = concat("the project in ", *outer, " will skip this folder from now on"),
             .help = "remove this file if the folder belongs to that project"});
    }
    return report;
}

} // namespace galley

#include "cook/project/walk.h"

#include "documents/unicode.h"
#include "os/folder.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

/// A folder to look into, and what was found there.
struct Visit {
    std::unique_ptr<SourceFolder> folder;
    FileStatus status;
    const Visit* parent = nullptr;

    std::vector<Visit> children = {};
    std::vector<Diagnostic> diagnostics = {};
};

bool contains(std::span<const FileStatus> folders, const FileStatus& folder) {
    return std::ranges::any_of(folders, [&](const FileStatus& other) { return other.is(folder); });
}

bool a_rule_leads_into(const Project& project, std::string_view folder) {
    return std::ranges::any_of(project.rules, [&](const Rule& rule) {
        const bool names_processor =
            rule.settings.processor != nullptr ||
            std::ranges::any_of(rule.targets, [](const Rule::ForTarget& target) {
                return target.settings.processor != nullptr;
            });
        return names_processor && std::ranges::any_of(rule.match, [&](const Glob& glob) {
                   return glob.leads_into(folder);
               });
    });
}

std::array<std::string, 4> own_folders(const Project& project) {
    return {project.state_folder(), project.cache_folder, join_path(project.root, "cooked"),
            join_path(project.root, "packed")};
}

class Walk {
public:
    Walk(const Project& project, JobSystem& jobs);

    /// Fills in the files of the visit's folder, and its children.
    void list(Visit& visit) const;

private:
    void take_entries(Visit& visit, const Folder& handle, std::vector<std::string> names) const;
    void add_child(Visit& visit, const std::string& name, const FileStatus& status) const;
    [[nodiscard]] bool leads_back(const Visit& visit, const FileStatus& status) const;

    const Project& project_;
    JobSystem& jobs_;
    // Known by identity and not by path, since a link can lead to any of them.
    std::vector<FileStatus> mounts_;
    std::vector<std::pair<std::string, FileStatus>> above_mounts_; ///< with the mount's URI
    std::vector<FileStatus> own_folders_;
};

Walk::Walk(const Project& project, JobSystem& jobs) : project_(project), jobs_(jobs) {
    for (const Mount& mount : project.mounts) {
        if (const auto status = file_status(mount.folder)) mounts_.push_back(*status);
        for (std::string_view path = mount.folder; path != folder_of(path);
             path = folder_of(path)) {
            const auto status = file_status(std::string(folder_of(path)));
            if (status) above_mounts_.emplace_back(mount.name + ":/", *status);
        }
    }
    for (const std::string& path : own_folders(project)) {
        if (const auto status = file_status(path)) own_folders_.push_back(*status);
    }
    for (const std::string_view target : project.targets()) {
        for (const BuildVariant variant : {BuildVariant::client, BuildVariant::server}) {
            const std::string tree = project.cooked_folder({std::string(target), variant});
            if (const auto status = file_status(tree)) own_folders_.push_back(*status);
        }
    }
}

void Walk::list(Visit& visit) const {
    SourceFolder& folder = *visit.folder;
    if (folder.skip == Skip::galley_own) return;
    const bool inherits_skip = visit.parent != nullptr && visit.parent->folder->skip != Skip::none;
    const auto stays_closed = [&] {
        return folder.skip != Skip::none && !a_rule_leads_into(project_, folder.uri);
    };
    if (stays_closed()) return;

    const Result<Folder> handle = Folder::open(folder.path);
    Result<std::vector<std::string>> names = handle ? handle->names() : handle.error();
    if (!names) {
        if (names.error().code == ErrorCode::not_found) return;
        return visit.diagnostics.push_back(to_diagnostic(names.error(), folder.shown));
    }
    const bool may_be_foreign = visit.parent != nullptr && folder.path != project_.root;
    if (folder.skip == Skip::none && may_be_foreign) folder.skip = skip_for_contents(*names);
    if (stays_closed()) return;
    if (inherits_skip) folder.skip = visit.parent->folder->skip;
    folder.listed = true;
    take_entries(visit, *handle, *std::move(names));
}

void Walk::take_entries(Visit& visit, const Folder& handle, std::vector<std::string> names) const {
    SourceFolder& folder = *visit.folder;
    std::ranges::sort(names);
    std::vector<Result<FileStatus>> statuses(names.size(), FileStatus());
    jobs_.parallel_for(names.size(), 2048, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) statuses[i] = handle.status(names[i].c_str());
    });

    folder.files.reserve(names.size());
    bool in_order = true;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string& name = names[i];
        const Result<FileStatus>& status = statuses[i];
        if (!status) {
            if (status.error().code == ErrorCode::not_found) continue; // gone since it was listed
            visit.diagnostics.push_back(
                to_diagnostic(status.error(), join_path(folder.shown, name)));
        } else if (status->kind == FileKind::folder) {
            add_child(visit, name, *status);
        } else if (status->kind == FileKind::file) {
            const std::string composed = to_nfc(name);
            in_order &= composed == name;
            folder.files.push_back({concat(folder.uri, composed), composed == name ? "" : name,
                                    &folder, status->stamp});
        } else if (!name.starts_with('.')) { // Emacs locks a file with a hidden link to nowhere
            const bool is_link = status->kind == FileKind::broken_link;
            visit.diagnostics.push_back(
                {Severity::warning,
                 join_path(folder.shown, name),
                 {},
                 is_link ? "this symbolic link is dangling or loops, and is skipped"
                         : "this is not a regular file, and is skipped"});
        }
    }
    if (!in_order) std::ranges::stable_sort(folder.files, {}, &SourceFile::uri);
}

void Walk::add_child(Visit& visit, const std::string& name, const FileStatus& status) const {
    const SourceFolder& parent = *visit.folder;
    auto child = std::make_unique<SourceFolder>(SourceFolder{
        concat(parent.uri, to_nfc(name), '/'), join_path(parent.path, name),
        join_path(parent.shown, name), skip_for_folder(name, visit.parent == nullptr)});
    if (contains(own_folders_, status)) child->skip = Skip::galley_own;
    if (leads_back(visit, status)) {
        if (child->skip != Skip::none) return;
        return visit.diagnostics.push_back({Severity::warning,
                                            child->shown,
                                            {},
                                            "this symbolic link makes a loop, since it leads to a "
                                            "folder that holds it; it is skipped"});
    }
    if (!contains(mounts_, status)) visit.children.push_back({std::move(child), status, &visit});
}

bool Walk::leads_back(const Visit& visit, const FileStatus& status) const {
    for (const Visit* above = &visit; above != nullptr; above = above->parent) {
        if (above->status.is(status)) return true;
    }
    return std::ranges::any_of(above_mounts_, [&](const auto& above) {
        return above.second.is(status) && visit.folder->uri.starts_with(above.first);
    });
}

} // namespace

std::vector<std::unique_ptr<SourceFolder>> walk_mounts(const Project& project, JobSystem& jobs,
                                                       std::vector<Diagnostic>& diagnostics) {
    std::vector<Visit> roots;
    for (const Mount& mount : project.mounts) {
        const Result<FileStatus> status = file_status(mount.folder);
        roots.push_back(
            {std::make_unique<SourceFolder>(SourceFolder{
                 mount.name + ":/", mount.folder, relative_path(project.root, mount.folder)}),
             status ? *status : FileStatus()});
    }

    // Level by level, so that no depth of folders can exhaust a stack.
    const Walk walk(project, jobs);
    std::vector<Visit*> visits;
    visits.reserve(roots.size());
    for (Visit& root : roots) visits.push_back(&root);
    for (std::size_t first = 0; first < visits.size();) {
        const std::size_t last = visits.size();
        jobs.parallel_for(last - first, 1,
                          [&](std::size_t i, std::size_t) { walk.list(*visits[first + i]); });
        for (; first < last; ++first) {
            for (Visit& child : visits[first]->children) visits.push_back(&child);
        }
    }

    std::vector<std::unique_ptr<SourceFolder>> folders;
    for (Visit* visit : visits) {
        diagnostics.insert(diagnostics.end(), visit->diagnostics.begin(), visit->diagnostics.end());
        folders.push_back(std::move(visit->folder));
    }
    return folders;
}

bool is_never_walked(const Project& project, std::string_view path) {
    for (const std::string& folder : own_folders(project)) {
        if (path_below(folder, path)) return true;
    }
    const std::optional<std::string> uri = project.uri_of(path);
    if (!uri) return false;
    const auto stays_closed = [&](std::string_view folder) {
        const std::string_view above = folder_uri_above(folder);
        const std::string_view name = folder.substr(above.size(), folder.size() - above.size() - 1);
        return !above.empty() &&
               skip_for_folder(name, folder_uri_above(above).empty()) != Skip::none &&
               !a_rule_leads_into(project, folder);
    };
    for (std::string_view folder = folder_uri_of(*uri); !folder.empty();
         folder = folder_uri_above(folder)) {
        if (stays_closed(folder)) return true;
    }
    return false;
}

} // namespace galley

// How a source tree is kept true without another walk. Only regular files of known folders are
// followed. Whatever else the walk has an opinion on (folders, links to nowhere, names that make a
// folder a build tree, two spellings of one name) is left to it.

#include "cook/project/source_reading.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using Kind = FileChange::Kind;

FileChange change_of(const SourceFile& file, Kind kind) {
    return {kind, file.uri, file.shown(), file.folder, file.index};
}

bool decides_for_folder(std::string_view name) {
    const std::string names[] = {std::string(name)};
    return skip_for_contents(names) != Skip::none;
}

/// Where letter case does not count, a file that was renamed to another still answers to the first.
bool has_namesake(const SourceFolder& folder, std::string_view name) {
    const std::string folded = fold_case(name);
    return std::ranges::any_of(folder.files, [&](const SourceFile& file) {
        return file.uri.size() - folder.uri.size() == name.size() &&
               fold_case(file.name()) == folded;
    });
}

void add_changes(const SourceFolder& before, const SourceFolder& later, std::int64_t time,
                 std::vector<std::string>& paths) {
    auto old = before.files.begin();
    for (const SourceFile& file : later.files) {
        for (; old != before.files.end() && old->uri < file.uri; ++old)
            paths.push_back(old->path());
        const bool is_known = old != before.files.end() && old->uri == file.uri;
        if (!is_known || old->stamp != file.stamp || old->disk_name != file.disk_name ||
            !is_settled(file.stamp, time)) {
            paths.push_back(file.path());
        }
        if (is_known) ++old;
    }
    for (; old != before.files.end(); ++old) paths.push_back(old->path());
}

} // namespace

std::optional<FileChange> SourceTree::look_again(const Project& project, const std::string& path) {
    const std::optional<std::string> uri = project.uri_of(path);
    if (!uri) {
        for (const Mount& mount : project.mounts) {
            if (path_below(path, mount.folder)) return std::nullopt;
        }
        return FileChange();
    }
    const auto folder_at = [&](std::string_view folder) -> SourceFolder* {
        const FolderSpan folders = folders_from(folder);
        return !folders.empty() && folders[0]->uri == folder ? folders[0].get() : nullptr;
    };
    if (uri->ends_with('/') || folder_at(*uri + '/') != nullptr) return std::nullopt;

    std::string_view above = folder_uri_of(*uri);
    while (folder_at(above) == nullptr) above = folder_uri_above(above); // a mount at the latest
    SourceFolder& folder = *folder_at(above);
    const std::string_view name = name_of_file(path);
    const bool lies_in_it = folder_of(path) == folder.path;
    if (folder.listed) return lies_in_it ? look_again_in(folder, name) : std::nullopt;

    const bool was_unreadable = folder.skip == Skip::none;
    if (was_unreadable || (lies_in_it && decides_for_folder(name))) return std::nullopt;
    const auto entry = unlisted_.find(*uri);
    return entry == unlisted_.end() ? FileChange() : look_again_at(entry->second);
}

std::optional<FileChange> SourceTree::look_again_in(SourceFolder& folder, std::string_view name) {
    const std::string path = join_path(folder.path, name);
    const Result<FileStatus> status = file_status(path);
    const bool is_file = status && status->kind == FileKind::file;
    const bool is_absent = status ? status->kind == FileKind::broken_link && name.starts_with('.')
                                  : status.error().code == ErrorCode::not_found;
    const std::string shown = join_path(folder.shown, name);
    if ((!is_file && !is_absent) || std::ranges::count(diagnostics_, shown, &Diagnostic::file) != 0)
        return std::nullopt;

    const std::string composed = to_nfc(name);
    std::string uri = folder.uri + composed;
    const auto [place, end] = std::ranges::equal_range(folder.files, uri, {}, &SourceFile::uri);
    if (place == end && is_absent) return FileChange();
    if (place != end && (place + 1 != end || place->path() != path)) return std::nullopt;
    if (place != end && is_file) {
        place->stamp = status->stamp;
        place->hash.reset();
        return change_of(*place, Kind::written);
    }

    if (decides_for_folder(name) || (is_file && has_namesake(folder, composed)))
        return std::nullopt;
    FileChange change;
    if (is_file) {
        const auto index = static_cast<std::uint32_t>(files_.size());
        SourceFile file = {std::move(uri), composed == name ? "" : std::string(name), &folder,
                           status->stamp, index};
        change = change_of(*folder.files.insert(place, std::move(file)), Kind::added);
        files_.push_back(nullptr);
    } else {
        change = change_of(*place, Kind::removed);
        files_[place->index] = nullptr;
        folder.files.erase(place);
    }
    for (const SourceFile& file : folder.files) files_[file.index] = &file;
    by_folded_name_.erase(&folder);
    return change;
}

FileChange SourceTree::look_again_at(Unlisted::mapped_type& entry) {
    auto& [file, exists] = entry;
    const Result<FileStatus> status = file_status(file.path());
    const bool existed = std::exchange(exists, status && status->kind == FileKind::file);
    file.stamp = exists ? status->stamp : FileStamp();
    if (!existed && !exists) return {};
    file.hash.reset();
    return change_of(file, existed == exists ? Kind::written
                           : exists          ? Kind::added
                                             : Kind::removed);
}

std::vector<FileChange> SourceTree::look_again_at_unlisted() {
    std::vector<FileChange> changes;
    for (auto& [uri, entry] : unlisted_) {
        const Result<FileStatus> status = file_status(entry.first.path());
        const bool exists = status && status->kind == FileKind::file;
        if ((exists ? status->stamp : FileStamp()) != entry.first.stamp)
            changes.push_back(look_again_at(entry));
    }
    return changes;
}

std::optional<std::vector<std::string>> SourceTree::changes_in(const SourceTree& later,
                                                               std::int64_t time) const {
    const auto facts = [](const std::unique_ptr<SourceFolder>& folder) {
        return std::tie(folder->uri, folder->path, folder->skip, folder->listed);
    };
    if (!std::ranges::equal(folders_, later.folders_, {}, facts, facts) ||
        diagnostics_ != later.diagnostics_) {
        return std::nullopt;
    }
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < folders_.size(); ++i)
        add_changes(*folders_[i], *later.folders_[i], time, paths);
    for (const auto& [uri, entry] : unlisted_) {
        if (!is_settled(entry.first.stamp, time)) paths.push_back(entry.first.path());
    }
    return paths;
}

} // namespace galley

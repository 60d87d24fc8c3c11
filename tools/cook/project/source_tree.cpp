#include "cook/project/source_tree.h"

#include "cook/project/walk.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

std::string_view mount_of(std::string_view uri) {
    return uri.substr(0, uri.find(':'));
}

std::string_view name_on_disk(const SourceFile& file) {
    if (!file.disk_name.empty()) return file.disk_name;
    return std::string_view(file.uri).substr(file.folder->uri.size());
}

} // namespace

std::string_view SourceFile::name() const {
    return name_of_file(uri);
}

std::string SourceFile::path() const {
    return join_path(folder->path, name_on_disk(*this));
}

std::string SourceFile::shown() const {
    return join_path(folder->shown, name_on_disk(*this));
}

const SourceFile* SourceFolder::find(std::string_view file_uri) const {
    const auto file = std::ranges::lower_bound(files, file_uri, {}, &SourceFile::uri);
    return file != files.end() && file->uri == file_uri ? &*file : nullptr;
}

SourceTree::SourceTree(const Project& project, JobSystem& jobs)
    : folders_(walk_mounts(project, jobs, diagnostics_)) {
    number_files();
}

SourceTree::SourceTree(SourceFolders folders) : folders_(std::move(folders)) {
    number_files();
}

void SourceTree::number_files() {
    std::ranges::sort(folders_, {},
                      [](const auto& folder) { return std::tie(folder->uri, folder->path); });
    for (const auto& folder : folders_) {
        for (SourceFile& file : folder->files) {
            file.index = static_cast<std::uint32_t>(files_.size());
            files_.push_back(&file);
        }
    }
}

SourceTree::FolderSpan SourceTree::folders_from(std::string_view uri) const {
    return {std::ranges::lower_bound(folders_, uri, {}, &SourceFolder::uri), folders_.end()};
}

const SourceFile* SourceTree::find(std::string_view uri) const {
    for (std::string_view above = folder_uri_of(uri); !above.empty();
         above = folder_uri_above(above)) {
        bool exists = false;
        // Two folders have one URI if their names differ only in Unicode form.
        for (const auto& folder : folders_from(above)) {
            if (folder->uri != above) break;
            exists = true;
            const SourceFile* file =
                folder->listed ? folder->find(uri) : find_unlisted(*folder, uri);
            if (file != nullptr) return file;
        }
        if (exists) break;
    }
    return nullptr;
}

const SourceFile* SourceTree::find_unlisted(const SourceFolder& folder,
                                            std::string_view uri) const {
    if (folder.skip == Skip::galley_own) return nullptr; // a cook may not depend on earlier ones
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = unlisted_.try_emplace(std::string(uri));
    auto& [file, exists] = entry->second;
    if (is_new) {
        file = {.uri = entry->first, .folder = &folder};
        (void)look_again_at(entry->second);
    }
    return exists ? &file : nullptr;
}

const SourceFile* SourceTree::find_in_any_case(std::string_view uri) const {
    const std::scoped_lock lock(mutex_);
    if (by_folded_uri_.empty()) {
        for (const auto& folder : folders_)
            by_folded_uri_.emplace(fold_case(folder->uri), folder.get());
    }
    const std::string name = fold_case(name_of_file(uri));
    for (auto [like, end] = by_folded_uri_.equal_range(fold_case(folder_uri_of(uri))); like != end;
         ++like) {
        const auto [names, is_new] = by_folded_name_.try_emplace(like->second);
        if (is_new) {
            for (const SourceFile& file : like->second->files)
                names->second.emplace(fold_case(file.name()), &file);
        }
        if (const auto file = names->second.find(name); file != names->second.end())
            return file->second;
    }
    return nullptr;
}

std::vector<const SourceFile*> SourceTree::match(const Glob& glob) const {
    std::vector<const SourceFile*> matches;
    const std::string_view start = glob.fixed_start();
    for (const auto& folder : folders_from(folder_uri_of(start))) {
        if (folder->uri > start && !folder->uri.starts_with(start)) break;
        if (!glob.may_match_in(folder->uri)) continue;
        auto file = std::ranges::lower_bound(folder->files, start, {}, &SourceFile::uri);
        for (; file != folder->files.end() && file->uri.starts_with(start); ++file) {
            if (glob.matches(file->uri)) matches.push_back(&*file);
        }
    }
    return matches;
}

bool is_rooted(std::string_view path) {
    return path.starts_with(own_mount) || ContentUri::has_mount(path);
}

bool is_address(std::string_view path) {
    return path.starts_with(AssetUri::scheme);
}

std::string rooted_like(std::string_view like, std::string_view from, std::string_view uri) {
    if (like.starts_with(own_mount) && mount_of(from) == mount_of(uri))
        uri.remove_prefix(mount_of(uri).size());
    return std::string(uri);
}

Result<std::string> resolve_uri(std::string_view from, std::string_view path) {
    const std::string_view base =
        path.starts_with(own_mount) ? mount_of(from) : folder_uri_of(from);
    const std::string whole = concat(ContentUri::has_mount(path) ? "" : base, path);
    const std::size_t start = whole.find(":/") + 2;
    const std::string inside = normal_path(std::string_view(whole).substr(start));
    const bool has_drive = path.size() >= 2 && path[1] == ':';
    if (path.starts_with('/') || has_drive || inside.starts_with('/') || path_below("..", inside)) {
        return Error{ErrorCode::invalid,
                     concat('\'', path, "' leads outside the project's mounts")};
    }
    GALLEY_LET(const ContentUri uri, ContentUri::parse(whole.substr(0, start) + to_nfc(inside)));
    return uri.text();
}

} // namespace galley

#include "cook/edits/relocation.h"

#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

SourceFolder& add_folder(SourceFolders& folders, const SourceFolder& original, std::string uri) {
    return *folders.emplace_back(std::make_unique<SourceFolder>(SourceFolder{
        std::move(uri), original.path, original.shown, original.skip, original.listed}));
}

void add_file(SourceFolder& folder, std::string uri, std::string disk_name,
              const FileStamp& stamp) {
    folder.files.push_back({std::move(uri), std::move(disk_name), &folder, stamp});
}

/// A file and its sidecar may lie apart, and come together at the URI `to`. They get a folder of
/// their own beside any other of that URI.
void add_arrivals(SourceFolders& folders, const SourceTree& tree, const Relocation& relocation) {
    SourceFolder* folder = nullptr;
    for (const std::string_view suffix : {std::string_view(), sidecar_suffix}) {
        const SourceFile* file = tree.find(concat(relocation.from, suffix));
        if (file == nullptr) file = tree.find(concat(relocation.to, suffix));
        if (file == nullptr) continue;
        if (folder == nullptr) {
            folder = &add_folder(folders, *file->folder, std::string(folder_uri_of(relocation.to)));
            folder->skip = skip_of_folder(tree, folder->uri);
            folder->listed = true;
        }
        add_file(*folder, concat(relocation.to, suffix), relative_path(folder->path, file->path()),
                 file->stamp);
    }
}

} // namespace

std::string Relocation::operator()(std::string_view uri) const {
    const std::string_view rest = uri.substr(std::min(uri.size(), from.size()));
    const bool moves =
        uri.starts_with(from) && (rest.empty() || rest.starts_with('/') || rest == sidecar_suffix);
    return moves ? concat(to, rest) : std::string(uri);
}

SourceFolders relocated(const SourceTree& tree, const Relocation& relocation) {
    const std::string arrivals[] = {relocation.to, concat(relocation.to, sidecar_suffix)};
    const Skip skip_there = skip_of_folder(tree, relocation.to + '/');
    SourceFolders folders;
    for (const auto& original : tree.folders()) {
        SourceFolder& folder = add_folder(folders, *original, relocation(original->uri));
        const bool folder_moves = folder.uri != original->uri;
        if (folder_moves && skip_there != Skip::none) folder.skip = skip_there;
        for (const SourceFile& file : original->files) {
            std::string uri = relocation(file.uri);
            if (std::ranges::count(arrivals, uri) != 0) continue;
            add_file(folder, std::move(uri), file.disk_name, file.stamp);
        }
    }
    add_arrivals(folders, tree, relocation);
    return folders;
}

Skip skip_of_folder(const SourceTree& tree, std::string_view uri) {
    const std::size_t top = uri.find('/') + 1;
    for (std::size_t start = top; start < uri.size();) {
        const std::size_t end = uri.find('/', start) + 1;
        const auto folder =
            std::ranges::lower_bound(tree.folders(), uri.substr(0, end), {}, &SourceFolder::uri);
        const Skip skip = folder != tree.folders().end() && (*folder)->uri == uri.substr(0, end)
                              ? (*folder)->skip
                              : skip_for_folder(uri.substr(start, end - 1 - start), start == top);
        if (skip != Skip::none) return skip;
        start = end;
    }
    return Skip::none;
}

std::string path_between(std::string_view from, std::string_view uri) {
    const std::size_t start = from.find('/') + 1;
    if (!uri.starts_with(from.substr(0, start))) return std::string(uri);
    const std::string path = relative_path(folder_of(from.substr(start)), uri.substr(start));
    const bool looks_like_mount = path.find(':') < path.find('/');
    return looks_like_mount ? concat("./", path) : path;
}

} // namespace galley

#include "cook/project/lookup.h"

#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// The way from the source at `from` to the file at `uri` in the same mount.
std::string relative_spelling(std::string_view from, std::string_view uri) {
    const std::size_t start = from.find(":/") + 2;
    const std::string path = relative_path(folder_of(from.substr(start)), uri.substr(start));
    return path.find(':') == path.npos ? path : concat("./", path); // not a mount, nor a drive
}

class Search {
public:
    Search(const SourceTree& tree, std::string_view from, std::span<const std::string> folders)
        : tree_(tree), from_(from), folders_(folders) {}

    std::optional<Found> everywhere(std::string_view name, bool exact) const {
        if (auto found = at(std::string(name), exact)) return found;
        if (is_rooted(name)) return std::nullopt;
        for (const std::string& folder : folders_) {
            if (auto found = at(join_path(folder, name), exact)) return found;
        }
        return std::nullopt;
    }

private:
    std::optional<Found> at(std::string path, bool exact) const {
        const Result<std::string> uri = resolve_uri(from_, path);
        if (!uri) return std::nullopt;
        if (tree_.find(*uri) != nullptr) return Found{std::move(path), exact};
        const SourceFile* file = exact ? nullptr : tree_.find_in_any_case(*uri);
        if (file == nullptr) return std::nullopt;
        return Found{is_rooted(path) ? rooted_like(path, from_, file->uri)
                                     : relative_spelling(from_, file->uri),
                     false};
    }

    const SourceTree& tree_;
    std::string_view from_;
    std::span<const std::string> folders_;
};

/// The folders whose URIs start with `uri`.
auto folders_below(const SourceTree& tree, std::string_view uri) {
    const auto folders = tree.folders();
    const auto first = std::ranges::lower_bound(folders, uri, {}, &SourceFolder::uri);
    const auto is_below = [&](const auto& folder) { return folder->uri.starts_with(uri); };
    return std::span(first, std::partition_point(first, folders.end(), is_below));
}

/// `path` as that of a folder which exists, in another letter case if need be.
std::optional<std::string> existing_folder(const SourceTree& tree, std::string_view from,
                                           std::string_view path) {
    const Result<std::string> uri = resolve_folder_uri(from, path);
    if (!uri) return std::nullopt;
    if (!folders_below(tree, *uri).empty()) return std::string(path);
    const std::string wanted = fold_case(*uri);
    for (const auto& folder : tree.folders()) {
        if (fold_case(folder->uri) != wanted) continue;
        if (is_rooted(path)) return rooted_like(path, from, folder->uri);
        const std::string file = relative_spelling(from, folder->uri + '*');
        return file.substr(0, file.size() - 1);
    }
    return std::nullopt;
}

/// What `look_up` is for a file.
std::optional<std::string> look_up_folder(const SourceTree& tree, std::string_view from,
                                          std::string_view name) {
    std::string mended(name);
    std::ranges::replace(mended, '\\', '/');
    std::optional<std::string> found = existing_folder(tree, from, mended);
    if (resolve_folder_uri(from, mended)) return found;
    // The source's own folder is no last part: any path at all would lead to it.
    for (std::size_t slash = mended.find('/'); !found && slash < mended.size() - 1;
         slash = mended.find('/', slash + 1)) {
        const std::string_view last_parts = std::string_view(mended).substr(slash + 1);
        if (!last_parts.starts_with("../")) found = existing_folder(tree, from, last_parts);
    }
    return found;
}

bool is_listed_for(std::string_view from, const SourceFile& file) {
    const Skip skip = skip_for_file(file.name(), ascii_lower(extension_of(file.uri)));
    return file.uri != from && skip != Skip::galley_own && skip != Skip::editor_dropping;
}

} // namespace

std::optional<Found> look_up(const SourceTree& tree, std::string_view from, std::string_view name,
                             std::span<const std::string> search_folders) {
    if (is_address(name)) return std::nullopt;
    const Search search(tree, from, search_folders);
    if (auto found = search.everywhere(name, true)) return found;

    std::string mended(name);
    std::ranges::replace(mended, '\\', '/');
    if (auto found = search.everywhere(mended, false)) return found;

    // A path that could be right here and is not stays broken: a namesake would hide the mistake.
    if (resolve_uri(from, mended) && !mended.starts_with("file:/")) return std::nullopt;
    for (std::size_t slash = mended.find('/'); slash != mended.npos;
         slash = mended.find('/', slash + 1)) {
        const std::string_view last_parts = std::string_view(mended).substr(slash + 1);
        if (last_parts.starts_with("../")) continue;
        if (auto found = search.everywhere(last_parts, false)) return found;
    }
    return std::nullopt;
}

Result<Listing> list_files(const SourceTree& tree, std::string_view from, std::string_view folder,
                           std::string_view pattern) {
    GALLEY_TRY(Glob::parse(pattern)); // for an error that shows it as it was written
    GALLEY_LET(const Glob glob, Glob::parse(fold_case(pattern)));
    const std::optional<std::string> found = look_up_folder(tree, from, folder);
    if (!found) return Listing{{std::string(folder)}};

    Listing listing = {{*found, *found == folder}};
    const std::string top = *resolve_folder_uri(from, *found);
    const bool descends = pattern.find('/') != pattern.npos || pattern.find("**") != pattern.npos;
    for (const auto& below : folders_below(tree, top)) {
        if (!descends && below->uri != top) break;
        for (const SourceFile& file : below->files) {
            const std::string_view name = std::string_view(file.uri).substr(top.size());
            if (glob.matches(fold_case(name)) && is_listed_for(from, file))
                listing.names.emplace_back(name);
        }
    }
    std::ranges::sort(listing.names);
    return listing;
}

Result<std::string> resolve_folder_uri(std::string_view from, std::string_view folder) {
    // A mount's own folder is no source's URI, so a folder is found by way of a file in it.
    GALLEY_LET(std::string uri, resolve_uri(from, concat(folder, '*')));
    uri.resize(uri.rfind('/') + 1);
    return uri;
}

} // namespace galley

#include "cook/project/lookup.h"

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
        if (ContentUri::has_mount(name)) return std::nullopt;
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
        return Found{ContentUri::has_mount(path) ? file->uri : relative_spelling(from_, file->uri),
                     false};
    }

    const SourceTree& tree_;
    std::string_view from_;
    std::span<const std::string> folders_;
};

} // namespace

std::optional<Found> look_up(const SourceTree& tree, std::string_view from, std::string_view name,
                             std::span<const std::string> search_folders) {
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

} // namespace galley

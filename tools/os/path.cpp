#include "os/path.h"

#include <galley/core/text.h>

namespace galley {

std::string_view folder_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    if (slash == path.npos) return {};
    return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view name_of_file(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view extension_of(std::string_view path) {
    const std::string_view name = name_of_file(path);
    const std::size_t dot = name.rfind('.');
    return dot == name.npos || dot == 0 ? std::string_view() : name.substr(dot + 1);
}

std::string join_path(std::string_view folder, std::string_view name) {
    if (folder.empty() || name.starts_with('/')) return std::string(name);
    return concat(folder, folder.ends_with('/') || name.empty() ? "" : "/", name);
}

std::string normal_path(std::string_view path) {
    std::string normal = path.starts_with('/') ? "/" : "";
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(path.size(), part.size() + 1));
        if (part.empty() || part == ".") continue;
        if (part == ".." && !normal.empty() && name_of_file(normal) != "..") {
            normal.resize(folder_of(normal).size());
            continue;
        }
        if (!normal.empty() && normal != "/") normal += '/';
        normal += part;
    }
    return normal;
}

std::string relative_path(std::string_view folder, std::string_view path) {
    std::string upward;
    for (;; folder = folder_of(folder), upward += "../") {
        if (const auto below = path_below(folder, path)) return normal_path(concat(upward, *below));
        if (folder == "/") return std::string(path);
    }
}

std::optional<std::string_view> path_below(std::string_view folder, std::string_view path) {
    if (!path.starts_with(folder)) return std::nullopt;
    path.remove_prefix(folder.size());
    if (path.empty() || folder.empty() || folder.ends_with('/')) return path;
    if (path.starts_with('/')) return path.substr(1);
    return std::nullopt;
}

} // namespace galley

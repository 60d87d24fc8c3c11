#include "os/links.h"

#include "os/disk.h"
#include "os/path.h"

#include <filesystem>

namespace galley {

namespace fs = std::filesystem;

std::optional<std::string> link_target(const std::string& path) {
    std::error_code fault;
    const fs::path target = fs::read_symlink(path, fault);
    if (fault) return std::nullopt;
    const Result<std::string> folder = real_path(std::string(folder_of(path)));
    if (!folder) return std::nullopt;
    return normal_path(join_path(*folder, target.string()));
}

bool is_link_loop(const std::string& path) {
    if (!link_target(path)) return false;
    const Result<std::string> target = real_path(path);
    for (std::string_view way = path; target && way != folder_of(way); way = folder_of(way)) {
        const Result<std::string> passed = real_path(std::string(folder_of(way)));
        if (passed && path_below(*target, *passed)) return true;
    }
    return false;
}

std::vector<std::string> folders_and_links_in(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code fault;
    for (fs::directory_iterator entry(folder, fault); !fault && entry != fs::directory_iterator();
         entry.increment(fault)) {
        std::error_code gone_meanwhile;
        if (entry->is_symlink(gone_meanwhile) || entry->is_directory(gone_meanwhile))
            paths.push_back(entry->path().string());
    }
    return paths;
}

} // namespace galley

#include "os/folder.h"

#include "os/path.h"

#include <algorithm>

namespace galley {

std::vector<std::string> paths_in(const std::string& path) {
    const Result<Folder> folder = Folder::open(path);
    Result<std::vector<std::string>> names = folder ? folder->names() : folder.error();
    if (!names) return {};
    for (std::string& name : *names) name = join_path(path, name);
    std::ranges::sort(*names);
    return *std::move(names);
}

} // namespace galley

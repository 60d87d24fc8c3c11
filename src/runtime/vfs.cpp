#include <galley/runtime/vfs.h>

#include <galley/core/file.h>
#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

class HostDirectory final : public Directory {
public:
    explicit HostDirectory(std::string path) : prefix_(std::move(path)) {
        if (!prefix_.empty() && !prefix_.ends_with('/')) prefix_ += '/';
    }

    [[nodiscard]] Result<Buffer> read(std::string_view path) const override {
        return read_file(concat(prefix_, path));
    }

private:
    std::string prefix_;
};

/// `path` without empty parts and `.`, so without a slash at either end.
std::string plain(std::string_view path) {
    std::string result;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(part.size() + 1, path.size()));
        if (part.empty() || part == ".") continue;
        if (!result.empty()) result += '/';
        result += part;
    }
    return result;
}

/// Whether `path` could mean a file outside its mount, on any system.
bool may_escape(std::string_view path) {
    return path.find_first_of(std::string_view("\\:\0", 3)) != path.npos ||
           concat('/', path, '/').find("/../") != std::string::npos;
}

} // namespace

std::unique_ptr<Directory> host_directory(std::string path) {
    return std::make_unique<HostDirectory>(std::move(path));
}

void Vfs::mount(std::string_view point, std::unique_ptr<Directory> directory) {
    assert(directory);
    Mount added = {plain(point), std::move(directory)};
    std::erase_if(mounts_, [&](const Mount& other) { return other.point == added.point; });
    const auto shorter = std::ranges::find_if(
        mounts_, [&](const Mount& other) { return other.point.size() < added.point.size(); });
    mounts_.insert(shorter, std::move(added));
}

Result<Buffer> Vfs::read(std::string_view path) const {
    if (may_escape(path)) {
        return Error{ErrorCode::invalid,
                     concat("cannot read ", path, ": a path may hold no '..', '\\' or ':'")};
    }
    const std::string whole = plain(path);
    for (const auto& [point, directory] : mounts_) {
        if (point.empty()) return directory->read(whole);
        if (whole.starts_with(point) && whole[point.size()] == '/') {
            return directory->read(std::string_view(whole).substr(point.size() + 1));
        }
    }
    return Error{ErrorCode::not_found, concat("cannot read ", path, ": nothing is mounted there")};
}

} // namespace galley

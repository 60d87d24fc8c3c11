#include <galley/runtime/vfs.h>

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

class Overlay final : public Directory {
public:
    Overlay(std::shared_ptr<const Directory> upper, std::shared_ptr<const Directory> lower)
        : upper_(std::move(upper)), lower_(std::move(lower)) {}

    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override {
        Result<std::unique_ptr<File>> file = upper_->open(path);
        // A file that is there and cannot be read still hides the one below.
        if (file || file.error().code != ErrorCode::not_found) return file;
        return lower_->open(path);
    }

private:
    std::shared_ptr<const Directory> upper_, lower_;
};

class Subtree final : public Directory {
public:
    Subtree(Vfs vfs, std::string root) : vfs_(std::move(vfs)), root_(std::move(root)) {}

    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override {
        return vfs_.open(concat('/', root_, '/', path));
    }

private:
    Vfs vfs_;
    std::string root_;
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

/// Fails if `path` could mean a file outside its mount, on any system.
Result<void> check_stays_inside(std::string_view verb, std::string_view path) {
    if (path.find_first_of(std::string_view("\\:\0", 3)) == path.npos &&
        concat('/', path, '/').find("/../") == std::string::npos) {
        return {};
    }
    return Error{ErrorCode::invalid,
                 concat("cannot ", verb, ' ', path, ": a path may hold no '..', '\\' or ':'")};
}

/// The rest of `path` after `folder`, if it lies below that. Both are plain.
std::optional<std::string_view> path_below(std::string_view folder, std::string_view path) {
    if (folder.empty()) return path;
    if (!path.starts_with(folder) || !path.substr(folder.size()).starts_with('/'))
        return std::nullopt;
    return path.substr(folder.size() + 1);
}

} // namespace

Result<Buffer> File::read_all() const {
    GALLEY_LET(const std::uint64_t length, size());
    Buffer bytes(static_cast<std::size_t>(length));
    GALLEY_LET(const std::size_t count, read(0, bytes));
    bytes.resize(count);
    return bytes;
}

Result<SharedBytes> File::map_or_read() const {
    if (std::optional<SharedBytes> mapped = map()) return *std::move(mapped);
    GALLEY_LET(Buffer bytes, read_all());
    return share(std::move(bytes));
}

Result<void> WritableDirectory::replace(std::string_view path, Bytes bytes) {
    GALLEY_TRY(check_stays_inside("write", path));
    const std::string target = plain(path); // as a Vfs will ask for it
    const std::string partial = concat(target, ".partial");
    GALLEY_LET(std::unique_ptr<FileWriter> file, write(partial, Existing::drop));
    GALLEY_TRY(file->append(bytes));
    GALLEY_TRY(file->sync());
    file.reset();
    return rename(partial, target);
}

std::shared_ptr<Directory> overlay_directory(std::shared_ptr<const Directory> upper,
                                             std::shared_ptr<const Directory> lower) {
    assert(upper && lower);
    return std::make_shared<Overlay>(std::move(upper), std::move(lower));
}

void Vfs::mount(std::string_view point, std::shared_ptr<const Directory> directory) {
    assert(directory);
    Mount added = {plain(point), std::move(directory)};
    std::erase_if(mounts_, [&](const Mount& other) { return other.point == added.point; });
    const auto shorter = std::ranges::find_if(
        mounts_, [&](const Mount& other) { return other.point.size() < added.point.size(); });
    mounts_.insert(shorter, std::move(added));
}

Result<std::unique_ptr<File>> Vfs::open(std::string_view path) const {
    GALLEY_TRY(check_stays_inside("read", path));
    const std::string whole = plain(path);
    for (const auto& [point, directory] : mounts_) {
        if (const auto rest = path_below(point, whole)) return directory->open(*rest);
    }
    return Error{ErrorCode::not_found, concat("cannot read ", path, ": nothing is mounted there")};
}

Result<Buffer> Vfs::read(std::string_view path) const {
    GALLEY_LET(const std::unique_ptr<File> file, open(path));
    return file->read_all();
}

std::shared_ptr<const Directory> Vfs::below(std::string_view path) const {
    std::string root = plain(path);
    // Usually one mount is all there is below it, and then no path needs looking into.
    for (const auto& [point, directory] : mounts_) {
        if (point == root) return directory;
        if (path_below(root, point)) break;
    }
    return std::make_shared<Subtree>(*this, std::move(root));
}

} // namespace galley

#include "editor/core/recovery.h"

#include "os/folder.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley::editor {
namespace {

constexpr std::string_view lock_suffix = ".lock";

struct Copy {
    std::string uri;
    Digest origin;
    Buffer content;
};

Result<Copy> read_copy(const std::string& path) {
    GALLEY_LET(const Buffer file, read_file(path));
    constexpr std::size_t digits = 2 * sizeof(Digest);
    const std::string_view text = text_of(file);
    const std::size_t line_end = std::min(text.find('\n'), text.size());
    const std::size_t start = line_end + 1 + digits + 1;
    const std::optional<Digest> origin =
        start <= text.size() ? Digest::from_hex(text.substr(line_end + 1, digits)) : std::nullopt;
    if (!origin) return Error{ErrorCode::invalid, concat(path, " is damaged")};
    return Copy{std::string(text.substr(0, line_end)), *origin,
                to_buffer(Bytes(file).subspan(start))};
}

bool has_changed(const std::optional<std::string>& path, const Digest& origin) {
    const Result<Buffer> now = read_file(path.value_or(""));
    return sha256(now ? Bytes(*now) : Bytes()) != origin;
}

} // namespace

Recovery::Recovery(std::string top, const Documents::PathOf& path_of)
    : top_(std::move(top)), folder_(join_path(top_, concat(process_id(), '-', wall_clock()))) {
    for (const std::string& path : paths_in(top_)) {
        // What cannot be taken over stays where it is, for the next editor to try.
        if (!path.ends_with(lock_suffix)) (void)take_over(path, path_of);
    }
    std::ranges::sort(found_, std::greater(), &Recovered::time);
}

Recovery::~Recovery() {
    if (lock_ && remove_empty_folder(folder_)) (void)remove_file(concat(folder_, lock_suffix));
}

/// The lock comes first, or another editor could take the folder for an abandoned one.
Result<void> Recovery::make_folder() {
    GALLEY_TRY(create_folders(top_));
    const std::string lock_file = concat(folder_, lock_suffix);
    if (!lock_ || !file_status(lock_file)) { // the state folder may be deleted at any time
        GALLEY_LET(FileLock lock, FileLock::open(lock_file));
        GALLEY_TRY(lock.lock());
        lock_ = std::move(lock);
    }
    return create_folders(folder_);
}

Result<void> Recovery::take_over(const std::string& folder, const Documents::PathOf& path_of) {
    const std::string lock_file = concat(folder, lock_suffix);
    GALLEY_LET(FileLock lock, FileLock::open(lock_file));
    GALLEY_LET(const bool is_abandoned, lock.try_lock());
    if (!is_abandoned) return {};
    remove_unfinished_files(folder);
    for (const std::string& path : paths_in(folder)) {
        const Result<Copy> copy = read_copy(path);
        if (!copy) continue;
        GALLEY_LET(const FileStatus status, file_status(path));
        GALLEY_TRY(make_folder());
        std::string kept = join_path(folder_, concat("found-", found_.size()));
        GALLEY_TRY(move_file(path, kept));
        found_.push_back({copy->uri, status.stamp.modified,
                          has_changed(path_of(copy->uri), copy->origin), std::move(kept)});
    }
    return remove_empty_folder(folder) ? remove_file(lock_file) : Result<void>();
}

std::string Recovery::copy_of(std::string_view uri) const {
    return join_path(folder_, sha256(bytes_of(uri)).hex());
}

Result<void> Recovery::keep(std::string_view uri, const Digest& origin, Bytes content) {
    GALLEY_TRY(make_folder());
    return replace_file(copy_of(uri),
                        bytes_of(concat(uri, '\n', origin.hex(), '\n', text_of(content))));
}

void Recovery::drop(std::string_view uri) {
    (void)remove_file(copy_of(uri));
}

Result<Buffer> Recovery::content_found(std::string_view uri) const {
    const auto found = std::ranges::find(found_, uri, &Recovered::uri);
    if (found == found_.end())
        return Error{ErrorCode::not_found, concat("nothing was recovered of ", uri)};
    GALLEY_LET(Copy copy, read_copy(found->copy));
    return std::move(copy.content);
}

void Recovery::drop_found(std::string_view uri) {
    const auto found = std::ranges::find(found_, uri, &Recovered::uri);
    if (found == found_.end()) return;
    (void)remove_file(found->copy);
    found_.erase(found);
}

} // namespace galley::editor

// Files and folders by path. Every error names its path, and is `not_found` if nothing is there.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <string>

namespace galley {

/// What the file system says about a file without opening it. While it stays the same, so does the
/// content, with one exception that `cook/file_hashes.h` deals with.
struct FileStamp {
    std::uint64_t size = 0;
    std::int64_t modified = 0; ///< nanoseconds since 1970; a program may set this
    std::int64_t changed = 0;  ///< the same, but only the system sets it
    std::uint64_t inode = 0;

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

enum class FileKind : std::uint8_t { file, folder, broken_link, special };

struct FileStatus {
    FileKind kind = FileKind::file;
    FileStamp stamp;
    std::uint64_t device = 0;

    /// Whether both are one file or folder, reached by two paths.
    [[nodiscard]] bool is(const FileStatus& other) const {
        return device == other.device && stamp.inode == other.stamp.inode;
    }
};

/// Follows symbolic links.
[[nodiscard]] Result<FileStatus> file_status(const std::string& path);

/// The absolute path with no symbolic link in it. It must exist.
[[nodiscard]] Result<std::string> real_path(const std::string& path);

/// Makes `path` a folder, with the folders on the way to it.
Result<void> create_folders(const std::string& path);

/// Replaces the file at `path` by rename, so that a reader sees all of the old or all of the new.
/// The new file has the old one's permissions. Devices and pipes are written as they are.
Result<void> replace_file(const std::string& path, Bytes content);

/// Removes what a killed `replace_file` has left in `folder`, where none may be under way.
void remove_unfinished_files(const std::string& folder);

/// Writes over the file at `path` where it lies, so that a kill leaves no other file behind. A
/// reader may see a mix of old and new, but is not disturbed if the two are the same.
Result<void> overwrite_file(const std::string& path, Bytes content);

/// Replaces `to` if it is a file.
Result<void> move_file(const std::string& from, const std::string& to);

/// Succeeds if there is no such file, too.
Result<void> remove_file(const std::string& path);

/// Whether there was an empty folder at `path`.
bool remove_empty_folder(const std::string& path);

/// Removes a folder and all in it, without following symbolic links.
Result<void> remove_tree(const std::string& path);

} // namespace galley

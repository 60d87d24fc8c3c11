// One look at every file in a project's mounts, taken when a cook starts. Later questions about
// what exists are answered from it and not by the system, so the answers are quick, agree with each
// other, and are the same whether or not the file system tells letter cases and Unicode forms
// apart.

#pragma once

#include "cook/project/project.h"
#include "cook/project/skips.h"
#include "os/disk.h"

#include <map>
#include <memory>
#include <mutex>

namespace galley {

struct SourceFolder;

struct SourceFile {
    static constexpr std::uint32_t unlisted = UINT32_MAX;

    std::string uri;       ///< in NFC
    std::string disk_name; ///< empty where it is the same as in the URI
    const SourceFolder* folder = nullptr;
    FileStamp stamp;
    std::uint32_t index = unlisted;     ///< in `SourceTree::files()`
    mutable std::optional<Digest> hash; ///< kept here by `FileHashes`, under its lock

    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::string path() const;

    /// Relative to the project, as diagnostics show it.
    [[nodiscard]] std::string shown() const;
};

struct SourceFolder {
    std::string uri;   ///< in NFC; ends in `/`
    std::string path;  ///< absolute
    std::string shown; ///< relative to the project
    Skip skip = Skip::none;
    bool listed = false;           ///< a skipped folder is listed only if a rule leads into it
    std::vector<SourceFile> files; ///< by URI

    [[nodiscard]] const SourceFile* find(std::string_view file_uri) const;
};

using SourceFolders = std::vector<std::unique_ptr<SourceFolder>>;

/// What a second look at a file has found.
struct FileChange {
    enum class Kind : std::uint8_t { none, written, added, removed };

    Kind kind = Kind::none;
    std::string uri = {};
    std::string shown = {};
    const SourceFolder* folder = nullptr;
    std::uint32_t index = SourceFile::unlisted;
};

/// May be used from several threads, but for the members that are not const.
class SourceTree {
public:
    /// Walks the mounts. What cannot be walked is left out, with a diagnostic.
    SourceTree(const Project& project, JobSystem& jobs);

    /// A tree that is only supposed, such as the one that a move would leave.
    explicit SourceTree(SourceFolders folders);

    /// By URI.
    [[nodiscard]] std::span<const std::unique_ptr<SourceFolder>> folders() const {
        return folders_;
    }

    /// The files of the listed folders, folder by folder. `look_again` adds new ones at the end,
    /// and leaves null for one that is gone.
    [[nodiscard]] std::span<const SourceFile* const> files() const { return files_; }

    [[nodiscard]] std::span<const Diagnostic> diagnostics() const { return diagnostics_; }

    /// The file at `uri`, or null. It may lie in a folder that was not listed.
    [[nodiscard]] const SourceFile* find(std::string_view uri) const;

    /// The first listed file whose URI differs from `uri` in letter case at most, or null.
    [[nodiscard]] const SourceFile* find_in_any_case(std::string_view uri) const;

    /// The listed files that `glob` matches.
    [[nodiscard]] std::vector<const SourceFile*> match(const Glob& glob) const;

    /// Brings the file at the absolute `path` up to date and forgets its hash. If it has come or
    /// gone, the others in its folder move. Nothing if only another walk can tell what has changed,
    /// as for a folder.
    [[nodiscard]] std::optional<FileChange> look_again(const Project& project,
                                                       const std::string& path);

    /// The same for the files in unlisted folders that `find` was asked for, and whose stamps have
    /// changed.
    [[nodiscard]] std::vector<FileChange> look_again_at_unlisted();

    /// The paths of the files that differ in `later`, or may have changed unseen since the wall
    /// clock's `time`. Nothing if more than files differs.
    [[nodiscard]] std::optional<std::vector<std::string>> changes_in(const SourceTree& later,
                                                                     std::int64_t time) const;

private:
    using FolderSpan = std::span<const std::unique_ptr<SourceFolder>>;

    using Unlisted = std::map<std::string, std::pair<SourceFile, bool>, std::less<>>;

    void number_files();
    [[nodiscard]] std::optional<FileChange> look_again_in(SourceFolder& folder,
                                                          std::string_view name);
    [[nodiscard]] static FileChange look_again_at(Unlisted::mapped_type& entry);

    /// Those that come no earlier than `uri`.
    [[nodiscard]] FolderSpan folders_from(std::string_view uri) const;
    [[nodiscard]] const SourceFile* find_unlisted(const SourceFolder& folder,
                                                  std::string_view uri) const;

    std::vector<Diagnostic> diagnostics_; ///< comes first, since the walk fills it
    SourceFolders folders_;
    std::vector<const SourceFile*> files_;

    mutable std::mutex mutex_;
    mutable Unlisted unlisted_; ///< each with whether it exists
    mutable std::multimap<std::string, const SourceFolder*> by_folded_uri_;
    mutable std::map<const SourceFolder*, std::map<std::string, const SourceFile*>> by_folded_name_;
};

/// `game:/a/` of `game:/a/b.png`; empty if there is no `/`.
[[nodiscard]] inline std::string_view folder_uri_of(std::string_view uri) {
    return uri.substr(0, uri.rfind('/') + 1);
}

/// `game:/` of `game:/a/`; empty for a mount.
[[nodiscard]] inline std::string_view folder_uri_above(std::string_view folder) {
    return folder_uri_of(folder.substr(0, folder.size() - 1));
}

/// How a path starts that leads from the root of its source's own mount.
inline constexpr std::string_view own_mount = ":/";

/// Whether `path` means the same in every folder of a mount.
[[nodiscard]] bool is_rooted(std::string_view path);

/// Whether a reference names an address, and no path.
[[nodiscard]] bool is_address(std::string_view path);

/// `uri`, as the source at `from` says it in the manner of the rooted path `like`.
[[nodiscard]] std::string rooted_like(std::string_view like, std::string_view from,
                                      std::string_view uri);

/// The URI that `path` means to the source at `from`: itself if it is one, or else from that
/// source's mount or folder. An error if it leads out of the mount.
[[nodiscard]] Result<std::string> resolve_uri(std::string_view from, std::string_view path);

} // namespace galley

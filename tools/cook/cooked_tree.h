#pragma once

#include "os/folder.h"

#include <galley_internal/formats/cooked_file.h>

namespace galley {

/// One thread's access to a cooked tree. It keeps the last folder open, since the next file is
/// nearly always in it too. Paths are relative to the tree.
class CookedTree {
public:
    /// `root` must outlive it, and need not exist.
    explicit CookedTree(const std::string& root) : root_(&root) {}

    /// Nothing if there is no such file.
    [[nodiscard]] std::optional<FileStamp> stamp(std::string_view path);

    /// The same as `stamp(cooked_path(address))`, but it works out each folder's path only once.
    [[nodiscard]] std::optional<FileStamp> stamp_of_asset(std::string_view address);

    /// The file appears whole or not at all.
    [[nodiscard]] Result<FileStamp> write(std::string_view path, const CookedHeader& header,
                                          Bytes payload);

    /// The payload of a file, which must have `hash`.
    [[nodiscard]] Result<Buffer> read(std::string_view path, const Digest& hash) const;

    /// Removes what a killed `write` of `path` may have left.
    Result<void> remove_unfinished(std::string_view path) const;

    /// Removes the file if it is there, and the folders that this leaves empty.
    Result<void> remove(std::string_view path);

    /// Whether two paths lead to one file, as they may where letter case does not count.
    [[nodiscard]] bool is_same_file(std::string_view one, std::string_view other) const;

private:
    void enter(std::string_view folder);
    [[nodiscard]] std::optional<FileStamp> stamp_here(const std::string& name) const;

    const std::string* root_;
    std::optional<std::string> entered_;
    std::optional<Folder> folder_; ///< nothing if it did not exist
    std::string entered_by_;       ///< the addresses that start with this lie in it; or empty
};

} // namespace galley

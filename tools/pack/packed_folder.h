// The folder of a pack changes in one step. New bundles are written under other names, and renamed
// once all are there and within their budgets. Then the catalog is replaced, and only then go the
// bundles that it no longer names. A bundle's name says what it holds, so the old catalog is true
// until it is gone, whenever the process dies.
//
// A bundle that is there already is read and checked before it is kept, unless its stamp is in a
// list in the project's state folder. That list only saves time:
//
//   n x { name[32]  SHA-256[32] if it is remote  FileStamp }  u64 XXH3 of that

#pragma once

#include "os/disk.h"
#include "pack/bundle_maker.h"

#include <map>
#include <set>

namespace galley {

class PackedFolder {
public:
    /// Changes no pack, but clears up after a packer that was killed. `path` is absolute and need
    /// not exist. It fails if a cooked tree is there. The project's lock must be held.
    [[nodiscard]] static Result<PackedFolder> open(const Project& project, std::string path);

    /// Whether the folder has that very bundle, undamaged. If so, it completes the record. For any
    /// number of threads.
    [[nodiscard]] bool keeps(BundleDraft& draft) const;

    /// The folder's bundles but `kept`, as far as they open.
    [[nodiscard]] std::vector<BundleFile> bundles_but(std::span<const BundleRecord> kept) const;

    /// Where to write a new bundle.
    [[nodiscard]] Result<std::string> stage(const BundleRecord& bundle);

    /// Makes the folder the pack of `catalog`, each of whose `bundles` was kept or staged. Returns
    /// how many old ones it has removed.
    [[nodiscard]] Result<std::size_t> commit(Bytes catalog, std::span<const BundleRecord> bundles);

    /// Removes what was staged, and the folders that were made for it.
    void abandon();

private:
    struct Known {
        Digest name;
        Digest hash;
        FileStamp stamp;
    };

    PackedFolder(std::string path, std::string list_file)
        : path_(std::move(path)), list_file_(std::move(list_file)) {}

    [[nodiscard]] Result<void> read_catalog();
    void read_list();
    void write_list(std::span<const BundleRecord> bundles) const;
    [[nodiscard]] std::vector<std::string> files_but(std::span<const BundleRecord> bundles) const;
    [[nodiscard]] bool is_ours(const std::string& file) const;

    std::string path_;
    std::string list_file_;
    std::map<Digest, Known> known_;
    std::set<std::string> catalogued_; ///< the files that the catalog named
    std::vector<std::string> staged_;  ///< by their final paths
    std::vector<std::string> made_folders_;
};

} // namespace galley

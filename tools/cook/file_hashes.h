// The content hashes of source files, without reading those that cannot have changed.
//
// A recorded hash is trusted while the file's size, times and inode are as recorded. That alone
// would miss a write within the same tick of the file system's clock as the one before it. So a
// hash is recorded with its stamp only if reading began a whole tick after the file's last change:
// any later write then moves the stamp. A younger file is hashed again by the next cook.

#pragma once

#include "cook/project/source_tree.h"
#include "cook/store/ledger.h"

namespace galley {

/// Nanoseconds since 1970.
using Clock = std::int64_t (*)();

/// A file's bytes, and the hash of exactly those.
struct Content {
    Buffer bytes;
    Digest hash;
};

/// For any number of threads.
class FileHashes {
public:
    FileHashes(const SourceTree& tree, Ledger& ledger, Clock clock)
        : tree_(&tree), ledger_(&ledger), clock_(clock) {}

    /// The hash, if it can be had without reading the file.
    [[nodiscard]] std::optional<Digest> known(const SourceFile& file);

    /// The same throughout a cook, whatever happens to the file meanwhile.
    [[nodiscard]] Result<Digest> hash(const SourceFile& file);

    /// The file as it is now, which need not be what `hash` saw.
    [[nodiscard]] Result<Content> read(const SourceFile& file);

    /// The same, but nothing is remembered of it.
    [[nodiscard]] Result<Content> peek(const SourceFile& file);

    /// For the next cook of the same tree, while no other thread uses this.
    void begin_again();

    /// The files that were seen to change while this cook ran.
    [[nodiscard]] std::vector<const SourceFile*> changed_meanwhile() const;

    /// A file with the content that the missing one at `uri` last had, or null.
    [[nodiscard]] const SourceFile* successor_of(std::string_view uri);

private:
    struct Record {
        FileStamp stamp; ///< only the size, if the stamp is not to be trusted
        Digest hash;
    };

    [[nodiscard]] std::optional<Record> recorded(std::string_view uri) const;
    [[nodiscard]] std::span<const SourceFile* const> files_by_size();
    [[nodiscard]] std::mutex& mutex_of(const SourceFile& file);
    [[nodiscard]] Result<Record> scan(const SourceFile& file, Buffer* bytes);

    // These need the file's mutex.
    void recall(const SourceFile& file) const;
    void remember(const SourceFile& file, const Record& record);

    const SourceTree* tree_;
    Ledger* ledger_;
    Clock clock_;
    std::array<std::mutex, 251> file_mutexes_;

    mutable std::mutex mutex_;
    std::vector<const SourceFile*> changed_;
    std::vector<const SourceFile*> by_size_; ///< filled when it is first needed
};

} // namespace galley

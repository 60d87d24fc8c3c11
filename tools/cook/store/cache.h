// The local cache: values by key, shared by every target and by any checkouts that name one folder.
//
//   index.sqlite     one row an entry, with its size and last use; a small value lies in its row
//   objects/ab/cd…   each larger value, named by its key
//   checkouts/…      who uses it; see checkouts.h
//
// A *blob* is a payload, plain or as packed_blob.h says, and its key is the payload's SHA-256. A
// *record* has a key that someone computed, and carries a checksum. Both are verified whenever they
// are read, and an entry that is damaged or has vanished is a miss. An index that SQLite calls
// damaged is thrown away with all its entries.
//
// Rows are written in batches, since a transaction costs more than a small action. A large value's
// row is committed before its file is written, and that is written in place, so a killed process
// leaves no file that the size cap does not know of. Only a packed blob comes by rename, since
// another process may be writing the plain one.

#pragma once

#include <galley/core/function_ref.h>
#include <galley/core/hash.h>
#include <galley/core/result.h>

#include <map>
#include <memory>
#include <mutex>

namespace galley {

class Database;

struct CacheOptions {
    std::string folder;                  ///< empty for a cache that is read-only and holds nothing
    std::uint64_t max_size = UINT64_MAX; ///< past it, the least recently used entries go
    bool read_only = false;              ///< takes nothing in, and notes no use
    std::string checkout = {};           ///< the user's state folder, for `note_checkout`
};

/// How much a cache holds, or how much was taken out of it.
struct CacheSize {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
};

/// The entries that did not hold what they should.
struct CacheFaults {
    std::vector<Digest> damaged;

    /// Those whose file was missing or too short. That is no sign of damage: a kill leaves them,
    /// and another process that writes or evicts one looks the same.
    std::size_t unfinished = 0;
};

/// For any number of threads and processes. It opens its files on first use. A failure to read or
/// write makes it act empty from then on; `failure` says why.
class Cache {
public:
    explicit Cache(CacheOptions options);
    ~Cache();

    [[nodiscard]] std::optional<Buffer> blob(const Digest& hash);
    void put_blob(const Digest& hash, Bytes payload);

    /// The same for what `pack_blob` has made of the payload. It is kept as it is.
    void put_packed_blob(const Digest& hash, Bytes stored);

    [[nodiscard]] std::optional<Buffer> record(const Digest& key);
    void put_record(const Digest& key, Bytes value);

    /// Commits the current batch, and evicts what is over the cap. From then on, what other
    /// processes have committed is seen.
    void flush();

    [[nodiscard]] std::optional<Error> failure() const;

    /// Whether a damaged index was thrown away.
    [[nodiscard]] bool was_rebuilt() const;

    [[nodiscard]] CacheSize size();

    /// Removes the entries that `keep` turns down, unless they were used since `recent` by the wall
    /// clock; then what is over the cap, and stray files.
    CacheSize collect(FunctionRef<bool(const Digest& key)> keep, std::int64_t recent = INT64_MAX);

    /// Reads every entry, and removes those that fail their check.
    [[nodiscard]] CacheFaults remove_faulty();

private:
    enum class Kind : std::uint8_t { blob, record };

    using WriteFile = Result<void> (*)(const std::string& path, Bytes content);

    struct Entry {
        Kind kind = Kind::blob;
        std::uint64_t size = 0;
        std::optional<Buffer> value; ///< nothing if it lies in a file
        std::int64_t used = 0;
    };

    [[nodiscard]] std::optional<Buffer> get(const Digest& key, Kind kind);
    void put(const Digest& key, Kind kind, Bytes value, WriteFile write_file);
    [[nodiscard]] std::optional<Buffer> verified(const Digest& key, Entry entry) const;
    [[nodiscard]] std::string object_path(const Digest& key) const;

    // These need the mutex.
    [[nodiscard]] std::optional<Entry> find(const Digest& key);
    [[nodiscard]] std::vector<Digest> keys(std::int64_t used_before = INT64_MAX);
    bool connect();
    void open_index();
    void check();
    void commit();
    void commit_if_due();
    void remove(const Digest& key);
    bool evict();
    void remove_strays();

    CacheOptions options_;
    mutable std::mutex mutex_;
    std::unique_ptr<Database> database_;
    std::optional<Error> failure_;
    bool rebuilt_ = false;
    bool lacks_index_ = false; ///< it is read-only, and found none that it can read

    // The current batch.
    std::map<Digest, Entry> added_;
    std::map<Digest, std::int64_t> used_;
    std::vector<Digest> removed_;
    std::size_t batch_bytes_ = 0;
    std::int64_t batch_start_ = 0;
};

/// The path of the index of the cache in `folder`.
[[nodiscard]] std::string cache_index_in(std::string_view folder);

/// The path from `folder` of something in it that is neither hidden nor a cache's, if there is any.
[[nodiscard]] std::optional<std::string> stranger_in_cache(const std::string& folder);

} // namespace galley

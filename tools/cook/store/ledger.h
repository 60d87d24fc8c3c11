// The ledger is what one cooked tree remembers between cooks: the hash of each source file, a
// receipt for each action, and the files that a cook meant to write.
//
// A cook with nothing to do reads all of it and writes none; any other cook adds a little, and may
// be killed at any instruction. So it is a log that only grows, mapped into memory and indexed in
// one pass. A table in the cache's database was the alternative, but reading 200,000 rows costs
// more than all the rest of such a cook.
//
//   "galley ledger 2\n"
//   records of { u32 size  u32 checksum  u8 kind  key as varint and text  value }
//
// `size` and `checksum` cover what follows them. A later record replaces an earlier one of the same
// kind and key, and an empty value erases it. Reading stops at the first record that is cut short
// or damaged; whatever is forgotten that way is found out again by hashing or from the cache.
//
// Before a cook touches a file of the tree, it writes an *intent* that names the file. When the
// tree and its catalog are in order again it writes a *seal*, which voids all intents. So whenever
// a cook dies, each file that it may have left is named by a receipt or by an intent.

#pragma once

#include "os/open_file.h"

#include <galley/core/function_ref.h>

#include <array>
#include <deque>
#include <map>
#include <mutex>

namespace galley {

/// The state of a tree whose catalog matches its receipts.
struct Seal {
    FileStamp catalog;
    std::uint64_t shape = 0; ///< a checksum of all in the catalog but hashes and sizes
};

/// Look-ups see the ledger as it was loaded, or as it was at the last `catch_up`. All but those two
/// and `compact` may be called from any thread.
class Ledger {
public:
    /// `problems` has the error of each asset that failed before its processor could run, which
    /// leaves no receipt.
    enum class Table : std::uint8_t { files, actions, recipes, problems };
    static constexpr std::uint8_t table_count = 4;

    explicit Ledger(std::string path) : path_(std::move(path)) {}

    /// Reads the file. If it is missing or damaged, that much less is known.
    void load();

    /// Flushes, and lets `find` and `for_each` see what has been put. What `put` gave is gone, and
    /// so are the values that it has replaced. The seal, the intents and `size` stay as loaded.
    Result<void> catch_up();

    /// The value for `key`, or empty.
    [[nodiscard]] Bytes find(Table table, std::string_view key) const;

    [[nodiscard]] std::size_t size(Table table) const { return index(table).live; }
    void for_each(Table table, FunctionRef<void(std::string_view key, Bytes value)> visit) const;

    /// The last seal, if there ever was one.
    [[nodiscard]] const std::optional<Seal>& seal() const { return seal_; }

    /// Whether no receipt and no file has changed since that seal.
    [[nodiscard]] bool sealed() const { return sealed_; }

    /// The files, relative to the tree, that were meant to be written or removed since the seal.
    [[nodiscard]] const std::vector<std::string_view>& intents() const { return intents_; }

    /// Reaches the disk with the next flush. Gives a copy of `value` that lives until `catch_up`.
    /// An empty value erases.
    Bytes put(Table table, std::string_view key, Bytes value);

    /// Records intents, and flushes.
    Result<void> intend(std::span<const std::string> files);

    /// Records a seal, and flushes.
    Result<void> close(const Seal& seal);

    Result<void> flush();

    /// Whether enough of the file is dead for `compact` to be worth its time.
    [[nodiscard]] bool is_bloated() const;

    /// Rewrites the file with its live records alone, less those that `keep` turns down.
    Result<void> compact(FunctionRef<bool(Table table, std::string_view key)> keep);

private:
    /// An open-addressed hash table of the records' places in the mapped file.
    struct Index {
        struct Slot {
            std::uint64_t place : 40 = 0; ///< zero in a free slot
            std::uint64_t hash : 24 = 0;
        };
        std::vector<Slot> slots = std::vector<Slot>(1);
        std::size_t live = 0;
    };

    [[nodiscard]] const Index& index(Table table) const {
        return indexes_[static_cast<std::size_t>(table)];
    }
    [[nodiscard]] std::size_t slot_of(const Index& table, std::string_view key,
                                      std::uint64_t hash) const;
    [[nodiscard]] Bytes find_loaded(Table table, std::string_view key) const;
    void build_index(Index& table, std::span<const Index::Slot> records);
    Bytes append(std::uint8_t kind, std::string_view key, Bytes value);
    Result<void> write_pending();

    std::string path_;
    MappedFile file_;
    std::size_t sound_size_ = 0; ///< how much of the file could be read
    std::array<Index, table_count> indexes_;
    std::array<std::map<std::string, Buffer, std::less<>>, table_count> since_loaded_;
    std::vector<std::string_view> intents_;
    std::optional<Seal> seal_;
    bool sealed_ = false;

    mutable std::mutex mutex_;
    std::optional<AppendFile> log_;
    std::optional<Error> failure_; ///< after half a record, nothing more may be appended
    std::deque<Buffer> added_;     ///< blocks of new records; none ever moves
    std::size_t written_blocks_ = 0;
    std::size_t written_bytes_ = 0; ///< of the first block that is not wholly written
    std::size_t total_bytes_ = 0;
    std::size_t dead_bytes_ = 0;
};

} // namespace galley

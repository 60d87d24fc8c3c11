#include "cook/store/cache.h"

#include "cook/store/checkouts.h"
#include "cook/store/database.h"
#include "cook/store/packed_blob.h"
#include "os/folder.h"
#include "os/open_file.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <set>

namespace galley {
namespace {

constexpr std::size_t largest_value_in_row = std::size_t{64} << 10;
constexpr std::size_t largest_batch = std::size_t{8} << 20;
constexpr std::int64_t longest_batch = 1'000'000'000;

/// What a row and its place in the key's index take besides the value.
constexpr std::uint64_t row_overhead = 112;

/// A file that no row names is only a stray once its writer must be dead.
constexpr std::int64_t stray_age = 600'000'000'000;

// Nothing is synced: after a power cut, whatever did not reach the disk fails its check.
constexpr const char* session_setup = "PRAGMA synchronous = OFF; PRAGMA cache_size = -24000;";

constexpr const char* schema = R"(
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entries(
        key BLOB NOT NULL UNIQUE, kind INTEGER, size INTEGER, used INTEGER, value BLOB);
    CREATE TABLE IF NOT EXISTS total AS SELECT 0 AS bytes;
    PRAGMA user_version = 1;
    COMMIT;)";

std::uint64_t record_checksum(const Digest& key, Bytes value) {
    return checksum(value) ^ load<std::uint64_t>(key.bytes.data());
}

Digest key_in(const Database::Row& row) {
    return ByteReader(row.bytes(0)).value<Digest>();
}

/// What eviction leaves. A tenth below the cap keeps the next batches from sorting the table again.
std::uint64_t size_after_eviction(std::uint64_t cap) {
    return cap - cap / 10;
}

Result<FileLock> wait_for_lock(const std::string& path) {
    GALLEY_TRY(create_folders(std::string(folder_of(path))));
    GALLEY_LET(FileLock lock, FileLock::open(path));
    GALLEY_TRY(lock.lock());
    return lock;
}

/// Those that a cache has written, by their names. Its folder may hold a user's files too.
std::vector<std::string> object_files_in(const std::string& cache_folder) {
    std::vector<std::string> files;
    for (const std::string& folder : paths_in(concat(cache_folder, "/objects"))) {
        for (std::string& path : paths_in(folder)) {
            const std::string_view name = name_of_file(path);
            if (name.starts_with(".galley-") ||
                Digest::from_hex(concat(name_of_file(folder), name)))
                files.push_back(std::move(path));
        }
    }
    return files;
}

} // namespace

Cache::Cache(CacheOptions options) : options_(std::move(options)) {}

Cache::~Cache() {
    flush();
}

std::optional<Buffer> Cache::blob(const Digest& hash) {
    return get(hash, Kind::blob);
}

void Cache::put_blob(const Digest& hash, Bytes payload) {
    put(hash, Kind::blob, payload, overwrite_file);
}

void Cache::put_packed_blob(const Digest& hash, Bytes stored) {
    put(hash, Kind::blob, stored, replace_file);
}

std::optional<Buffer> Cache::record(const Digest& key) {
    return get(key, Kind::record);
}

void Cache::put_record(const Digest& key, Bytes value) {
    Buffer checked;
    checked.reserve(value.size() + sizeof(std::uint64_t));
    ByteWriter out(checked);
    out.raw(value);
    out.value(record_checksum(key, value));
    put(key, Kind::record, checked, overwrite_file);
}

std::optional<Buffer> Cache::get(const Digest& key, Kind kind) {
    std::unique_lock lock(mutex_);
    std::optional<Entry> entry = find(key);
    if (!entry || entry->kind != kind) return std::nullopt;

    lock.unlock();
    std::optional<Buffer> value = verified(key, *std::move(entry));
    if (options_.read_only) return value;

    lock.lock();
    if (value) {
        used_[key] = wall_clock();
        batch_bytes_ += row_overhead;
        commit_if_due();
    }
    return value;
}

std::optional<Buffer> Cache::verified(const Digest& key, Entry entry) const {
    if (!entry.value) {
        Result<Buffer> bytes = read_file(object_path(key));
        if (!bytes) return std::nullopt;
        entry.value = *std::move(bytes);
    }
    Buffer& value = *entry.value;
    if (entry.kind == Kind::blob) {
        if (sha256(value) == key) return std::move(entry.value);
        Buffer payload;
        const std::optional<std::uint64_t> size = claimed_size(value);
        if (size <= value.size() || !unpack_blob(value, key, *size, payload)) return std::nullopt;
        return payload;
    }

    if (value.size() < sizeof(std::uint64_t)) return std::nullopt;
    const std::size_t size = value.size() - sizeof(std::uint64_t);
    const auto expected = load<std::uint64_t>(value.data() + size);
    value.resize(size);
    return record_checksum(key, value) == expected ? std::move(entry.value) : std::nullopt;
}

// An entry that is there already is written again: it may be the damaged one that caused this cook.
void Cache::put(const Digest& key, Kind kind, Bytes value, WriteFile write_file) {
    const std::uint64_t size = value.size() + row_overhead;
    if (options_.read_only || size > size_after_eviction(options_.max_size)) return;
    const bool in_row = value.size() <= largest_value_in_row;
    Entry entry = {kind, size, {}, wall_clock()};
    if (in_row) entry.value = to_buffer(value);

    std::unique_lock lock(mutex_);
    if (!connect()) return;
    batch_bytes_ += in_row ? entry.size : row_overhead;
    added_.insert_or_assign(key, std::move(entry));
    if (in_row) return commit_if_due();
    commit();

    lock.unlock();
    const std::string path = object_path(key);
    Result<void> written = create_folders(std::string(folder_of(path)));
    if (written) written = write_file(path, value);
    lock.lock();
    if (!written && !failure_) failure_ = std::move(written).error();
    commit(); // waits for any process that is evicting it, and has found no file to remove
    if (!find(key)) (void)remove_file(path);
}

std::string Cache::object_path(const Digest& key) const {
    const std::string name = key.hex();
    return concat(options_.folder, "/objects/", name.substr(0, 2), '/', name.substr(2));
}

bool Cache::connect() {
    while (!database_ && !failure_ && !lacks_index_) open_index();
    return !failure_ && !lacks_index_;
}

void Cache::open_index() {
    const std::string index = cache_index_in(options_.folder);
    const std::string lock = join_path(options_.folder, "lock");
    lacks_index_ = options_.read_only && (options_.folder.empty() || !file_status(index));
    if (lacks_index_) return;

    // SQLite does not wait its turn to switch a new file to WAL, so we make it.
    std::optional<Result<FileLock>> turn;
    if (!options_.read_only || file_status(lock)) turn = wait_for_lock(lock);
    if (turn && !*turn) {
        failure_ = turn->error();
        return;
    }
    if (!options_.read_only && !options_.checkout.empty())
        note_checkout(options_.folder, options_.checkout);
    database_ = std::make_unique<Database>(index);
    database_->script(session_setup);
    if (database_->integer("PRAGMA user_version") == 0 && !options_.read_only) {
        database_->script(schema);
    }
    database_->run("BEGIN"); // one long read is far cheaper than a lock for each row
    batch_start_ = steady_clock();
    check();
}

void Cache::check() {
    if (database_->failure().empty()) return;
    if (!database_->is_damaged() || rebuilt_) {
        failure_ = {ErrorCode::io, concat("cannot use the cache in ", options_.folder, ": ",
                                          database_->failure())};
    }
    database_.reset();
    lacks_index_ = options_.read_only;
    if (failure_ || lacks_index_) return;

    rebuilt_ = true;
    for (const char* name : {"index.sqlite", "index.sqlite-wal", "index.sqlite-shm"}) {
        Result<void> removed = remove_file(join_path(options_.folder, name));
        if (!removed) failure_ = std::move(removed).error();
    }
    for (const std::string& path : object_files_in(options_.folder)) (void)remove_file(path);
}

std::optional<Cache::Entry> Cache::find(const Digest& key) {
    if (const auto added = added_.find(key); added != added_.end()) return added->second;
    if (!connect()) return std::nullopt;
    std::optional<Entry> entry;
    database_->query("SELECT kind, value, size FROM entries WHERE key = ?", {Bytes(key.bytes)},
                     [&](const Database::Row& row) {
                         entry = {row.integer(0) == 0 ? Kind::blob : Kind::record,
                                  static_cast<std::uint64_t>(row.integer(2))};
                         if (!row.is_null(1)) entry->value = to_buffer(row.bytes(1));
                     });
    check();
    return entry;
}

void Cache::commit_if_due() {
    if (batch_bytes_ > largest_batch || steady_clock() - batch_start_ > longest_batch) commit();
}

void Cache::commit() {
    if (options_.read_only || !connect()) return;
    database_->run("COMMIT");
    database_->run("BEGIN IMMEDIATE");
    for (const Digest& key : std::exchange(removed_, {})) remove(key);
    std::int64_t growth = 0;
    for (const auto& [key, entry] : added_) {
        const auto size = static_cast<std::int64_t>(entry.size);
        database_->query("SELECT size, value IS NULL FROM entries WHERE key = ?",
                         {Bytes(key.bytes)}, [&](const Database::Row& old) {
                             growth -= old.integer(0);
                             const bool leaves_its_file = old.integer(1) != 0 && entry.value;
                             if (leaves_its_file) (void)remove_file(object_path(key));
                         });
        database_->run("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)",
                       {Bytes(key.bytes), static_cast<std::int64_t>(entry.kind), size, entry.used,
                        entry.value ? Bytes(*entry.value) : Database::Parameter()});
        growth += size;
    }
    database_->run("UPDATE total SET bytes = bytes + ?", {growth});
    for (const auto& [key, time] : used_) {
        database_->run("UPDATE entries SET used = ? WHERE key = ?", {time, Bytes(key.bytes)});
    }
    const bool evicted = evict();
    database_->run("COMMIT");
    database_->run("BEGIN");

    const bool was_rebuilt = rebuilt_;
    check();
    if (rebuilt_ != was_rebuilt) return commit(); // the new index gets the batch
    added_.clear();
    used_.clear();
    batch_bytes_ = 0;
    batch_start_ = steady_clock();
    if (evicted) remove_strays();
}

void Cache::remove(const Digest& key) {
    std::int64_t size = 0;
    database_->query("DELETE FROM entries WHERE key = ? RETURNING size, value IS NULL",
                     {Bytes(key.bytes)}, [&](const Database::Row& row) {
                         size = row.integer(0);
                         if (row.integer(1) != 0) (void)remove_file(object_path(key));
                     });
    database_->run("UPDATE total SET bytes = bytes - ?", {size});
}

bool Cache::evict() {
    auto total = static_cast<std::uint64_t>(database_->integer("SELECT bytes FROM total"));
    if (total <= options_.max_size) return false;

    std::vector<Digest> oldest;
    database_->query("SELECT key, size FROM entries ORDER BY used", {},
                     [&](const Database::Row& row) {
                         if (total <= size_after_eviction(options_.max_size)) return;
                         oldest.push_back(key_in(row));
                         total -= std::min(total, static_cast<std::uint64_t>(row.integer(1)));
                     });
    for (const Digest& key : oldest) remove(key);
    database_->run("UPDATE total SET bytes = (SELECT coalesce(sum(size), 0) FROM entries)");
    database_->script("PRAGMA incremental_vacuum");
    return true;
}

void Cache::flush() {
    const std::scoped_lock lock(mutex_);
    if (!added_.empty() || !used_.empty()) return commit();
    if (!database_) return;
    database_->script("COMMIT; BEGIN"); // ends the long read, and with it the old view
    batch_start_ = steady_clock();
    check();
}

std::optional<Error> Cache::failure() const {
    const std::scoped_lock lock(mutex_);
    return failure_;
}

bool Cache::was_rebuilt() const {
    const std::scoped_lock lock(mutex_);
    return rebuilt_;
}

CacheSize Cache::size() {
    flush();
    const std::scoped_lock lock(mutex_);
    if (!connect()) return {};
    const CacheSize size = {
        static_cast<std::uint64_t>(database_->integer("SELECT count(*) FROM entries")),
        static_cast<std::uint64_t>(database_->integer("SELECT sum(size) FROM entries"))};
    check();
    return size;
}

std::vector<Digest> Cache::keys(std::int64_t used_before) {
    std::vector<Digest> keys;
    if (!connect()) return keys;
    database_->query("SELECT key FROM entries WHERE used < ?", {used_before},
                     [&](const Database::Row& row) { keys.push_back(key_in(row)); });
    check();
    return keys;
}

CacheSize Cache::collect(FunctionRef<bool(const Digest&)> keep, std::int64_t recent) {
    if (options_.read_only) return {};
    const CacheSize before = size();
    {
        const std::scoped_lock lock(mutex_);
        for (const Digest& key : keys(recent)) {
            if (!keep(key)) removed_.push_back(key);
        }
        commit();
        if (connect()) {
            database_->script("COMMIT; PRAGMA incremental_vacuum; BEGIN");
            check();
        }
        remove_strays();
    }
    const CacheSize after = size(); // another process may have added some
    return {before.entries - std::min(before.entries, after.entries),
            before.bytes - std::min(before.bytes, after.bytes)};
}

void Cache::remove_strays() {
    std::set<std::string> known;
    for (const Digest& key : keys()) known.insert(object_path(key));
    if (failure_) return;
    for (const std::string& path : object_files_in(options_.folder)) {
        if (known.contains(path)) continue;
        const Result<FileStatus> status = file_status(path);
        if (status && wall_clock() - status->stamp.modified > stray_age) (void)remove_file(path);
    }
}

CacheFaults Cache::remove_faulty() {
    flush();
    const std::scoped_lock lock(mutex_);
    CacheFaults faults;
    for (const Digest& key : keys()) {
        const std::optional<Entry> entry = find(key);
        if (!entry) continue;
        const auto is_whole = [&] {
            if (entry->value) return true;
            const Result<FileStatus> file = file_status(object_path(key));
            return file && file->stamp.size + row_overhead >= entry->size;
        };
        const bool was_whole = is_whole(); // another process may finish or evict it while we read
        if (verified(key, *entry)) continue;
        removed_.push_back(key);
        if (was_whole && is_whole()) {
            faults.damaged.push_back(key);
        } else {
            ++faults.unfinished;
        }
    }
    commit();
    return faults;
}

std::string cache_index_in(std::string_view folder) {
    return join_path(folder, "index.sqlite");
}

std::optional<std::string> stranger_in_cache(const std::string& folder) {
    for (const std::string& path : paths_in(folder)) {
        const std::string_view name = name_of_file(path);
        const bool is_own = name.starts_with("index.sqlite") || name == "lock" ||
                            name == "checkouts" || name == "objects";
        if (!is_own && !name.starts_with('.')) return std::string(name);
    }
    for (const std::string& path : paths_in(join_path(folder, "objects"))) {
        const std::string_view name = name_of_file(path);
        const bool is_own =
            name.size() == 2 && name.find_first_not_of("0123456789abcdef") == name.npos;
        if (!is_own && !name.starts_with('.')) return join_path("objects", name);
    }
    return std::nullopt;
}

} // namespace galley

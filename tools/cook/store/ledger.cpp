#include "cook/store/ledger.h"

#include <galley/core/byte_stream.h>
#include <galley/core/hash.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view magic = "galley ledger 2\n";
constexpr std::size_t frame_size = 8;
constexpr std::size_t block_size = std::size_t{256} << 10;

// The kinds below these are the tables.
constexpr std::uint8_t intent_kind = Ledger::table_count;
constexpr std::uint8_t seal_kind = intent_kind + 1;

struct Record {
    std::uint8_t kind;
    std::string_view key;
    Bytes value;
    Bytes whole;
};

/// The record at the start of `bytes`, which is known to be sound.
Record record_at(Bytes bytes) {
    const Bytes whole = bytes.first(frame_size + load<std::uint32_t>(bytes.data()));
    ByteReader in(whole.subspan(frame_size));
    const auto kind = in.value<std::uint8_t>();
    const std::string_view key = in.text();
    return {kind, key, in.rest(), whole};
}

bool starts_with_record(Bytes bytes) {
    ByteReader in(bytes);
    const auto size = in.value<std::uint32_t>();
    const auto expected = in.value<std::uint32_t>();
    const Bytes body = in.raw(size);
    return !body.empty() && static_cast<std::uint32_t>(checksum(body)) == expected;
}

Bytes write_record(Buffer& bytes, std::uint8_t kind, std::string_view key, Bytes value) {
    const std::size_t start = bytes.size();
    ByteWriter out(bytes);
    out.value(std::uint64_t{0});
    out.value(kind);
    out.text(key);
    out.raw(value);
    const Bytes body = Bytes(bytes).subspan(start + frame_size);
    store(&bytes[start], static_cast<std::uint32_t>(body.size()));
    store(&bytes[start + 4], static_cast<std::uint32_t>(checksum(body)));
    return body.last(value.size());
}

/// Erases a receipt that no action can have, which ends the last seal's hold and nothing else.
void write_break_of_seal(Buffer& bytes) {
    write_record(bytes, static_cast<std::uint8_t>(Ledger::Table::actions), {}, {});
}

std::uint64_t hash_of(std::string_view key) {
    return checksum(bytes_of(key)) & 0xFFFFFF;
}

} // namespace

void Ledger::load() {
    if (Result<MappedFile> mapped = MappedFile::open(path_)) file_ = *std::move(mapped);
    const Bytes bytes = file_.bytes();
    if (!text_of(bytes).starts_with(magic)) return;

    std::array<std::vector<Index::Slot>, table_count> records;
    std::size_t place = magic.size();
    while (starts_with_record(bytes.subspan(place))) {
        const Record record = record_at(bytes.subspan(place));
        if (record.kind < records.size()) {
            records[record.kind].push_back(
                {place & 0xFF'FFFF'FFFF, hash_of(record.key) & 0xFFFFFF});
            sealed_ &= record.kind != static_cast<std::uint8_t>(Table::actions);
        } else if (record.kind == intent_kind) {
            intents_.push_back(record.key);
            sealed_ = false;
            dead_bytes_ += record.whole.size();
        } else if (record.kind == seal_kind && record.value.size() == sizeof(Seal)) {
            seal_ = galley::load<Seal>(record.value.data());
            sealed_ = true;
            intents_.clear();
            dead_bytes_ += record.whole.size();
        }
        place += record.whole.size();
    }
    sound_size_ = total_bytes_ = place;
    sealed_ &= sound_size_ == bytes.size();
    for (std::size_t i = 0; i < records.size(); ++i) build_index(indexes_[i], records[i]);
}

void Ledger::build_index(Index& table, std::span<const Index::Slot> records) {
    const Bytes bytes = file_.bytes();
    table.slots.resize(std::bit_ceil(records.size() * 3 / 2 + 1));
    for (const Index::Slot entry : records) {
        const Record record = record_at(bytes.subspan(entry.place));
        Index::Slot& slot = table.slots[slot_of(table, record.key, entry.hash)];
        if (slot.place != 0) {
            const Record replaced = record_at(bytes.subspan(slot.place));
            dead_bytes_ += replaced.whole.size();
            table.live -= replaced.value.empty() ? 0U : 1U;
        }
        table.live += record.value.empty() ? 0U : 1U;
        slot = entry;
    }
}

std::size_t Ledger::slot_of(const Index& table, std::string_view key, std::uint64_t hash) const {
    const std::size_t mask = table.slots.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
        const Index::Slot slot = table.slots[i];
        if (slot.place == 0) return i;
        if (slot.hash == hash && record_at(file_.bytes().subspan(slot.place)).key == key) return i;
    }
}

Result<void> Ledger::catch_up() {
    GALLEY_TRY(flush());
    for (const Buffer& block : added_) {
        for (Bytes rest = block; !rest.empty();) {
            const Record record = record_at(rest);
            rest = rest.subspan(record.whole.size());
            if (record.kind >= table_count) continue;
            auto& values = since_loaded_[record.kind];
            if (record.value.empty() && find_loaded(Table{record.kind}, record.key).empty()) {
                values.erase(std::string(record.key));
            } else {
                values.insert_or_assign(std::string(record.key), to_buffer(record.value));
            }
        }
    }
    added_.resize(std::min<std::size_t>(added_.size(), 1));
    if (!added_.empty()) added_.front().clear();
    written_blocks_ = written_bytes_ = 0;
    return {};
}

Bytes Ledger::find(Table table, std::string_view key) const {
    const auto& values = since_loaded_[static_cast<std::size_t>(table)];
    const auto value = values.find(key);
    return value != values.end() ? Bytes(value->second) : find_loaded(table, key);
}

Bytes Ledger::find_loaded(Table table, std::string_view key) const {
    const Index::Slot slot = index(table).slots[slot_of(index(table), key, hash_of(key))];
    return slot.place == 0 ? Bytes() : record_at(file_.bytes().subspan(slot.place)).value;
}

void Ledger::for_each(Table table, FunctionRef<void(std::string_view, Bytes)> visit) const {
    // In the file's order, so that what was written together stays together through compaction.
    std::vector<std::uint64_t> places;
    for (const Index::Slot slot : index(table).slots) {
        if (slot.place != 0) places.push_back(slot.place);
    }
    std::ranges::sort(places);
    const auto& values = since_loaded_[static_cast<std::size_t>(table)];
    for (const std::uint64_t place : places) {
        const Record record = record_at(file_.bytes().subspan(place));
        if (!record.value.empty() && !values.contains(record.key)) visit(record.key, record.value);
    }
    for (const auto& [key, value] : values) {
        if (!value.empty()) visit(key, value);
    }
}

Bytes Ledger::append(std::uint8_t kind, std::string_view key, Bytes value) {
    const std::size_t most = frame_size + 11 + key.size() + value.size();
    if (added_.empty() || added_.back().capacity() - added_.back().size() < most) {
        added_.emplace_back().reserve(std::max(most, block_size));
    }
    total_bytes_ += frame_size + key.size() + value.size();
    return write_record(added_.back(), kind, key, value);
}

Bytes Ledger::put(Table table, std::string_view key, Bytes value) {
    const Bytes replaced = find(table, key);
    const std::scoped_lock lock(mutex_);
    if (!replaced.empty()) dead_bytes_ += frame_size + key.size() + replaced.size();
    return append(static_cast<std::uint8_t>(table), key, value);
}

Result<void> Ledger::intend(std::span<const std::string> files) {
    const std::scoped_lock lock(mutex_);
    for (const std::string& file : files) {
        append(intent_kind, file, {});
        dead_bytes_ += frame_size + file.size();
    }
    return write_pending();
}

Result<void> Ledger::close(const Seal& seal) {
    const std::scoped_lock lock(mutex_);
    append(seal_kind, {}, bytes_of(std::span(&seal, 1)));
    return write_pending();
}

Result<void> Ledger::flush() {
    const std::scoped_lock lock(mutex_);
    return write_pending();
}

Result<void> Ledger::write_pending() {
    if (failure_) return *failure_;
    if (added_.empty()) return {};
    if (!log_) {
        // A damaged end goes by rename and not by truncation, since others may have it mapped.
        if (sound_size_ == 0) {
            GALLEY_TRY(replace_file(path_, bytes_of(magic)));
        } else if (sound_size_ != file_.bytes().size()) {
            Buffer sound = to_buffer(file_.bytes().first(sound_size_));
            write_break_of_seal(sound); // what was lost may have broken it
            GALLEY_TRY(replace_file(path_, sound));
        }
        GALLEY_LET(log_, AppendFile::open(path_));
    }
    for (;; ++written_blocks_, written_bytes_ = 0) {
        const Bytes rest = Bytes(added_[written_blocks_]).subspan(written_bytes_);
        if (Result<void> written = rest.empty() ? Result<void>() : log_->append(rest); !written) {
            failure_ = written.error();
            return written;
        }
        written_bytes_ += rest.size();
        if (written_blocks_ + 1 == added_.size()) return {};
    }
}

bool Ledger::is_bloated() const {
    const std::scoped_lock lock(mutex_);
    return dead_bytes_ > block_size && dead_bytes_ > total_bytes_ / 3;
}

Result<void> Ledger::compact(FunctionRef<bool(Table, std::string_view)> keep) {
    GALLEY_TRY(flush());
    Ledger current(path_);
    current.load();

    Buffer bytes = to_buffer(bytes_of(magic));
    bool sealed = current.sealed_;
    for (const Table table : {Table::files, Table::actions, Table::recipes, Table::problems}) {
        current.for_each(table, [&](std::string_view key, Bytes value) {
            if (keep(table, key)) {
                write_record(bytes, static_cast<std::uint8_t>(table), key, value);
            } else if (table == Table::actions) {
                sealed = false;
            }
        });
    }
    if (current.seal_) write_record(bytes, seal_kind, {}, bytes_of(std::span(&*current.seal_, 1)));
    if (!sealed) write_break_of_seal(bytes);
    for (const std::string_view file : current.intents_) write_record(bytes, intent_kind, file, {});
    GALLEY_TRY(replace_file(path_, bytes));

    GALLEY_LET(log_, AppendFile::open(path_));
    total_bytes_ = bytes.size();
    dead_bytes_ = 0;
    return {};
}

} // namespace galley

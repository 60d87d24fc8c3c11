#include "cook/file_hashes.h"

#include "cook/project/source_reading.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

constexpr int most_reads = 3;
constexpr std::size_t block_size = std::size_t{256} << 10;

/// Hashes the first `size` bytes of `input`, and leaves them in `bytes` unless that is null.
Result<Digest> hash_file(InputFile& input, std::uint64_t size, Buffer* bytes) {
    if (bytes != nullptr) {
        bytes->resize(size);
        GALLEY_LET(const std::size_t count, input.read(*bytes));
        bytes->resize(count);
        return sha256(*bytes);
    }
    Sha256 hasher;
    Buffer block(std::min<std::uint64_t>(size, block_size));
    for (std::uint64_t left = size; left > 0;) {
        const auto part = std::span(block).first(std::min<std::uint64_t>(left, block.size()));
        GALLEY_LET(const std::size_t count, input.read(part));
        hasher.update(part.first(count));
        left -= part.size();
    }
    return hasher.finish();
}

std::uint64_t size_of_file(const SourceFile* file) {
    return file->stamp.size;
}

} // namespace

std::optional<Digest> FileHashes::known(const SourceFile& file) {
    const std::scoped_lock lock(mutex_of(file));
    recall(file);
    return file.hash;
}

Result<Digest> FileHashes::hash(const SourceFile& file) {
    const std::scoped_lock lock(mutex_of(file));
    recall(file);
    if (!file.hash) {
        GALLEY_LET(const Record record, scan(file, nullptr));
        remember(file, record);
    }
    return *file.hash;
}

Result<Content> FileHashes::read(const SourceFile& file) {
    Content content;
    GALLEY_LET(const Record record, scan(file, &content.bytes));
    content.hash = record.hash;

    const std::scoped_lock lock(mutex_of(file));
    if (file.hash != record.hash) remember(file, record);
    return content;
}

Result<Content> FileHashes::peek(const SourceFile& file) {
    Content content;
    GALLEY_LET(const Record record, scan(file, &content.bytes));
    content.hash = record.hash;
    return content;
}

void FileHashes::begin_again() {
    changed_.clear();
    by_size_.clear();
}

Result<FileHashes::Record> FileHashes::scan(const SourceFile& file, Buffer* bytes) {
    FileStamp expected = file.stamp;
    for (int reads = 0; reads < most_reads; ++reads) {
        const std::int64_t start = clock_();
        GALLEY_LET(InputFile input, InputFile::open(file.path()));
        GALLEY_LET(const Digest hash, hash_file(input, expected.size, bytes));
        GALLEY_LET(const FileStamp stamp, input.stamp());
        if (stamp == expected) {
            return Record{is_settled(stamp, start) ? stamp : FileStamp{.size = stamp.size}, hash};
        }
        expected = stamp;
    }
    return Error{ErrorCode::io, "the file keeps changing while it is read; cook again once it "
                                "has been saved"};
}

std::optional<FileHashes::Record> FileHashes::recorded(std::string_view uri) const {
    const Bytes value = ledger_->find(Ledger::Table::files, uri);
    return value.size() == sizeof(Record) ? std::optional(load<Record>(value.data()))
                                          : std::nullopt;
}

void FileHashes::recall(const SourceFile& file) const {
    if (file.hash) return;
    const std::optional<Record> record = recorded(file.uri);
    if (record && record->stamp == file.stamp) file.hash = record->hash;
}

void FileHashes::remember(const SourceFile& file, const Record& record) {
    const Bytes value = bytes_of(std::span(&record, 1));
    if (!std::ranges::equal(value, ledger_->find(Ledger::Table::files, file.uri)))
        ledger_->put(Ledger::Table::files, file.uri, value);
    if (!file.hash) {
        file.hash = record.hash;
    } else {
        const std::scoped_lock lock(mutex_);
        changed_.push_back(&file);
    }
}

std::mutex& FileHashes::mutex_of(const SourceFile& file) {
    // Neighbours share one, since one thread checks a run of them: it stays in that core's cache.
    return file_mutexes_[file.index / 4 % file_mutexes_.size()];
}

std::vector<const SourceFile*> FileHashes::changed_meanwhile() const {
    const std::scoped_lock lock(mutex_);
    return changed_;
}

std::span<const SourceFile* const> FileHashes::files_by_size() {
    const std::scoped_lock lock(mutex_);
    if (!by_size_.empty()) return by_size_;
    for (const auto& folder : tree_->folders()) {
        for (const SourceFile& file : folder->files) by_size_.push_back(&file);
    }
    std::ranges::stable_sort(by_size_, {}, size_of_file);
    return by_size_;
}

const SourceFile* FileHashes::successor_of(std::string_view uri) {
    const std::optional<Record> last = recorded(uri);
    if (!last || last->stamp.size == 0) return nullptr;

    const SourceFile* best = nullptr;
    for (const SourceFile* file :
         std::ranges::equal_range(files_by_size(), last->stamp.size, {}, size_of_file)) {
        const bool same_name = file->name() == name_of_file(uri);
        if (best != nullptr && !same_name) continue;
        if (const Result<Digest> now = hash(*file); !now || *now != last->hash) continue;
        best = file;
        if (same_name) break;
    }
    return best;
}

} // namespace galley

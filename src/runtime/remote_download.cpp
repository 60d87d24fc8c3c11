#include "runtime/remote_download.h"

#include <galley/core/text.h>

#include <algorithm>
#include <thread>

namespace galley {
namespace {

Error not_the_bundle() {
    return {ErrorCode::invalid, "what came does not have the hash that the catalog lists: the "
                                "remote's file is damaged, so upload it again"};
}

/// Appends what it does not have yet, so a server that ignores ranges only costs time.
class PartialFile final : public Receiver {
public:
    PartialFile(FileWriter& file, std::uint64_t size, std::uint64_t whole, DownloadWatcher proceed)
        : file_(&file), size_(size), whole_(whole), proceed_(proceed) {}

    void receive(std::uint64_t offset, Bytes bytes) override {
        if (fault_) return;
        if (offset > size_ || !fits(offset, bytes.size(), whole_)) {
            fault_ = not_the_bundle();
        } else if (offset + bytes.size() > size_) {
            const Bytes fresh = bytes.subspan(static_cast<std::size_t>(size_ - offset));
            if (Result<void> written = file_->append(fresh)) {
                size_ += fresh.size();
            } else {
                fault_ = std::move(written).error();
            }
        }
    }

    [[nodiscard]] bool wants_more() override {
        if (!fault_ && !proceed_(size_)) fault_ = download_cancelled();
        return !fault_;
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// What made it want no more.
    [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }

private:
    FileWriter* file_;
    std::uint64_t size_, whole_;
    DownloadWatcher proceed_;
    std::optional<Error> fault_;
};

void pause(std::chrono::milliseconds length, Receiver& receiver) {
    const auto start = std::chrono::steady_clock::now();
    while (receiver.wants_more() && time_since(start) < length)
        std::this_thread::sleep_for(std::min(length, remote_poll));
}

/// Goes on until the file `partial` has the bundle's length.
Result<void> complete(const std::string& partial, const BundleRecord& bundle,
                      const RemoteOptions& options, DownloadWatcher proceed) {
    GALLEY_LET(const auto writer, options.cache->write(partial, Existing::keep));
    PartialFile file(*writer, size_in(*options.cache, partial).value_or(0), bundle.size, proceed);
    for (unsigned fruitless = 0; file.size() < bundle.size && file.wants_more();) {
        const std::uint64_t before = file.size();
        Result<void> got = options.transport->get(bundle.file_name(), before, file);
        if (file.fault() || file.size() == bundle.size) break;
        if (got) got = Error{ErrorCode::io, "the remote's file ends early"};
        if (got.error().code != ErrorCode::io) return got;
        if (file.size() > before) {
            fruitless = 0;
            continue;
        }
        if (++fruitless >= options.attempts) return got;
        pause(options.retry_pause, file);
    }
    if (file.fault()) return *file.fault();
    return writer->sync();
}

} // namespace

Error download_cancelled() {
    return {ErrorCode::cancelled, "the download was cancelled"};
}

std::optional<std::uint64_t> size_in(const Directory& folder, std::string_view name) {
    const Result<std::unique_ptr<File>> file = folder.open(name);
    if (!file) return std::nullopt;
    const Result<std::uint64_t> size = (*file)->size();
    return size ? std::optional(*size) : std::nullopt;
}

bool has_hash_of(const BundleRecord& bundle, const Directory& folder, std::string_view name) {
    const Result<std::unique_ptr<File>> file = folder.open(name);
    if (!file) return false;
    Sha256 hasher;
    Buffer piece(std::size_t{64} << 10);
    for (std::uint64_t offset = 0;; offset += piece.size()) {
        const Result<std::size_t> count = (*file)->read(offset, piece);
        if (!count) return false;
        hasher.update(Bytes(piece).first(*count));
        if (*count < piece.size()) return hasher.finish() == bundle.hash;
    }
}

Result<void> download_bundle(const BundleRecord& bundle, const RemoteOptions& options,
                             DownloadWatcher proceed) {
    const std::string partial = concat(bundle.file_name(), partial_suffix);
    // Wrong bytes may be those that an earlier run left, so they earn one more try from the start.
    for (bool is_last = false;; is_last = true) {
        Result<void> outcome = complete(partial, bundle, options, proceed);
        if (outcome && has_hash_of(bundle, *options.cache, partial))
            return options.cache->rename(partial, bundle.file_name());
        const Error error = outcome ? not_the_bundle() : std::move(outcome).error();
        if (error.code == ErrorCode::invalid) GALLEY_TRY(options.cache->remove(partial));
        if (error.code != ErrorCode::invalid || is_last) {
            return Error{error.code, concat("cannot download ", bundle.file_name(), " of group '",
                                            bundle.group, "': ", error.message)};
        }
    }
}

} // namespace galley

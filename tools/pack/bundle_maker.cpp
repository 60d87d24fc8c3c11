#include "pack/bundle_maker.h"

#include "os/open_file.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/host_file.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>
#include <atomic>
#include <map>

namespace galley {
namespace {

constexpr std::uint64_t batch_size_a_worker = std::uint64_t{4} << 20;

/// Where the blocks of a run can be had as they are.
struct EarlierRun {
    const BundleFile* file = nullptr;
    std::size_t run = 0;
};

/// One block. An empty run has none, but gets a piece too.
struct Piece {
    const BundleOrder* order = nullptr;
    std::size_t run = 0;
    std::size_t block = 0;
    EarlierRun earlier;
    Result<StoredBlock> made = StoredBlock();

    [[nodiscard]] const BundleRun& of_run() const { return order->draft->layout.runs[run]; }
    [[nodiscard]] std::uint64_t offset() const { return std::uint64_t{block} * bundle_block_size; }
    [[nodiscard]] std::size_t size() const {
        return std::min<std::uint64_t>(of_run().size - offset(), bundle_block_size);
    }
    [[nodiscard]] bool ends_bundle() const {
        return run + 1 == order->draft->layout.runs.size() && offset() + size() == of_run().size;
    }
};

/// The file of one bundle, while its pieces come.
class Output {
public:
    Output(BundleDraft& draft, AppendFile file) : draft_(draft), file_(std::move(file)) {}

    Result<void> add(const Piece& piece) {
        const auto write = [&](Bytes bytes) { return take(bytes); };
        if (piece.block == 0) writer_.begin_run(piece.of_run());
        if (piece.size() > 0)
            GALLEY_TRY(writer_.add_block(piece.made->codec, piece.made->bytes, write));
        if (!piece.ends_bundle()) return {};
        BundleRecord& record = draft_.record;
        GALLEY_LET(record.size, writer_.finish(record.name, draft_.compressor->settings(), write));
        if (record.remote) record.hash = hasher_.finish();
        return file_.append(waiting_);
    }

private:
    Result<void> take(Bytes bytes) {
        if (draft_.record.remote) hasher_.update(bytes);
        waiting_.insert(waiting_.end(), bytes.begin(), bytes.end());
        if (waiting_.size() < bundle_block_size) return {};
        GALLEY_TRY(file_.append(waiting_));
        waiting_.clear();
        return {};
    }

    BundleDraft& draft_;
    AppendFile file_;
    BundleWriter writer_;
    Sha256 hasher_;
    Buffer waiting_;
};

class Maker {
public:
    Maker(std::span<const BundleFile> earlier, const std::string& cooked_folder, JobSystem& jobs,
          OnProgress on_progress)
        : cooked_folder_(cooked_folder), jobs_(jobs), on_progress_(on_progress) {
        for (const BundleFile& file : earlier) {
            const std::span<const BundleRun> runs = file.index().runs();
            for (std::size_t run = 0; run < runs.size(); ++run)
                earlier_[{file.index().settings(), runs[run].content}] = {&file, run};
        }
    }

    Result<std::uint64_t> make(std::span<const BundleOrder> orders) {
        progress_.total = orders.size();
        for (const BundleOrder& order : orders) {
            for (const BundleRun& run : order.draft->layout.runs) progress_.work_total += run.size;
        }
        for (const BundleOrder& order : orders) {
            for (std::size_t run = 0; run < order.draft->layout.runs.size(); ++run)
                GALLEY_TRY(add_run(order, run));
        }
        GALLEY_TRY(turn());
        GALLEY_TRY(write_made());
        return compressed_.load();
    }

private:
    Result<void> add_run(const BundleOrder& order, std::size_t index) {
        const BundleRun& run = order.draft->layout.runs[index];
        const auto found = earlier_.find({order.draft->compressor->settings(), run.content});
        Piece piece = {&order, index};
        if (found != earlier_.end() &&
            found->second.file->index().runs()[found->second.run].size == run.size) {
            piece.earlier = found->second;
        }
        for (; piece.block < std::max<std::uint64_t>(run.block_count(), 1); ++piece.block) {
            waiting_.push_back(piece);
            waiting_size_ += piece.size() + sizeof piece;
            if (waiting_size_ >= batch_size_a_worker * jobs_.worker_count()) GALLEY_TRY(turn());
        }
        return {};
    }

    /// Makes the pieces that wait, and writes those that were made before.
    Result<void> turn() {
        Result<void> written;
        jobs_.parallel_for(waiting_.size() + 1, 1, [&](std::size_t task, std::size_t /*end*/) {
            if (task == 0) {
                written = write_made();
            } else {
                waiting_[task - 1].made = make_block(waiting_[task - 1]);
            }
        });
        made_ = std::exchange(waiting_, {});
        waiting_size_ = 0;
        on_progress_(progress_);
        return written;
    }

    Result<void> write_made() {
        for (const Piece& piece : made_) {
            if (!piece.made) return piece.made.error();
            if (!output_) {
                GALLEY_LET(AppendFile file, AppendFile::open(piece.order->path));
                output_.emplace(*piece.order->draft, std::move(file));
            }
            GALLEY_TRY(output_->add(piece));
            progress_.work_done += piece.size();
            if (!piece.ends_bundle()) continue;
            output_.reset();
            ++progress_.done;
        }
        return {};
    }

    Result<StoredBlock> make_block(const Piece& piece) {
        if (piece.size() == 0) return StoredBlock();
        const BundleFile* const file = piece.earlier.file;
        if (file != nullptr) {
            const BundleBlock& block = file->index().blocks_of(piece.earlier.run)[piece.block];
            if (Result<Buffer> stored = file->read(block))
                return StoredBlock{block.codec, *std::move(stored)};
        }
        const BundleDraft& draft = *piece.order->draft;
        const BundleLayout& layout = draft.layout;
        Buffer block(piece.size());
        for (std::size_t i = layout.first_items[piece.run]; i < layout.first_items[piece.run + 1];
             ++i) {
            // Only a payload that is alone in its run has more than one block.
            const auto into = std::span(block).subspan(run_offset_of(layout.positions[i]));
            GALLEY_TRY(read_payload(draft.items[i], piece.offset(), into,
                                    piece.block == 0 || file != nullptr));
        }
        compressed_ += block.size();
        return draft.compressor->compress(std::move(block));
    }

    /// Reads as much from `offset` on as `into` takes. To `check` is to hash all of the payload.
    [[nodiscard]] Result<void> read_payload(const BundleItem& item, std::uint64_t offset,
                                            std::span<std::uint8_t> into, bool check) const {
        into = into.first(std::min<std::uint64_t>(into.size(), item.size - offset));
        const std::string path = join_path(cooked_folder_, cooked_path(item.address));
        const Result<HostFile> file = HostFile::open(path);
        if (!file) return Error{ErrorCode::io, file.error().message};
        const auto is_whole = [&] {
            if (into.size() == item.size) return sha256(into) == item.hash;
            const Result<Digest> hash = hash_range(*file, payload_offset, item.size);
            return hash && *hash == item.hash;
        };
        if (read_exactly(*file, payload_offset + offset, into) && (!check || is_whole())) return {};
        return Error{ErrorCode::io,
                     concat(path, " is not what was cooked; delete it, and pack again")};
    }

    const std::string& cooked_folder_;
    JobSystem& jobs_;
    OnProgress on_progress_;
    Progress progress_ = {.current = "bundles"};
    std::map<std::pair<Digest, Digest>, EarlierRun> earlier_; ///< by settings and content
    std::vector<Piece> waiting_, made_;
    std::uint64_t waiting_size_ = 0;
    std::optional<Output> output_;
    std::atomic<std::uint64_t> compressed_ = 0;
};

} // namespace

Result<std::uint64_t> make_bundles(std::span<const BundleOrder> orders,
                                   std::span<const BundleFile> earlier,
                                   const std::string& cooked_folder, JobSystem& jobs,
                                   OnProgress on_progress) {
    return Maker(earlier, cooked_folder, jobs, on_progress).make(orders);
}

} // namespace galley

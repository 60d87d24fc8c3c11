// A cook's side of the cache that a team shares. Nothing here makes its caller wait: a question
// that needs the network is `pending`, the action parks as it does for another asset, and the cores
// go on cooking. What is fetched waits in memory for its action, or in the local cache if too much
// is waiting. What waits in memory is unpacked by its action, within the cook's count of cores.
//
// Nothing that comes from there is trusted, and nothing that goes wrong is an error. The first
// failure ends all reading, or all writing, with one warning.

#pragma once

#include "cook/shared/couriers.h"
#include "cook/shared/shared_record.h"
#include "cook/store/derivations.h"

#include <set>

namespace galley {

/// Blobs as they have come, unchecked, by the hashes of their payloads. They count toward a total
/// for as long as they are held.
class HeldBlobs {
public:
    using Total = std::shared_ptr<std::atomic<std::uint64_t>>;

    HeldBlobs() = default;
    HeldBlobs(const HeldBlobs&) = delete;
    HeldBlobs& operator=(const HeldBlobs&) = delete;
    ~HeldBlobs();

    /// Any number of threads may add at once, while none reads.
    void add(const Digest& hash, Buffer stored, const Total& total);

    [[nodiscard]] bool empty() const { return blobs_.empty(); }

    /// Null if it is not among them.
    [[nodiscard]] const Buffer* find(const Digest& hash) const;

private:
    std::mutex adding_;
    std::map<Digest, Buffer> blobs_;
    Total total_;
};

/// What one action has been told so far. It is the couriers' while it `is_out`.
struct Visit {
    std::map<Digest, std::optional<SharedRecord>> records;
    HeldBlobs blobs;
    bool has_fetched = false;
    std::atomic<bool> lacks_a_payload = false;
    bool has_met_nonsense = false; ///< a record that its processor could not have made
    std::atomic<std::size_t> errands = 0;

    [[nodiscard]] bool is_out() const { return errands > 0; }
    [[nodiscard]] bool has_payloads() const {
        return has_fetched ? !lacks_a_payload : !blobs.empty();
    }
};

/// A result that the shared cache should have.
struct Offer {
    std::string file; ///< of its source, for a warning
    Digest source;
    Digest root;
    SharedRecord record; ///< without `blobs`

    /// Whether the record that is there was found to be of no use.
    bool replaces = false;
    bool is_compared = true; ///< with that record

    /// Reads the payload of one output. Any thread calls.
    std::function<Result<Buffer>(const Output&)> payload_of;
};

struct SharedCounts {
    std::atomic<std::size_t> hits = 0, misses = 0, uploaded = 0;
    std::atomic<std::uint64_t> downloaded_bytes = 0, uploaded_bytes = 0;
    std::atomic<std::int64_t> time_saved = 0;
};

/// For any number of threads.
class SharedCache {
public:
    enum class Use : std::uint8_t { look_up, read, write };

    /// `local` must outlive it. Transfers hold at most `memory`, and so do waiting payloads.
    SharedCache(CacheUrl url, Use use, Cache& local, std::uint64_t memory);

    /// Gives up what is under way.
    ~SharedCache() { is_stopping_ = true; }

    [[nodiscard]] bool is_written() const { return use_ == Use::write; }

    /// As `find_derivation`, with the same errors and `pending`.
    [[nodiscard]] Result<const SharedRecord*> find(const std::shared_ptr<Visit>& visit,
                                                   const Digest& root, AskAgain ask);

    /// Whether the visit or the local cache has the blobs of what `find` found. The only error
    /// is `pending`.
    [[nodiscard]] Result<bool> fetch(const std::shared_ptr<Visit>& visit,
                                     const SharedRecord& record);

    /// The payload of `output`, if `visit` holds its blob and that is undamaged. The local cache is
    /// given it too. It lies in the visit or in `room`.
    [[nodiscard]] std::optional<Bytes> take_in(Visit& visit, const Output& output, Buffer& room);

    /// Compares it with what is there. If this cache is written and lacks it, the payloads are
    /// uploaded, and then the record.
    void offer(Offer offer);

    /// Returns when all offers have been dealt with.
    void finish() { couriers_.finish(); }

    /// Whether an offer would be in vain by now.
    [[nodiscard]] bool has_given_up() const { return is_stopping_ || refuses_writes_; }

    /// Whether one has been.
    [[nodiscard]] bool has_dropped_an_offer() const { return has_dropped_an_offer_; }

    /// The visits that have come back since the last call.
    [[nodiscard]] std::vector<const Visit*> take_returned();

    /// Waits until one has, `wake` is called, or a moment has passed.
    void await_return();
    void wake();

    /// For a record that decodes, and that its processor could not have made.
    void note_damage();

    /// Those that the last call did not give.
    [[nodiscard]] std::vector<Diagnostic> take_warnings();

    /// For a process that outlasts a cook: a server that failed a while ago is tried again.
    void begin_again();

    SharedCounts counts;

    /// While it is set, everything is a miss at once.
    std::atomic<bool> is_passed_over = false;

private:
    using Connection = Result<std::unique_ptr<Shelves>>;
    enum class Trouble : std::uint8_t { reading, writing, damage, size };

    /// For one of the errands that `visit` counts. The last to end brings it back.
    void go_out(const std::shared_ptr<Visit>& visit, std::uint64_t memory,
                std::function<void(const Connection&)> errand);

    // These block, and are for couriers. Their error is `cancelled`: the failure has been noted.
    [[nodiscard]] Result<std::optional<Buffer>> get(const Connection& shelves, Shelf shelf,
                                                    const Digest& name, std::uint64_t most);
    [[nodiscard]] Result<void> put(Shelves& shelves, Shelf shelf, const Digest& name,
                                   Bytes content);
    [[nodiscard]] Result<std::optional<SharedRecord>> get_record(const Connection& shelves,
                                                                 const Digest& key);
    void look_up(const Connection& shelves, Visit& visit, const Digest& key);
    [[nodiscard]] bool get_payload(const Connection& shelves, Visit& visit,
                                   const SharedRecord& record, std::size_t index);
    [[nodiscard]] Result<bool> has_payloads(Shelves& shelves, const SharedRecord& record);
    [[nodiscard]] Result<void> publish(const Connection& shelves, Offer& offer);
    [[nodiscard]] Result<StoredBlob> put_payload(Shelves& shelves, const Offer& offer,
                                                 const Output& output);

    [[nodiscard]] std::optional<Bytes> check_and_keep(Bytes stored, const Output& output,
                                                      Buffer& room);
    void give_up(const Error& error);
    void warn(Trouble trouble, std::string_view words, std::string_view help = {});

    const CacheUrl url_;
    const Use use_;
    Cache& local_;
    const std::uint64_t memory_;
    const HeldBlobs::Total held_ = std::make_shared<std::atomic<std::uint64_t>>();
    std::atomic<std::size_t> slow_in_a_row_ = 0; ///< look-ups that took longer than they saved
    std::atomic<bool> has_dropped_an_offer_ = false;
    std::atomic<bool> is_stopping_ = false; ///< no more is read or written
    std::atomic<bool> refuses_writes_ = false;
    std::array<std::mutex, 251> publishing_; ///< by root, so that twins do not take one place

    std::mutex mutex_;
    std::condition_variable has_returned_;
    std::vector<const Visit*> returned_;
    bool is_woken_ = false;
    std::set<Trouble> told_;
    std::vector<Diagnostic> warnings_;
    std::int64_t failed_at_ = 0;
    std::map<Digest, StoredBlob> uploaded_; ///< by the payload's hash

    Couriers couriers_; ///< last, since they use all the rest
};

} // namespace galley

#include "cook/shared/shared_cache.h"

#include "cook/store/packed_blob.h"
#include "os/system.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::int64_t time_between_tries = 60'000'000'000;
constexpr std::uint64_t small_payload = 64 << 10;

Error given_up() {
    return {ErrorCode::cancelled, {}};
}

/// A payload and its blob are in memory together.
std::uint64_t memory_for(std::uint64_t size) {
    return 2 * std::min(size, UINT64_MAX / 4) + 1;
}

/// The outputs whose blobs `visit` has yet to get.
std::vector<std::size_t> wanted_of(const SharedRecord& record, const Visit& visit) {
    std::vector<std::size_t> wanted;
    for (std::size_t i = 0; i < record.blobs.size(); ++i) {
        const Digest& hash = record.derivation.outputs[i].header.hash;
        if (record.blobs[i].size != 0 && !visit.blobs.find(hash)) wanted.push_back(i);
    }
    return wanted;
}

bool give_the_same(const Derivation& one, const Derivation& other) {
    return one.inputs == other.inputs &&
           std::ranges::equal(one.outputs, other.outputs, [](const Output& a, const Output& b) {
               return a.fragment == b.fragment && a.header == b.header;
           });
}

Diagnostic nondeterminism_of(const Offer& offer) {
    return {.severity = Severity::warning,
            .file = offer.file,
            .message = "nondeterminism: the shared cache has another result for the same inputs",
            .notes = {concat("they are under the key ", offer.root.hex())},
            .help = "its processor depends on something that it does not record; "
                    "'galley verify' shows whether two cooks differ here too"};
}

} // namespace

HeldBlobs::~HeldBlobs() {
    for (const auto& [hash, stored] : blobs_) *total_ -= stored.size();
}

void HeldBlobs::add(const Digest& hash, Buffer stored, const Total& total) {
    const std::scoped_lock lock(adding_);
    total_ = total;
    const std::size_t size = stored.size();
    if (blobs_.emplace(hash, std::move(stored)).second) *total_ += size;
}

const Buffer* HeldBlobs::find(const Digest& hash) const {
    const auto found = blobs_.find(hash);
    return found == blobs_.end() ? nullptr : &found->second;
}

SharedCache::SharedCache(CacheUrl url, Use use, Cache& local, std::uint64_t memory)
    : url_(std::move(url)), use_(use), local_(local), memory_(memory),
      couriers_(
          [this] {
              return url_.kind == CacheUrl::Kind::folder ? open_folder_shelves(url_, is_written())
                                                         : open_http_shelves(url_, is_stopping_);
          },
          memory) {}

void SharedCache::warn(Trouble trouble, std::string_view words, std::string_view help) {
    const std::scoped_lock lock(mutex_);
    if (trouble == Trouble::reading) failed_at_ = steady_clock();
    if (!told_.insert(trouble).second) return;
    warnings_.push_back({.severity = Severity::warning,
                         .message = concat("the shared cache ", url_.text, ' ', words),
                         .help = std::string(help)});
}

void SharedCache::give_up(const Error& error) {
    if (!is_stopping_.exchange(true))
        warn(Trouble::reading,
             concat("cannot be used, so the cook does without it: ", error.message));
}

void SharedCache::note_damage() {
    warn(Trouble::damage, "has a damaged entry, which counts as a miss",
         is_written() ? "" : "a cook with --cache-write from a fresh checkout replaces it");
}

std::vector<Diagnostic> SharedCache::take_warnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
}

void SharedCache::begin_again() {
    const std::scoped_lock lock(mutex_);
    if (steady_clock() - failed_at_ > time_between_tries) is_stopping_ = false;
}

Result<std::optional<Buffer>> SharedCache::get(const Connection& shelves, Shelf shelf,
                                               const Digest& name, std::uint64_t most) {
    if (is_stopping_) return given_up();
    Result<std::optional<Buffer>> got =
        shelves ? (*shelves)->get(shelf, name, most) : shelves.error();
    if (got) {
        counts.downloaded_bytes += *got ? (*got)->size() : 0;
        return got;
    }
    if (got.error().code == ErrorCode::limit) {
        note_damage();
        return std::nullopt;
    }
    give_up(got.error());
    return given_up();
}

Result<void> SharedCache::put(Shelves& shelves, Shelf shelf, const Digest& name, Bytes content) {
    if (has_given_up()) return given_up();
    const Result<void> done = shelves.put(shelf, name, content);
    if (done) {
        counts.uploaded_bytes += content.size();
        return {};
    }
    if (done.error().code == ErrorCode::limit) {
        warn(Trouble::size,
             concat("takes no entry of ", size_text(content.size()), ": ", done.error().message),
             "raise the server's limit, which is client_max_body_size in nginx");
    } else if (done.error().code != ErrorCode::unsupported) {
        give_up(done.error());
    } else if (!refuses_writes_.exchange(true) && !is_stopping_) {
        warn(Trouble::writing, concat("takes no more results: ", done.error().message));
    }
    return given_up();
}

Result<std::optional<SharedRecord>> SharedCache::get_record(const Connection& shelves,
                                                            const Digest& key) {
    GALLEY_LET(const auto bytes, get(shelves, Shelf::records, key, SharedRecord::max_size));
    std::optional<SharedRecord> record = bytes ? decode_shared_record(key, *bytes) : std::nullopt;
    if (bytes && !record) note_damage();
    return record;
}

void SharedCache::look_up(const Connection& shelves, Visit& visit, const Digest& key) {
    const std::int64_t start = steady_clock();
    Result<std::optional<SharedRecord>> got = get_record(shelves, key);
    const std::optional<SharedRecord>& record =
        visit.records.emplace(key, got ? *std::move(got) : std::nullopt).first->second;

    // A server that always answers just in time would cost a timeout for every few assets.
    const std::int64_t taken = steady_clock() - start;
    if (taken < std::chrono::nanoseconds(url_.patience).count() / 5 ||
        (record && taken < record->duration)) {
        slow_in_a_row_ = 0;
    } else if (++slow_in_a_row_ == Couriers::most) {
        give_up(
            {ErrorCode::io, concat("it is too slow: a look-up takes ", taken / 1'000'000, " ms")});
    }

    // Most likely these are what is wanted, and fetching them now saves the action a turn.
    if (!record || use_ == Use::look_up || *held_ > memory_ / 2) return;
    const std::vector<std::size_t> wanted = wanted_of(*record, visit);
    if (wanted.size() == 1 && record->derivation.outputs[wanted[0]].size < small_payload)
        static_cast<void>(get_payload(shelves, visit, *record, wanted[0]));
}

bool SharedCache::get_payload(const Connection& shelves, Visit& visit, const SharedRecord& record,
                              std::size_t index) {
    const Output& output = record.derivation.outputs[index];
    const StoredBlob& blob = record.blobs[index];
    if (output.size > machine_memory() / 2) return false; // no cook here could have made it
    if (output.size >= small_payload && local_.blob(output.header.hash)) return true;

    Result<std::optional<Buffer>> stored = get(shelves, Shelf::blobs, blob.name, blob.size);
    if (!stored || !*stored) return false; // it was evicted, which is no fault
    if (*held_ != 0 && *held_ + (*stored)->size() > memory_) {
        Buffer room;
        return check_and_keep(**stored, output, room).has_value();
    }
    visit.blobs.add(output.header.hash, **std::move(stored), held_);
    return true;
}

std::optional<Bytes> SharedCache::check_and_keep(Bytes stored, const Output& output, Buffer& room) {
    const std::optional<Bytes> payload = unpack_blob(stored, output.header.hash, output.size, room);
    if (payload) {
        local_.put_packed_blob(output.header.hash, stored);
    } else {
        note_damage();
    }
    return payload;
}

std::optional<Bytes> SharedCache::take_in(Visit& visit, const Output& output, Buffer& room) {
    const Buffer* const stored = visit.is_out() ? nullptr : visit.blobs.find(output.header.hash);
    if (stored == nullptr) return std::nullopt;
    const std::optional<Bytes> payload = check_and_keep(*stored, output, room);
    if (!payload) visit.lacks_a_payload = true;
    return payload;
}

void SharedCache::go_out(const std::shared_ptr<Visit>& visit, std::uint64_t memory,
                         std::function<void(const Connection&)> errand) {
    couriers_.send(Couriers::Urgency::urgent, memory,
                   [this, visit, errand = std::move(errand)](const Connection& shelves) {
                       errand(shelves);
                       if (--visit->errands > 0) return;
                       const std::scoped_lock lock(mutex_);
                       returned_.push_back(visit.get());
                       has_returned_.notify_all();
                   });
}

Result<const SharedRecord*> SharedCache::find(const std::shared_ptr<Visit>& visit,
                                              const Digest& root, AskAgain ask) {
    if (visit->is_out()) return Error{ErrorCode::pending, {}};
    const SharedRecord* last = nullptr;
    const auto load = [&](const Digest& key, Derivation& derivation) -> Result<bool> {
        if (const auto known = visit->records.find(key); known != visit->records.end()) {
            last = known->second ? &*known->second : nullptr;
            if (last) derivation = last->derivation;
            return last != nullptr;
        }
        if (is_stopping_ || is_passed_over) return false;
        visit->errands = 1;
        go_out(visit, 0, [this, &told = *visit, key](const Connection& shelves) {
            look_up(shelves, told, key);
        });
        return Error{ErrorCode::pending, {}};
    };
    GALLEY_TRY(find_derivation(root, ask, load));
    return last;
}

Result<bool> SharedCache::fetch(const std::shared_ptr<Visit>& visit, const SharedRecord& record) {
    if (std::exchange(visit->has_fetched, true)) return !visit->lacks_a_payload;
    visit->blobs.add(sha256({}), {}, held_); // which no blob holds
    const std::vector<std::size_t> wanted = wanted_of(record, *visit);
    if (wanted.empty()) return true;

    // All at once: a model has dozens, and each takes a round trip.
    visit->errands = wanted.size();
    for (const std::size_t index : wanted) {
        go_out(visit, memory_for(record.derivation.outputs[index].size),
               [this, &told = *visit, &record, index](const Connection& shelves) {
                   if (!told.lacks_a_payload && !get_payload(shelves, told, record, index))
                       told.lacks_a_payload = true;
               });
    }
    return Error{ErrorCode::pending, {}};
}

std::vector<const Visit*> SharedCache::take_returned() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(returned_, {});
}

void SharedCache::await_return() {
    std::unique_lock lock(mutex_);
    has_returned_.wait_for(lock, std::chrono::milliseconds(50),
                           [&] { return is_woken_ || !returned_.empty(); });
    is_woken_ = false;
}

void SharedCache::wake() {
    const std::scoped_lock lock(mutex_);
    is_woken_ = true;
    has_returned_.notify_all();
}

Result<StoredBlob> SharedCache::put_payload(Shelves& shelves, const Offer& offer,
                                            const Output& output) {
    const Digest& hash = output.header.hash;
    if (output.size == 0 || output.alias_of || hash == offer.source) return StoredBlob();
    {
        const std::scoped_lock lock(mutex_);
        if (const auto known = uploaded_.find(hash); known != uploaded_.end()) return known->second;
    }
    GALLEY_LET(Buffer payload, offer.payload_of(output));
    const Buffer packed = pack_blob(std::move(payload));
    const StoredBlob blob = {packed.size() == output.size ? hash : sha256(packed), packed.size()};
    GALLEY_TRY(put(shelves, Shelf::blobs, blob.name, packed));
    const std::scoped_lock lock(mutex_);
    uploaded_.emplace(hash, blob);
    return blob;
}

Result<bool> SharedCache::has_payloads(Shelves& shelves, const SharedRecord& record) {
    for (const StoredBlob& blob : record.blobs) {
        const Result<bool> is_there = blob.size == 0 ? true : shelves.has(Shelf::blobs, blob.name);
        if (!is_there) give_up(is_there.error());
        if (!is_there || !*is_there) return is_there;
    }
    return true;
}

Result<void> SharedCache::publish(const Connection& shelves, Offer& offer) {
    const std::scoped_lock own(
        publishing_[load<std::uint32_t>(offer.root.bytes.data()) % publishing_.size()]);
    const Derivation& ours = offer.record.derivation;
    std::optional<SharedRecord> there;
    const auto load = [&](const Digest& key, Derivation& derivation) -> Result<bool> {
        GALLEY_LET(there, get_record(shelves, key));
        if (there) derivation = there->derivation;
        return there.has_value();
    };
    GALLEY_LET(const std::vector<Digest> path, path_to_derivation(offer.root, ours, load));

    if (there && offer.is_compared && !give_the_same(there->derivation, ours)) {
        const std::scoped_lock lock(mutex_);
        warnings_.push_back(nondeterminism_of(offer));
    }
    if (!is_written()) return {};
    if (there && !offer.replaces) {
        // Records are read at each cook, so a server that evicts by use drops their blobs first.
        GALLEY_LET(const bool is_whole, has_payloads(**shelves, *there));
        if (is_whole) return {};
    }
    for (const Output& output : ours.outputs) {
        GALLEY_LET(offer.record.blobs.emplace_back(), put_payload(**shelves, offer, output));
    }
    GALLEY_TRY(put(**shelves, Shelf::records, path.back(),
                   encode_shared_record(path.back(), offer.record)));
    ++counts.uploaded;
    return {};
}

void SharedCache::offer(Offer offer) {
    if (has_given_up()) {
        has_dropped_an_offer_ = true;
        return;
    }
    std::uint64_t largest = 0;
    for (const Output& output : offer.record.derivation.outputs)
        largest = std::max(largest, output.size);
    couriers_.send(Couriers::Urgency::leisurely, memory_for(largest),
                   [this, offer = std::move(offer)](const Connection& shelves) mutable {
                       if (refuses_writes_ || !publish(shelves, offer))
                           has_dropped_an_offer_ = true;
                   });
}

} // namespace galley

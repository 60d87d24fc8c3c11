#include "cook/step_cache.h"

#include "cook/store/records.h"

#include <algorithm>

namespace galley {

std::optional<StepOutput> StepCache::recall(const Digest& key) {
    const std::optional<Buffer> record = cache_->record(key);
    if (!record) return std::nullopt;
    ByteReader in(*record);
    const auto hash = in.value<Digest>();
    StepOutput output;
    read(in, output.diagnostics);
    std::optional<Buffer> bytes = in.ok() ? cache_->blob(hash) : std::nullopt;
    if (!bytes) return std::nullopt;
    output.bytes = *std::move(bytes);
    note(key);
    return output;
}

void StepCache::remember(const Digest& key, const StepOutput& output) {
    const Digest hash = sha256(output.bytes);
    Buffer record;
    ByteWriter out(record);
    out.value(hash);
    write(out, output.diagnostics);
    cache_->put_blob(hash, output.bytes);
    cache_->put_record(key, record);
    note(key);
}

bool StepCache::claim(const Digest& key) {
    return running_ == nullptr || running_->claim(key);
}

void StepCache::release(const Digest& key) {
    if (running_ != nullptr) running_->release(key);
}

std::optional<Digest> StepCache::blob_of(const Digest& key) const {
    const std::optional<Buffer> record = cache_->record(key);
    return record ? std::optional(ByteReader(*record).value<Digest>()) : std::nullopt;
}

void StepCache::note(const Digest& key) {
    const std::scoped_lock lock(mutex_);
    const auto place = std::ranges::lower_bound(keys_, key);
    if (place == keys_.end() || *place != key) keys_.insert(place, key);
}

std::vector<Digest> StepCache::keys() const {
    const std::scoped_lock lock(mutex_);
    return keys_;
}

} // namespace galley

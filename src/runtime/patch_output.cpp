#include "runtime/patch_output.h"

#include <algorithm>

namespace galley {

void PatchedBundle::begin_run(const BundleRun& run) {
    writer_.begin_run(run);
    likeness_.reset();
    run_size_ = run.size;
    taken_ = 0;
}

Result<void> PatchedBundle::append(Bytes bytes) {
    while (!bytes.empty()) {
        const std::size_t count = std::min(bytes.size(), bundle_block_size - block_.size());
        ByteWriter(block_).raw(bytes.first(count));
        bytes = bytes.subspan(count);
        taken_ += count;
        if (block_.size() == bundle_block_size || taken_ == run_size_) GALLEY_TRY(end_block());
    }
    return {};
}

Result<void> PatchedBundle::pad_to(std::uint64_t offset) {
    constexpr std::array<std::uint8_t, 16> zeros = {};
    while (taken_ < offset) {
        const std::uint64_t count = std::min<std::uint64_t>(offset - taken_, zeros.size());
        GALLEY_TRY(append(Bytes(zeros).first(static_cast<std::size_t>(count))));
    }
    return {};
}

Result<void> PatchedBundle::end_block() {
    std::shared_ptr<const LoadedBlock> old;
    if (likeness_) {
        GALLEY_LET(old, installed_->block(*likeness_, (taken_ - 1) / bundle_block_size));
    }
    const auto write = [this](Bytes bytes) { return this->write(bytes); };
    if (old && text_of(old->bytes()) == text_of(block_)) {
        GALLEY_TRY(writer_.add_block(old->block.codec, old->stored, write));
    } else {
        GALLEY_TRY(writer_.add_block(Codec::none, block_, write));
    }
    block_.clear();
    return {};
}

Result<void> PatchedBundle::write(Bytes bytes) {
    ByteWriter(unwritten_).raw(bytes);
    if (unwritten_.size() < bundle_block_size) return {};
    GALLEY_TRY(file_->append(unwritten_));
    unwritten_.clear();
    return {};
}

Result<void> PatchedBundle::finish(const Digest& name) {
    GALLEY_TRY(writer_.finish(name, Digest(), [this](Bytes bytes) { return write(bytes); }));
    GALLEY_TRY(file_->append(unwritten_));
    return file_->sync();
}

} // namespace galley

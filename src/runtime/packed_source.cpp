#include "runtime/packed_source.h"

#include <algorithm>

namespace galley {
namespace {

/// Whoever brings an allocator wants to see each payload in it, and no byte more.
Result<Payload> keep_or_copy(BlockCache::Part part, Allocator& allocator) {
    if (part.may_be_kept && &allocator == &heap_allocator()) return std::move(part.payload);
    const Bytes bytes = part.payload.bytes();
    GALLEY_LET(Payload copy, Payload::allocate(allocator, bytes.size()));
    std::ranges::copy(bytes, copy.block().begin());
    return copy;
}

} // namespace

Result<Payload> PackedSource::read(const CatalogEntry& entry, ByteRange range,
                                   Allocator& allocator) const {
    const std::uint32_t start = run_offset_of(entry.place.position);
    if (!fits(range.offset, range.size, entry.size))
        return Error{ErrorCode::invalid, "the range does not lie within its payload"};
    if (range.size == 0) return Payload();
    const ByteRange in_run = {start + range.offset, range.size};
    const BlockKey key = {entry.place.bundle, run_key_of(entry.place.position),
                          static_cast<std::uint32_t>(in_run.offset / bundle_block_size)};
    const auto offset = static_cast<std::size_t>(in_run.offset % bundle_block_size);
    const bool is_in_one_block = fits(offset, range.size, bundle_block_size);

    std::shared_ptr<const MountedBundle> held;
    const MountedBundle* bundle = mounts_.mapped(key.bundle);
    if (bundle == nullptr) {
        if (is_in_one_block) {
            BlockCache::Part part = cache_.find(key, {offset, range.size});
            if (!part.payload.bytes().empty()) return keep_or_copy(std::move(part), allocator);
        }
        GALLEY_LET(held, mounts_.mount(key.bundle));
        bundle = held.get();
    }

    GALLEY_LET(const std::span<const BundleBlock> blocks, bundle->blocks_of(entry));
    GALLEY_LET(const std::optional<Bytes> mapped, bundle->in_place(blocks, in_run));
    if (mapped) return Payload(*mapped);
    if (is_in_one_block && range.size != blocks[key.block].size) {
        GALLEY_LET(auto part, part_of(*bundle, blocks[key.block], key, {offset, range.size}));
        return keep_or_copy(std::move(part), allocator);
    }
    GALLEY_LET(Payload payload, Payload::allocate(allocator, range.size));
    GALLEY_TRY(copy_out(*bundle, blocks, key, offset, payload.block()));
    return payload;
}

/// Fills `into` from `offset` of the block `key` on. A block that is wanted whole goes straight to
/// its place.
Result<void> PackedSource::copy_out(const MountedBundle& bundle,
                                    std::span<const BundleBlock> blocks, BlockKey key,
                                    std::size_t offset, std::span<std::uint8_t> into) const {
    for (; !into.empty(); ++key.block, offset = 0) {
        const BundleBlock& block = blocks[key.block];
        const std::span<std::uint8_t> part = into.first(std::min(into.size(), block.size - offset));
        if (part.size() == block.size) {
            GALLEY_TRY(decode(bundle, block, part));
        } else {
            GALLEY_LET(const auto cached, part_of(bundle, block, key, {offset, part.size()}));
            std::ranges::copy(cached.payload.bytes(), part.begin());
        }
        into = into.subspan(part.size());
    }
    return {};
}

Result<BlockCache::Part> PackedSource::part_of(const MountedBundle& bundle,
                                               const BundleBlock& block, BlockKey key,
                                               ByteRange range) const {
    const auto fill = [&](std::span<std::uint8_t> all) { return decode(bundle, block, all); };
    return cache_.find_or_fill(key, block.size, range, fill);
}

Result<void> PackedSource::decode(const MountedBundle& bundle, const BundleBlock& block,
                                  std::span<std::uint8_t> into) const {
    std::unique_lock lock(idle_mutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<Workspace>());
    std::unique_ptr<Workspace> workspace = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    Result<void> outcome = bundle.decode(block, into, workspace->decoder, workspace->scratch);
    lock.lock();
    idle_.push_back(std::move(workspace));
    return outcome;
}

} // namespace galley

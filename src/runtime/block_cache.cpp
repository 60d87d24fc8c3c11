#include "runtime/block_cache.h"

#include <galley/formats/bundle.h>

#include <algorithm>

namespace galley {

std::vector<BlockCache::Block>::iterator BlockCache::Shard::find(BlockKey key) {
    const auto found = std::ranges::find(blocks.rbegin(), blocks.rend(), key, &Block::key);
    return found == blocks.rend() ? blocks.end() : found.base() - 1;
}

bool BlockCache::Shard::copy(std::unique_lock<std::mutex>& lock, BlockKey key, std::size_t offset,
                             std::span<std::uint8_t> into) {
    auto block = find(key);
    for (; block != blocks.end() && !block->bytes; block = find(key)) filled.wait(lock);
    if (block == blocks.end() || !fits(offset, into.size(), block->size)) return false;
    std::memcpy(into.data(), &block->bytes[offset], into.size());
    block->served += bundle_padded(into.size());
    if (block->served < block->size) {
        std::rotate(block, block + 1, blocks.end());
    } else {
        size -= block->size;
        blocks.erase(block);
    }
    return true;
}

// The newest block stays in any case, and so do those that are being filled. The number is bounded
// too, since they are searched one by one.
void BlockCache::Shard::shrink_to(std::size_t budget) {
    constexpr std::size_t usual_block = std::size_t{16} << 10;
    for (auto block = blocks.begin(); block + 1 < blocks.end();) {
        if (size <= budget && blocks.size() <= budget / usual_block) return;
        if (block->bytes) {
            size -= block->size;
            block = blocks.erase(block);
        } else {
            ++block;
        }
    }
}

bool BlockCache::copy(BlockKey key, std::size_t offset, std::span<std::uint8_t> into) {
    Shard& shard = shard_of(key);
    std::unique_lock lock(shard.mutex);
    return shard.copy(lock, key, offset, into);
}

Result<void> BlockCache::copy_or_fill(BlockKey key, std::size_t size, std::size_t offset,
                                      std::span<std::uint8_t> into, Fill fill) {
    Shard& shard = shard_of(key);
    std::unique_lock lock(shard.mutex);
    if (shard.copy(lock, key, offset, into)) return {};
    shard.blocks.push_back({key, size, bundle_padded(into.size()), nullptr});
    shard.size += size;
    shard.shrink_to(shard_budget_);
    lock.unlock();

    auto bytes = std::make_unique_for_overwrite<std::uint8_t[]>(size);
    Result<void> outcome = fill({bytes.get(), size});
    if (outcome) std::memcpy(into.data(), &bytes[offset], into.size());

    lock.lock();
    const auto block = shard.find(key);
    if (outcome) {
        block->bytes = std::move(bytes);
    } else {
        shard.size -= size;
        shard.blocks.erase(block);
    }
    shard.filled.notify_all();
    return outcome;
}

} // namespace galley

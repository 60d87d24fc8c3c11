#include "runtime/block_cache.h"

#include <galley_internal/formats/bundle.h>

#include <algorithm>

namespace galley {
namespace {

constexpr int most_credit = 16;

/// Larger blocks are parts of a large payload.
constexpr std::size_t largest_kept = std::size_t{64} << 10;

} // namespace

/// The bytes of a block, which lie right after it. Each allocation is a share in all of them, and
/// the last to be given back frees them.
class alignas(16) BlockCache::Memory final : public Allocator {
public:
    /// From `heap`, or for null from the C library's. Null if there is no memory; otherwise the
    /// caller allocates from it at once.
    [[nodiscard]] static Memory* make(std::shared_ptr<BlockHeap> heap, std::size_t size) {
        void* place = allocator_of(heap).allocate(sizeof(Memory) + size);
        return place ? ::new (place) Memory(std::move(heap)) : nullptr;
    }

    [[nodiscard]] void* allocate(std::size_t /*size*/) override {
        shares_.fetch_add(1, std::memory_order_relaxed);
        return reinterpret_cast<std::uint8_t*>(this) + sizeof(Memory);
    }

    void deallocate(void* /*block*/, std::size_t size) override {
        if (shares_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
        const std::shared_ptr<BlockHeap> heap = std::move(heap_);
        this->~Memory();
        allocator_of(heap).deallocate(this, sizeof(Memory) + size);
    }

private:
    explicit Memory(std::shared_ptr<BlockHeap> heap) : heap_(std::move(heap)) {}

    static Allocator& allocator_of(const std::shared_ptr<BlockHeap>& heap) {
        return heap ? *heap : heap_allocator();
    }

    std::shared_ptr<BlockHeap> heap_;
    std::atomic<std::size_t> shares_ = 0;
};

std::vector<BlockCache::Block>::iterator BlockCache::Shard::find(BlockKey key) {
    const auto found = std::ranges::find(blocks.rbegin(), blocks.rend(), key, &Block::key);
    return found == blocks.rend() ? blocks.end() : found.base() - 1;
}

// The newest block stays in any case, and so do those that are being filled. The number is bounded
// too, since they are searched one by one.
void BlockCache::Shard::shrink_to(std::size_t budget) {
    constexpr std::size_t usual_block = std::size_t{16} << 10;
    for (auto block = blocks.begin(); block + 1 < blocks.end();) {
        if (size <= budget && blocks.size() <= budget / usual_block) return;
        if (block->memory) {
            size -= block->size;
            block = blocks.erase(block);
        } else {
            ++block;
        }
    }
}

/// `lock` is that of the key's shard.
BlockCache::Part BlockCache::take(std::unique_lock<std::mutex>& lock, BlockKey key,
                                  ByteRange range) {
    Shard& shard = shard_of(key);
    auto block = shard.find(key);
    for (; block != shard.blocks.end() && !block->memory; block = shard.find(key))
        shard.filled.wait(lock);
    if (block == shard.blocks.end() || !fits(range.offset, range.size, block->size)) return {};
    Part part = {*Payload::allocate(*block->memory, block->size), block->may_be_kept};
    part.payload.narrow(static_cast<std::size_t>(range.offset),
                        static_cast<std::size_t>(range.size));
    block->served += bundle_padded(range.size);
    if (block->served < block->size) {
        std::rotate(block, block + 1, shard.blocks.end());
        return part;
    }
    if (block->size <= largest_kept && credit_ < most_credit) ++credit_;
    shard.size -= block->size;
    shard.blocks.erase(block);
    return part;
}

bool BlockCache::spend_credit(std::size_t size) {
    int credit = size <= largest_kept ? credit_.load() : 0;
    while (credit > 0 && !credit_.compare_exchange_weak(credit, credit - 1)) {
    }
    return credit > 0;
}

BlockCache::Part BlockCache::find(BlockKey key, ByteRange range) {
    std::unique_lock lock(shard_of(key).mutex);
    return take(lock, key, range);
}

Result<BlockCache::Part> BlockCache::find_or_fill(BlockKey key, std::size_t size, ByteRange range,
                                                  Fill fill) {
    Shard& shard = shard_of(key);
    std::unique_lock lock(shard.mutex);
    if (Part part = take(lock, key, range); !part.payload.bytes().empty()) return part;
    const bool may_be_kept = spend_credit(size);
    Memory* memory = Memory::make(may_be_kept ? kept_ : nullptr, size);
    if (!memory) return Error{ErrorCode::limit, "there is no memory for its block"};
    Payload share = *Payload::allocate(*memory, size);
    shard.blocks.push_back({key, may_be_kept, size});
    shard.size += size;
    shard.shrink_to(shard_budget_);
    lock.unlock();

    Result<void> outcome = fill(share.block());

    lock.lock();
    shard.filled.notify_all();
    const auto block = shard.find(key);
    if (!outcome) {
        shard.size -= size;
        shard.blocks.erase(block);
        return std::move(outcome).error();
    }
    block->memory = memory;
    block->share = std::move(share);
    return take(lock, key, range);
}

} // namespace galley

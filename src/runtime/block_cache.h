#pragma once

#include "runtime/block_heap.h"

#include <galley/core/function_ref.h>
#include <galley/runtime/content_source.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace galley {

/// Names a block of a pack in terms of the catalog, so that a hit needs no open bundle.
struct BlockKey {
    std::uint32_t bundle = 0;
    std::uint32_t run = 0;
    std::uint32_t block = 0; ///< within the run

    friend bool operator==(BlockKey, BlockKey) = default;
};

/// Decompressed blocks of which only a part was wanted, since the rest is likely to be next. Any
/// thread may call; of those that want one block, one decompresses it and the others wait.
///
/// A block goes once as many bytes have been taken from it as it has, for most likely all of its
/// assets are then loaded. That earns a later block the right to be *kept*: its assets stay where
/// they were decompressed, which saves an allocation and a copy for each. So no more blocks are
/// kept in vain than were used up, and a game that loads an asset here and there gets copies.
class BlockCache {
public:
    using Fill = FunctionRef<Result<void>(std::span<std::uint8_t> block)>;

    /// Some bytes of a block. They hold all of it in memory, and may outlive the cache.
    struct Part {
        Payload payload;
        bool may_be_kept = false;
    };

    /// Holds about `budget` bytes.
    explicit BlockCache(std::size_t budget) : shard_budget_(budget / shard_count) {}

    /// `range` of the block, which is not empty. No bytes if the cache does not have them.
    [[nodiscard]] Part find(BlockKey key, ByteRange range);

    /// The same, but a block that is not there is made by `fill`. `range` lies within its `size`.
    [[nodiscard]] Result<Part> find_or_fill(BlockKey key, std::size_t size, ByteRange range,
                                            Fill fill);

private:
    class Memory;

    struct Block {
        BlockKey key;
        bool may_be_kept = false;
        std::size_t size = 0;
        std::uint64_t served = 0;
        Memory* memory = nullptr; ///< null while a thread fills it
        Payload share = {};       ///< the cache's own, of `memory`
    };

    struct alignas(64) Shard {
        std::mutex mutex;
        std::condition_variable filled;
        std::vector<Block> blocks; ///< the most recently used last
        std::size_t size = 0;

        [[nodiscard]] std::vector<Block>::iterator find(BlockKey key);
        void shrink_to(std::size_t budget);
    };

    [[nodiscard]] Part take(std::unique_lock<std::mutex>& lock, BlockKey key, ByteRange range);
    [[nodiscard]] bool spend_credit(std::size_t size);

    static constexpr std::size_t shard_count = 16;

    [[nodiscard]] Shard& shard_of(BlockKey key) {
        return shards_[(key.bundle + key.run + key.block) % shard_count];
    }

    std::size_t shard_budget_;
    std::atomic<int> credit_ = 0; ///< how many more blocks may be kept
    std::shared_ptr<BlockHeap> kept_ = std::make_shared<BlockHeap>();
    std::array<Shard, shard_count> shards_;
};

} // namespace galley

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/function_ref.h>
#include <galley/core/result.h>

#include <array>
#include <condition_variable>
#include <memory>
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
/// A block goes once as many bytes have been taken from it as it has. It has then paid for itself,
/// and most likely all of its assets are loaded; its memory is used again while the CPU has it.
class BlockCache {
public:
    using Fill = FunctionRef<Result<void>(std::span<std::uint8_t> block)>;

    /// Keeps about `budget` bytes.
    explicit BlockCache(std::size_t budget) : shard_budget_(budget / shard_count) {}

    /// Fills `into` from `offset` of the block on. False if the cache has no such bytes.
    [[nodiscard]] bool copy(BlockKey key, std::size_t offset, std::span<std::uint8_t> into);

    /// The same, but a block that is not there is made by `fill`. `into` lies within its `size`.
    [[nodiscard]] Result<void> copy_or_fill(BlockKey key, std::size_t size, std::size_t offset,
                                            std::span<std::uint8_t> into, Fill fill);

private:
    struct Block {
        BlockKey key;
        std::size_t size = 0;
        std::uint64_t served = 0;
        std::unique_ptr<std::uint8_t[]> bytes; ///< null while a thread fills it
    };

    struct alignas(64) Shard {
        std::mutex mutex;
        std::condition_variable filled;
        std::vector<Block> blocks; ///< the most recently used last
        std::size_t size = 0;

        [[nodiscard]] std::vector<Block>::iterator find(BlockKey key);
        [[nodiscard]] bool copy(std::unique_lock<std::mutex>& lock, BlockKey key,
                                std::size_t offset, std::span<std::uint8_t> into);
        void shrink_to(std::size_t budget);
    };

    static constexpr std::size_t shard_count = 16;

    [[nodiscard]] Shard& shard_of(BlockKey key) {
        return shards_[(key.bundle + key.run + key.block) % shard_count];
    }

    std::size_t shard_budget_;
    std::array<Shard, shard_count> shards_;
};

} // namespace galley

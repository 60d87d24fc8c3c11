#include "runtime/block_heap.h"

#include <galley_internal/core/huge_pages.h>

#include <gtest/gtest.h>

#include <random>

namespace galley {
namespace {

TEST(BlockHeap, BlocksNeverOverlapAndHolesJoinAgain) {
    BlockHeap heap;
    std::mt19937 random(1);
    std::map<char*, std::size_t> blocks;
    for (int step = 0; step < 5000; ++step) {
        if (!blocks.empty() && random() % 5 < 2) {
            const auto block =
                std::next(blocks.begin(), static_cast<std::ptrdiff_t>(random() % blocks.size()));
            heap.deallocate(block->first, block->second);
            blocks.erase(block);
            continue;
        }
        const std::size_t size = 1 + random() % 30'000;
        auto* start = static_cast<char*>(heap.allocate(size));
        ASSERT_TRUE(start && reinterpret_cast<std::uintptr_t>(start) % 16 == 0);
        start[0] = start[size - 1] = 1;
        const auto [block, is_new] = blocks.emplace(start, size);
        ASSERT_TRUE(is_new);
        const auto before = block == blocks.begin() ? blocks.end() : std::prev(block);
        ASSERT_TRUE(before == blocks.end() || before->first + before->second <= start);
        ASSERT_TRUE(std::next(block) == blocks.end() || start + size <= std::next(block)->first);
    }
    for (const auto& [start, size] : blocks) heap.deallocate(start, size);

    // One page is left as the spare, in one piece.
    auto* page = static_cast<char*>(heap.allocate(huge_page_size));
    EXPECT_EQ(page[0], 1) << "a new page would have zeros";
    heap.deallocate(page, huge_page_size);
}

} // namespace
} // namespace galley

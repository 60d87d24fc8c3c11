#include <galley/render/graph/heap_layout.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace galley::render {
namespace {

MemoryRequest during(std::uint32_t first, std::uint32_t last, std::uint64_t size) {
    return {size, 256, 0, Lifetime::of_steps(first, last, Stages::fragment)};
}

TEST(HeapLayout, EightStaggeredResourcesTakeAQuarter) {
    constexpr std::uint64_t size = 1 << 20;
    std::vector<MemoryRequest> requests(8);
    for (std::uint32_t i = 0; i < 8; ++i) requests[i] = during(i, i + 1, size);
    HeapLayout layout;
    for (unsigned seed = 0; seed < 20; ++seed) {
        std::shuffle(requests.begin(), requests.end(), std::mt19937(seed));
        layout.pack(requests);
        EXPECT_EQ(layout.size(), 8 * size / 4);
        EXPECT_EQ(layout.barriers().size(), 6U);
    }
    layout.pack(requests, {.aliases = false});
    EXPECT_EQ(layout.size(), 8 * size);
    EXPECT_TRUE(layout.barriers().empty());
}

TEST(HeapLayout, KeepsToKindsAlignmentsAndTheLargestHeap) {
    std::mt19937 random(1);
    const auto below = [&](std::uint32_t count) {
        return static_cast<std::uint32_t>(random() % count);
    };
    std::vector<MemoryRequest> requests(200);
    for (MemoryRequest& request : requests) {
        const std::uint32_t first = below(30);
        request = during(first, first + below(8), 1 + below(5000));
        request.alignment = 1U << below(10);
        request.kind = below(2);
    }
    requests[0].size = 20'000;
    requests[1].lifetime = {};
    HeapLayout layout;
    layout.pack(requests, {.max_heap_size = 16'384});

    const std::span places = layout.placements();
    EXPECT_EQ(places[1].heap, Placement::no_heap);
    for (std::size_t a = 2; a < requests.size(); ++a) {
        const Heap& heap = layout.heaps()[places[a].heap];
        EXPECT_TRUE(heap.kind == requests[a].kind && heap.size <= 16'384);
        EXPECT_LE(places[a].offset + requests[a].size, heap.size);
        EXPECT_EQ((places[a].offset | heap.alignment) % requests[a].alignment, 0U);
        for (std::size_t b = 2; b < a; ++b) {
            const Lifetime &one = requests[a].lifetime, &two = requests[b].lifetime;
            EXPECT_FALSE(one.first[0] < two.free_from[0] && two.first[0] < one.free_from[0] &&
                         places[a].heap == places[b].heap &&
                         places[a].offset < places[b].offset + requests[b].size &&
                         places[b].offset < places[a].offset + requests[a].size);
        }
    }
}

} // namespace
} // namespace galley::render

#include "processors/shader/compiler/scratch_heap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <thread>

namespace galley::shader {
namespace {

using Object = std::vector<std::uint8_t>;

bool is_intact(const Object& object) {
    return std::ranges::count(object, static_cast<std::uint8_t>(object.size())) ==
           std::ssize(object);
}

TEST(ScratchHeap, ObjectsOutliveItAndAreFreedByAnyThread) {
    std::vector<Object> shared(500);
    std::mutex mutex;
    const auto churn = [&](unsigned seed) {
        std::mt19937 random(seed);
        for (int round = 0; round < 40; ++round) {
            const ScratchHeap heap;
            std::vector<Object> own(100);
            for (int step = 0; step < 500; ++step) {
                const std::size_t size = random() % 600;
                Object& object = own[random() % own.size()];
                ASSERT_TRUE(is_intact(object));
                object = Object(size, static_cast<std::uint8_t>(size));
                if (step % 10 != 0) continue;
                const std::scoped_lock lock(mutex);
                std::swap(object, shared[random() % shared.size()]);
            }
        }
    };
    {
        const std::jthread threads[] = {std::jthread(churn, 1U), std::jthread(churn, 2U),
                                        std::jthread(churn, 3U)};
    }
    EXPECT_TRUE(std::ranges::all_of(shared, is_intact));
}

TEST(ScratchHeap, GoesOnWhenItsArenaIsFull) {
    const ScratchHeap heap, inner;
    const std::vector<Object> objects(80'000, Object(500, 500 % 256));
    EXPECT_TRUE(is_intact(objects.front()) && is_intact(objects.back()));
}

} // namespace
} // namespace galley::shader

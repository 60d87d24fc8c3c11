#include "jobs/work_deque.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>
#include <thread>

namespace galley::detail {
namespace {

TEST(WorkDeque, AgreesWithTheStandardDequeAsItGrowsAndWraps) {
    std::mt19937 random(1);
    std::vector<int> items(5000);
    WorkDeque<int> deque(2);
    std::deque<int*> model;
    for (int& item : items) {
        const auto choice = random() % 9;
        if (choice < 5) {
            deque.push(item);
            model.push_back(&item);
        } else if (model.empty()) {
            ASSERT_EQ(choice < 7 ? deque.pop() : deque.steal(), nullptr);
        } else if (choice < 7) {
            ASSERT_EQ(deque.pop(), model.back());
            model.pop_back();
        } else {
            ASSERT_EQ(deque.steal(), model.front());
            model.pop_front();
        }
        ASSERT_EQ(deque.empty(), model.empty());
    }
}

TEST(WorkDeque, GivesEachItemToExactlyOneThread) {
    std::vector<int> takings(200'000);
    WorkDeque<int> deque(2);
    std::atomic<bool> over = false;
    const auto thief = [&] {
        while (!over) {
            if (int* item = deque.steal()) ++*item;
        }
    };
    std::thread thieves[] = {std::thread(thief), std::thread(thief)};

    // Mostly short bursts, since the races are over the last item.
    std::mt19937 random(2);
    for (std::size_t next = 0; next < takings.size();) {
        const std::size_t burst = random() % 1000 == 0 ? random() % 500 : 1 + random() % 3;
        const std::size_t end = std::min(next + burst, takings.size());
        while (next < end) deque.push(takings[next++]);
        while (int* item = deque.pop()) ++*item;
    }
    over = true;
    for (std::thread& thread : thieves) thread.join();
    EXPECT_EQ(std::count(takings.begin(), takings.end(), 1), std::ssize(takings));
}

} // namespace
} // namespace galley::detail

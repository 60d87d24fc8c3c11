#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace galley {

/// In place of `std::latch`. Where there is no futex, as with MinGW, GCC 12.2's library looks at
/// the count before it takes its lock, and so may sleep through the last arrival. Its semaphores,
/// barriers and `atomic::wait` share that code.
class Latch {
public:
    explicit Latch(std::size_t count) : count_(count) {}

    void count_down() {
        const std::lock_guard lock(mutex_);
        if (--count_ == 0) opened_.notify_all();
    }

    void wait() {
        std::unique_lock lock(mutex_);
        opened_.wait(lock, [&] { return count_ == 0; });
    }

    void arrive_and_wait() {
        count_down();
        wait();
    }

    [[nodiscard]] bool is_open() {
        const std::lock_guard lock(mutex_);
        return count_ == 0;
    }

private:
    std::mutex mutex_;
    std::condition_variable opened_;
    std::size_t count_;
};

} // namespace galley

#pragma once

#include <galley/core/function_ref.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace galley::serve {

/// Work that clients' threads have the cook's thread do, in the order in which it came.
class Orders {
public:
    /// `wake` is called for each new order, on the thread that gives it.
    explicit Orders(std::function<void()> wake) : wake_(std::move(wake)) {}

    /// Returns when `work` is done, or never will be. Until then `meanwhile` is called ten times a
    /// second.
    void place(FunctionRef<void()> work, FunctionRef<void()> meanwhile);

    /// Does the oldest order, and says whether there was one.
    bool carry_out();

    /// Turns down the orders that wait, and all later ones. For the thread that carries them out.
    void close();

private:
    struct Order {
        FunctionRef<void()> work;
        bool is_done = false;
    };

    std::function<void()> wake_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Order*> waiting_;
    bool is_closed_ = false;
};

} // namespace galley::serve

#include "serve/orders.h"

namespace galley::serve {

void Orders::place(FunctionRef<void()> work, FunctionRef<void()> meanwhile) {
    constexpr std::chrono::milliseconds tick{100};
    Order order = {work};
    std::unique_lock lock(mutex_);
    if (is_closed_) return;
    waiting_.push_back(&order);
    wake_();
    while (!changed_.wait_for(lock, tick, [&] { return order.is_done || is_closed_; })) {
        lock.unlock();
        meanwhile();
        lock.lock();
    }
}

bool Orders::carry_out() {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return false;
    Order& order = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    order.work();
    lock.lock();
    order.is_done = true;
    changed_.notify_all();
    return true;
}

void Orders::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    waiting_.clear();
    changed_.notify_all();
}

} // namespace galley::serve

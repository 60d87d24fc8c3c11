#pragma once

// The deque of Chase and Lev, "Dynamic Circular Work-Stealing Deque" (2005). Its owner pushes and
// pops at the bottom; thieves take one item at a time from the top.
//
// The owner and a thief can only collide over the last item. Each announces itself in its own index
// and then reads the other's, and those four accesses are sequentially consistent, so at least one
// sees the other; a compare-and-swap on `top_` then picks the winner. The usual formulation has
// fences instead, which cost the same on x86 and which ThreadSanitizer cannot follow.
//
// A thief may still be reading a ring that the owner has outgrown, so old rings live as long as the
// deque. Together they are smaller than the newest.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace galley::detail {

template <class Item>
class WorkDeque {
public:
    /// `capacity` is a power of two. The deque grows past it.
    explicit WorkDeque(std::int64_t capacity = 1024)
        : ring_(std::make_unique<Ring>(capacity)), published_ring_(ring_.get()) {}

    /// For the owner.
    void push(Item& item) {
        if (full()) grow();
        const std::int64_t bottom = bottom_.load(std::memory_order_relaxed);
        ring_->at(bottom).store(&item, std::memory_order_relaxed);
        bottom_.store(bottom + 1, std::memory_order_release);
    }

    /// For the owner: whether a push would allocate.
    [[nodiscard]] bool full() {
        const std::int64_t bottom = bottom_.load(std::memory_order_relaxed);
        if (bottom - known_top_ < ring_->capacity) return false;
        known_top_ = top_.load(std::memory_order_acquire);
        return bottom - known_top_ >= ring_->capacity;
    }

    /// For the owner: the newest item, or null.
    [[nodiscard]] Item* pop() {
        const std::int64_t last = bottom_.load(std::memory_order_relaxed) - 1;
        if (last < top_.load(std::memory_order_relaxed)) return nullptr;
        bottom_.store(last);
        std::int64_t top = top_.load();
        Item* item = ring_->at(last).load(std::memory_order_relaxed);
        if (top < last) return item;
        const bool won = top == last && top_.compare_exchange_strong(top, top + 1);
        bottom_.store(last + 1, std::memory_order_release);
        return won ? item : nullptr;
    }

    /// For any thread: the oldest item, or null if there is none or another thread took it first.
    [[nodiscard]] Item* steal() {
        std::int64_t top = top_.load();
        if (top >= bottom_.load()) return nullptr;
        Ring* ring = published_ring_.load(std::memory_order_acquire);
        Item* item = ring->at(top).load(std::memory_order_relaxed);
        return top_.compare_exchange_strong(top, top + 1) ? item : nullptr;
    }

    /// For any thread; the answer may be out of date at once.
    [[nodiscard]] bool empty() const { return top_.load() >= bottom_.load(); }

    /// For any thread: a number that changes as the owner pushes and pops.
    [[nodiscard]] std::int64_t owner_position() const {
        return bottom_.load(std::memory_order_relaxed);
    }

private:
    struct Ring {
        explicit Ring(std::int64_t size)
            : capacity(size),
              slots(std::make_unique<std::atomic<Item*>[]>(static_cast<std::size_t>(size))) {}

        std::atomic<Item*>& at(std::int64_t index) {
            return slots[static_cast<std::size_t>(index & (capacity - 1))];
        }

        std::int64_t capacity;
        std::unique_ptr<std::atomic<Item*>[]> slots;
        std::unique_ptr<Ring> outgrown;
    };

    void grow() {
        auto larger = std::make_unique<Ring>(2 * ring_->capacity);
        for (std::int64_t i = known_top_; i < known_top_ + ring_->capacity; ++i) {
            Item* item = ring_->at(i).load(std::memory_order_relaxed);
            larger->at(i).store(item, std::memory_order_relaxed);
        }
        larger->outgrown = std::move(ring_);
        ring_ = std::move(larger);
        published_ring_.store(ring_.get(), std::memory_order_release);
    }

    alignas(64) std::atomic<std::int64_t> top_ = 0;
    alignas(64) std::atomic<std::int64_t> bottom_ = 0;
    std::int64_t known_top_ = 0; ///< at most `top_`; spares a push the thieves' cache line
    std::unique_ptr<Ring> ring_;
    std::atomic<Ring*> published_ring_;
};

} // namespace galley::detail

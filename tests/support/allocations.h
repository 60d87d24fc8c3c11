// Replaces `operator new` with one that counts. Include it in one file of a test program at most.

#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>

namespace galley {

/// How often `operator new` was called, by any thread.
inline std::atomic<std::size_t> allocations = 0;

/// What it has given out and not got back.
inline std::atomic<std::size_t> allocated_bytes = 0;

/// The most that this has been. A test may set it back.
inline std::atomic<std::size_t> most_allocated_bytes = 0;

/// Lies just before each block.
struct AllocationNote {
    void* start; ///< what `malloc` gave
    std::size_t size;
};

inline void* counted_new(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
    allocations.fetch_add(1, std::memory_order_relaxed);
    const std::size_t held = allocated_bytes.fetch_add(size, std::memory_order_relaxed) + size;
    std::size_t most = most_allocated_bytes.load(std::memory_order_relaxed);
    while (held > most && !most_allocated_bytes.compare_exchange_weak(most, held)) {
    }
    const std::size_t slack = alignment > alignof(std::max_align_t) ? alignment : 0;
    std::size_t room = size + slack;
    auto* start = static_cast<AllocationNote*>(std::malloc(sizeof(AllocationNote) + room));
    if (!start) std::abort();
    void* block = start + 1;
    std::align(alignment, size, block, room);
    static_cast<AllocationNote*>(block)[-1] = {start, size};
    return block;
}

inline void counted_delete(void* block) {
    if (!block) return;
    const AllocationNote note = static_cast<AllocationNote*>(block)[-1];
    allocated_bytes.fetch_sub(note.size, std::memory_order_relaxed);
    std::free(note.start);
}

} // namespace galley

// NOLINTBEGIN(misc-definitions-in-headers): these may not be inline
// clang-format off
void* operator new(std::size_t size) { return galley::counted_new(size); }
void* operator new[](std::size_t size) { return galley::counted_new(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new(std::size_t size, std::align_val_t to) { return galley::counted_new(size, static_cast<std::size_t>(to)); }
void* operator new[](std::size_t size, std::align_val_t to) { return operator new(size, to); }
void operator delete(void* block) noexcept { galley::counted_delete(block); }
void operator delete[](void* block) noexcept { galley::counted_delete(block); }
void operator delete(void* block, std::size_t) noexcept { galley::counted_delete(block); }
void operator delete[](void* block, std::size_t) noexcept { galley::counted_delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { galley::counted_delete(block); }
void operator delete[](void* block, std::align_val_t) noexcept { galley::counted_delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { galley::counted_delete(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { galley::counted_delete(block); }
// clang-format on
// NOLINTEND(misc-definitions-in-headers)

#include "runtime/payload.h"

#include <galley/core/text.h>

#include <cstdlib>

namespace galley {
namespace {

class HeapAllocator final : public Allocator {
public:
    [[nodiscard]] void* allocate(std::size_t size) override { return std::malloc(size); }
    void deallocate(void* block, std::size_t /*size*/) override { std::free(block); }
};

/// It has no state, and is never destroyed, so that a Ref may be dropped as the program ends.
union LastingHeap {
    HeapAllocator heap;
    constexpr LastingHeap() : heap() {}
    ~LastingHeap() {}
};

} // namespace

Allocator& heap_allocator() {
    static LastingHeap lasting;
    return lasting.heap;
}

Allocator& unshared_heap_allocator() {
    static LastingHeap lasting;
    return lasting.heap;
}

Result<Payload> Payload::allocate(Allocator& allocator, std::uint64_t size) {
    Payload payload;
    if (size == 0) return payload;
    void* block =
        size <= PTRDIFF_MAX ? allocator.allocate(static_cast<std::size_t>(size)) : nullptr;
    if (block == nullptr)
        return Error{ErrorCode::limit, concat("there is no memory for ", size_text(size))};
    payload.block_ = {static_cast<std::uint8_t*>(block), static_cast<std::size_t>(size)};
    payload.bytes_ = payload.block_;
    payload.allocator_ = &allocator;
    return payload;
}

} // namespace galley

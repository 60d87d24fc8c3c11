#include <galley/jobs/frame_arena.h>

#include <algorithm>

namespace galley {

void* FrameArena::allocate(std::size_t size, std::size_t alignment) {
    while (!cursor_ || !std::align(alignment, size, cursor_, room_)) {
        open_next_block(std::max(size, size + alignment)); // the sum may wrap
    }
    void* allocation = cursor_;
    cursor_ = static_cast<std::byte*>(cursor_) + size;
    room_ -= size;
    return allocation;
}

void FrameArena::reset() {
    opened_ = 0;
    cursor_ = nullptr;
    room_ = 0;
}

void FrameArena::open_next_block(std::size_t least_size) {
    constexpr std::size_t first_block_size = 64 << 10;
    if (opened_ == blocks_.size()) {
        const std::size_t size =
            std::max(least_size, blocks_.empty() ? first_block_size : 2 * blocks_.back().size);
        blocks_.push_back({std::make_unique_for_overwrite<std::byte[]>(size), size});
    }
    const Block& block = blocks_[opened_++];
    cursor_ = block.bytes.get();
    room_ = block.size;
}

} // namespace galley

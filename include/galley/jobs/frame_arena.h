#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace galley {

/// Scratch memory for one thread that is given back all at once. It grows on demand and keeps what
/// it has grown to, so a frame like an earlier one does not touch the heap.
class FrameArena {
public:
    /// `size` bytes, valid until `reset`. `alignment` is a power of two.
    [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment);

    /// `count` value-initialised objects, valid until `reset`.
    template <class T>
        requires std::is_trivially_destructible_v<T>
    [[nodiscard]] std::span<T> make_array(std::size_t count) {
        const std::size_t size = count <= SIZE_MAX / sizeof(T) ? count * sizeof(T) : SIZE_MAX;
        T* first = static_cast<T*>(allocate(size, alignof(T)));
        std::uninitialized_value_construct_n(first, count);
        return {first, count};
    }

    /// Ends every allocation, and keeps the memory for the next ones.
    void reset();

private:
    struct Block {
        std::unique_ptr<std::byte[]> bytes;
        std::size_t size;
    };

    void open_next_block(std::size_t least_size);

    std::vector<Block> blocks_;
    std::size_t opened_ = 0; ///< how many of `blocks_` this frame has used
    void* cursor_ = nullptr;
    std::size_t room_ = 0;
};

} // namespace galley

#pragma once

#include <galley_internal/core/huge_pages.h>

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace galley {

/// Small blocks at multiples of 16, for one thread at a time. One that is given back serves the
/// next of its size; the memory is freed when the pool ends.
class BlockPool {
public:
    [[nodiscard]] void* allocate(std::size_t size) {
        if (size > largest) return ::operator new(size, std::align_val_t{sizeof(Unit)});
        const std::size_t units = units_in(size);
        if (Unit* block = free_[units]) {
            free_[units] = block->next;
            return block;
        }
        if (left_ < units) grow();
        left_ -= units;
        return std::exchange(fresh_, fresh_ + units);
    }

    /// `size` is what `block` was allocated with.
    void deallocate(void* block, std::size_t size) {
        if (size > largest) return ::operator delete(block, std::align_val_t{sizeof(Unit)});
        Unit*& first = free_[units_in(size)];
        first = ::new (block) Unit{first};
    }

private:
    struct alignas(16) Unit {
        Unit* next;
    };

#ifdef __SANITIZE_ADDRESS__
    static constexpr std::size_t largest = 0; // so that the sanitizer sees each block
#else
    static constexpr std::size_t largest = 1024;
#endif

    static std::size_t units_in(std::size_t size) {
        return (size + sizeof(Unit) - 1) / sizeof(Unit);
    }

    struct FreePage {
        void operator()(void* page) const { free_huge_page(page); }
    };

    /// Only a pool that has filled a huge page's worth goes on to those.
    void grow() {
        constexpr std::size_t chunk_size = std::size_t{64} << 10;
        const bool is_large = chunks_.size() * chunk_size >= huge_page_size;
        if (void* page = is_large ? allocate_huge_page() : nullptr) {
            left_ = huge_page_size / sizeof(Unit);
            fresh_ = static_cast<Unit*>(pages_.emplace_back(page).get());
            return;
        }
        left_ = chunk_size / sizeof(Unit);
        fresh_ = chunks_.emplace_back(std::make_unique_for_overwrite<Unit[]>(left_)).get();
    }

    std::array<Unit*, largest / sizeof(Unit) + 1> free_ = {};
    Unit* fresh_ = nullptr;
    std::size_t left_ = 0;
    std::vector<std::unique_ptr<Unit[]>> chunks_;
    std::vector<std::unique_ptr<void, FreePage>> pages_;
};

} // namespace galley

#include "processors/shader/compiler/scratch_heap.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <span>
#include <thread>

namespace galley::shader {
namespace {

constexpr std::size_t grain = 16;
constexpr std::size_t size_classes = 32;
constexpr std::size_t page_size = std::size_t{16} << 10;
constexpr std::size_t pages_an_arena = 2048;
constexpr std::size_t arena_size = pages_an_arena * page_size;

/// It holds objects of one size, and is empty when its two counts are equal.
struct Page {
    std::uint64_t round = 0; ///< of its arena, in which it was last taken
    std::uint32_t size_class = 0;
    std::uint32_t objects = 0;             ///< made, less those freed within that round
    std::atomic<std::uint32_t> late_frees; ///< after it, or by other threads
};

struct FreeObject {
    FreeObject* next;
};

struct SizeClass {
    FreeObject* free = nullptr;
    std::size_t unused = 0; ///< where the rest of its latest page starts in the arena
    std::size_t end = 0;
};

/// The memory of one `ScratchHeap` at a time. Each of those is a round.
struct Arena {
    std::atomic<bool> is_taken;
    std::byte* memory = nullptr;
    std::uint64_t round = 0;
    std::size_t next_page = 0;
    std::array<SizeClass, size_classes> classes = {};
    std::array<Page, pages_an_arena> pages;

    Page& page_of(const void* object) {
        return pages[static_cast<std::size_t>(static_cast<const std::byte*>(object) - memory) /
                     page_size];
    }

    bool take_page(std::size_t size_class) {
        for (; next_page < pages.size(); ++next_page) {
            Page& page = pages[next_page];
            if (page.objects != page.late_frees.load(std::memory_order_acquire)) continue;
            page.round = round;
            page.size_class = static_cast<std::uint32_t>(size_class);
            classes[size_class].unused = next_page * page_size;
            classes[size_class].end = ++next_page * page_size;
            return true;
        }
        return false;
    }

    /// Null if the arena is full.
    void* allocate(std::size_t size_class) {
        SizeClass& own = classes[size_class];
        void* object = own.free;
        if (object != nullptr) {
            own.free = own.free->next;
        } else {
            const std::size_t size = (size_class + 1) * grain;
            if (own.unused + size > own.end && !take_page(size_class)) return nullptr;
            object = memory + own.unused;
            own.unused += size;
        }
        ++page_of(object).objects;
        return object;
    }
};

/// All arenas' memory is one block, so that an address tells whose it is. Only what is used of it
/// is ever touched. Both last as long as the process.
Arena* arenas = nullptr;
std::atomic<std::uintptr_t> block_start;
std::atomic<std::size_t> block_size;

thread_local Arena* current = nullptr;

void make_arenas() {
    const std::size_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 128U);
    auto* const block = static_cast<std::byte*>(std::aligned_alloc(page_size, count * arena_size));
    if (block == nullptr) return;
    arenas = new Arena[count];
    for (std::size_t i = 0; i < count; ++i) arenas[i].memory = block + i * arena_size;
    block_start = reinterpret_cast<std::uintptr_t>(block);
    block_size = count * arena_size;
}

[[maybe_unused]] void* allocate(std::size_t size) {
    const std::size_t size_class = (size - 1) / grain; // of 0, too large
    if (current != nullptr && size_class < size_classes) {
        if (void* object = current->allocate(size_class)) return object;
    }
    while (true) {
        if (void* object = std::malloc(std::max<std::size_t>(size, 1))) return object;
        const std::new_handler handler = std::get_new_handler();
        if (handler == nullptr) throw std::bad_alloc();
        handler();
    }
}

[[maybe_unused]] void release(void* object) {
    const std::size_t size = block_size;
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(object) - block_start;
    if (offset >= size) return std::free(object);
    Arena& arena = arenas[offset / arena_size];
    Page& page = arena.page_of(object);
    if (&arena == current && page.round == arena.round) {
        FreeObject*& list = arena.classes[page.size_class].free;
        list = ::new (object) FreeObject{list};
        --page.objects;
    } else {
        page.late_frees.fetch_add(1, std::memory_order_release);
    }
}

} // namespace

ScratchHeap::ScratchHeap() {
    static std::once_flag made;
    std::call_once(made, make_arenas);
    if (current != nullptr) return;
    for (Arena& arena : std::span(arenas, block_size / arena_size)) {
        if (arena.is_taken.exchange(true)) continue;
        ++arena.round;
        arena.next_page = 0;
        arena.classes = {};
        current = &arena;
        has_arena_ = true;
        return;
    }
}

ScratchHeap::~ScratchHeap() {
    if (!has_arena_) return;
    current->is_taken = false;
    current = nullptr;
}

} // namespace galley::shader

// A sanitizer needs its own. The forms for arrays and without exceptions call these.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

void* operator new(std::size_t size) {
    return galley::shader::allocate(size);
}

void operator delete(void* object) noexcept {
    galley::shader::release(object);
}

void operator delete(void* object, std::size_t /*size*/) noexcept {
    galley::shader::release(object);
}

#endif

#include "runtime/block_heap.h"

#include <galley_internal/core/huge_pages.h>

namespace galley {
namespace {

/// Whole lines of the cache, so that two threads never fill the same one.
std::size_t rounded(std::size_t size) {
    return (size + 63) & ~std::size_t{63};
}

} // namespace

BlockHeap::~BlockHeap() {
    for (char* page : pages_) free_huge_page(page);
}

void* BlockHeap::allocate(std::size_t size) {
    size = rounded(size);
    const std::lock_guard lock(mutex_);
    char* start = nullptr;
    std::size_t room = huge_page_size;
    if (const auto best = by_size_.lower_bound({size, nullptr}); best != by_size_.end()) {
        start = best->second;
        room = remove_hole(holes_.find(start));
    } else {
        start = static_cast<char*>(allocate_huge_page());
        if (!start) return nullptr;
        pages_.insert(start);
    }
    if (room > size) add_hole(start + size, room - size);
    return start;
}

void BlockHeap::deallocate(void* block, std::size_t size) {
    auto* start = static_cast<char*>(block);
    size = rounded(size);
    const std::lock_guard lock(mutex_);
    if (const auto after = holes_.find(start + size);
        after != holes_.end() && !pages_.contains(after->first)) {
        size += remove_hole(after);
    }
    if (auto before = holes_.lower_bound(start);
        before != holes_.begin() && !pages_.contains(start)) {
        --before;
        if (before->first + before->second == start) {
            start = before->first;
            size += remove_hole(before);
        }
    }
    const bool has_spare = !by_size_.empty() && by_size_.rbegin()->first == huge_page_size;
    if (size < huge_page_size || !has_spare) return add_hole(start, size);
    pages_.erase(start);
    free_huge_page(start);
}

void BlockHeap::add_hole(char* start, std::size_t size) {
    holes_.emplace(start, size);
    by_size_.emplace(size, start);
}

/// Gives its size.
std::size_t BlockHeap::remove_hole(Holes::iterator hole) {
    const auto [start, size] = *hole;
    by_size_.erase({size, start});
    holes_.erase(hole);
    return size;
}

} // namespace galley

#include <galley/render/graph/heap_layout.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace galley::render {
namespace {

std::uint64_t aligned(std::uint64_t offset, std::uint64_t alignment) {
    return (offset + alignment - 1) & ~(alignment - 1);
}

bool are_apart(const Lifetime& a, const Lifetime& b) {
    return a.precedes(b) || b.precedes(a);
}

} // namespace

void HeapLayout::pack(std::span<const MemoryRequest> requests, HeapOptions options) {
    heaps_.clear();
    by_offset_.clear();
    placements_.assign(requests.size(), {});
    heaps_.reserve(requests.size());
    barriers_.reserve(requests.size());
    by_offset_.reserve(requests.size());

    // Among those of one size, taking the earliest first is what needs the fewest places.
    const auto rank = [&](std::uint32_t index) {
        const auto [on_graphics, on_compute] = requests[index].lifetime.first;
        return std::tuple(~requests[index].size, std::min(on_graphics, on_compute), index);
    };
    by_size_.resize(requests.size());
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::sort(by_size_.begin(), by_size_.end(),
              [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
    for (const std::uint32_t index : by_size_) {
        if (requests[index].lifetime.is_used()) place(requests, index, options);
    }
    find_barriers(requests);
}

void HeapLayout::place(std::span<const MemoryRequest> requests, std::uint32_t index,
                       HeapOptions options) {
    const MemoryRequest& request = requests[index];
    Placement& placement = placements_[index];
    for (placement.heap = 0; placement.heap < heaps_.size(); ++placement.heap) {
        const Heap& heap = heaps_[placement.heap];
        if (heap.kind != request.kind || heap.size > options.max_heap_size) continue;
        placement.offset = lowest_gap(requests, request, placement.heap, options.aliases);
        if (placement.offset + request.size <= options.max_heap_size) break;
    }
    if (placement.heap == heaps_.size()) {
        heaps_.push_back({.kind = request.kind});
        placement.offset = 0;
    }
    Heap& heap = heaps_[placement.heap];
    heap.size = std::max(heap.size, placement.offset + request.size);
    heap.alignment = std::max(heap.alignment, request.alignment);

    const auto is_lower = [&](std::uint32_t other) {
        return placements_[other].offset <= placement.offset;
    };
    by_offset_.insert(std::partition_point(by_offset_.begin(), by_offset_.end(), is_lower), index);
}

std::uint64_t HeapLayout::lowest_gap(std::span<const MemoryRequest> requests,
                                     const MemoryRequest& request, std::uint32_t heap,
                                     bool aliases) const {
    const std::uint64_t alignment = std::max<std::uint64_t>(request.alignment, 1);
    std::uint64_t offset = 0;
    for (const std::uint32_t other : by_offset_) {
        const Placement& taken = placements_[other];
        if (taken.offset >= offset + request.size) break;
        if (taken.heap != heap ||
            (aliases && are_apart(request.lifetime, requests[other].lifetime)))
            continue;
        offset = std::max(offset, aligned(taken.offset + requests[other].size, alignment));
    }
    return offset;
}

void HeapLayout::find_barriers(std::span<const MemoryRequest> requests) {
    barriers_.clear();
    for (std::uint32_t index = 0; index < requests.size(); ++index) {
        const Placement& own = placements_[index];
        AliasingBarrier barrier = {index};
        bool takes_over = false;
        for (const std::uint32_t other : by_offset_) {
            const Placement& taken = placements_[other];
            if (taken.offset >= own.offset + requests[index].size) break;
            const bool overlaps =
                taken.heap == own.heap && own.offset < taken.offset + requests[other].size;
            const Lifetime& earlier = requests[other].lifetime;
            if (!overlaps || !earlier.precedes(requests[index].lifetime)) continue;
            takes_over = true;
            for (std::size_t queue = 0; queue < queue_count; ++queue)
                barrier.stages[queue] |= earlier.last_stages[queue];
        }
        if (takes_over) barriers_.push_back(barrier);
    }
}

std::uint64_t HeapLayout::size() const {
    std::uint64_t total = 0;
    for (const Heap& heap : heaps_) total += heap.size;
    return total;
}

} // namespace galley::render

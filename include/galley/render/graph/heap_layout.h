// Lets transients that are never alive together share memory. It knows only sizes and lifetimes.
#pragma once

#include <galley/render/graph/lifetime.h>

#include <span>
#include <vector>

namespace galley::render {

/// The memory that a resource needs.
struct MemoryRequest {
    std::uint64_t size = 0;
    std::uint64_t alignment = 1; ///< a power of two
    std::uint32_t kind = 0;      ///< only those of one kind share a heap
    Lifetime lifetime = {};
};

/// One allocation of the device's memory.
struct Heap {
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    std::uint32_t kind = 0;
};

/// Where a resource lies.
struct Placement {
    static constexpr std::uint32_t no_heap = UINT32_MAX;

    std::uint32_t heap = no_heap; ///< none if nothing uses it
    std::uint64_t offset = 0;
};

/// A resource takes over memory from others. Its first barrier must wait for their last uses too.
struct AliasingBarrier {
    std::uint32_t request = 0;
    std::array<Stages, queue_count> stages = {}; ///< of those uses, by their queue
};

struct HeapOptions {
    bool aliases = true; ///< without, no two share a byte: for finding faults

    /// A resource that is larger than this has a heap to itself.
    std::uint64_t max_heap_size = std::uint64_t{1} << 30;
};

/// Once it has packed some requests, packing no more than those allocates nothing.
class HeapLayout {
public:
    /// Gives each, the largest first, the lowest place that is free for all of its lifetime. The
    /// time grows with the square of their number, so keep the result while they stay the same.
    void pack(std::span<const MemoryRequest> requests, HeapOptions options = {});

    [[nodiscard]] std::span<const Heap> heaps() const { return heaps_; }

    /// One for each request.
    [[nodiscard]] std::span<const Placement> placements() const { return placements_; }

    /// In the order of the requests.
    [[nodiscard]] std::span<const AliasingBarrier> barriers() const { return barriers_; }

    /// Of all heaps.
    [[nodiscard]] std::uint64_t size() const;

private:
    void place(std::span<const MemoryRequest> requests, std::uint32_t index, HeapOptions options);
    [[nodiscard]] std::uint64_t lowest_gap(std::span<const MemoryRequest> requests,
                                           const MemoryRequest& request, std::uint32_t heap,
                                           bool aliases) const;
    void find_barriers(std::span<const MemoryRequest> requests);

    std::vector<Heap> heaps_;
    std::vector<Placement> placements_;
    std::vector<AliasingBarrier> barriers_;
    std::vector<std::uint32_t> by_size_;
    std::vector<std::uint32_t> by_offset_; ///< those that have been placed
};

} // namespace galley::render

#pragma once

#include <galley/runtime/hooks.h>

#include <map>
#include <mutex>
#include <set>

namespace galley {

/// Blocks of some kilobytes, cut from huge pages by best fit. A page that is empty goes back to the
/// system, unless it is the only such. All blocks must be given back before the heap ends.
class BlockHeap final : public Allocator {
public:
    BlockHeap() = default;
    BlockHeap(const BlockHeap&) = delete;
    BlockHeap& operator=(const BlockHeap&) = delete;
    ~BlockHeap() override;

    /// `size` is not zero, and at most that of a huge page.
    [[nodiscard]] void* allocate(std::size_t size) override;
    void deallocate(void* block, std::size_t size) override;

private:
    using Holes = std::map<char*, std::size_t>;

    void add_hole(char* start, std::size_t size);
    std::size_t remove_hole(Holes::iterator hole);

    std::mutex mutex_;
    std::set<char*> pages_;
    Holes holes_; ///< none reaches from one page into the next
    std::set<std::pair<std::size_t, char*>> by_size_;
};

} // namespace galley

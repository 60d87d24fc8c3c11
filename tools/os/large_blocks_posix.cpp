#include "os/large_blocks.h"

#include <algorithm>
#include <cstdlib>

#include <sys/mman.h>

namespace galley {

void* allocate_block(std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (const std::size_t nearest = (size + huge_page / 2) / huge_page * huge_page; nearest > 0) {
        void* block = nullptr;
        if (::posix_memalign(&block, huge_page, std::max(size, nearest)) != 0) return nullptr;
        ::madvise(block, nearest, MADV_HUGEPAGE); // if it is refused, small pages serve
        return block;
    }
#endif
    return std::malloc(std::max<std::size_t>(size, 1));
}

} // namespace galley

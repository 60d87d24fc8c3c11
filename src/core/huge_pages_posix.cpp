#include <galley_internal/core/huge_pages.h>

#include <cstdint>

#include <sys/mman.h>

namespace galley {

// It must lie at a multiple of its size, so twice as much is mapped and the ends are cut off.
void* allocate_huge_page() {
    void* mapped = ::mmap(nullptr, 2 * huge_page_size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    const std::size_t after = reinterpret_cast<std::uintptr_t>(mapped) % huge_page_size;
    char* page = static_cast<char*>(mapped) + (huge_page_size - after);
    ::munmap(mapped, huge_page_size - after);
    if (after != 0) ::munmap(page + huge_page_size, after);
#ifdef MADV_HUGEPAGE
    ::madvise(page, huge_page_size, MADV_HUGEPAGE); // if it fails, small pages will do
#endif
    return page;
}

void free_huge_page(void* page) {
    ::munmap(page, huge_page_size);
}

} // namespace galley

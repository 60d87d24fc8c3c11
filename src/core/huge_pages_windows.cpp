#include <galley_internal/core/huge_pages.h>

#include "core/system_windows.h"

namespace galley {

// Large pages take a privilege that no game has, so these are small ones.
void* allocate_huge_page() {
    return ::VirtualAlloc(nullptr, huge_page_size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void free_huge_page(void* page) {
    ::VirtualFree(page, 0, MEM_RELEASE);
}

} // namespace galley

// Replaces `operator new` with `allocate_block`. Include it in one file of a program at most.

#pragma once

#include "os/large_blocks.h"

#include <cstdlib>
#include <new>

// A sanitizer needs its own. The forms for arrays and without exceptions call these.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

// NOLINTBEGIN(misc-definitions-in-headers): these may not be inline
void* operator new(std::size_t size) {
    if (void* block = galley::allocate_block(size)) return block;
    throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
    std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
    std::free(block);
}
// NOLINTEND(misc-definitions-in-headers)

#endif

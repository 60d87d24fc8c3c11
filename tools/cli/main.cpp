#include "cli/command_line.h"
#include "os/large_blocks.h"
#include "processors/builtin/builtin.h"

#include <cstdlib>
#include <new>

// A sanitizer needs its own. The forms for arrays and without exceptions call these.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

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

#endif

int main(int argc, char** argv) {
    return galley::run_command_line({galley::builtin_handlers(), galley::builtin_types(),
                                     galley::installed_content_folder(),
                                     galley::builtin_server_settings()},
                                    argc, argv);
}

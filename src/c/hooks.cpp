#include "c/hooks.h"

namespace galley::c {

static_assert(u32(Severity::error) == GALLEY_SEVERITY_ERROR);

void* Hooks::allocate(std::size_t size) {
    void* block = game->allocate(game->context, size);
    if (reinterpret_cast<std::uintptr_t>(block) % 16 == 0) return block;
    deallocate(block, size); // views would read misaligned values from it
    return nullptr;
}

void Hooks::deallocate(void* block, std::size_t size) {
    game->deallocate(game->context, block, size);
}

void Hooks::log(const Diagnostic& diagnostic) {
    game->log(game->context, u32(diagnostic.severity), to_c(to_text(diagnostic)));
}

void Hooks::run(void (*work)(void*), void* data) {
    game->run(game->context, work, data);
}

unsigned Hooks::concurrency() const {
    return std::max(game->concurrency, 1U);
}

} // namespace galley::c

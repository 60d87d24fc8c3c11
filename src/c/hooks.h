#pragma once

#include "c/callbacks.h"

#include <galley/c/registry.h>
#include <galley/runtime/hooks.h>

#include <atomic>

namespace galley::c {

/// The game's callbacks, as the runtime's hooks. A registry shares them with its assets, which may
/// outlive it.
class Hooks final : public Allocator, public Logger, public Executor {
public:
    /// What the registry's thread is inside of.
    enum class Phase : std::uint8_t { game, registry, upload };

    explicit Hooks(const GalleyRegistryOptions& given) : game(given) {}

    void* allocate(std::size_t size) override;
    void deallocate(void* block, std::size_t size) override;
    void log(const Diagnostic& diagnostic) override;
    void run(void (*work)(void*), void* data) override;
    [[nodiscard]] unsigned concurrency() const override;

    Callbacks<GalleyRegistryOptions> game;
    std::atomic<Phase> phase = Phase::game;
};

} // namespace galley::c

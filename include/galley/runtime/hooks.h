// What a game may supply in place of the runtime's own. Each must outlive the registry that uses it
// and all of that registry's Refs.

#pragma once

#include <galley/core/diagnostic.h>

namespace galley {

/// Memory for assets. Any thread may call.
class Allocator {
public:
    virtual ~Allocator() = default;

    /// `size` bytes at a multiple of 16, or null, which fails the load that asked.
    [[nodiscard]] virtual void* allocate(std::size_t size) = 0;

    /// Takes back what `allocate` gave for `size`.
    virtual void deallocate(void* block, std::size_t size) = 0;
};

/// The C library's heap.
[[nodiscard]] Allocator& heap_allocator();

/// Hears of loads and cooks that failed. Called only on the thread that uses the registry, which it
/// may not call in turn.
class Logger {
public:
    virtual ~Logger() = default;

    /// `to_text` makes a line of it.
    virtual void log(const Diagnostic& diagnostic) = 0;
};

/// The way into a game's own job system. Any thread may call.
class Executor {
public:
    virtual ~Executor() = default;

    /// Has `work(data)` called once, on any thread or right here. It reads files, so it may block.
    virtual void run(void (*work)(void*), void* data) = 0;

    /// How many of those may usefully run at once.
    [[nodiscard]] virtual unsigned concurrency() const = 0;
};

} // namespace galley

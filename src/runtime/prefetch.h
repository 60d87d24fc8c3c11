#pragma once

#include <cstddef>
#include <cstdint>

namespace galley {

/// Starts to fetch `*object` into the cache, where the compiler has a way to say so. With many
/// small assets, waiting for memory is most of what a registry does. Any pointer will do.
template <class T>
void prefetch([[maybe_unused]] const T* object) {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    const auto start = reinterpret_cast<std::uintptr_t>(object);
    for (std::size_t at = 0; at < sizeof(T) + line - alignof(T); at += line)
        __builtin_prefetch(reinterpret_cast<const void*>(start + at)); // NOLINT(*-no-int-to-ptr)
#endif
}

/// How many items ahead a loop prefetches.
inline constexpr std::size_t prefetch_distance = 8;

} // namespace galley

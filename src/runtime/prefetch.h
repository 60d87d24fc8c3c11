#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#endif

namespace galley {

/// Starts to fetch `*object` into the cache, on a processor that has an intrinsic for it. With
/// many small assets, waiting for memory is most of what a registry does. Any pointer will do.
template <class T>
void prefetch([[maybe_unused]] const T* object) {
#if defined(__x86_64__) || defined(_M_X64)
    constexpr std::size_t line = 64;
    const auto start = reinterpret_cast<std::uintptr_t>(object);
    for (std::size_t at = 0; at < sizeof(T) + line - alignof(T); at += line) {
        // NOLINTNEXTLINE(*-no-int-to-ptr)
        _mm_prefetch(reinterpret_cast<const char*>(start + at), _MM_HINT_T0);
    }
#endif
}

/// How many items ahead a loop prefetches.
inline constexpr std::size_t prefetch_distance = 8;

} // namespace galley

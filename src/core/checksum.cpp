#include <galley/core/hash.h>

#include "core/checksum_avx2.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace galley {

std::uint64_t checksum(Bytes bytes) {
#ifdef GALLEY_AVX2_CHECKSUM
    constexpr std::size_t worth_vectors = 1024;
    if (bytes.size() >= worth_vectors && __builtin_cpu_supports("avx2"))
        return checksum_avx2(bytes.data(), bytes.size());
#endif
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace galley

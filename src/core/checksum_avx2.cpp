// xxHash chooses its kernels when it is compiled, so this one file is compiled for AVX2. It
// includes no inline function of ours, of which the linker might keep this copy.
#include "core/checksum_avx2.h"

#ifdef GALLEY_AVX2_CHECKSUM

#define XXH_INLINE_ALL
#include <xxhash.h>

std::uint64_t galley::checksum_avx2(const void* bytes, std::size_t size) {
    return XXH3_64bits(bytes, size);
}

#endif

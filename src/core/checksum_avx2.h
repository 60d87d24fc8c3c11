#pragma once

#include <cstddef>
#include <cstdint>

namespace galley {

/// XXH3, only for a CPU that has AVX2, and only if `GALLEY_AVX2_CHECKSUM` is defined.
[[nodiscard]] std::uint64_t checksum_avx2(const void* bytes, std::size_t size);

} // namespace galley

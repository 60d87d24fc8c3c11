#include "processors/texture/images/inflate.h"

#include <libdeflate.h>

#include <new>

namespace galley {

std::optional<std::size_t> inflate(Bytes stream, std::span<std::uint8_t> out) {
    // With `new`, running out of memory is handled as it is everywhere else.
    const libdeflate_options options = {sizeof options,
                                        [](std::size_t size) { return operator new(size); },
                                        [](void* block) { operator delete(block); }};
    libdeflate_decompressor* decompressor = libdeflate_alloc_decompressor_ex(&options);
    std::size_t written = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(
        decompressor, stream.data(), stream.size(), out.data(), out.size(), &written);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS ? std::optional(written) : std::nullopt;
}

} // namespace galley

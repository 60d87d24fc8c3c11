// SHA-256 on the x86 SHA extensions. The only code in `core` that needs the compiler's help, and it
// builds to nothing where that help is missing.

#include "core/sha256_rounds.h"

#if defined(__x86_64__) && defined(__GNUC__)

#include <cpuid.h>
#include <immintrin.h>

namespace galley {
namespace {

__m128i load_words(const void* from) {
    return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

[[gnu::target("sha,sse4.1")]] void compress(std::uint32_t* state, const std::uint8_t* blocks,
                                            std::size_t count) {
    // The round instruction wants the state as (a, b, e, f) and (c, d, g, h), highest lane first.
    const __m128i dcba = _mm_shuffle_epi32(load_words(state), 0x1B);
    const __m128i hgfe = _mm_shuffle_epi32(load_words(state + 4), 0x1B);
    __m128i abef = _mm_unpackhi_epi64(hgfe, dcba);
    __m128i cdgh = _mm_unpacklo_epi64(hgfe, dcba);
    const __m128i big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);

    for (; count > 0; --count, blocks += 64) {
        const __m128i abef_before = abef;
        const __m128i cdgh_before = cdgh;
        __m128i window[4]; // the last sixteen words of the message schedule
#pragma GCC unroll 16
        for (std::size_t step = 0; step < 16; ++step) {
            __m128i& words = window[step % 4];
            if (step < 4) {
                words = _mm_shuffle_epi8(load_words(blocks + 16 * step), big_endian);
            } else {
                const __m128i newest = window[(step + 3) % 4];
                words = _mm_sha256msg1_epu32(words, window[(step + 1) % 4]);
                words = _mm_add_epi32(words, _mm_alignr_epi8(newest, window[(step + 2) % 4], 4));
                words = _mm_sha256msg2_epu32(words, newest);
            }
            const __m128i sum = _mm_add_epi32(words, load_words(&sha256_round_constants[4 * step]));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sum);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(sum, sum));
        }
        abef = _mm_add_epi32(abef, abef_before);
        cdgh = _mm_add_epi32(cdgh, cdgh_before);
    }

    auto* halves = reinterpret_cast<__m128i*>(state);
    _mm_storeu_si128(halves, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1B));
    _mm_storeu_si128(halves + 1, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1B));
}

} // namespace

Sha256Compress hardware_sha256() {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    const bool answered = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0;
    return answered && (ebx & bit_SHA) != 0 ? compress : nullptr;
}

} // namespace galley

#else

galley::Sha256Compress galley::hardware_sha256() {
    return nullptr;
}

#endif

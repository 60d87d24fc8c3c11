// The instruction sets that the block kernels are compiled for. Include this before Highway.
//
// On x86 they are AVX-512, AVX2, SSE4 and the baseline, SSE2: the variants between them add nothing
// that the kernels use, only compile time. Vectors of unknown size (SVE, RVV) cannot be members of
// a struct, so ARM uses NEON, and any other CPU the portable 128-bit target.
#pragma once

#define HWY_DISABLED_TARGETS                                                                       \
    (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE |          \
     HWY_NEON_BF16 | HWY_RVV)
#define HWY_BROKEN_EMU128 0

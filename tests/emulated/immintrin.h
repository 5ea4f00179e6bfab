// Stands in for the compiler's header, so that the AVX-512 kernels can be checked on a processor without
// them. SIMDe supplies the intrinsics in plain C, but for the three that Debian 12's version lacks.
#pragma once

#include <emmintrin.h>
#include <math.h>
#include <string.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

typedef simde__mmask8 __mmask8;
typedef simde__mmask16 __mmask16;
typedef simde__mmask64 __mmask64;

// Its alias for this one has the wrong number of arguments.
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

#ifndef _mm512_cvtps_epi32
static inline __m512i _mm512_cvtps_epi32(__m512 v) {
    __m128 quarters[4];
    memcpy(quarters, &v, sizeof v);
    for (int i = 0; i < 4; i++) quarters[i] = (__m128)_mm_cvtps_epi32(quarters[i]);
    return _mm512_loadu_si512(quarters);
}
#endif

#ifndef _mm512_cvtepi32_epi8
static inline __m128i _mm512_cvtepi32_epi8(__m512i v) {
    uint8_t bytes[64];
    memcpy(bytes, &v, sizeof v);
    for (int i = 0; i < 16; i++) bytes[i] = bytes[4 * i];
    return _mm_loadu_si128((const __m128i *)bytes);
}
#endif

#ifndef _mm512_mask_storeu_epi32
static inline void _mm512_mask_storeu_epi32(void *to, __mmask16 mask, __m512i v) {
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1) memcpy((char *)to + 4 * i, (const char *)&v + 4 * i, 4);
}
#endif

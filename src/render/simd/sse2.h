// The vector layer for SSE2, which every x86-64 processor has. scalar.h documents the functions.
#pragma once

#include "render/simd/x86_stream.h"

#include <emmintrin.h>

#define LANES 4
#include "render/simd/lanes.h"

INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)_mm_movemask_ps((__m128)mask); }
INLINE Ints ints_select(Mask mask, Ints yes, Ints no) { return (yes & mask) | (no & ~mask); }
INLINE Floats floats_min(Floats a, Floats b) { return _mm_min_ps(a, b); }
INLINE Floats floats_max(Floats a, Floats b) { return _mm_max_ps(a, b); }
INLINE Floats floats_sqrt(Floats v) { return _mm_sqrt_ps(v); }
INLINE Ints ints_round(Floats v) { return (Ints)_mm_cvtps_epi32(v); }

// From 2^23 on, every float is whole.
INLINE Floats floats_floor(Floats v) {
    Floats nearest = floats_from_ints(ints_round(v));
    Floats below = nearest + floats_from_ints(v < nearest);
    return (Floats)ints_select((v > -8388608.0F) & (v < 8388608.0F), (Ints)below, (Ints)v);
}

INLINE Floats floats_ceil(Floats v) { return -floats_floor(-v); }
INLINE Ints pairs_dot(Ints a, Ints b) { return (Ints)_mm_madd_epi16((__m128i)a, (__m128i)b); }

INLINE void bytes_store(uint8_t *to, Ints v) {
    __m128i halves = _mm_packs_epi32((__m128i)v, (__m128i)v);
    int32_t bytes = _mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
    memcpy(to, &bytes, sizeof bytes);
}

INLINE Ints bytes_translate(const uint8_t table[64], Ints v) {
    for (int lane = 0; lane < LANES; lane++)
        v[lane] = table[v[lane] & 63] | table[v[lane] >> 8 & 63] << 8 | table[v[lane] >> 16 & 63] << 16;
    return v;
}

INLINE Quads transpose(Quads q) {
    __m128 xy_low = _mm_unpacklo_ps(q.x, q.y), xy_high = _mm_unpackhi_ps(q.x, q.y);
    __m128 zw_low = _mm_unpacklo_ps(q.z, q.w), zw_high = _mm_unpackhi_ps(q.z, q.w);
    return (Quads){_mm_movelh_ps(xy_low, zw_low), _mm_movehl_ps(zw_low, xy_low),
                   _mm_movelh_ps(xy_high, zw_high), _mm_movehl_ps(zw_high, xy_high)};
}

#include "render/simd/four_lanes.h"

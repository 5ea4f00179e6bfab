// The vector layer for AVX-512 F, BW, DQ and VL. scalar.h documents the functions.
#pragma once

#include <immintrin.h>

#define LANES 16

typedef float Floats __attribute__((vector_size(64)));
typedef int32_t Ints __attribute__((vector_size(64)));
typedef uint32_t Words __attribute__((vector_size(64)));
typedef uint16_t Halves __attribute__((vector_size(64)));
typedef __mmask16 Mask;

INLINE Mask floats_less(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
INLINE Mask floats_at_most(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
INLINE Mask ints_less(Ints a, Ints b) { return _mm512_cmpgt_epi32_mask((__m512i)b, (__m512i)a); }
INLINE Mask ints_equal(Ints a, Ints b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }

INLINE Mask mask_without(Mask mask, Mask removed) { return (Mask)(mask & ~removed); }
INLINE uint32_t mask_bits(Mask mask) { return mask; }
INLINE Mask mask_from_bits(uint32_t bits) { return (Mask)bits; }

INLINE Ints ints_select(Mask mask, Ints yes, Ints no) {
    return (Ints)_mm512_mask_blend_epi32(mask, (__m512i)no, (__m512i)yes);
}
INLINE Ints ints_min(Ints a, Ints b) { return (Ints)_mm512_min_epi32((__m512i)a, (__m512i)b); }
INLINE Ints ints_max(Ints a, Ints b) { return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b); }
INLINE Floats floats_min(Floats a, Floats b) { return _mm512_min_ps(a, b); }
INLINE Floats floats_max(Floats a, Floats b) { return _mm512_max_ps(a, b); }
INLINE Floats floats_sqrt(Floats v) { return _mm512_sqrt_ps(v); }

INLINE Floats floats_from_ints(Ints v) { return __builtin_convertvector(v, Floats); }
INLINE Ints ints_round(Floats v) { return (Ints)_mm512_cvtps_epi32(v); }
INLINE Ints ints_from_lanes(const int32_t lanes[LANES]) {
    return (Ints){lanes[0], lanes[1], lanes[2],  lanes[3],  lanes[4],  lanes[5],  lanes[6],  lanes[7],
                  lanes[8], lanes[9], lanes[10], lanes[11], lanes[12], lanes[13], lanes[14], lanes[15]};
}
INLINE Words pairs_multiply(Words pairs, Words factor) { return (Words)((Halves)pairs * (Halves)factor); }

INLINE void ints_store_where(void *to, Mask mask, Ints v) { _mm512_mask_storeu_epi32(to, mask, (__m512i)v); }

// Compressing straight into memory is microcoded on AMD's processors.
INLINE int ints_compress(int32_t *to, Mask mask, Ints v) {
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(mask, (__m512i)v));
    return __builtin_popcount(mask);
}

INLINE Ints ints_pick(const int32_t table[16], Ints index) {
    return (Ints)_mm512_permutexvar_epi32((__m512i)index, _mm512_loadu_si512(table));
}

INLINE void words_gather_pairs(const uint32_t *words, Ints index, Words *first, Words *second) {
    __m512i low = _mm512_i32gather_epi64(_mm512_castsi512_si256((__m512i)index), words, 4);
    __m512i high = _mm512_i32gather_epi64(_mm512_extracti64x4_epi64((__m512i)index, 1), words, 4);
    const Ints even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    *first = (Words)_mm512_permutex2var_epi32(low, (__m512i)even, high);
    *second = (Words)_mm512_permutex2var_epi32(low, (__m512i)(even + 1), high);
}

typedef struct {
    Floats x, y, z, w;
} Quads;

// Each value of 64 vertices fills four registers, so a lookup is two permutations and a blend.
typedef struct {
    Floats x[4], y[4], z[4], w[4];
} QuadTable;

INLINE void table_store(QuadTable *table, int first, Quads quads) {
    table->x[first / LANES] = quads.x;
    table->y[first / LANES] = quads.y;
    table->z[first / LANES] = quads.z;
    table->w[first / LANES] = quads.w;
}

INLINE Floats pick_of_64(const Floats values[4], __m512i index, Mask upper) {
    return _mm512_mask_blend_ps(upper, _mm512_permutex2var_ps(values[0], index, values[1]),
                                _mm512_permutex2var_ps(values[2], index, values[3]));
}

INLINE Quads table_lookup(const QuadTable *table, const void *primitives, int corner) {
    __m512i index = (__m512i)((Words)_mm512_loadu_si512(primitives) >> 8 * corner);
    Mask upper = _mm512_test_epi32_mask(index, _mm512_set1_epi32(32));
    return (Quads){pick_of_64(table->x, index, upper), pick_of_64(table->y, index, upper),
                   pick_of_64(table->z, index, upper), pick_of_64(table->w, index, upper)};
}

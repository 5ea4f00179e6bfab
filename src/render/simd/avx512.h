// The vector layer for AVX-512 F, BW, DQ and VL. scalar.h documents the functions.
#pragma once

#include "render/simd/x86_stream.h"

#include <immintrin.h>

#define LANES 16

typedef float Floats __attribute__((vector_size(64)));
typedef int32_t Ints __attribute__((vector_size(64)));
typedef uint32_t Words __attribute__((vector_size(64)));
typedef __mmask16 Mask;

INLINE Mask floats_less(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
INLINE Mask floats_at_most(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
INLINE Mask ints_less(Ints a, Ints b) { return _mm512_cmpgt_epi32_mask((__m512i)b, (__m512i)a); }
INLINE Mask ints_equal(Ints a, Ints b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }

INLINE Mask mask_without(Mask mask, Mask removed) { return (Mask)(mask & ~removed); }
// gcc 12 may spill a comparison that it has merged with its widening as 16 bits, and read 32 back. The empty
// assembly keeps the two apart.
INLINE uint32_t mask_bits(Mask mask) {
#if defined(__AVX512F__) && !defined(__clang__)
    __asm__("" : "+k"(mask));
#endif
    return mask;
}
INLINE Mask mask_from_bits(uint32_t bits) { return (Mask)bits; }

INLINE Ints ints_select(Mask mask, Ints yes, Ints no) {
    return (Ints)_mm512_mask_blend_epi32(mask, (__m512i)no, (__m512i)yes);
}
INLINE Ints ints_min(Ints a, Ints b) { return (Ints)_mm512_min_epi32((__m512i)a, (__m512i)b); }
INLINE Ints ints_max(Ints a, Ints b) { return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b); }
INLINE Floats floats_min(Floats a, Floats b) { return _mm512_min_ps(a, b); }
INLINE Floats floats_max(Floats a, Floats b) { return _mm512_max_ps(a, b); }
INLINE Floats floats_sqrt(Floats v) { return _mm512_sqrt_ps(v); }
INLINE Floats floats_ceil(Floats v) { return _mm512_roundscale_ps(v, _MM_FROUND_TO_POS_INF); }
INLINE Floats floats_floor(Floats v) { return _mm512_roundscale_ps(v, _MM_FROUND_TO_NEG_INF); }

INLINE Floats floats_from_ints(Ints v) { return __builtin_convertvector(v, Floats); }
INLINE Ints ints_round(Floats v) { return (Ints)_mm512_cvtps_epi32(v); }
INLINE Ints ints_from_lanes(const int32_t lanes[LANES]) {
    return (Ints){lanes[0], lanes[1], lanes[2],  lanes[3],  lanes[4],  lanes[5],  lanes[6],  lanes[7],
                  lanes[8], lanes[9], lanes[10], lanes[11], lanes[12], lanes[13], lanes[14], lanes[15]};
}

INLINE void ints_store_where(void *to, Mask mask, Ints v) { _mm512_mask_storeu_epi32(to, mask, (__m512i)v); }

// Compressing straight into memory is microcoded on AMD's processors.
INLINE int ints_compress(int32_t *to, Mask mask, Ints v) {
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(mask, (__m512i)v));
    return __builtin_popcount(mask_bits(mask));
}

INLINE Ints ints_pick(const int32_t table[16], Ints index) {
    return (Ints)_mm512_permutexvar_epi32((__m512i)index, _mm512_loadu_si512(table));
}

INLINE Ints pairs_dot(Ints a, Ints b) { return (Ints)_mm512_madd_epi16((__m512i)a, (__m512i)b); }

INLINE void bytes_store(uint8_t *to, Ints v) {
    _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((__m512i)v));
}

// A shuffle looks up sixteen bytes by the lower four bits, and the next two bits choose among four shuffles.
INLINE Ints bytes_translate(const uint8_t table[64], Ints v) {
    __m512i found[4];
    for (int i = 0; i < 4; i++)
        found[i] = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)table + i)),
                                       (__m512i)v);
    __mmask64 bit_4 = _mm512_test_epi8_mask((__m512i)v, _mm512_set1_epi8(16));
    __mmask64 bit_5 = _mm512_test_epi8_mask((__m512i)v, _mm512_set1_epi8(32));
    return (Ints)_mm512_mask_blend_epi8(bit_5, _mm512_mask_blend_epi8(bit_4, found[0], found[1]),
                                        _mm512_mask_blend_epi8(bit_4, found[2], found[3]));
}

INLINE __m128i load_two_pairs(const uint32_t *texels, const int32_t *index) {
    __m128i first = _mm_loadu_si64(texels + (uint32_t)index[0]);
    return _mm_castps_si128(
        _mm_loadh_pi(_mm_castsi128_ps(first), (const __m64 *)(texels + (uint32_t)index[1])));
}

// The texel pairs of two neighbouring lanes in each quarter.
INLINE __m512i load_pairs(const uint32_t *texels, const int32_t *index) {
    __m256i low = _mm256_set_m128i(load_two_pairs(texels, index + 4), load_two_pairs(texels, index));
    __m256i high = _mm256_set_m128i(load_two_pairs(texels, index + 12), load_two_pairs(texels, index + 8));
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

// The multiplying addition wants each channel's two values side by side, and signed.
INLINE __m512i blend_across(__m512i pairs, __m512i weights) {
    __m512i order = _mm512_set4_epi32(0x0f0b0e0a, 0x0d090c08, 0x07030602, 0x05010400);
    return _mm512_maddubs_epi16(weights,
                                _mm512_shuffle_epi8(_mm512_xor_si512(pairs, _mm512_set1_epi8(-128)), order));
}

INLINE __m512i blend_eight(const uint32_t *texels, const int32_t *upper, const int32_t *lower, __m512i across,
                           __m512i down) {
    __m512i top = blend_across(load_pairs(texels, upper), across),
            bottom = blend_across(load_pairs(texels, lower), across);
    __m512i blended = _mm512_add_epi16(top, _mm512_mulhrs_epi16(_mm512_sub_epi16(bottom, top), down));
    return _mm512_mulhrs_epi16(blended, _mm512_set1_epi16(256));
}

INLINE Ints texels_filter(const uint32_t *texels, const int32_t *upper, const int32_t *lower, Ints across,
                          Ints down) {
    __m512i x = (__m512i)((Words)across * 0x00ff00ff + 0x00800080), y = (__m512i)((Words)down * 0x01000100);
    __m512i low = blend_eight(texels, upper, lower, _mm512_unpacklo_epi32(x, x), _mm512_unpacklo_epi32(y, y));
    __m512i high =
        blend_eight(texels, upper + 2, lower + 2, _mm512_unpackhi_epi32(x, x), _mm512_unpackhi_epi32(y, y));
    return (Ints)_mm512_xor_si512(_mm512_packs_epi16(low, high), _mm512_set1_epi8(-128));
}

typedef struct {
    Floats x, y, z, w;
} Quads;

// Transposes each quarter apart.
INLINE Quads transpose(Quads q) {
    __m512 xy_low = _mm512_unpacklo_ps(q.x, q.y), xy_high = _mm512_unpackhi_ps(q.x, q.y);
    __m512 zw_low = _mm512_unpacklo_ps(q.z, q.w), zw_high = _mm512_unpackhi_ps(q.z, q.w);
    return (Quads){_mm512_shuffle_ps(xy_low, zw_low, 0x44), _mm512_shuffle_ps(xy_low, zw_low, 0xee),
                   _mm512_shuffle_ps(xy_high, zw_high, 0x44), _mm512_shuffle_ps(xy_high, zw_high, 0xee)};
}

INLINE Floats load_four_rows(const Row *rows, const uint8_t *numbers, int stride) {
    __m512 all = _mm512_castps128_ps512(_mm_load_ps(rows[numbers[0]].values));
    all = _mm512_insertf32x4(all, _mm_load_ps(rows[numbers[4 * stride]].values), 1);
    all = _mm512_insertf32x4(all, _mm_load_ps(rows[numbers[8 * stride]].values), 2);
    return _mm512_insertf32x4(all, _mm_load_ps(rows[numbers[12 * stride]].values), 3);
}

INLINE Quads quads_gather(const Row *rows, const uint8_t *numbers, int stride) {
    return transpose((Quads){load_four_rows(rows, numbers, stride),
                             load_four_rows(rows, numbers + stride, stride),
                             load_four_rows(rows, numbers + 2 * stride, stride),
                             load_four_rows(rows, numbers + 3 * stride, stride)});
}

INLINE void store_four_rows(Row *rows, const uint8_t *numbers, int stride, Floats all) {
    _mm_store_ps(rows[numbers[0]].values, _mm512_castps512_ps128(all));
    _mm_store_ps(rows[numbers[4 * stride]].values, _mm512_extractf32x4_ps(all, 1));
    _mm_store_ps(rows[numbers[8 * stride]].values, _mm512_extractf32x4_ps(all, 2));
    _mm_store_ps(rows[numbers[12 * stride]].values, _mm512_extractf32x4_ps(all, 3));
}

INLINE void quads_scatter(Row *rows, const uint8_t *numbers, int stride, Quads quads) {
    Quads lanes = transpose(quads);
    store_four_rows(rows, numbers, stride, lanes.x);
    store_four_rows(rows, numbers + stride, stride, lanes.y);
    store_four_rows(rows, numbers + 2 * stride, stride, lanes.z);
    store_four_rows(rows, numbers + 3 * stride, stride, lanes.w);
}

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

// The vector layer for AVX2. scalar.h documents the functions.
#pragma once

#include <immintrin.h>

#define LANES 8
#include "render/simd/lanes.h"

INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)_mm256_movemask_ps((__m256)mask); }
INLINE Mask mask_from_bits(uint32_t bits) {
    const Ints lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return ((int32_t)bits & lane_bits) == lane_bits;
}

INLINE Ints ints_select(Mask mask, Ints yes, Ints no) {
    return (Ints)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}
INLINE Ints ints_min(Ints a, Ints b) { return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINE Ints ints_max(Ints a, Ints b) { return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
INLINE Floats floats_min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
INLINE Floats floats_max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
INLINE Floats floats_sqrt(Floats v) { return _mm256_sqrt_ps(v); }
INLINE Ints ints_round(Floats v) { return (Ints)_mm256_cvtps_epi32(v); }
INLINE Ints ints_from_lanes(const int32_t lanes[LANES]) {
    return (Ints){lanes[0], lanes[1], lanes[2], lanes[3], lanes[4], lanes[5], lanes[6], lanes[7]};
}

// The masked store instruction is many times slower than this on AMD's processors.
INLINE void ints_store_where(void *to, Mask mask, Ints v) {
    _mm256_storeu_si256(to, (__m256i)ints_select(mask, v, (Ints)_mm256_loadu_si256(to)));
}

INLINE int ints_compress(int32_t *to, Mask mask, Ints v) {
    // For each mask of four lanes, the chosen ones in order.
    static const int32_t orders[16][4] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                          {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                          {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    uint32_t bits = mask_bits(mask);
    __m256i order =
        _mm256_loadu2_m128i((const __m128i *)orders[bits >> 4], (const __m128i *)orders[bits & 15]);
    __m256 halves = _mm256_permutevar_ps((__m256)v, order);
    _mm_storeu_ps((float *)to, _mm256_castps256_ps128(halves));
    _mm_storeu_ps((float *)to + __builtin_popcount(bits & 15), _mm256_extractf128_ps(halves, 1));
    return __builtin_popcount(bits);
}

INLINE Ints ints_pick(const int32_t table[16], Ints index) {
    __m256i low = _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)table), (__m256i)index);
    __m256i high = _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)(table + 8)), (__m256i)index);
    return ints_select(index > 7, (Ints)high, (Ints)low);
}

// Broadcasts and blends, unlike inserts, leave the shuffle units free.
INLINE __m256 load_four_pairs(const uint32_t *words, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    __m256d pairs[4];
    const uint32_t index[4] = {a, b, c, d};
    for (int i = 0; i < 4; i++) {
        double pair;
        memcpy(&pair, words + index[i], sizeof pair);
        pairs[i] = _mm256_set1_pd(pair);
    }
    return (__m256)_mm256_blend_pd(_mm256_blend_pd(pairs[0], pairs[1], 2),
                                   _mm256_blend_pd(pairs[2], pairs[3], 8), 12);
}

INLINE void words_gather_pairs(const uint32_t *words, Ints index, Words *first, Words *second) {
    // Reading the lanes back from memory is quicker than the extractions that the compiler would choose.
    volatile Words stored = (Words)index;
    const volatile uint32_t *at = (const volatile uint32_t *)&stored;
    __m256 low = load_four_pairs(words, at[0], at[1], at[4], at[5]);
    __m256 high = load_four_pairs(words, at[2], at[3], at[6], at[7]);
    *first = (Words)_mm256_shuffle_ps(low, high, 0x88);
    *second = (Words)_mm256_shuffle_ps(low, high, 0xdd);
}

// Transposes the lower and the upper halves apart.
INLINE Quads transpose(Quads q) {
    __m256 xy_low = _mm256_unpacklo_ps(q.x, q.y), xy_high = _mm256_unpackhi_ps(q.x, q.y);
    __m256 zw_low = _mm256_unpacklo_ps(q.z, q.w), zw_high = _mm256_unpackhi_ps(q.z, q.w);
    return (Quads){_mm256_shuffle_ps(xy_low, zw_low, 0x44), _mm256_shuffle_ps(xy_low, zw_low, 0xee),
                   _mm256_shuffle_ps(xy_high, zw_high, 0x44), _mm256_shuffle_ps(xy_high, zw_high, 0xee)};
}

INLINE void table_store(QuadTable *table, int first, Quads quads) {
    Quads rows = transpose(quads);
    _mm256_store_ps(table->vertices[first], _mm256_permute2f128_ps(rows.x, rows.y, 0x20));
    _mm256_store_ps(table->vertices[first + 2], _mm256_permute2f128_ps(rows.z, rows.w, 0x20));
    _mm256_store_ps(table->vertices[first + 4], _mm256_permute2f128_ps(rows.x, rows.y, 0x31));
    _mm256_store_ps(table->vertices[first + 6], _mm256_permute2f128_ps(rows.z, rows.w, 0x31));
}

INLINE Floats load_two_vertices(const QuadTable *table, const void *primitives, int lane, int corner) {
    return _mm256_loadu2_m128(table_vertex(table, primitives, lane + 4, corner),
                              table_vertex(table, primitives, lane, corner));
}

INLINE Quads table_lookup(const QuadTable *table, const void *primitives, int corner) {
    return transpose((Quads){
        load_two_vertices(table, primitives, 0, corner), load_two_vertices(table, primitives, 1, corner),
        load_two_vertices(table, primitives, 2, corner), load_two_vertices(table, primitives, 3, corner)});
}

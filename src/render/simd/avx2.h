// The vector layer for AVX2. scalar.h documents the functions.
#pragma once

#include "render/simd/x86_stream.h"

#include <immintrin.h>

#define LANES 8
#include "render/simd/lanes.h"

INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)_mm256_movemask_ps((__m256)mask); }
INLINE Mask mask_from_bits(uint32_t bits) {
    const Ints lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return ((int32_t)bits & lane_bits) == lane_bits;
}

// GCC makes two instructions out of each of these intrinsics, in the innermost loops.
INLINE Mask ints_less(Ints a, Ints b) {
    Mask less;
    __asm__("vpcmpgtd %2, %1, %0" : "=x"(less) : "x"(b), "x"(a));
    return less;
}
INLINE Ints ints_select(Mask mask, Ints yes, Ints no) {
    Ints chosen;
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "x"(yes), "x"(mask));
    return chosen;
}
// That instruction looks only at the sign anyway.
#define HAS_INTS_BY_SIGN
INLINE Ints ints_by_sign(Ints sign, Ints negative, Ints otherwise) {
    return ints_select(sign, negative, otherwise);
}
INLINE Ints ints_min(Ints a, Ints b) { return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINE Ints ints_max(Ints a, Ints b) { return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
INLINE Floats floats_min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
INLINE Floats floats_max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
INLINE Floats floats_sqrt(Floats v) { return _mm256_sqrt_ps(v); }
INLINE Floats floats_floor(Floats v) { return _mm256_floor_ps(v); }
INLINE Floats floats_ceil(Floats v) { return _mm256_ceil_ps(v); }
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

INLINE Ints pairs_dot(Ints a, Ints b) { return (Ints)_mm256_madd_epi16((__m256i)a, (__m256i)b); }

INLINE void bytes_store(uint8_t *to, Ints v) {
    __m128i halves =
        _mm_packs_epi32(_mm256_castsi256_si128((__m256i)v), _mm256_extracti128_si256((__m256i)v, 1));
    _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(halves, halves));
}

// A shuffle looks up sixteen bytes by the lower four bits, and the next two bits choose among four shuffles.
INLINE Ints bytes_translate(const uint8_t table[64], Ints v) {
    __m256i found[4], bit_4 = (__m256i)((Words)v << 3), bit_5 = (__m256i)((Words)v << 2);
    for (int i = 0; i < 4; i++)
        found[i] = _mm256_shuffle_epi8(
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table + i)), (__m256i)v);
    return (Ints)_mm256_blendv_epi8(_mm256_blendv_epi8(found[0], found[1], bit_4),
                                    _mm256_blendv_epi8(found[2], found[3], bit_4), bit_5);
}

// The texel pairs of two neighbouring lanes in each half. Broadcasts and blends, unlike inserts, leave the
// shuffle units free.
INLINE __m256i load_pairs(const uint32_t *texels, const int32_t *index) {
    __m256i pairs[4];
    for (int i = 0; i < 4; i++) {
        int64_t pair;
        memcpy(&pair, texels + (uint32_t)index[i < 2 ? i : i + 2], sizeof pair);
        pairs[i] = _mm256_set1_epi64x(pair);
    }
    return _mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0x0c),
                              _mm256_blend_epi32(pairs[2], pairs[3], 0xc0), 0xf0);
}

// The multiplying addition wants each channel's two values side by side, and signed.
INLINE __m256i blend_across(__m256i pairs, __m256i weights) {
    const Words order = {0x05010400, 0x07030602, 0x0d090c08, 0x0f0b0e0a,
                         0x05010400, 0x07030602, 0x0d090c08, 0x0f0b0e0a};
    return _mm256_maddubs_epi16(weights, _mm256_shuffle_epi8(pairs ^ _mm256_set1_epi8(-128), (__m256i)order));
}

INLINE __m256i blend_four(const uint32_t *texels, const int32_t *upper, const int32_t *lower, __m256i across,
                          __m256i down) {
    __m256i top = blend_across(load_pairs(texels, upper), across),
            bottom = blend_across(load_pairs(texels, lower), across);
    __m256i blended = _mm256_add_epi16(top, _mm256_mulhrs_epi16(_mm256_sub_epi16(bottom, top), down));
    return _mm256_mulhrs_epi16(blended, _mm256_set1_epi16(256));
}

INLINE Ints texels_filter(const uint32_t *texels, const int32_t *upper, const int32_t *lower, Ints across,
                          Ints down) {
    __m256i x = (__m256i)((Words)across * 0x00ff00ff + 0x00800080), y = (__m256i)((Words)down * 0x01000100);
    __m256i low = blend_four(texels, upper, lower, _mm256_unpacklo_epi32(x, x), _mm256_unpacklo_epi32(y, y));
    __m256i high =
        blend_four(texels, upper + 2, lower + 2, _mm256_unpackhi_epi32(x, x), _mm256_unpackhi_epi32(y, y));
    return (Ints)(_mm256_packs_epi16(low, high) ^ _mm256_set1_epi8(-128));
}

// Transposes the lower and the upper halves apart.
INLINE Quads transpose(Quads q) {
    __m256 xy_low = _mm256_unpacklo_ps(q.x, q.y), xy_high = _mm256_unpackhi_ps(q.x, q.y);
    __m256 zw_low = _mm256_unpacklo_ps(q.z, q.w), zw_high = _mm256_unpackhi_ps(q.z, q.w);
    return (Quads){_mm256_shuffle_ps(xy_low, zw_low, 0x44), _mm256_shuffle_ps(xy_low, zw_low, 0xee),
                   _mm256_shuffle_ps(xy_high, zw_high, 0x44), _mm256_shuffle_ps(xy_high, zw_high, 0xee)};
}

INLINE Floats load_two_rows(const Row *rows, const uint8_t *numbers, int stride, int lane) {
    return _mm256_loadu2_m128(rows[numbers[(lane + 4) * stride]].values, rows[numbers[lane * stride]].values);
}

INLINE Quads quads_gather(const Row *rows, const uint8_t *numbers, int stride) {
    return transpose((Quads){load_two_rows(rows, numbers, stride, 0), load_two_rows(rows, numbers, stride, 1),
                             load_two_rows(rows, numbers, stride, 2),
                             load_two_rows(rows, numbers, stride, 3)});
}

INLINE void store_two_rows(Row *rows, const uint8_t *numbers, int stride, int lane, Floats both) {
    _mm256_storeu2_m128(rows[numbers[(lane + 4) * stride]].values, rows[numbers[lane * stride]].values, both);
}

INLINE void quads_scatter(Row *rows, const uint8_t *numbers, int stride, Quads quads) {
    Quads lanes = transpose(quads);
    store_two_rows(rows, numbers, stride, 0, lanes.x);
    store_two_rows(rows, numbers, stride, 1, lanes.y);
    store_two_rows(rows, numbers, stride, 2, lanes.z);
    store_two_rows(rows, numbers, stride, 3, lanes.w);
}

INLINE void quads_store(Row *rows, Quads quads) {
    Quads lanes = transpose(quads);
    _mm256_storeu2_m128(rows[4].values, rows[0].values, lanes.x);
    _mm256_storeu2_m128(rows[5].values, rows[1].values, lanes.y);
    _mm256_storeu2_m128(rows[6].values, rows[2].values, lanes.z);
    _mm256_storeu2_m128(rows[7].values, rows[3].values, lanes.w);
}

#include "render/simd/row_table.h"

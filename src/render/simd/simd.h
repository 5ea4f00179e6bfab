// The thin vector layer that every kernel is written in.
//
// A file named *_kernel.c is compiled once for each instruction set, with KERNEL_SIMD naming it. It works on
// LANES values at a time, with C's own operators on these types and with the functions below:
//
//   Floats, Ints, Words   float, int32_t and uint32_t in each lane. Words wrap around; Ints must not
//   Mask                  a yes or no for each lane, combined with & and |
//
// Every operation rounds as plain C does, so all instruction sets give the same bits. That rules out fused
// multiply-adds and approximate reciprocals. scalar.h, with one lane, is the reference and documents the
// functions that each instruction set supplies; the rest are built from those here.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// The name of a function in this compilation of the kernels: KERNEL(walk_tile) may be walk_tile_avx2.
#define KERNEL(name) KERNEL_NAME(name, KERNEL_SIMD)
#define KERNEL_NAME(name, simd) KERNEL_JOIN(name, simd)
#define KERNEL_JOIN(name, simd) name##_##simd

// Vectors passed to a real call go through memory, which costs more than most of these functions do.
#define INLINE static inline __attribute__((always_inline))

// Four values that belong together, so that one load fetches them all.
typedef struct {
    _Alignas(16) float values[4];
} Row;

#include KERNEL_HEADER

#define ALL_LANES ((1U << LANES) - 1)

INLINE Floats floats_of(float x) { return x - (Floats){0}; }
INLINE Ints ints_of(int32_t x) { return x + (Ints){0}; }

// Memory need not be aligned.
INLINE Floats floats_load(const void *from) {
    Floats v;
    memcpy(&v, from, sizeof v);
    return v;
}
INLINE Ints ints_load(const void *from) {
    Ints v;
    memcpy(&v, from, sizeof v);
    return v;
}
INLINE void floats_store(void *to, Floats v) { memcpy(to, &v, sizeof v); }
INLINE void ints_store(void *to, Ints v) { memcpy(to, &v, sizeof v); }

INLINE Ints floats_bits(Floats v) { return ints_load(&v); }
INLINE Floats floats_from_bits(Ints v) { return floats_load(&v); }
INLINE void floats_store_where(void *to, Mask mask, Floats v) { ints_store_where(to, mask, floats_bits(v)); }

INLINE int32_t ints_lane(const Ints *v, int lane) {
    int32_t value;
    memcpy(&value, (const char *)v + lane * sizeof value, sizeof value);
    return value;
}
INLINE float floats_lane(const Floats *v, int lane) {
    float value;
    memcpy(&value, (const char *)v + lane * sizeof value, sizeof value);
    return value;
}

// 0, 1, 2...
INLINE Ints lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return ints_load(numbers);
}

INLINE Mask mask_first(int count) { return ints_less(lane_numbers(), ints_of(count)); }
INLINE bool mask_any(Mask mask) { return mask_bits(mask) != 0; }
INLINE int lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }

INLINE Floats floats_select(Mask mask, Floats yes, Floats no) {
    return floats_from_bits(ints_select(mask, floats_bits(yes), floats_bits(no)));
}
INLINE Floats floats_abs(Floats v) { return floats_from_bits(floats_bits(v) & INT32_MAX); }
// Negates the lanes in which `sign` is negative.
INLINE Floats floats_flip(Floats v, Floats sign) {
    return floats_from_bits(floats_bits(v) ^ (floats_bits(sign) & INT32_MIN));
}
// NaN becomes `low`.
INLINE Floats floats_clamp(Floats v, float low, float high) {
    return floats_min(floats_max(v, floats_of(low)), floats_of(high));
}
INLINE Floats floats_positive(Floats v) { return floats_max(v, floats_of(0)); }
INLINE Floats floats_lerp(Floats from, Floats to, Floats t) { return from + (to - from) * t; }

#ifndef HAS_INTS_BY_SIGN
INLINE Ints ints_by_sign(Ints sign, Ints negative, Ints otherwise) {
    return ints_select(ints_less(sign, ints_of(0)), negative, otherwise);
}
#endif

// One byte of each word, counted from the lowest.
INLINE Ints ints_byte(Ints v, int byte) { return (Ints)((Words)v >> 8 * byte & 255); }

// Separate loads beat the gather instructions on most processors.
INLINE Ints ints_gather(const void *words, Ints index) {
    int32_t values[LANES];
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&values[lane], (const int32_t *)words + ints_lane(&index, lane), sizeof *values);
    return ints_from_lanes(values);
}
// For indices that lie in memory anyway.
INLINE Ints ints_gather_listed(const void *words, const int32_t index[LANES]) {
    int32_t values[LANES];
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&values[lane], (const int32_t *)words + (uint32_t)index[lane], sizeof *values);
    return ints_from_lanes(values);
}
INLINE Floats floats_gather(const void *floats, Ints index) {
    return floats_from_bits(ints_gather(floats, index));
}

// `count` is a multiple of LANES.
INLINE void floats_fill(float *to, int count, float value) {
    for (int i = 0; i < count; i += LANES) floats_store(to + i, floats_of(value));
}

// Integers that order as the floats do, negative ones included.
INLINE Ints floats_order(Floats v) { return floats_bits(v) ^ (Ints)((Words)(floats_bits(v) >> 31) >> 1); }

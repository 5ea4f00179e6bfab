// The vector layer in plain C, one lane wide: the reference that the instruction sets must equal.
#pragma once

#include <math.h>

#define LANES 1

typedef float Floats;
typedef int32_t Ints;
typedef uint32_t Words;
typedef int32_t Mask;

INLINE Mask floats_less(Floats a, Floats b) { return a < b; }
INLINE Mask floats_at_most(Floats a, Floats b) { return a <= b; }
INLINE Mask ints_less(Ints a, Ints b) { return a < b; }
INLINE Mask ints_equal(Ints a, Ints b) { return a == b; }

INLINE Mask mask_without(Mask mask, Mask removed) { return mask & ~removed; }
// Bit i stands for lane i.
INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)mask; }
INLINE Mask mask_from_bits(uint32_t bits) { return (Mask)(bits & 1); }

INLINE Ints ints_select(Mask mask, Ints yes, Ints no) { return mask ? yes : no; }
INLINE Ints ints_min(Ints a, Ints b) { return a < b ? a : b; }
INLINE Ints ints_max(Ints a, Ints b) { return a > b ? a : b; }
// If either is NaN, these give `b`.
INLINE Floats floats_min(Floats a, Floats b) { return a < b ? a : b; }
INLINE Floats floats_max(Floats a, Floats b) { return a > b ? a : b; }
INLINE Floats floats_sqrt(Floats v) { return sqrtf(v); }

INLINE Floats floats_from_ints(Ints v) { return (float)v; }
// To the nearest, with ties to even. What does not fit gives a value that depends on the instruction set.
INLINE Ints ints_round(Floats v) { return (Ints)lrintf(v); }
INLINE Ints ints_from_lanes(const int32_t lanes[LANES]) { return lanes[0]; }

// Multiplies both 16-bit halves of `pairs` by the value that both halves of `factor` hold. The products
// must fit their halves.
INLINE Words pairs_multiply(Words pairs, Words factor) { return pairs * (factor & 0xffff); }

// May rewrite the other lanes with what they hold.
INLINE void ints_store_where(void *to, Mask mask, Ints v) {
    if (mask) memcpy(to, &v, sizeof v);
}
// Stores the chosen lanes side by side and returns their number. May write a whole vector.
INLINE int ints_compress(int32_t *to, Mask mask, Ints v) {
    *to = v;
    return mask;
}

INLINE Ints ints_pick(const int32_t table[16], Ints index) { return table[index]; }
// Two neighbouring words for each lane.
INLINE void words_gather_pairs(const uint32_t *words, Ints index, Words *first, Words *second) {
    *first = words[index];
    *second = words[index + 1];
}

// Four values for each of a cluster's 64 vertices, laid out for the instruction set's fastest lookup.
typedef struct {
    Floats x, y, z, w;
} Quads;
typedef struct {
    Quads vertices[64];
} QuadTable;

// `first` is a multiple of LANES.
INLINE void table_store(QuadTable *table, int first, Quads quads) { table->vertices[first] = quads; }
// The vertices at one corner of LANES primitives, which are words as a Cluster holds them.
INLINE Quads table_lookup(const QuadTable *table, const void *primitives, int corner) {
    return table->vertices[((const uint8_t *)primitives)[corner]];
}

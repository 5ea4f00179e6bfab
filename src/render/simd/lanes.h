// What SSE2, AVX2 and NEON have in common: a mask is a vector of all ones or all zeros in each lane.
#pragma once

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef uint16_t Halves __attribute__((vector_size(4 * LANES)));
typedef Ints Mask;

INLINE Mask floats_less(Floats a, Floats b) { return a < b; }
INLINE Mask floats_at_most(Floats a, Floats b) { return a <= b; }
INLINE Mask ints_less(Ints a, Ints b) { return a < b; }
INLINE Mask ints_equal(Ints a, Ints b) { return a == b; }
INLINE Mask mask_without(Mask mask, Mask removed) { return mask & ~removed; }

INLINE Floats floats_from_ints(Ints v) { return __builtin_convertvector(v, Floats); }
INLINE Words pairs_multiply(Words pairs, Words factor) { return (Words)((Halves)pairs * (Halves)factor); }

typedef struct {
    Floats x, y, z, w;
} Quads;

// A vertex's four values lie together, so a lookup is one load for each lane and then a transposition.
typedef struct {
    _Alignas(64) float vertices[64][4];
} QuadTable;

INLINE const float *table_vertex(const QuadTable *table, const void *primitives, int lane, int corner) {
    return table->vertices[((const uint8_t *)primitives)[4 * lane + corner]];
}
